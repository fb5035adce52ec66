use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pathlearn::path_io::Stamp;
use pathlearn::{Model, Timeline as Found, TimelineFigures, TimelineOptions};

use crate::console::Console;
use crate::data::{Matching, Reading, as_file, check_output, count, name_of, report_matching};
use crate::predictions::{Table, output};
use crate::summary::{Facts, number, print_json, print_section, text};
use crate::tracks::Tracks;

/// Find what happened when in recordings, as CSV: id, start, end, label and confidence
#[derive(clap::Args)]
#[command(mut_arg("window", |window| window.help("The length of a window [default: the model's]")))]
#[command(mut_arg("stride", |stride| stride.help("From one window to the next [default: a quarter of one]")))]
#[command(mut_arg("background", |background| background.help("The label between events [default: the model's]")))]
#[command(after_help = "\
A stretch that is unlike the training data has an empty label. A regressor gives a curve: id, time, prediction and
familiarity. If the rows have labels or targets, the figures follow: on standard output if -o takes the table.

Examples:
  pathlearn timeline walk.safetensors tuesday.csv > segments.csv
  pathlearn timeline walk.safetensors recordings/ --labels intervals.csv -o segments.csv --plot timeline.svg")]
pub(crate) struct Timeline {
    /// A saved model
    model: PathBuf,
    /// The recordings
    data: PathBuf,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the first recordings with their predicted and true labels
    #[arg(long, value_name = "FILE.svg", value_parser = super::svg)]
    plot: Option<PathBuf>,
    /// What a change of label costs; 0 leaves each window its own [default: as the fit chose]
    #[arg(long, value_name = "X")]
    change_cost: Option<f64>,
    /// Windows of a lower familiarity are unfamiliar; 0 labels everything [default: 0.01]
    #[arg(long, value_name = "LEVEL")]
    reject: Option<f64>,
    /// Print the figures as JSON, and the table only to the file of -o
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Timeline {
    pub fn run(self, console: Console) -> Result<()> {
        let (file, given, name) = (self.output.as_ref().and_then(as_file), &self.reading.options, name_of(&self.data));
        let inputs = || [&self.model, &self.data].into_iter().chain(&given.labels);
        check_output(file, inputs())?;
        check_output(self.plot.as_ref(), inputs())?;
        ensure!(file.is_none() || file != self.plot.as_ref(), "-o and --plot name one file; give each its own");
        let model = Model::load(&self.model)?;
        let (change_cost, reject, background) = (self.change_cost, self.reject, given.background.clone());
        let options = TimelineOptions {
            window: given.window,
            stride: given.stride,
            change_cost,
            background,
            reject,
            time_scale: self.matching.time_scale,
            allow_missing: self.matching.allow_missing,
        };

        let progress = console.progress("reading", None);
        let mut recordings = options.open(&model, &self.data, given, self.reading.memory())?;
        drop(progress);
        let (data, channels) = (recordings.data.clone(), recordings.channel_count());
        let (listed, spell) = (count(recordings.len(), "recording"), recordings.spelling());
        console.note(format_args!("{name}: {listed}, {} ({})", count(channels, "channel"), data.layout));
        data.notes.iter().for_each(|note| console.warn(format_args!("{name}: {note}")));
        report_matching(&model, channels, data.channels.as_deref(), self.matching, console).context(name.clone())?;

        let mut tracks = self.plot.as_ref().map(|_| Tracks::new(&model, &recordings));
        let progress = console.progress("predicting", Some((0..recordings.len()).map(|at| recordings.rows(at)).sum()));
        let mut traced = None;
        let mut trace = |out: &mut dyn std::io::Write| {
            let classes = model.segment_labels();
            let mut table = Rows { table: Table::new(out, None), classes: classes.as_deref(), has_header: false };
            let found = model.trace(&mut recordings, &options, |step| {
                table.write(&data.id(step.part.recording), step.timeline, &spell)?;
                tracks.iter_mut().for_each(|tracks| tracks.add(step));
                progress.inc(step.part.stamps.len() as u64);
                anyhow::Ok(())
            });
            let is_of_data = |error: &anyhow::Error| error.is::<pathlearn::Error>();
            traced = Some(found.map_err(|error| if is_of_data(&error) { error.context(name.clone()) } else { error })?);
            Ok(table.table.flush()?)
        };
        if self.json && file.is_none() {
            trace(&mut std::io::sink())?
        } else {
            output(file, trace)?
        }
        drop(progress);

        let traced = traced.expect("the trace succeeded");
        traced.warnings.iter().for_each(|warning| console.warn(format_args!("{name}: {warning}")));
        if let Some((tracks, plot)) = tracks.zip(self.plot.as_ref()) {
            tracks.figure(&name).save(plot)?;
        }
        if self.json {
            return Ok(print_json(&Facts::default().with_fields(traced.coverage).with_fields(&traced.figures))?);
        }
        traced.figures.map_or(Ok(()), |figures| show(&figures, file.is_some(), console))
    }
}

/// The table. Its header waits for the first row, so that a failure before that leaves no output.
struct Rows<'a> {
    table: Table<'a>,
    classes: Option<&'a [String]>,
    has_header: bool,
}

impl Rows<'_> {
    fn write(&mut self, id: &str, found: &Found<Stamp>, spell: impl Fn(Stamp) -> String) -> Result<()> {
        for segment in found.segments() {
            self.start(&["id", "start", "end", "label", "confidence"])?;
            let label = segment.class.zip(self.classes).map_or("", |(class, classes)| &classes[class]);
            self.table.texts(&[id, &spell(segment.start), &spell(segment.end), label])?;
            self.table.optional(Some(segment.confidence))?.end_row()?;
        }
        for point in found.points() {
            self.start(&["id", "time", "prediction", "familiarity"])?;
            self.table.texts(&[id, &spell(point.time)])?;
            self.table.optional(Some(point.value))?.optional(point.familiarity)?.end_row()?;
        }
        Ok(())
    }

    fn start(&mut self, header: &[&str]) -> std::io::Result<()> {
        if std::mem::replace(&mut self.has_header, true) { Ok(()) } else { self.table.texts(header)?.end_row() }
    }
}

/// Prints the figures in full if standard output is free, and otherwise notes the overall ones.
fn show(figures: &TimelineFigures, is_free: bool, console: Console) -> Result<()> {
    let overall = figures.overall().into_iter();
    let facts = overall.fold(Facts::default(), |facts, (name, figure)| facts.with(name, figure));
    if !is_free {
        console.note(facts.in_a_line());
        return Ok(());
    }
    facts.print()?;
    let TimelineFigures::Segments(figures) = figures else { return Ok(()) };
    let rows = figures.classes.iter().map(|class| {
        let [rows, runs, found] = [class.rows, class.true_runs, class.found].map(|count| count.to_string());
        vec![text(&class.label), rows, number(class.rows_right), runs, found]
    });
    Ok(print_section(&["class", "rows", "right", "true runs", "found"], rows, 1)?)
}
