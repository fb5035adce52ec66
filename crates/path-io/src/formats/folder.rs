//! A folder with one table a case.

use std::path::{Path, PathBuf};

use super::{Opened, open};
use crate::error::quote;
use crate::store::Collector;
use crate::table::{Long, Plan, first_repeat};
use crate::text::normalise;
use crate::{Error, Layout, ReadOptions};

/// Reads the tables in order of name. Returns the file of labels: the caller's, or one called "labels" in the folder.
pub(super) fn read(folder: &Path, options: &ReadOptions, collector: &mut Collector) -> Result<Option<PathBuf>, Error> {
    let mut files = Vec::new();
    list(folder, "", &mut files)?;
    let given = options.labels.as_ref().and_then(|path| path.canonicalize().ok());
    let is_given =
        |path: &Path| given.as_ref().is_some_and(|given| path.canonicalize().is_ok_and(|path| path == *given));
    let is_labels = |id: &str| ["labels", "targets"].iter().any(|name| name.eq_ignore_ascii_case(id));
    let labels = options.labels.clone().or(files.iter().find(|(id, _)| is_labels(id)).map(|(_, path)| path.clone()));
    files.retain(|(id, path)| !is_labels(id) && !is_given(path));
    files.sort();
    if files.is_empty() {
        return Err(Error::new("the folder has no .csv, .tsv, .txt or .parquet file", "give it one table a case"));
    }
    if let Some(id) = first_repeat(&files.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>()) {
        return Err(Error::new(format!("two files would both be the case {id:?}"), "rename or remove one"));
    }
    let layout = options.layout.filter(|&layout| layout != Layout::Wide);
    let mut options = ReadOptions { one_case: true, labels: labels.clone(), layout, ..options.clone() };
    let mut long = Long::new(&options, collector.budget)?;
    for (index, (id, path)) in files.iter().enumerate() {
        let mut add = || {
            let Opened::Table(table) = open(path, &options, false)? else {
                return Err(Error::new("this is not a table", "move it out of the folder"));
            };
            let plan = Plan::new(&table, &options)?;
            if let Some(column) = plan.several_cases {
                let problem =
                    format!("a file in a folder is one case, but {} names several", quote(&plan.names[column]));
                return Err(Error::new(problem, "join the files in one table, or `drop` the column if it is no id"));
            }
            if index == 0 {
                plan.announce("table in each file of a folder", collector);
                // What the first file shows holds for those that would be in doubt by themselves.
                options.date_order = plan.notation.date_order;
                options.layout = Some(plan.layout);
            }
            long.add(table, &plan, Some(id))
        };
        add().map_err(|error| error.in_file(path))?;
        if let Some((parent, _)) = id.rsplit_once('/') {
            long.label_latest(parent.rsplit('/').next().unwrap_or(parent));
        }
    }
    long.finish(collector)?;
    Ok(labels)
}

/// Gathers the id and path of each table under `folder`, passing over hidden files and notes to the reader.
fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> Result<(), Error> {
    for entry in folder.read_dir().map_err(|error| Error::from(error).in_file(folder))? {
        let path = entry?.path();
        let name = normalise(path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        let lower = name.to_lowercase();
        if [".", "~$", "__macosx", "readme", "license", "licence"].iter().any(|start| lower.starts_with(start)) {
            continue;
        }
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), files)?;
        } else if let Some(stem) = without_extension(&name) {
            files.push((format!("{prefix}{stem}"), path));
        }
    }
    Ok(())
}

/// The name of a table without its extension, or `None` for any other file.
pub fn without_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    ["csv", "tsv", "txt", "parquet", "wav", "mat", "npy", "npz", "xlsx"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
        .then_some(stem)
}
