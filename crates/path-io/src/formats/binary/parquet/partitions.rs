//! Folders whose Parquet files are parts of one table.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::Error;

#[derive(Clone)]
pub(super) struct Part {
    pub path: PathBuf,
    /// The columns that its folders stand for, as `label=walk` does, and their values.
    pub keys: Vec<(String, String)>,
}

impl Part {
    /// Whether a library chose its name: "part-0", DuckDB's "data_0", Polars' "00000000" or pandas' "9f3c…-0".
    pub fn has_generated_name(&self) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_hex = stem.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-');
        is_named_as_part(&stem) || stem.starts_with("data_") || is_hex && (stem.len() >= 8 || stem == "0")
    }
}

/// The parts in order, if every file is Parquet, and is under folders such as `id=7` or is named as a part.
pub(super) fn find(folder: &Path) -> Result<Option<Vec<Part>>, Error> {
    let mut parts = Vec::new();
    Ok((gather(folder, &[], &mut parts)? && !parts.is_empty()).then_some(parts))
}

/// Adds the parts under `folder`, or returns false if it holds anything else.
fn gather(folder: &Path, keys: &[(String, String)], parts: &mut Vec<Part>) -> Result<bool, Error> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        entries.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    // Among parts, the shorter name goes first, so that part 10 follows part 9.
    entries.sort_by_cached_key(|(name, _)| (is_named_as_part(name).then_some(name.len()), name.clone()));
    for (name, path) in entries {
        let is_part = name.ends_with(".parquet") && (!keys.is_empty() || is_named_as_part(&name));
        if let Some((key, value)) = name.split_once('=').filter(|_| path.is_dir()) {
            let value = if value == "__HIVE_DEFAULT_PARTITION__" { "" } else { value };
            let [key, value] = [key, value].map(|text| percent_decode_str(text).decode_utf8_lossy().into_owned());
            if !gather(&path, &[keys, &[(key, value)]].concat(), parts)? {
                return Ok(false);
            }
        } else if name.starts_with(['.', '_']) {
            // These are checksums and markers, such as _SUCCESS.
        } else if is_part {
            parts.push(Part { path, keys: keys.to_vec() });
        } else if path.is_dir() || name.ends_with(".parquet") || name.to_lowercase().starts_with("labels.") {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Spark writes "part-00000-…", Arrow "part-0" and Dask "part.0".
fn is_named_as_part(name: &str) -> bool {
    ["part-", "part."]
        .iter()
        .any(|start| name.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_numeric)))
}
