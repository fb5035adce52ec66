use std::path::PathBuf;

use anyhow::{Context, Result};
use pathlearn::{Explanation, Model, listing};
use serde_json::json;

use crate::console::Console;
use crate::data::{Matching, Reading, check_output};
use crate::figures;
use crate::predictions::{Table, output};
use crate::summary::{Facts, print_json};

/// Show which channels and which stretches of time drove one case's prediction
#[derive(clap::Args)]
#[command(after_help = "\
Prints CSV: id, channel, from, to, contribution. A contribution is how far the predicted value, or the log odds of the
class against its strongest rival, falls when that stretch is replaced by the training cases' mean curve.

Examples:
  pathlearn explain walks.safetensors new.csv --case 007 -o why.svg
  pathlearn explain walks.safetensors new.csv --case 007 --class run --json")]
pub(crate) struct Explain {
    /// A saved model
    model: PathBuf,
    /// A file that holds the case
    data: PathBuf,
    /// Draw the contributions over the path
    #[arg(short, long, value_name = "FILE.svg", value_parser = super::svg)]
    output: Option<PathBuf>,
    /// The id of the case, or its position from 0 in a file without ids [default: the first]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    case: Option<String>,
    /// The class to explain [default: the predicted one]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    class: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Explain {
    pub fn run(self, console: Console) -> Result<()> {
        check_output(self.output.as_ref(), [&self.model, &self.data].into_iter().chain(&self.reading.options.labels))?;
        let model = Model::load(&self.model)?;
        let mut reading = self.reading.clone();
        // No window is left out for its labels, so that each that `predict` names is there.
        reading.options.skip_label_column = model.windowing().is_some();
        let data = reading.open_for(model.intake(), self.matching, &self.data, console)?;
        let job = data.suited_to(&model, self.matching)?;
        let ids = || (0..data.source.len()).map(|case| data.source.id(case));
        let case = self.case.as_ref().map_or(Ok(0), |wanted| {
            let absent = || format!("{}: no case has the id {wanted:?}; its ids are {}", data.name, listing(ids()));
            ids().position(|id| id == *wanted).with_context(absent)
        })?;
        let (id, progress) = (data.source.id(case), console.progress("explaining", None));
        let explanation = model.explain(job.cases, case, self.class.as_deref())?;
        drop(progress);

        console.note(figures::verdict(&model, &id, &explanation));
        self.output.iter().try_for_each(|plot| figures::explanation(&model, &id, &explanation).save(plot))?;
        let Explanation { leading, contributions, .. } = &explanation;
        let edges: Vec<f64> = explanation.edges.iter().map(|edge| explanation.path.get(0).start() + edge).collect();
        if self.json {
            return Ok(print_json(&facts(&model, &explanation).with("id", id).with("edges", edges))?);
        }
        output(None, |out| {
            let mut table = Table::new(out, None);
            table.texts(&["id", "channel", "from", "to", "contribution"])?.end_row()?;
            for (at, &channel) in leading.iter().enumerate() {
                for (ends, contribution) in edges.windows(2).zip(contributions.row(at).iter().copied()) {
                    table.texts(&[&id, &model.channels().name(channel)])?;
                    table.numbers(&[ends[0], ends[1], contribution])?.end_row()?;
                }
            }
            Ok(table.flush()?)
        })
    }
}

fn facts(model: &Model, explanation: &Explanation) -> Facts {
    let channel = |(channel, contribution): (usize, &f64)| {
        let stretches = explanation.leading.iter().position(|&leading| leading == channel);
        let stretches = stretches.map(|at| Vec::from_iter(explanation.contributions.row(at).iter()));
        json!({ "name": model.channels().name(channel), "contribution": contribution, "stretches": stretches })
    };
    match model.classes().zip(explanation.classes) {
        Some((names, (class, rival))) => Facts::default()
            .with("class", &names[class])
            .with("rival", &names[rival])
            .with("probability", explanation.prediction),
        None => Facts::default().with("prediction", explanation.prediction),
    }
    .with("channels", Vec::from_iter(explanation.by_channel.iter().enumerate().map(channel)))
}
