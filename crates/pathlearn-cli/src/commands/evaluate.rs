use std::path::PathBuf;

use anyhow::Result;
use pathlearn::Model;
use pathlearn_report::figures;

use crate::console::Console;
use crate::data::{Matching, Reading, check_output};
use crate::summary::{self, Facts, print_json};

/// Compare a model's predictions with known labels or targets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn evaluate walks.safetensors test.csv
  pathlearn evaluate walks.safetensors test.csv --report results.html")]
pub(crate) struct Evaluate {
    /// A saved model
    model: PathBuf,
    /// The cases, with labels or targets
    data: PathBuf,
    /// Draw confusion and calibration, or predictions and errors
    #[arg(long, value_name = "FILE.svg", value_parser = super::svg)]
    plot: Option<PathBuf>,
    /// Write one page with the figures and their uncertainty, the errors, what matters and the worst cases
    #[arg(long, value_name = "FILE.html", value_parser = super::html)]
    report: Option<PathBuf>,
    /// For a novelty detector: the labels of the normal cases [default: those of its training cases]
    #[arg(long, value_name = "LABEL,LABEL", value_delimiter = ',', allow_hyphen_values = true)]
    normal: Vec<String>,
    /// Measure the coverage of sets or intervals of this level [default: that of the fit, or 0.9]
    #[arg(long, value_name = "LEVEL", value_parser = super::level)]
    coverage: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Evaluate {
    pub fn run(self, console: Console) -> Result<()> {
        let inputs = || [&self.model, &self.data].into_iter().chain(&self.reading.options.labels);
        [&self.plot, &self.report].into_iter().try_for_each(|output| check_output(output.as_ref(), inputs()))?;
        let model = Model::load(&self.model)?.with_coverage(self.coverage)?;
        let reading = self.reading.for_task(Some(model.task()));
        let data = reading.open_for(model.intake(), self.matching, &self.data, console)?;
        let job = data.suited_to(&model, self.matching)?;
        let evaluation = match &self.report {
            Some(report) => {
                let study = job.study(&self.normal)?;
                data.write_report(&study, Some(&self.model), report)?;
                study.evaluation
            }
            None => job.evaluate(&self.normal)?,
        };
        self.plot.iter().try_for_each(|plot| figures::evaluation(&evaluation).save(plot))?;
        if self.json {
            return Ok(print_json(&evaluation)?);
        }
        summary::with_figures(Facts::default(), "", &evaluation).print()?;
        Ok(summary::print_classes(&evaluation)?)
    }
}
