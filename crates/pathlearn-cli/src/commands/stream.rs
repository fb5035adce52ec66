use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use pathlearn::path_io::{Extent, ReadOptions, RowReader, Stamp};
use pathlearn::paths::{Covariate, Value};
use pathlearn::{Error, EventKind, Model, StreamOptions, Timing};

use crate::console::Console;
use crate::data::{Matching, count, name_of, report_matching};
use crate::predictions::output;
use crate::reporter::Reporter;

/// Read rows of long CSV as they arrive, and answer as they do
#[derive(clap::Args)]
#[command(mut_arg("window", |window| {
    window.help("Answer from each case's latest so many rows, or a duration [default: the model's]")
}))]
#[command(mut_arg("stride", |stride| stride.help("As --every, or a duration").conflicts_with("every")))]
#[command(after_help = "\
Cases may be interleaved. Each answer is flushed, and equals what `predict` gives for the case's window, or without one
for its rows so far. A model that was fitted on windows waits for a full one. A late, cut or garbled row is reported
and passed over. Past 5,000 rows, a case that is read whole for each answer gets them at growing steps.

Examples:
  tail -n +1 -f sensors.csv | pathlearn stream walk.safetensors --changes
  pathlearn stream walk.safetensors sensors.csv --every 16 --reject 0.01")]
pub(crate) struct Stream {
    /// A saved model
    model: PathBuf,
    /// The rows
    #[arg(default_value = "-")]
    data: PathBuf,
    /// Answer after every so many rows of a case [default: the model's stride, or else 1 until a case is long]
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// Print only where the label changes, by the smoothing of `timeline`: id, time, start and label
    #[arg(long)]
    changes: bool,
    /// What a change of label costs [default: as the fit chose]
    #[arg(long, value_name = "X", requires = "changes")]
    change_cost: Option<f64>,
    /// Leave the prediction empty where the familiarity is lower, as in 0.01
    #[arg(long, value_name = "LEVEL")]
    reject: Option<f64>,
    /// The most cases to keep; for a further one, the one that has been silent for longest is forgotten
    #[arg(long, value_name = "N", default_value_t = StreamOptions::default().max_ids)]
    max_ids: usize,
    #[command(flatten, next_help_heading = "Reading data")]
    options: ReadOptions,
    #[command(flatten)]
    matching: Matching,
}

impl Stream {
    pub fn run(self, console: Console) -> Result<()> {
        let (model, name) = (Arc::new(Model::load(&self.model)?), name_of(&self.data));
        // A model of windows takes a table without ids. The stream does its own cutting, and reads no labels.
        let reading =
            ReadOptions { stride: None, background: None, ..model.cutting(&self.options, self.matching.time_scale) };
        let mut reader = RowReader::open(&self.data, &reading)?;
        console.note(format_args!("{name}: {}", reader.layout()));
        let channels = Some(reader.channels());
        report_matching(&model, reader.channels().len(), channels, self.matching, console).context(name.clone())?;
        let blank = |name: &String| Covariate { name: name.clone(), values: Vec::new() };
        let covariates = Vec::from_iter(reader.covariates().map(blank));
        model.unknown_levels(&covariates, self.matching.allow_missing, |_| name.clone()).context(name.clone())?;
        let options = StreamOptions {
            window: self.options.window,
            stride: self.every.map(|every| Extent::Rows(every as usize)).or(self.options.stride),
            changes: self.changes,
            change_cost: self.change_cost,
            reject: self.reject,
            max_ids: self.max_ids,
            allow_missing: self.matching.allow_missing,
            timing: Timing {
                has_stamps: Some(reader.has_times()),
                time_unit: reader.time_unit(),
                time_scale: self.matching.time_scale,
                ..Timing::default()
            },
        };
        let mut stream = pathlearn::Stream::with_options(model.clone(), channels, &options)?;
        if let Some(windowing) = stream.windowing() {
            let lag = stream.lag().map_or(String::new(), |lag| format!("; changes have a lag of {}", spell(lag)));
            console.note(format_args!(
                "a window of {} every {}{lag}",
                spell(windowing.window),
                spell(windowing.stride)
            ));
        }
        output(None, |out| {
            let mut reporter = Reporter::start(out, &model, &options, &name, console)?;
            let ended = follow(&mut reader, &mut stream, &mut reporter);
            reporter.sum_up(stream.unfamiliar());
            ended
        })
    }
}

fn spell(extent: Extent) -> String {
    match extent {
        Extent::Rows(rows) => count(rows, "row"),
        Extent::Seconds(seconds) => Extent::Seconds(format!("{seconds:.4e}").parse().unwrap_or(seconds)).to_string(),
    }
}

fn follow(reader: &mut RowReader, stream: &mut pathlearn::Stream<Stamp>, reporter: &mut Reporter<'_>) -> Result<()> {
    loop {
        let row = match reader.next_row() {
            Ok(Some(row)) => row,
            Ok(None) => break,
            Err(error) if reader.has_failed() => return Err(error.into()),
            Err(error) => {
                reporter.pass_over(error);
                continue;
            }
        };
        let (name, line) = (reporter.name, row.line);
        let covariates: Vec<(&str, Value)> = reader.covariates().map(String::as_str).zip(row.covariates).collect();
        let noted = stream.notes().len();
        let fed = stream.feed_with(&row.id, row.stamp, &row.values, &covariates);
        stream.notes()[noted..].iter().for_each(|note| reporter.console.warn(format_args!("{name}:{line}: {note}")));
        match fed {
            Ok(events) => {
                for event in events {
                    if event.kind == EventKind::Forgotten {
                        reader.forget(&event.id);
                    }
                    reporter.report(event)?;
                }
            }
            Err(Error::OutOfOrder { case }) => {
                reporter.pass_over(format_args!("{name}:{line}: case {case:?} goes back to time {}", row.stamp));
            }
            Err(error) if error.is_of_one_row() => reporter.pass_over(format_args!("{name}:{line}: {error}")),
            Err(error) => return Err(error).context(format!("{name}:{line}")),
        }
    }
    for id in Vec::from_iter(stream.ids().map(String::from)) {
        stream
            .finish(&id)
            .context(reporter.name.to_string())?
            .into_iter()
            .try_for_each(|event| reporter.report(event))?;
    }
    Ok(())
}
