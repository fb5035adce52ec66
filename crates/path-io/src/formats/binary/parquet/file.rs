//! One Parquet file, a batch of rows at a time.

use std::fs::File;
use std::sync::Arc;

use arrow_schema::{DataType, FieldRef, Schema, TimeUnit};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, LogicalType};
use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetStatisticsPolicy};
use serde_json::Value;

use super::super::guard::guard;
use super::batch::{Batch, Field};
use super::columns::flatten;
use crate::table::ColumnRows;
use crate::{Column, Error, ReadOptions, limits};

pub(super) struct Reader {
    batches: ParquetRecordBatchReader,
    metadata: Arc<ParquetMetaData>,
    options: ReadOptions,
    /// Columns that are the same on every row, and are not in the file.
    pub constants: Vec<(String, String)>,
    index: Option<RangeIndex>,
}

/// An index that pandas saves as a rule, not as a column.
struct RangeIndex {
    name: String,
    next: i64,
    step: i64,
}

impl RangeIndex {
    fn find(metadata: &ParquetMetaData) -> Option<Self> {
        let pandas: Value = serde_json::from_str(key_value(metadata, "pandas")?).ok()?;
        let range = &pandas["index_columns"][0];
        let (start, stop, step) = (range["start"].as_i64()?, range["stop"].as_i64()?, range["step"].as_i64()?);
        let name = range["name"].as_str().unwrap_or_default().to_owned();
        // The rule outlives a change to the rows, and is then out of date.
        let rows = ((i128::from(stop) - i128::from(start)) as f64 / step as f64).ceil();
        let is_current = rows == metadata.file_metadata().num_rows() as f64;
        let is_default = name.is_empty() && (start, step) == (0, 1);
        (is_current && !is_default).then_some(Self { name, next: start, step })
    }
}

impl Reader {
    pub fn open(file: File, options: &ReadOptions) -> Result<Self, Error> {
        // Statistics are of no use here.
        let without_statistics = ArrowReaderOptions::new()
            .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
            .with_encoding_stats_policy(ParquetStatisticsPolicy::SkipAll)
            .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
        let found = guard("Parquet file", || ArrowReaderMetadata::load(&file, without_statistics))?;
        let metadata = Arc::new(with_counted_rows(found.metadata()));
        let chunks = || metadata.row_groups().iter().flat_map(|group| group.columns());
        if chunks().any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO)) {
            let problem = "the Parquet file is compressed with brotli or LZO, which are not read";
            return Err(Error::new(problem, "save it with snappy, gzip, lz4 or zstd"));
        }
        let unpacked = chunks().map(|chunk| (chunk.uncompressed_size() as u64).max(chunk.num_values() as u64));
        limits::check_expansion(
            file.metadata()?.len(),
            unpacked.fold(0, u64::saturating_add),
            "save the table as CSV",
        )?;

        // A row with lists has more values than columns.
        let values = chunks().map(|chunk| chunk.num_values() as usize).fold(0, usize::saturating_add);
        let width = (values / metadata.file_metadata().num_rows().max(1) as usize).max(1);
        // Each batch has a cost for each column, so wide rows are decoded well ahead.
        let size = ColumnRows::batch_size(width).max(((1 << 22) / width).min(512));
        let in_micros = has_spark_timestamps(&metadata);
        let fields: Vec<FieldRef> = found.schema().fields().iter().map(|field| plain(field, in_micros)).collect();
        let batches = guard("Parquet file", || {
            let schema = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(fields)));
            let plain = ArrowReaderMetadata::try_new(metadata.clone(), schema)?;
            ParquetRecordBatchReaderBuilder::new_with_metadata(file, plain).with_batch_size(size).build()
        })?;
        Ok(Self { batches, metadata, options: options.clone(), constants: Vec::new(), index: None })
    }

    /// Makes a column of a pandas `RangeIndex`, as `to_csv` would, unless it only counts the rows and has no name.
    pub fn restore_range_index(&mut self) {
        self.index = RangeIndex::find(&self.metadata);
    }

    pub fn batch(&mut self) -> Result<Option<Batch>, Error> {
        let Some(records) = guard("Parquet file", || self.batches.next().transpose())? else { return Ok(None) };
        let (mut fields, rows) = (Vec::new(), records.num_rows());
        for (field, array) in records.schema_ref().fields().iter().zip(records.columns()) {
            flatten(field.name().clone(), array, None, &self.options, &mut fields)?;
        }
        // A lone index without a name has none in pandas' CSV either, and may hold the ids.
        let is_unused = |name: &String| !self.options.names_column(name) && !self.options.drop.contains(name);
        let index = fields.pop_if(|field| field.name == "__index_level_0__" && is_unused(&field.name));
        let mut added = Vec::from_iter(index.map(|index| Field { name: String::new(), ..index }));
        if let Some(RangeIndex { name, next, step }) = &mut self.index {
            let numbers = (0..rows).map(|_| std::mem::replace(next, next.wrapping_add(*step)));
            added.push(Field::flat(name.clone(), Column::Integers(numbers.collect())));
        }
        for (name, value) in &self.constants {
            added.push(Field::flat(
                name.clone(),
                Column::Texts { codes: vec![0; rows].into(), texts: vec![value.clone()] },
            ));
        }
        added.retain(|new| fields.iter().all(|field| field.name != new.name));
        added.append(&mut fields);
        Ok(Some(Batch { fields: added, rows, before: 0 }))
    }
}

/// Some writers leave the total number of rows at 0, and the library would then read none.
fn with_counted_rows(metadata: &ParquetMetaData) -> ParquetMetaData {
    let (file, groups) = (metadata.file_metadata(), metadata.row_groups());
    let rows = groups.iter().map(|group| group.num_rows()).fold(0, i64::saturating_add);
    let (writer, pairs) = (file.created_by().map(String::from), file.key_value_metadata().cloned());
    let file = FileMetaData::new(file.version(), rows, writer, pairs, file.schema_descr_ptr(), None);
    ParquetMetaData::new(file, groups.to_vec())
}

fn key_value<'a>(metadata: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    metadata.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref()
}

/// Whether any timestamps in nanoseconds can only be Spark's INT96. Those are precise to a microsecond, and reach
/// beyond the years 1678 to 2262 that a count of nanoseconds holds.
fn has_spark_timestamps(metadata: &ParquetMetaData) -> bool {
    let mut types = metadata.file_metadata().schema_descr().columns().iter().map(|column| column.logical_type_ref());
    let is_nanos = |kind: Option<&LogicalType>| matches!(kind, Some(LogicalType::Timestamp(time)) if time.unit == parquet::basic::TimeUnit::NANOS);
    key_value(metadata, ARROW_SCHEMA_META_KEY).is_none() && !types.any(is_nanos)
}

/// Arrow has several layouts for one kind of value. This asks the reader for just one of each.
fn plain(field: &FieldRef, in_micros: bool) -> FieldRef {
    let with_type = |kind: DataType| Arc::new(field.as_ref().clone().with_data_type(kind));
    with_type(match field.data_type() {
        DataType::Dictionary(_, values) => return plain(&with_type(values.as_ref().clone()), in_micros),
        DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        DataType::Decimal32(digits, scale) | DataType::Decimal64(digits, scale) => {
            DataType::Decimal128(*digits, *scale)
        }
        DataType::Timestamp(TimeUnit::Nanosecond, None) if in_micros => {
            DataType::Timestamp(TimeUnit::Microsecond, None)
        }
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| plain(field, in_micros)).collect()),
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _) => DataType::List(plain(item, in_micros)),
        other => other.clone(),
    })
}
