use std::path::PathBuf;

use anyhow::Result;
use pathlearn::{Cases, CrossValidation, Design, Evaluation, Split, Study, Target, Task, Unit, cross_validate};
use pathlearn_report::figures;

use crate::console::Console;
use crate::data::{Reading, check_output, count};
use crate::predictions::{Table, column_name, output};
use crate::summary::{self, Facts, number, print_json, print_section};
use crate::training::Training;

/// Estimate performance by cross-validation, keeping groups, recordings and copies whole
#[derive(clap::Args)]
#[command(after_help = "\
Each fold is a whole fit of its own: nothing is scaled, tuned or calibrated across folds.

Examples:
  pathlearn cv walks.csv --report walks.html
  pathlearn cv walks.csv --group subject --folds 10 -o held_out.csv")]
pub(crate) struct Cv {
    /// The cases, with labels or targets
    data: PathBuf,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// Write each case's prediction by the fit that did not see it, with its truth, group and fold
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Draw confusion and calibration, or predictions and errors
    #[arg(long, value_name = "FILE.svg", value_parser = super::svg)]
    plot: Option<PathBuf>,
    /// Write one page with the figures and their uncertainty, the errors, what matters and the worst cases
    #[arg(long, value_name = "FILE.html", value_parser = super::html)]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

impl Cv {
    pub fn run(self, console: Console) -> Result<()> {
        let inputs = || [&self.data].into_iter().chain(&self.reading.options.labels);
        let outputs = [&self.output, &self.plot, &self.report];
        outputs.into_iter().try_for_each(|output| check_output(output.as_ref(), inputs()))?;
        let settings = self.training.settings()?;
        let data = self.reading.for_task(self.training.task()).open(&self.data, console)?;
        let (cases, target) = (data.cases(), self.training.target(&data)?);
        data.warn_of(data.named(pathlearn::Covariates::of(cases, settings.kind))?.notes);
        let split = Split { folds: self.folds as usize, groups: None };

        let progress = console.progress("fitting folds", Some(split.folds));
        let advance = |folds: usize| {
            progress.set_length(folds as u64);
            progress.inc(1);
        };
        let validation = if let Some(report) = &self.report {
            let study = data.named(Study::cross_validate(cases, &target, &settings, split, advance))?;
            progress.finish_and_clear();
            data.write_report(&study, None, report)?;
            let Design::Folds(validation) = study.design else { unreachable!("the study is a cross-validation") };
            *validation
        } else {
            data.named(cross_validate(cases, &target, &settings, split, advance))?
        };
        drop(progress);
        let CrossValidation { ref pooled, ref folds, unit, .. } = validation;
        let dealt = match unit {
            Unit::Case if target.task() != Task::Regression => "stratified",
            Unit::Case => "shuffled",
            _ => "grouped",
        };
        if folds.len() < split.folds {
            console.warn(format_args!("with each {unit} kept whole, there are only {}", count(folds.len(), "fold")));
        }

        self.plot.iter().try_for_each(|plot| figures::evaluation(pooled).save(plot))?;
        if self.output.is_some() {
            output(self.output.as_ref(), |out| write(&validation, cases, &target, out))?;
        }
        Ok(self.print(
            Facts::default().with("model", settings.kind).with("split", dealt).with("held_out_unit", unit),
            pooled,
            folds,
        )?)
    }

    fn print(&self, facts: Facts, pooled: &Evaluation, folds: &[Evaluation]) -> std::io::Result<()> {
        if self.json {
            let brief = |fold: &Evaluation| {
                let facts = Facts::default().with("cases", fold.cases());
                fold.figures().into_iter().fold(facts, |facts, (name, figure)| facts.with(name, figure))
            };
            return print_json(&facts.with_fields(pooled).with("folds", Vec::from_iter(folds.iter().map(brief))));
        }
        summary::with_figures(facts, "", pooled).print()?;
        let names = pooled.figures().into_iter().map(|(name, _)| name.replace('_', " ")).collect::<Vec<_>>();
        let row = |(fold, at): (&Evaluation, usize)| {
            let figures = fold.figures().into_iter().map(|(_, figure)| number(figure));
            [at.to_string(), fold.cases().to_string()].into_iter().chain(figures).collect()
        };
        let header: Vec<&str> = ["fold", "cases"].into_iter().chain(names.iter().map(String::as_str)).collect();
        print_section(&header, folds.iter().zip(1..).map(row), 1)?;
        summary::print_classes(pooled)
    }
}

/// The columns of `predict`, and then each case's truth, group and fold.
fn write(validation: &CrossValidation, cases: Cases<'_>, target: &Target, out: &mut dyn std::io::Write) -> Result<()> {
    let detections = if let Evaluation::Novelty(results) = &validation.pooled { Some(results) } else { None };
    let mut table = Table::new(out, target.outcomes()).of_task(target.task());
    let truths = Vec::from_iter(target.outcomes().iter().map(|outcome| column_name("truth", outcome)));
    table.header(&["id"], &Vec::from_iter(truths.iter().map(String::as_str).chain(["group", "fold"])))?;
    for case in 0..cases.len() {
        let row = validation.predictions.of(case);
        table.text(&cases.id(case))?;
        match detections {
            Some(results) if results.novelty[case] > results.limit => table.rejected(&row),
            _ => table.prediction(&row),
        }?;
        let fold = (validation.fold_of[case] + 1).to_string();
        table.truth(target, case)?.texts(&[&cases.group_of(case).unwrap_or_default(), &fold])?.end_row()?;
    }
    Ok(table.flush()?)
}
