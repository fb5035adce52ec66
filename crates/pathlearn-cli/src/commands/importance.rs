use std::path::PathBuf;

use anyhow::Result;
use pathlearn::path_io::Spelling;
use pathlearn::{InputKind, Model, Shares};
use pathlearn_report::figures;
use pathlearn_report::words::{axis_name, count, percent};

use crate::console::Console;
use crate::data::{Matching, Reading, check_output};
use crate::predictions::{Table, output};
use crate::summary::{self, print_json, print_section, print_table, text};

/// The most inputs and regions that are listed for people to read.
const LISTED: usize = 12;

/// Show which channels, covariates and stretches of the axis a model's predictions depend on
#[derive(clap::Args)]
#[command(after_help = "\
A share is a part of the differences between the predictions for these cases. All shares add up to 1.

Examples:
  pathlearn importance octane.safetensors spectra.csv --plot bands.svg
  pathlearn importance walks.safetensors new.csv -o shares.csv")]
pub(crate) struct Importance {
    /// A saved model
    model: PathBuf,
    /// Cases like those that the model will meet; they need no labels
    data: PathBuf,
    /// Write the share of every stretch and covariate
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Draw the shares along the axis
    #[arg(long, value_name = "FILE.svg", value_parser = super::svg)]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Importance {
    pub fn run(self, console: Console) -> Result<()> {
        let inputs = || [&self.model, &self.data].into_iter().chain(&self.reading.options.labels);
        [&self.output, &self.plot].into_iter().try_for_each(|output| check_output(output.as_ref(), inputs()))?;
        let model = Model::load(&self.model)?;
        let data = self.reading.open_unlabelled(&model, self.matching, &self.data, console)?;
        let (job, progress) = (data.suited_to(&model, self.matching)?, console.progress("explaining", None));
        let importance = data.named(model.importance(job.cases))?;
        drop(progress);

        let spelling = &summary::spelling(importance.span, &data.source.spelling);
        self.plot.iter().try_for_each(|plot| figures::importance(&importance, spelling).save(plot))?;
        if self.output.is_some() {
            output(self.output.as_ref(), |out| write(&importance, spelling, Table::new(out, None)))?;
        }
        if self.json {
            return Ok(print_json(&importance.to_json(|place| summary::place(place, spelling)))?);
        }
        Ok(print(&importance, spelling)?)
    }
}

/// Each of several targets has a column of its own after the mean.
fn write(importance: &pathlearn::Importance, spelling: &Spelling, mut table: Table<'_>) -> Result<()> {
    let all = Vec::from_iter([&importance.shares].into_iter().chain(importance.by_target.iter().map(|(_, it)| it)));
    table.texts(&["kind", "name", "from", "to", "share"])?;
    importance.by_target.iter().try_for_each(|(name, _)| table.text(&format!("share_{name}")).map(drop))?;
    table.end_row()?;
    for input in importance.inputs(&importance.shares) {
        let mut row = |from: &str, to: &str, share: &dyn Fn(&Shares) -> f64| {
            table.texts(&[input.kind.name(), &input.name, from, to])?;
            table.numbers(&Vec::from_iter(all.iter().map(|shares| share(shares))))?.end_row()
        };
        match input.kind {
            InputKind::Channel(channel) => {
                for (stretch, ends) in importance.edges.windows(2).enumerate() {
                    let (from, to) = (spelling.write_time(ends[0]), spelling.write_time(ends[1]));
                    row(&from, &to, &|shares| shares.by_stretch[(channel, stretch)])?;
                }
            }
            InputKind::Covariate(covariate) => row("", "", &|shares| shares.by_covariate[covariate])?,
            InputKind::Duration => row("", "", &|shares| shares.duration.unwrap_or(0.0))?,
        }
    }
    Ok(table.flush()?)
}

fn print(importance: &pathlearn::Importance, spelling: &Spelling) -> std::io::Result<()> {
    let inputs = importance.inputs(&importance.shares);
    let (listed, others) = inputs.split_at(inputs.len().min(LISTED));
    let mut rows = vec![["input", "kind", "share"].map(String::from).to_vec()];
    rows.extend(listed.iter().map(|input| vec![text(&input.name), input.kind.name().into(), percent(input.amount)]));
    if !others.is_empty() {
        rows.push(vec![count(others.len(), "other"), String::new(), percent(others.iter().map(|it| it.amount).sum())]);
    }
    print_table(rows, 2)?;

    let regions = |shares: &Shares| {
        Vec::from_iter(importance.regions(shares).into_iter().take(LISTED).map(|region| {
            let ends = format!("{} to {}", spelling.write_time(region.from), spelling.write_time(region.to));
            vec![text(&importance.channels[region.channel]), ends, percent(region.share)]
        }))
    };
    let each = importance.by_target.iter().map(|(name, shares)| (format!("stands out for {}", text(name)), shares));
    for (heading, shares) in [("stands out".into(), &importance.shares)].into_iter().chain(each.take(LISTED)) {
        if let regions @ [_, ..] = &regions(shares)[..] {
            print_section(&[&heading, &axis_name(importance.span.kind), "share"], regions.to_vec(), 2)?;
        }
    }
    Ok(())
}
