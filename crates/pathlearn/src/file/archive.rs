//! The container of a model file: named arrays and JSON values in one safetensors file, with a version and a checksum.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use faer::{Mat, MatRef};
use fitting::Calibration;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// The version of the model file that this release writes. It reads every version up to this one.
pub const FORMAT_VERSION: u64 = 2;
/// The largest model file, in bytes.
pub const MAX_MODEL_BYTES: usize = 512 << 20;
const MAX_HEADER_BYTES: usize = 8 << 20;

/// The one metadata entry. Several would be written in a different order each time.
const KEY: &str = "pathlearn";
/// safetensors orders arrays by element size and then by name, so these eight bytes end the file.
const CHECKSUM: &str = "~checksum";
/// What follows the header's length in every model file.
const OPENING: &[u8] = br#"{"__metadata__":{"pathlearn":"#;
/// How many bytes [`opens_as_model`] needs.
pub(crate) const OPENING_BYTES: usize = 8 + OPENING.len();

/// Whether a file that starts with these bytes was written as a model.
pub(crate) fn opens_as_model(start: &[u8]) -> bool {
    start.get(8..OPENING_BYTES) == Some(OPENING)
}

/// A number type that an array can hold.
pub(crate) trait Element: Copy {
    const DTYPE: Dtype;
    fn encode(values: &[Self]) -> Vec<u8>;
    fn decode(bytes: &[u8]) -> Vec<Self>;
}

macro_rules! elements {
    ($($element:ty: $dtype:ident),*) => {$(
        impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;

            fn encode(values: &[Self]) -> Vec<u8> {
                values.iter().flat_map(|value| value.to_le_bytes()).collect()
            }

            fn decode(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|bytes| Self::from_le_bytes(*bytes)).collect()
            }
        }
    )*};
}
elements!(f64: F64, f32: F32, u64: U64, u32: U32, u16: U16, u8: U8, i8: I8);

struct Array<'a> {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Cow<'a, [u8]>,
}

/// The contents of a model file.
#[derive(Default)]
pub(crate) struct Archive<'a> {
    values: Map<String, Value>,
    arrays: BTreeMap<String, Array<'a>>,
}

impl<'a> Archive<'a> {
    pub fn put<T: Element>(&mut self, name: &str, values: &[T]) {
        self.put_shaped(name, vec![values.len()], values);
    }

    pub fn get<T: Element>(&self, name: &str) -> Result<Vec<T>, Error> {
        Ok(T::decode(&self.array::<T>(name)?.bytes))
    }

    pub fn put_indices(&mut self, name: &str, indices: impl IntoIterator<Item = usize>) {
        self.put(name, &Vec::from_iter(indices.into_iter().map(|index| index as u32)));
    }

    pub fn indices(&self, name: &str) -> Result<Vec<usize>, Error> {
        Ok(self.get::<u32>(name)?.into_iter().map(|index| index as usize).collect())
    }

    pub fn put_calibration(&mut self, calibration: &Calibration) {
        self.put_value("calibration.slope", calibration.slope());
        self.put("calibration.offsets", calibration.offsets());
    }

    /// A regressor has none.
    pub fn calibration(&self) -> Result<Option<Calibration>, Error> {
        let Some(slope) = self.value("calibration.slope")? else { return Ok(None) };
        Ok(Some(Calibration::new(slope, self.get("calibration.offsets")?)?))
    }

    pub fn put_matrix(&mut self, name: &str, matrix: MatRef<'_, f64>) {
        let rows: Vec<f64> = matrix.row_iter().flat_map(|row| row.iter().copied()).collect();
        self.put_shaped(name, vec![matrix.nrows(), matrix.ncols()], &rows);
    }

    pub fn matrix(&self, name: &str) -> Result<Mat<f64>, Error> {
        let array = self.array::<f64>(name)?;
        match array.shape[..] {
            // The size of the file does not bound the other side of an empty matrix.
            [rows, columns] if !array.bytes.is_empty() || rows.max(columns) <= 1 << 16 => {
                Ok(MatRef::from_row_major_slice(&f64::decode(&array.bytes), rows, columns).to_owned())
            }
            _ => Err(Error::damaged(format!("{name} is not a matrix"))),
        }
    }

    /// JSON has no infinity or NaN: numbers that may be either go in an array.
    pub fn put_value(&mut self, name: &str, value: impl Serialize) {
        self.values.insert(name.into(), serde_json::json!(value));
    }

    /// An absent value reads as `null`, so an `Option` can be added without a new format version.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        let value = self.values.get(name).unwrap_or(&Value::Null);
        T::deserialize(value).map_err(|error| Error::damaged(format!("{name}: {error}")))
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        self.put_value("version", FORMAT_VERSION);
        self.put(CHECKSUM, &[0u8; 8]);
        let metadata = HashMap::from([(KEY.to_string(), Value::Object(self.values).to_string())]);
        let views = self.arrays.iter().map(|(name, Array { dtype, shape, bytes })| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the shape was taken from the values"))
        });
        let mut bytes = safetensors::serialize(views, Some(metadata)).map_err(|_| header_too_large())?;
        check_size(&bytes)?;
        let (body, checksum) = bytes.split_last_chunk_mut::<8>().expect("the checksum is the last array");
        *checksum = xxh3_64(body).to_le_bytes();
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() < OPENING_BYTES && OPENING.starts_with(bytes.get(8..).unwrap_or_default()) {
            return Err(Error::damaged("it is empty or cut short"));
        }
        if !opens_as_model(bytes) {
            return Err(Error::NotAModel);
        }
        check_size(bytes)?;
        let (header, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| match error {
            SafeTensorError::InvalidHeaderLength | SafeTensorError::MetadataIncompleteBuffer => {
                Error::damaged("it is cut short, or longer than its header says")
            }
            error => Error::damaged(error),
        })?;
        let text = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY)).ok_or(Error::NotAModel)?;
        let array = |(name, info): (String, &safetensors::tensor::TensorInfo)| {
            let bytes = bytes[8 + header..][info.data_offsets.0..info.data_offsets.1].into();
            (name, Array { dtype: info.dtype, shape: info.shape.clone(), bytes })
        };
        let values = serde_json::from_str(text).map_err(Error::damaged)?;
        let archive = Self { values, arrays: metadata.tensors().into_iter().map(array).collect() };
        match (archive.value("version")?, bytes.split_last_chunk::<8>()) {
            (found, _) if found > FORMAT_VERSION => Err(Error::Newer { found, known: FORMAT_VERSION }),
            (1.., Some((body, checksum))) if *checksum == xxh3_64(body).to_le_bytes() => Ok(archive),
            _ => Err(Error::damaged("its checksum does not match")),
        }
    }

    fn put_shaped<T: Element>(&mut self, name: &str, shape: Vec<usize>, values: &[T]) {
        self.arrays.insert(name.into(), Array { dtype: T::DTYPE, shape, bytes: T::encode(values).into() });
    }

    fn array<T: Element>(&self, name: &str) -> Result<&Array<'a>, Error> {
        let array = self.arrays.get(name).filter(|array| array.dtype == T::DTYPE);
        array.ok_or_else(|| Error::damaged(format!("it has no {} array {name}", T::DTYPE)))
    }
}

fn check_size(bytes: &[u8]) -> Result<(), Error> {
    let header = bytes.first_chunk().map_or(0, |length| u64::from_le_bytes(*length));
    if bytes.len() > MAX_MODEL_BYTES {
        Err(too_large())
    } else if (MAX_HEADER_BYTES as u64..bytes.len() as u64).contains(&header) {
        Err(header_too_large())
    } else {
        Ok(())
    }
}

pub(crate) fn too_large() -> Error {
    Error::TooLarge { what: "model file", limit: MAX_MODEL_BYTES }
}

fn header_too_large() -> Error {
    Error::TooLarge { what: "model file's header", limit: MAX_HEADER_BYTES }
}
