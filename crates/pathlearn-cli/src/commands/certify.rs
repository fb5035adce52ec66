use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use pathlearn::{Model, Unit};

use crate::console::Console;
use crate::data::{Matching, Reading};
use crate::summary::{Facts, brief, print_json};

/// Bound a model's error rate on new cases, from cases that its fit never saw
#[derive(clap::Args)]
#[command(after_help = "\
Cases, rows and groups that the model was trained on are refused. Groups and recordings count as one draw each.

Examples:
  pathlearn certify walks.safetensors held_out.csv --confidence 0.99
  pathlearn certify fat.safetensors held_out.csv --tolerance 1.5")]
pub(crate) struct Certify {
    /// A saved model
    model: PathBuf,
    /// The held-out cases, with labels or targets
    data: PathBuf,
    /// The probability with which the bound holds
    #[arg(long, value_name = "LEVEL", default_value_t = 0.95, value_parser = super::level)]
    confidence: f64,
    /// For a regressor: how far a prediction may miss before it counts as an error
    #[arg(long, value_name = "X")]
    tolerance: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Certify {
    pub fn run(self, console: Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let reading = self.reading.for_task(Some(model.task()));
        let data = reading.open_for(model.intake(), self.matching, &self.data, console)?;
        let held = data.suited_to(&model, self.matching)?.hold_out()?;
        let certificate = held.certify(self.confidence, self.tolerance)?;
        if self.json {
            return Ok(print_json(&certificate)?);
        }
        Facts::default().with_fields(certificate).print()?;
        let error =
            self.tolerance.map_or("misclassifies".into(), |tolerance| format!("misses by more than {tolerance} on"));
        let (confidence, bound) = (self.confidence, brief((certificate.holdout_bound * 1e4).ceil() / 1e4));
        let unit = certificate.unit;
        let of_what = if unit == Unit::Case {
            "new cases".into()
        } else {
            format!("a new {unit}'s cases, on average over {unit}s")
        };
        Ok(writeln!(
            std::io::stdout(),
            "\nWith confidence {confidence}, the model {error} a share of at most {bound} of {of_what}.\n\
             This assumes that these {unit}s and new ones are independent draws from one source, and that these played \
             no part in choosing the model."
        )?)
    }
}
