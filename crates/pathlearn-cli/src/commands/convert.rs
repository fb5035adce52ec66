use std::path::PathBuf;

use anyhow::{Result, ensure};
use pathlearn::Target;
use pathlearn::path_io::{self, Targets};
use pathlearn::paths::pick;

use crate::console::Console;
use crate::data::{Reading, as_file, check_output};
use crate::training::TaskFlag;

/// Rewrite data as .ts or as long CSV
#[derive(clap::Args)]
#[command(after_help = "\
Long CSV has the columns id, time, the channels, and label or target. Dates become Unix seconds, and gaps empty cells.

Examples:
  pathlearn convert GunPoint_TRAIN.arff gunpoint.csv
  pathlearn convert recording.csv windows.ts.gz --window 128")]
pub(crate) struct Convert {
    /// The data
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .csv or .ts, with .gz to compress it, or - for CSV on standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Whether the targets are written as labels or as numbers, where the file leaves doubt
    #[arg(long)]
    task: Option<TaskFlag>,
    #[command(flatten)]
    reading: Reading,
}

impl Convert {
    pub fn run(self, console: Console) -> Result<()> {
        check_output(as_file(&self.output), [&self.input].into_iter().chain(&self.reading.options.labels))?;
        ensure!(!matches!(self.task, Some(TaskFlag::Novelty)), "--task novelty is for `fit`; leave it out");
        let data = self.reading.for_task(self.task.map(Into::into)).open(&self.input, console)?;
        let target = self.task.map(|task| data.target(Some(task.into()))).transpose()?;
        let mut data = data.into_dataset()?;
        match target {
            Some(Target::Classes { names, indices }) => data.targets = Targets::Labels(pick(&names, &indices)),
            Some(Target::Values(values)) => data.targets = Targets::Numbers(values),
            Some(Target::Normal { .. } | Target::Several(_)) | None => {}
        }
        if data.groups.is_some() || data.cuts.is_some() {
            console.warn(
                "the cases' groups and recordings are not written, so a fit on the output may not keep them apart",
            );
        }
        let _progress = console.progress("writing", None);
        Ok(path_io::write(&self.output, &data)?)
    }
}
