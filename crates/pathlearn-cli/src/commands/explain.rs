use std::path::PathBuf;

use anyhow::{Context, Result};
use pathlearn::path_io::Spelling;
use pathlearn::{ExplainOptions, Explanation, InputKind, Model, listing};
use pathlearn_report::figures;
use serde_json::json;

use crate::console::Console;
use crate::data::{Matching, Reading, check_output};
use crate::predictions::{Table, output};
use crate::summary::{self, Facts, print_json};

/// Show which channels, covariates and stretches of time drove one case's prediction
#[derive(clap::Args)]
#[command(after_help = "\
Prints CSV: id, channel, from, to, contribution. The contributions add up to how far the predicted value, or the log
odds of the class against its strongest rival, lies above that of some reference cases. For a class, those are the
nearest cases that the model gives to the rival.

Examples:
  pathlearn explain walks.safetensors new.csv --case 007 -o why.svg
  pathlearn explain walks.safetensors one.csv --reference walks.csv --class run --json")]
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
    /// Which of several targets to explain [default: the first]
    #[arg(long, value_name = "TARGET", allow_hyphen_values = true)]
    of: Option<String>,
    /// The file to choose reference cases from, such as that of training [default: DATA]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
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
        let inputs = [&self.model, &self.data].into_iter().chain(&self.reference).chain(&self.reading.options.labels);
        check_output(self.output.as_ref(), inputs)?;
        let model = Model::load(&self.model)?;
        let data = self.reading.open_unlabelled(&model, self.matching, &self.data, console)?;
        let job = data.suited_to(&model, self.matching)?;
        // A file of labels belongs to the case's own file.
        let mut unlabelled = self.reading.clone();
        unlabelled.options.labels = None;
        let others =
            self.reference.as_ref().map(|file| unlabelled.open_unlabelled(&model, self.matching, file, console));
        let others = others.transpose()?;
        let reference = others.as_ref().map(|others| others.suited_to(&model, self.matching)).transpose()?;
        let ids = || (0..data.source.len()).map(|case| data.source.id(case));
        let case = self.case.as_ref().map_or(Ok(0), |wanted| {
            let absent = || format!("{}: no case has the id {wanted:?}; its ids are {}", data.name, listing(ids()));
            ids().position(|id| id == *wanted).with_context(absent)
        })?;
        let (id, progress) = (data.source.id(case), console.progress("explaining", None));
        let (target, label) = (self.of.as_deref(), self.class.as_deref());
        let options = ExplainOptions { target, label, reference: reference.map(|job| job.cases) };
        let explanation = model.explain_with(job.cases, case, options)?;
        drop(progress);

        console.note(figures::verdict(&model, &id, &explanation));
        console.note(figures::sum(&model, &explanation));
        explanation.caution().into_iter().for_each(|caution| console.warn(caution));
        let spelling = &summary::spelling(explanation.span, &data.source.spelling);
        self.output.iter().try_for_each(|plot| figures::explanation(&model, &id, &explanation, spelling).save(plot))?;
        if self.json {
            return Ok(print_json(&facts(&model, &explanation, spelling).with("id", id))?);
        }
        output(None, |out| write(&model, &id, &explanation, spelling, Table::new(out, None)))
    }
}

/// The stretches of the leading channels, and then whatever else it takes for the rows to add up, over the whole case.
fn write(model: &Model, id: &str, explanation: &Explanation, spelling: &Spelling, mut table: Table<'_>) -> Result<()> {
    let Explanation { leading, contributions, edges, .. } = explanation;
    table.texts(&["id", "channel", "from", "to", "contribution"])?.end_row()?;
    let mut row = |name: &str, from: f64, to: f64, contribution: f64| {
        table
            .texts(&[id, name, &spelling.write_time(from), &spelling.write_time(to)])?
            .numbers(&[contribution])?
            .end_row()
    };
    for (&channel, contributions) in leading.iter().zip(contributions.row_iter()) {
        for (ends, &contribution) in edges.windows(2).zip(contributions.iter()) {
            row(&model.channels().name(channel), ends[0], ends[1], contribution)?;
        }
    }
    let (start, end, mut of_others) = (edges[0], edges[edges.len() - 1], 0.0);
    for input in explanation.inputs(model) {
        match input.kind {
            InputKind::Channel(channel) if leading.contains(&channel) => {}
            InputKind::Channel(_) => of_others += input.amount,
            InputKind::Covariate(_) | InputKind::Duration => row(&input.name, start, end, input.amount)?,
        }
    }
    if of_others != 0.0 {
        row("(other channels)", start, end, of_others)?;
    }
    Ok(table.flush()?)
}

fn facts(model: &Model, explanation: &Explanation, spelling: &Spelling) -> Facts {
    let channel = |(channel, contribution): (usize, &f64)| {
        let stretches = explanation.leading.iter().position(|&leading| leading == channel);
        let stretches = stretches.map(|at| Vec::from_iter(explanation.contributions.row(at).iter()));
        json!({ "name": model.channels().name(channel), "contribution": contribution, "stretches": stretches })
    };
    let covariates =
        explanation.inputs(model).into_iter().filter(|input| matches!(input.kind, InputKind::Covariate(_)));
    let outcome = &model.outcomes()[explanation.outcome];
    match outcome.classes.zip(explanation.classes) {
        Some((names, (class, rival))) => Facts::default()
            .with("class", &names[class])
            .with("rival", &names[rival])
            .with("probability", explanation.prediction),
        None => Facts::default().with("prediction", explanation.prediction),
    }
    .with("target", outcome.name)
    .with("output", explanation.output)
    .with("baseline", explanation.baseline)
    .with("references", &explanation.reference_ids)
    .with("channels", Vec::from_iter(explanation.by_channel.iter().enumerate().map(channel)))
    .with("covariates", Vec::from_iter(covariates.map(|it| json!({ "name": it.name, "contribution": it.amount }))))
    .with("duration", explanation.duration)
    .with("axis", explanation.span.kind.name())
    .with("edges", Vec::from_iter(explanation.edges.iter().map(|&edge| summary::place(edge, spelling))))
}
