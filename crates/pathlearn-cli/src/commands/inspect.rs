use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use pathlearn::fitting::metrics::quantile;
use pathlearn::path_io::Targets;
use pathlearn::paths::{self, Covariate};
use pathlearn::{Covariates, Kind, KnownCovariate, Model, Target, Task};
use serde_json::{Value, json};

use crate::console::Console;
use crate::data::{Data, Reading};
use crate::summary::{self, Facts, number, print_json, print_section, text};

/// Describe a data file or a saved model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn inspect walks.csv
  pathlearn inspect walks.safetensors --json")]
pub(crate) struct Inspect {
    /// The data or the model
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

/// What one channel holds, over all cases.
#[derive(Clone, Default, serde::Serialize)]
struct ChannelCounts {
    name: String,
    observations: usize,
    /// The times at which a case was observed, or should have been on its even grid, and this channel was not.
    gaps: usize,
    empty_cases: usize,
    least: Option<f64>,
    greatest: Option<f64>,
}

/// What one covariate holds, as a fit would take it.
#[derive(serde::Serialize)]
struct CovariateCounts {
    name: String,
    gaps: usize,
    levels: Option<Vec<String>>,
    least: Option<f64>,
    greatest: Option<f64>,
}

impl CovariateCounts {
    fn new(KnownCovariate { name, levels }: KnownCovariate, given: &[Covariate]) -> Self {
        let values = given.iter().filter(|covariate| covariate.name == name).flat_map(|covariate| &covariate.values);
        let gaps = values.clone().filter(|value| **value == paths::Value::Gap).count();
        let numbers = values.filter_map(|value| match value {
            paths::Value::Number(number) if levels.is_none() => Some(*number),
            _ => None,
        });
        let (least, greatest) = (numbers.clone().reduce(f64::min), numbers.reduce(f64::max));
        Self { name, gaps, levels, least, greatest }
    }

    fn row(&self) -> Vec<String> {
        let [least, greatest] = [self.least, self.greatest].map(|end| number(end.unwrap_or(f64::NAN)));
        let values = self.levels.as_ref().map_or(format!("from {least} to {greatest}"), pathlearn::listing);
        vec![text(&self.name), values, self.gaps.to_string()]
    }
}

impl Inspect {
    pub fn run(self, console: Console) -> Result<()> {
        if Model::is_file(&self.file) {
            let facts = summary::model(&Model::load(&self.file)?);
            return Ok(if self.json { print_json(&facts) } else { facts.print() }?);
        }
        let data = self.reading.open_silently(&self.file, console)?;
        let (source, (lengths, durations, channels)) = (&data.source, survey(&data, console)?);
        let task = match &source.targets {
            Targets::Absent => "none (no labels or targets)",
            Targets::Several(columns) if matches!(columns[0].1, Targets::Labels(_)) => {
                "classification of several labels"
            }
            Targets::Several(_) => "regression of several targets",
            Targets::Labels(_) => "classification",
            Targets::Numbers(_) => "regression",
            Targets::Either(_) => "classification or regression (choose with --task)",
        };
        let facts = Facts::default()
            .with("layout", &source.layout)
            .with("cases", source.len())
            .with("channels", channels.len())
            .with("length", self.spread(&lengths))
            .with("duration", self.spread(&durations))
            .with("gaps", channels.iter().map(|channel| channel.gaps).sum::<usize>())
            .with("groups", source.groups.as_ref().map(|groups| HashSet::<&String>::from_iter(groups).len()))
            .with("task", task)
            .with(
                "target",
                if let Targets::Numbers(values) = &source.targets { self.spread(values) } else { Value::Null },
            );
        let classes = class_counts(&source.targets);
        let Covariates { known, notes } = data.named(Covariates::of(data.cases(), Kind::Lifted))?;
        let covariates = Vec::from_iter(known.into_iter().map(|it| CovariateCounts::new(it, &source.covariates)));
        let notes: Vec<String> = source.notes.iter().chain(&notes).map(|note| crate::flags::respell(note)).collect();
        if self.json {
            let classes = classes.into_iter().fold(Facts::default(), |facts, (label, cases)| facts.with(label, cases));
            return Ok(print_json(
                &facts
                    .with("classes", classes)
                    .with("by_channel", channels)
                    .with("covariates", covariates)
                    .with("notes", notes),
            )?);
        }
        notes.iter().fold(facts, |facts, note| facts.with("note", note)).print()?;
        let row = |channel: &ChannelCounts| {
            let counts = [channel.observations, channel.gaps, channel.empty_cases].map(|count| count.to_string());
            let range = [channel.least, channel.greatest].map(|end| number(end.unwrap_or(f64::NAN)));
            [text(&channel.name)].into_iter().chain(counts).chain(range).collect()
        };
        print_section(
            &["channel", "observations", "gaps", "empty cases", "least", "greatest"],
            channels.iter().map(row),
            1,
        )?;
        if !covariates.is_empty() {
            print_section(&["covariate", "values", "gaps"], covariates.iter().map(CovariateCounts::row), 2)?;
        }
        if !classes.is_empty() {
            print_section(
                &["class", "cases"],
                classes.iter().map(|(label, cases)| vec![text(label), cases.to_string()]),
                1,
            )?;
        }
        Ok(())
    }

    fn spread(&self, values: &[f64]) -> Value {
        let [least, median, greatest] = [0.0, 0.5, 1.0].map(|level| quantile(values, level));
        match [least, median, greatest].map(summary::brief) {
            _ if self.json => json!({ "least": least, "median": median, "greatest": greatest }),
            [only, ..] if least == greatest => json!(only),
            [least, median, greatest] => json!(format!("from {least} to {greatest}, median {median}")),
        }
    }
}

/// The length and the duration of each case, and the counts of each channel.
fn survey(data: &Data, console: Console) -> Result<(Vec<f64>, Vec<f64>, Vec<ChannelCounts>)> {
    let named = |channel| ChannelCounts { name: data.source.channel_name(channel).into(), ..<_>::default() };
    let mut channels: Vec<_> = (0..data.source.channel_count()).map(named).collect();
    let (mut lengths, mut durations) = (Vec::new(), Vec::new());
    let progress = console.progress("counting", Some(data.source.len()));
    for range in data.cases().chunks(0) {
        let chunk = data.source.load(range)?;
        progress.inc(chunk.len() as u64);
        for path in chunk.paths.iter() {
            // A file without stamps has one row at each whole time.
            let rows = if chunk.starts.is_none() { path.duration() as usize + 1 } else { distinct_times(path) };
            lengths.push(rows as f64);
            durations.push(path.duration());
            for (counts, channel) in channels.iter_mut().zip(path.channels()) {
                counts.observations += channel.len();
                counts.gaps += rows.saturating_sub(channel.len());
                counts.empty_cases += usize::from(channel.is_empty());
                counts.least = channel.values.iter().copied().chain(counts.least).reduce(f64::min);
                counts.greatest = channel.values.iter().copied().chain(counts.greatest).reduce(f64::max);
            }
        }
    }
    Ok((lengths, durations, channels))
}

fn distinct_times(path: pathlearn::paths::Path<'_>) -> usize {
    let observed = path.channels().flat_map(|channel| (0..channel.len()).map(move |at| channel.time(at)));
    let mut times: Vec<f64> = observed.chain([0.0, path.duration()]).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    times.len()
}

fn class_counts(targets: &Targets) -> Vec<(String, usize)> {
    let task = matches!(targets, Targets::Either(_)).then_some(Task::Classification);
    let Ok(Target::Classes { names, indices }) = Target::from_file(targets, task) else { return Vec::new() };
    let mut counts: Vec<_> = names.into_iter().map(|name| (name, 0)).collect();
    indices.into_iter().for_each(|class| counts[class].1 += 1);
    counts
}
