//! MATLAB files of versions 5 to 7, as named arrays. A field of a struct is named as in `run.signal`.

use std::io::Read;

use flate2::read::ZlibDecoder;
use matrw::{MatVariable, MatlabType, NumericArray};

use super::arrays::{Array, Items};
use super::guard::guard;
use crate::text::Bytes;
use crate::{Column, Error, limits};

const USE_PLAIN: &str = "`drop` it, or save it as a plain real array, or as a cell array if it is text";

const HEADER_BYTES: usize = 128;
/// The types of element that hold other elements.
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

/// The library has no limits, and takes a file that was cut short for a whole one. So it is given one variable at a
/// time, unpacked and checked.
pub(super) fn open(mut bytes: Bytes) -> Result<Vec<Array>, Error> {
    let mut file = Vec::new();
    bytes.read_to_end(&mut file)?;
    let (header, mut rest) = file.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    if header.ends_with(b"MI") {
        return Err(Error::new("this is a big-endian MATLAB file", "load it and save it again on this machine"));
    }
    let (mut arrays, mut unpacked) = (Vec::new(), 0);
    while !rest.is_empty() {
        // The library knows MATLAB's own first words, and not those of SciPy.
        let mut alone = [b"MATLAB 5.0 MAT-file, ", &header[21..]].concat();
        let start = rest;
        match next_element(&mut rest)? {
            (COMPRESSED, packed) => {
                let mut decoder = ZlibDecoder::new(packed).take(limits::most_unpacked(file.len() as u64) + 1);
                unpacked += guard("MATLAB file", || decoder.read_to_end(&mut alone))? as u64;
                limits::check_expansion(file.len() as u64, unpacked, "save it with the option -v6")?;
            }
            _ => alone.extend_from_slice(&start[..start.len() - rest.len()]),
        }
        check_nesting(&alone[HEADER_BYTES..], 0)?;
        match guard("MATLAB file", || matrw::load_matfile_from_u8(&alone)) {
            Ok(variables) => variables.into_iter().for_each(|(name, variable)| flatten(name, variable, &mut arrays)),
            Err(error) => arrays.push(undecoded(&alone[HEADER_BYTES..], error)?),
        }
    }
    // A variable without a name holds the insides of MATLAB's objects.
    arrays.retain(|array| !array.name.is_empty() && !array.name.starts_with('.'));
    Ok(arrays)
}

/// A variable that the library failed on, so that the others can be read without it.
fn undecoded(mut variable: &[u8], error: Error) -> Result<Array, Error> {
    let (_, mut parts) = next_element(&mut variable)?;
    let (_flags, (_, sizes), (_, name)) =
        (next_element(&mut parts)?, next_element(&mut parts)?, next_element(&mut parts)?);
    let shape = sizes.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize).collect();
    let name = String::from_utf8_lossy(name).trim_end_matches('\0').into();
    Ok(Array { name, shape, is_fortran: true, items: Items::Unread(error.with_remedy(USE_PLAIN.into())) })
}

fn cut_short() -> Error {
    Error::damaged("MATLAB file", "a variable ends early")
}

/// Takes the type and the content of the next element.
fn next_element<'a>(rest: &mut &'a [u8]) -> Result<(u32, &'a [u8]), Error> {
    let tag = rest.split_off(..8).ok_or_else(cut_short)?;
    let [kind, size] = [0, 4].map(|at| u32::from_le_bytes([tag[at], tag[at + 1], tag[at + 2], tag[at + 3]]));
    // A small element has its size beside its type, and its content in the rest of the tag.
    if kind > 0xffff {
        return Ok((kind & 0xffff, &tag[4..]));
    }
    let content = rest.split_off(..size as usize).ok_or_else(cut_short)?;
    if kind != COMPRESSED {
        let padding = content.len().next_multiple_of(8) - content.len();
        *rest = rest.get(padding..).unwrap_or_default();
    }
    Ok((kind, content))
}

/// The library recurses into cells and structs, and would unpack whatever is packed within them.
fn check_nesting(mut elements: &[u8], depth: usize) -> Result<(), Error> {
    if depth > limits::NESTING {
        let problem = format!("cells or structs are nested deeper than the limit of {}", limits::NESTING);
        return Err(Error::new(problem, "save the arrays by themselves"));
    }
    while !elements.is_empty() {
        match next_element(&mut elements)? {
            (MATRIX, inner) => check_nesting(inner, depth + 1)?,
            (COMPRESSED, _) => return Err(Error::damaged("MATLAB file", "a variable is packed twice")),
            _ => {}
        }
    }
    Ok(())
}

fn flatten(name: String, variable: MatVariable, arrays: &mut Vec<Array>) {
    let MatVariable::Structure(structure) = variable else { return arrays.push(array(name, variable)) };
    for (field, variable) in structure.value {
        flatten(format!("{name}.{field}"), variable, arrays);
    }
}

fn array(name: String, variable: MatVariable) -> Array {
    let unread = |what: &str| Items::Unread(Error::new(format!("it is {what}, which is not read"), USE_PLAIN));
    let (shape, items) = match variable {
        MatVariable::NumericArray(array) if array.value_cmp.is_some() => (array.dim, unread("complex")),
        MatVariable::NumericArray(array) => plain(array),
        MatVariable::CellArray(cells) if cells.dim.iter().filter(|&&size| size > 1).count() <= 1 => {
            let cells: Vec<Array> = cells.value.into_iter().map(|cell| array(name.clone(), cell)).collect();
            let texts: Option<Vec<String>> = cells.iter().map(Array::lone_text).collect();
            (vec![cells.len()], texts.map_or(Items::Cases(cells), |texts| Items::Column(Column::of_texts(texts))))
        }
        MatVariable::CellArray(cells) => (cells.dim, unread("a matrix of cells")),
        MatVariable::StructureArray(structs) => (structs.dim, unread("an array of structs")),
        MatVariable::SparseArray(_) => (Vec::new(), unread("sparse")),
        _ => (Vec::new(), unread("an object, such as a table, a string or a categorical array")),
    };
    Array { name, shape, is_fortran: true, items }
}

fn plain(NumericArray { dim, value, .. }: NumericArray) -> (Vec<usize>, Items) {
    fn numbers<T: 'static>(values: Vec<T>, convert: fn(T) -> f64) -> Items {
        Items::Numbers(Box::new(values.into_iter().map(move |value| Ok(convert(value)))))
    }
    let items = match value {
        MatlabType::F64(values) => numbers(values, f64::from),
        MatlabType::F32(values) => numbers(values, f64::from),
        MatlabType::I64(values) => Items::Column(Column::of_integers(values.into_iter().map(Some))),
        MatlabType::I32(values) => numbers(values, f64::from),
        MatlabType::I16(values) => numbers(values, f64::from),
        MatlabType::I8(values) => numbers(values, f64::from),
        MatlabType::U64(values) => Items::Column(Column::of_integers(values.into_iter().map(Some))),
        MatlabType::U32(values) => numbers(values, f64::from),
        MatlabType::U16(values) => numbers(values, f64::from),
        MatlabType::U8(values) => numbers(values, f64::from),
        MatlabType::BOOL(values) => numbers(values, f64::from),
        // Each row of a matrix of letters is one text.
        MatlabType::UTF8(letters) | MatlabType::UTF16(letters) => {
            let rows = dim[0].min(letters.len());
            let texts = (0..rows).map(|row| letters[row..].iter().step_by(rows).collect()).collect();
            return (vec![rows], Items::Column(Column::of_texts(texts)));
        }
    };
    (dim, items)
}
