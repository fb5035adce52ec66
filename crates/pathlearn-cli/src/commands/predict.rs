use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pathlearn::fitting::Seed;
use pathlearn::path_io::Targets;
use pathlearn::{Conformal, Model, Task};

use crate::console::Console;
use crate::data::{Job, Matching, Reading, as_file, check_output};
use crate::predictions::{Table, output};

/// Predict each case, as CSV: id, prediction, a p_<label> column a class, and familiarity
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn predict walks.safetensors new.csv > predictions.csv
  pathlearn predict walks.safetensors new.csv --coverage 0.9
  pathlearn predict walks.safetensors new.csv --coverage 0.9 --calibration held_out.csv
  pathlearn predict walks.safetensors huge.parquet --max-memory 2GB -o predictions.csv")]
pub(crate) struct Predict {
    /// A saved model
    model: PathBuf,
    /// The cases; any labels are ignored
    data: PathBuf,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add the label set, or the interval, that holds the truth with this probability [default: that of the fit, if any]
    #[arg(long, value_name = "LEVEL", value_parser = super::level)]
    coverage: Option<f64>,
    /// Labelled cases that the fit never saw, which size the sets or intervals with an exact guarantee
    #[arg(long, value_name = "DATA", requires = "coverage")]
    calibration: Option<PathBuf>,
    /// The calibration cases' own file of labels
    #[arg(long, value_name = "FILE", requires = "calibration")]
    calibration_labels: Option<PathBuf>,
    /// Leave the prediction empty where the familiarity is below this, such as 0.01; a detector says novel there
    #[arg(long, value_name = "LEVEL", conflicts_with = "stochastic")]
    reject: Option<f64>,
    /// Give the class from one noisy run of the stochastic RNN, with no probabilities
    #[arg(long, conflicts_with = "coverage")]
    stochastic: bool,
    /// The seed of that noise [default: 0]
    #[arg(long, value_name = "N", requires = "stochastic")]
    seed: Option<u64>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Predict {
    pub fn run(self, console: Console) -> Result<()> {
        let inputs = [&self.model, &self.data].into_iter().chain(&self.calibration).chain(&self.calibration_labels);
        let file = self.output.as_ref().and_then(as_file);
        check_output(file, inputs.chain(&self.reading.options.labels))?;
        let model = Model::load(&self.model)?;
        model.check_reject(self.reject)?;
        let conformal = self.conformal(&model, console)?;
        let mut reading = self.reading.clone();
        reading.options.skip_label_column = true;
        let data = reading.open_for(model.intake(), self.matching, &self.data, console)?;
        // An unlabelled UCR file would otherwise lose its first point to the labels.
        ensure!(
            model.task() == Task::Regression
                || data.source.targets == Targets::Absent
                || data.source.targets.labels().is_some(),
            "{}: what was read as its labels has fractions; if it has no labels, pass --no-labels",
            data.name
        );
        let job = data.suited_to(&model, self.matching)?;
        output(file, |out| {
            let mut table = Table::of(out, &model);
            if self.stochastic {
                sample(&job, &model, Seed(self.seed.unwrap_or(0)), &mut table)?;
            } else {
                predict(
                    &job,
                    &model,
                    conformal.as_deref(),
                    self.reject.or(model.novel_below()).unwrap_or(0.0),
                    &mut table,
                )?;
            }
            Ok(table.flush()?)
        })
    }

    fn conformal(&self, model: &Model, console: Console) -> Result<Option<Vec<Conformal>>> {
        let Some(coverage) = self.coverage.or(model.settings().coverage).filter(|_| !self.stochastic) else {
            return Ok(None);
        };
        let conformal = match &self.calibration {
            Some(path) => vec![self.calibrated(model, path, coverage, console)?],
            None => model.conformal(coverage)?,
        };
        let weakest = conformal.iter().map(Conformal::guarantee).min_by_key(|guarantee| guarantee.units);
        weakest.into_iter().for_each(|guarantee| console.note(format_args!("the guarantee is {guarantee}")));
        Ok(Some(conformal))
    }

    fn calibrated(&self, model: &Model, path: &Path, coverage: f64, console: Console) -> Result<Conformal> {
        let reading = self.reading.with_labels(self.calibration_labels.as_ref(), "--calibration-labels")?;
        let data = reading.for_task(Some(model.task())).open_for(model.intake(), self.matching, path, console)?;
        data.named(data.suited_to(model, self.matching)?.hold_out()?.conformal(coverage))
    }
}

/// The header waits for the first predictions, so that a failure there leaves no output.
fn predict(
    job: &Job<'_>,
    model: &Model,
    conformal: Option<&[Conformal]>,
    reject: f64,
    table: &mut Table<'_>,
) -> Result<()> {
    let names = if conformal.is_some() { table.conformal_names() } else { Vec::new() };
    let after =
        Vec::from_iter(names.iter().map(String::as_str).chain(model.has_familiarity().then_some("familiarity")));
    let mut header = Some(after);
    job.predict(|first, predictions| {
        header.take().map_or(Ok(()), |after| table.header(&["id"], &after))?;
        for case in 0..predictions.nrows() {
            let (row, familiarity) = (predictions.of(case), predictions.familiarity(case));
            table.text(&job.cases.id(first + case))?;
            if familiarity.is_some_and(|familiarity| familiarity < reject) {
                table.rejected(&row)?;
            } else {
                table.prediction(&row)?;
            }
            table
                .conformal(conformal.unwrap_or_default(), predictions, case)?
                .numbers(familiarity.as_slice())?
                .end_row()?;
        }
        Ok(())
    })
}

fn sample(job: &Job<'_>, model: &Model, seed: Seed, table: &mut Table<'_>) -> Result<()> {
    let classes = model.sample(job.cases, seed)?;
    table.texts(&["id", "prediction"])?.end_row()?;
    for (case, class) in classes.into_iter().enumerate() {
        table.texts(&[&job.cases.id(case), &model.classes().unwrap_or_default()[class]])?.end_row()?;
    }
    Ok(())
}
