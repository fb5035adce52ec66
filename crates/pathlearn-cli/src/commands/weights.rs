use std::path::PathBuf;

use anyhow::Result;
use pathlearn::Model;
use pathlearn_report::figures;

use crate::data::check_output;
use crate::predictions::{Table, output};
use crate::summary::print_json;

/// Show the weight functions of a functional MLP, along the axis of its training cases
#[derive(clap::Args)]
#[command(after_help = "\
Prints CSV: unit, channel, position, weight. The unit with the largest effect on the output comes first.

Example:
  pathlearn fit spectra.csv --model fmlp -o fat.safetensors
  pathlearn weights fat.safetensors --plot weights.svg > weights.csv")]
pub(crate) struct Weights {
    /// A model that was fitted with --model fmlp
    model: PathBuf,
    /// Draw those of the strongest units
    #[arg(long, value_name = "FILE.svg", value_parser = super::svg)]
    plot: Option<PathBuf>,
    /// Print JSON, with each unit's bias and effect too
    #[arg(long)]
    json: bool,
}

impl Weights {
    pub fn run(self) -> Result<()> {
        check_output(self.plot.as_ref(), [&self.model])?;
        let model = Model::load(&self.model)?;
        let functions = model.weight_functions()?;
        self.plot.iter().try_for_each(|plot| figures::weight_functions(&model, &functions).save(plot))?;
        if self.json {
            return Ok(print_json(&functions)?);
        }
        output(None, |out| {
            let mut table = Table::new(out, None);
            table.texts(&["unit", "channel", "position", "weight"])?.end_row()?;
            for (unit, weights) in functions.weights.iter().enumerate() {
                for (channel, weights) in functions.channels.iter().zip(weights.row_iter()) {
                    for (&position, &weight) in functions.positions.iter().zip(weights.iter()) {
                        table.texts(&[&unit.to_string(), channel])?.numbers(&[position, weight])?.end_row()?;
                    }
                }
            }
            Ok(table.flush()?)
        })
    }
}
