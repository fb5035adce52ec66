//! NumPy arrays: (time), (cases, time) or (cases, channels, time), and vectors of labels.

use std::io::{BufReader, Cursor, Read};

use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar};

use crate::error::Place;
use crate::store::{About, Collector};
use crate::table::{Cell, LabelTable};
use crate::targets::Kind;
use crate::text::Bytes;
use crate::{Error, ReadOptions, limits};

type Array = NpyFile<BufReader<Bytes>>;
type Items<T> = Box<dyn Iterator<Item = Result<T, Error>>>;

pub(super) fn read(bytes: Bytes, collector: &mut Collector) -> Result<(), Error> {
    let array = open(bytes)?;
    let (cases, channels, points) = match *array.shape() {
        [points] if points > 0 => (1, 1, points as usize),
        [cases, points] if points > 0 => (cases as usize, 1, points as usize),
        [cases, channels, points] if channels > 0 && points > 0 => (cases as usize, channels as usize, points as usize),
        ref shape => {
            let remedy = "save it as (cases, time) or (cases, channels, time)";
            return Err(Error::new(format!("the array has the shape {shape:?}"), remedy));
        }
    };
    limits::check_channels(channels)?;
    collector.data.layout = format!(".npy: {cases} cases × {channels} channels × {points} points");
    let in_columns = array.order() == Order::Fortran;
    let mut numbers = numbers(array)?;
    if in_columns {
        let all: Vec<f64> = numbers.collect::<Result<_, _>>()?;
        let position =
            move |at: usize| (at % points * channels + at / points % channels) * cases + at / points / channels;
        numbers = Box::new((0..all.len()).map(move |at| Ok(all[position(at)])));
    }
    for row in 1..=cases as u64 {
        let values: Vec<f64> = numbers.by_ref().take(channels * points).collect::<Result<_, _>>()?;
        collector.even(&values.chunks(points).collect::<Vec<_>>(), About::labelled(Place::Row(row), None))?;
    }
    Ok(())
}

pub(super) fn read_labels(bytes: Bytes, options: &ReadOptions) -> Result<LabelTable, Error> {
    let array = open(bytes)?;
    if !matches!(array.shape(), [_] | [_, 1]) {
        return Err(Error::new(format!("the labels have the shape {:?}", array.shape()), "save one label a case"));
    }
    let (kind, texts): (_, Items<String>) = match type_of(&array) {
        Some((TypeChar::UnicodeStr | TypeChar::ByteStr, 1..=4096)) => {
            (Kind::Labels, items(array, |text: String| text)?)
        }
        _ => (Kind::Unknown, Box::new(numbers(array)?.map(|number| Ok(number?.to_string())))),
    };
    let mut labels = LabelTable::default();
    labels.targets.kind = kind.unless_named(options);
    for (text, row) in texts.zip(1..) {
        labels.targets.texts.push((Cell::Text(text?.trim()).name().into(), Place::Row(row)));
    }
    Ok(labels)
}

/// Checks the header's size and nesting first, as its parser allocates by the one and recurses by the other.
fn open(mut bytes: Bytes) -> Result<Array, Error> {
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
        return Err(Error::new("the header is not that of a plain array", "save an array of numbers with numpy.save"));
    }
    let header = NpyHeader::from_reader(Cursor::new(head)).map_err(|error| Error::damaged(".npy header", error))?;
    Ok(NpyFile::with_header(header, BufReader::with_capacity(1 << 16, bytes)))
}

fn type_of(array: &Array) -> Option<(TypeChar, u64)> {
    if let DType::Plain(plain) = array.dtype() { Some((plain.type_char(), plain.size_field())) } else { None }
}

fn numbers(array: Array) -> Result<Items<f64>, Error> {
    match type_of(&array) {
        Some((TypeChar::Float, 8)) => items(array, |number: f64| number),
        Some((TypeChar::Float, 4)) => items::<f32, _>(array, f64::from),
        Some((TypeChar::Int, 8)) => items(array, |number: i64| number as f64),
        Some((TypeChar::Int, 4)) => items::<i32, _>(array, f64::from),
        Some((TypeChar::Int, 2)) => items::<i16, _>(array, f64::from),
        Some((TypeChar::Int, 1)) => items::<i8, _>(array, f64::from),
        Some((TypeChar::Uint, 8)) => items(array, |number: u64| number as f64),
        Some((TypeChar::Uint, 4)) => items::<u32, _>(array, f64::from),
        Some((TypeChar::Uint, 2)) => items::<u16, _>(array, f64::from),
        Some((TypeChar::Uint, 1)) => items::<u8, _>(array, f64::from),
        Some((TypeChar::Bool, _)) => items::<bool, _>(array, f64::from),
        _ => {
            let problem = format!(
                "the array has the type {}, which is not read (nor are pickled objects)",
                array.dtype().descr()
            );
            Err(Error::new(problem, "save it after astype(float), or astype(str) for labels"))
        }
    }
}

fn items<T: Deserialize + 'static, U: 'static>(
    array: Array,
    convert: impl Fn(T) -> U + 'static,
) -> Result<Items<U>, Error> {
    let items = array.data::<T>().map_err(|error| Error::damaged(".npy header", error))?;
    Ok(Box::new(items.map(move |item| item.map(&convert).map_err(|error| Error::damaged(".npy file", error)))))
}
