//! Writes `.ts` and long CSV, whole or not at all.

mod csv;
mod fields;
mod output;
mod ts;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
pub use output::write_atomically;
use {csv::write_csv, ts::write_ts};

use crate::error::quote;
use crate::formats::has_extension;
use crate::text::time_column;
use crate::{Dataset, Error, Targets};

/// Writes `.ts` or long `.csv` by the file's name, gzipped if it ends in `.gz`. `-` is long CSV on standard output.
pub fn write(path: impl AsRef<Path>, data: &Dataset) -> Result<(), Error> {
    let path = path.as_ref();
    let is_ts = has_extension(path, "ts");
    check(path, is_ts, data).map_err(|error| error.in_output(path))?;
    let write_text = |out: &mut dyn Write| if is_ts { write_ts(out, data) } else { write_csv(out, data) };
    write_atomically(path, |out| {
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("gz")) {
            return write_text(out);
        }
        let mut packed = BufWriter::new(GzEncoder::new(out, Compression::default()));
        write_text(&mut packed)?;
        packed.into_inner().map_err(io::IntoInnerError::into_error)?.try_finish()
    })
}

/// Refuses what would not read back as it is.
fn check(path: &Path, is_ts: bool, data: &Dataset) -> Result<(), Error> {
    if !is_ts && path != "-" && !has_extension(path, "csv") {
        return Err(Error::new(
            "the name does not say which format to write",
            "end it in .ts or .csv, with or without .gz",
        ));
    }
    if !is_ts {
        let is_key =
            |name: &&String| ["id", "time", &time_column(data.time_unit), "label", "target"].contains(&name.as_str());
        let is_channel = |name: &&String| data.channels.iter().flatten().any(|channel| channel == *name);
        let mut covariates = data.covariates.iter().map(|covariate| &covariate.name);
        let taken =
            data.channels.iter().flatten().find(is_key).or(covariates.find(|name| is_key(name) || is_channel(name)));
        let Some(name) = taken else { return Ok(()) };
        return Err(Error::new(
            format!("long CSV has its own use for the column {}", quote(name)),
            "rename the channel or the covariate",
        ));
    }
    if !data.covariates.is_empty() {
        return Err(Error::new(
            "a .ts file has no place for covariates",
            "write CSV, or read the data without `static`",
        ));
    }
    match &data.targets {
        Targets::Several(_) => {
            Err(Error::new("a .ts file has one label or target a case", "write CSV, or name one column"))
        }
        Targets::Either(_) => {
            let problem = "a .ts file says whether its targets are classes or numbers, and these could be either";
            Err(Error::new(problem, "name their column with `label` or `target`"))
        }
        Targets::Labels(labels) => {
            labels.iter().find(|label| label.contains([':', '\n', '\r', '"'])).map_or(Ok(()), |label| {
                let problem =
                    format!("a .ts label cannot hold a colon, a quote or a line break, as {} does", quote(label));
                Err(Error::new(problem, "write CSV, or rename the class"))
            })
        }
        _ => Ok(()),
    }
}
