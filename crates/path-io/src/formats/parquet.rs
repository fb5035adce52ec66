//! Parquet files of flat columns.

use std::borrow::Cow;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use crate::error::quote;
use crate::table::{ColumnRows, Rows, Table};
use crate::text::Bytes;
use crate::{Column, Error, limits};

struct Reader {
    file: SerializedFileReader<File>,
    next_group: usize,
    columns: Vec<ColumnReader>,
    /// The rows not yet read from the open group, and those read from the file.
    left: usize,
    done: u64,
}

pub(super) fn open(path: &Path, mut bytes: Bytes) -> Result<Table<'static>, Error> {
    let is_plain = |file: &mut File, mut magic: [u8; 4]| file.read_exact(&mut magic).is_ok() && magic == *b"PAR1";
    let mut file = if path != "-" && path.is_file() { Some(File::open(path)?) } else { None };
    // The index is at the end, so a pipe or a gzipped file needs a copy that allows seeking.
    let file = match file.take_if(|file| is_plain(file, [0; 4])) {
        Some(file) => file,
        None => tempfile::tempfile().and_then(|mut copy| io::copy(&mut bytes, &mut copy).map(|_| copy))?,
    };
    let size = file.metadata()?.len();
    let file = guard(|| SerializedFileReader::new(file))?;
    let schema = file.metadata().file_metadata().schema_descr_ptr();
    if let Some(column) = schema.columns().iter().find(|column| column.max_rep_level() > 0) {
        let problem = format!("the column {} holds lists", quote(&column.path().parts()[0]));
        return Err(Error::new(problem, "explode it into a long table, with a row a time"));
    }
    let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
    let unpacked = chunks.map(|chunk| (chunk.uncompressed_size() as u64).max(chunk.num_values() as u64));
    limits::check_expansion(size, unpacked.fold(0, u64::saturating_add), "save the table as CSV")?;
    let names = schema.columns().iter().map(|column| column.path().string()).collect();
    let mut reader = Reader { file, next_group: 0, columns: Vec::new(), left: 0, done: 0 };
    let batches = std::iter::from_fn(move || guard(|| reader.batch()).transpose());
    Table::of_columns("Parquet", names, Box::new(batches))
}

/// The library panics on some damaged pages, where it should return an error. Such a panic is not printed.
fn guard<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Error> {
    thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!GUARDED.get()).then(|| report(panic))));
    });
    GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(fault("a page cannot be decoded")));
    GUARDED.set(false);
    result.map_err(|error| {
        let problem = format!("the Parquet file is damaged, or uses a feature that is not read ({error})");
        Error::new(problem, "export it again, with snappy, gzip, lz4 or zstd compression")
    })
}

fn fault(what: &str) -> ParquetError {
    ParquetError::General(what.into())
}

impl Reader {
    fn batch(&mut self) -> Result<Option<Box<dyn Rows>>, ParquetError> {
        while self.left == 0 {
            if self.next_group == self.file.num_row_groups() {
                return Ok(None);
            }
            let group = self.file.get_row_group(self.next_group)?;
            self.columns = (0..group.num_columns()).map(|at| group.get_column_reader(at)).collect::<Result<_, _>>()?;
            self.left = if self.columns.is_empty() { 0 } else { group.metadata().num_rows().try_into()? };
            self.next_group += 1;
        }
        let rows = self.left.min(ColumnRows::batch_size(self.columns.len()));
        let schema = self.file.metadata().file_metadata().schema_descr();
        let columns = self.columns.iter_mut().zip(schema.columns());
        let columns =
            columns.map(|(reader, about)| column(reader, about, rows).map(Cow::Owned)).collect::<Result<_, _>>()?;
        let batch = ColumnRows { columns, rows: 0..rows, before: self.done };
        (self.left, self.done) = (self.left - rows, self.done + rows as u64);
        Ok(Some(Box::new(batch)))
    }
}

fn column(reader: &mut ColumnReader, about: &ColumnDescriptor, rows: usize) -> Result<Column<'static>, ParquetError> {
    let scale = (about.converted_type() == ConvertedType::DECIMAL).then(|| 10f64.powi(about.type_scale()));
    let mut texts = Vec::new();
    let mut text = |bytes: &[u8]| {
        let hex = || bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        if texts.last().is_none_or(|last: &String| last.as_bytes() != bytes) {
            texts.push(str::from_utf8(bytes).map_or_else(|_| hex(), String::from));
        }
        texts.len() as i64 - 1
    };
    let decimal = |bytes: &[u8]| {
        let sign = -i128::from(bytes.first().is_some_and(|&byte| byte > 127));
        bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)) as f64 / scale.unwrap_or(1.0)
    };
    let floats = |floats: Vec<f64>| Ok(Column::Floats(floats.into()));
    let (unsigned, gap) = (about.converted_type() == ConvertedType::UINT_32, i64::MIN);
    let integers = match reader {
        ColumnReader::DoubleColumnReader(from) => return floats(read(from, about, rows, f64::NAN, |&x| x)?),
        ColumnReader::FloatColumnReader(from) => return floats(read(from, about, rows, f64::NAN, |&x| x.into())?),
        ColumnReader::FixedLenByteArrayColumnReader(from) if scale.is_some() => {
            return floats(read(from, about, rows, f64::NAN, |x| decimal(x.data()))?);
        }
        ColumnReader::ByteArrayColumnReader(from) if scale.is_some() => {
            return floats(read(from, about, rows, f64::NAN, |x| decimal(x.data()))?);
        }
        _ if matches!(about.logical_type_ref(), Some(LogicalType::Float16)) => return Err(fault("16-bit floats")),
        ColumnReader::FixedLenByteArrayColumnReader(from) => read(from, about, rows, gap, |x| text(x.data()))?,
        ColumnReader::ByteArrayColumnReader(from) => read(from, about, rows, gap, |x| text(x.data()))?,
        ColumnReader::BoolColumnReader(from) => {
            read(from, about, rows, gap, |&x| text(if x { b"True" } else { b"False" }))?
        }
        ColumnReader::Int32ColumnReader(from) => {
            read(from, about, rows, gap, |&x| if unsigned { (x as u32).into() } else { x.into() })?
        }
        ColumnReader::Int64ColumnReader(from) => read(from, about, rows, gap, |&x| x)?,
        ColumnReader::Int96ColumnReader(from) => {
            let ticks = read(from, about, rows, gap, |x| x.to_nanos())?.into();
            return Ok(Column::Instants { ticks, per_second: 1_000_000_000 });
        }
    };
    if !texts.is_empty() {
        return Ok(Column::Texts { codes: integers.into(), texts });
    }
    if let Some(scale) = scale {
        return floats(integers.iter().map(|&x| if x == gap { f64::NAN } else { x as f64 / scale }).collect());
    }
    let unit = match about.logical_type_ref() {
        Some(LogicalType::Timestamp(time) | LogicalType::Time(time)) => Some(&time.unit),
        _ => None,
    };
    let (ticks, per_second) = match (unit, about.converted_type()) {
        (Some(TimeUnit::NANOS), _) => (integers, 1_000_000_000),
        (Some(TimeUnit::MICROS), _) | (_, ConvertedType::TIMESTAMP_MICROS) => (integers, 1_000_000),
        (Some(TimeUnit::MILLIS), _) | (_, ConvertedType::TIMESTAMP_MILLIS) => (integers, 1000),
        (_, ConvertedType::DATE) => (integers.iter().map(|days| days.saturating_mul(86_400)).collect(), 1),
        _ => return Ok(Column::Integers(integers.into())),
    };
    Ok(Column::Instants { ticks: ticks.into(), per_second })
}

/// The next rows of a column, with `missing` for each null.
fn read<T: DataType, U: Copy>(
    reader: &mut ColumnReaderImpl<T>,
    about: &ColumnDescriptor,
    rows: usize,
    missing: U,
    convert: impl FnMut(&T::T) -> U,
) -> Result<Vec<U>, ParquetError> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 != rows {
        return Err(fault("a column ends early"));
    }
    let mut values = values.iter().map(convert);
    let is_present = |row: usize| levels.get(row).is_none_or(|&level| level == about.max_def_level());
    Ok((0..rows).map(|row| if is_present(row) { values.next().unwrap_or(missing) } else { missing }).collect())
}
