//! NumPy's `.npy` and `.npz` files, as arrays.

use std::io::{BufReader, Cursor, Read};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TimeUnits, TypeChar};

use super::arrays::{Array, Items};
use super::guard::guard;
use crate::text::Bytes;
use crate::{Column, Error};

type File = NpyFile<BufReader<Bytes>>;

/// Every array of an `.npz` file. Large ones wait in temporary files.
#[cfg(feature = "npz")]
pub(super) fn open_all(mut archive: super::archive::Archive) -> Result<Vec<Array>, Error> {
    use std::io::Seek;

    use crate::limits::ARRAYS;

    if archive.names.len() > ARRAYS {
        let problem = format!("{} arrays are over the limit of {ARRAYS}", archive.names.len());
        return Err(Error::new(problem, "stack them, or unpack the file into a folder if each is a case"));
    }
    let mut arrays = Vec::new();
    for index in 0..archive.names.len() {
        let mut file = tempfile::spooled_tempfile(1 << 20);
        archive.unpack(index, &mut file, "save it with numpy.savez, which does not compress")?;
        file.rewind()?;
        arrays.push(open(archive.names[index].trim_end_matches(".npy"), Box::new(file))?);
    }
    Ok(arrays)
}

/// An array whose numbers are read as they are needed.
pub(super) fn open(name: &str, mut bytes: Bytes) -> Result<Array, Error> {
    let Some(header) = read_header(&mut bytes)? else {
        let error = Error::new("the header is not that of a plain array", "save an array of numbers with numpy.save");
        return Ok(Array { name: name.into(), shape: Vec::new(), is_fortran: false, items: Items::Unread(error) });
    };
    let file = NpyFile::with_header(header, BufReader::with_capacity(1 << 16, bytes));
    let shape = file.shape().iter().map(|&size| size as usize).collect();
    Ok(Array { name: name.into(), shape, is_fortran: file.order() == Order::Fortran, items: items(file)? })
}

/// The header, if it is that of a plain array. Its parser allocates by its size and recurses by its nesting.
fn read_header(bytes: &mut Bytes) -> Result<Option<NpyHeader>, Error> {
    let mut head = Vec::new();
    bytes.by_ref().take(12).read_to_end(&mut head)?;
    let size = match head[..] {
        [.., 1, _, low, high, _, _] => 10 + u64::from(u16::from_le_bytes([low, high])),
        [.., a, b, c, d] => 12 + u64::from(u32::from_le_bytes([a, b, c, d])),
        _ => 0,
    };
    bytes.by_ref().take(size.clamp(12, 1024) - 12).read_to_end(&mut head)?;
    let text = head.get(10..).unwrap_or_default();
    let numbers =
        text.split(|byte| !byte.is_ascii_digit()).filter_map(|digits| str::from_utf8(digits).ok()?.parse().ok());
    let is_countable = numbers.map(|number: f64| number.max(1.0)).product::<f64>() < 1e18;
    if size > 1024 || text.iter().filter(|byte| b"([{".contains(byte)).count() > 3 || !is_countable {
        return Ok(None);
    }
    guard(".npy header", || NpyHeader::from_reader(Cursor::new(head))).map(Some)
}

fn items(file: File) -> Result<Items, Error> {
    let unread = Items::Unread(Error::new(
        format!("the array has the type {}, which is not read (nor are pickled objects)", file.dtype().descr()),
        "save it after astype(float), or astype(str) for labels",
    ));
    let DType::Plain(plain) = file.dtype() else { return Ok(unread) };
    // A vector may hold ids or stamps, which a float would round.
    let is_vector = file.shape().iter().filter(|&&size| size > 1).count() <= 1;
    match (plain.type_char(), plain.size_field()) {
        (TypeChar::Float, 8) => numbers::<f64>(file, f64::from),
        (TypeChar::Float, 4) => numbers::<f32>(file, f64::from),
        (TypeChar::Float, 2) => numbers::<f16>(file, f64::from),
        (TypeChar::Int, 8) if is_vector => column::<i64>(file, |all| Column::of_integers(all.into_iter().map(Some))),
        (TypeChar::Int, 8) => numbers(file, |number: i64| number as f64),
        (TypeChar::Int, 4) => numbers::<i32>(file, f64::from),
        (TypeChar::Int, 2) => numbers::<i16>(file, f64::from),
        (TypeChar::Int, 1) => numbers::<i8>(file, f64::from),
        (TypeChar::Uint, 8) if is_vector => column::<u64>(file, |all| Column::of_integers(all.into_iter().map(Some))),
        (TypeChar::Uint, 8) => numbers(file, |number: u64| number as f64),
        (TypeChar::Uint, 4) => numbers::<u32>(file, f64::from),
        (TypeChar::Uint, 2) => numbers::<u16>(file, f64::from),
        (TypeChar::Uint, 1) => numbers::<u8>(file, f64::from),
        (TypeChar::Bool, _) => numbers::<bool>(file, f64::from),
        (TypeChar::UnicodeStr | TypeChar::ByteStr, 1..=4096) if is_vector => column(file, Column::of_texts),
        (TypeChar::DateTime | TypeChar::TimeDelta, _) if is_vector => {
            let (seconds, per_second) = match plain.time_units() {
                Some(TimeUnits::Week) => (604_800, 1),
                Some(TimeUnits::Day) => (86_400, 1),
                Some(TimeUnits::Hour) => (3600, 1),
                Some(TimeUnits::Minute) => (60, 1),
                Some(TimeUnits::Second) => (1, 1),
                Some(TimeUnits::Millisecond) => (1, 1000),
                Some(TimeUnits::Microsecond) => (1, 1_000_000),
                Some(TimeUnits::Nanosecond) => (1, 1_000_000_000),
                _ => return Ok(unread),
            };
            column(file, |counts: Vec<i64>| Column::Instants {
                ticks: counts.into_iter().map(|count| count.saturating_mul(seconds)).collect(),
                per_second,
            })
        }
        _ => Ok(unread),
    }
}

fn each<T: Deserialize>(file: File) -> Result<impl Iterator<Item = Result<T, Error>>, Error> {
    let items = file.data::<T>().map_err(|error| Error::damaged(".npy header", error))?;
    Ok(items.map(|item| item.map_err(|error| Error::damaged(".npy file", error))))
}

fn numbers<T: Deserialize + 'static>(file: File, convert: impl Fn(T) -> f64 + 'static) -> Result<Items, Error> {
    Ok(Items::Numbers(Box::new(each(file)?.map(move |item| item.map(&convert)))))
}

fn column<T: Deserialize>(file: File, convert: impl FnOnce(Vec<T>) -> Column<'static>) -> Result<Items, Error> {
    Ok(Items::Column(convert(each(file)?.collect::<Result<_, _>>()?)))
}
