//! Reads the data files of a command, whole or a chunk at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pathlearn::path_io::{Dataset, ReadOptions, Source, Targets, without_extension};
use pathlearn::{
    Cases, Evaluation, HeldOut, Intake, Memory, Model, Predictions, Study, Target, Task, Timing, Unfamiliar, listing,
};
pub(crate) use pathlearn_report::words::count;
use pathlearn_report::{Page, Sources};

use crate::console::Console;

/// How data files are read.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading data")]
pub(crate) struct Reading {
    #[command(flatten)]
    pub options: ReadOptions,
    /// The memory to stay within, as in 2GB; larger files pass through a temporary file [default: half the machine's]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<Memory>,
}

/// How a file's channels and times are matched to a model's.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Matching {
    /// Count a channel or a covariate that the model knows and the data lacks as never observed
    #[arg(long, help_heading = "Reading data")]
    pub allow_missing: bool,
    /// Multiply the data's times by this, to bring them to the model's unit; 1 takes them as they are
    #[arg(long, value_name = "X", help_heading = "Reading data")]
    pub time_scale: Option<f64>,
}

impl Reading {
    pub fn memory(&self) -> Memory {
        self.max_memory.unwrap_or_default()
    }

    /// The same, for a second file, whose labels are in the file given by `flag` if they are not in itself.
    ///
    /// It never takes over `--labels`: joined by order, those would be the wrong cases' labels.
    pub fn with_labels(&self, labels: Option<&PathBuf>, flag: &str) -> Result<Self> {
        ensure!(
            labels.is_some() || self.options.labels.is_none(),
            "--labels needs {flag} too; where ids join them, it may be the same file"
        );
        Ok(Self { options: ReadOptions { labels: labels.cloned(), no_labels: false, ..self.options.clone() }, ..*self })
    }

    /// The same, for a file whose targets are for this task, if it is known.
    pub fn for_task(&self, task: Option<Task>) -> Self {
        let numeric_targets = task.map(|task| task == Task::Regression);
        Self { options: ReadOptions { numeric_targets, ..self.options.clone() }, ..*self }
    }

    /// Parses a file, and says how it was read.
    pub fn open(&self, path: &Path, console: Console) -> Result<Data> {
        self.open_silently(path, console).map(Data::announced)
    }

    /// The same, with recordings cut as those of the model were.
    pub fn open_for(&self, intake: Intake<'_>, matching: Matching, path: &Path, console: Console) -> Result<Data> {
        let read = |memory| Ok(intake.open(path, &self.options, matching.time_scale, memory)?);
        self.open_with(path, console, read).map(Data::announced)
    }

    /// As [`Self::open_for`], where labels play no part. No window is left out for them, so each that `predict` names is there.
    pub fn open_unlabelled(&self, model: &Model, matching: Matching, path: &Path, console: Console) -> Result<Data> {
        let options = ReadOptions { skip_label_column: model.windowing().is_some(), ..self.options.clone() };
        Self { options, ..*self }.open_for(model.intake(), matching, path, console)
    }

    pub fn open_silently(&self, path: &Path, console: Console) -> Result<Data> {
        self.open_with(path, console, |memory| Ok(Source::open(path, &self.options, memory)?))
    }

    fn open_with(&self, path: &Path, console: Console, read: impl FnOnce(usize) -> Result<Source>) -> Result<Data> {
        let name = name_of(path);
        ensure!(!Model::is_file(path), "{name}: this is a model, where data is expected; check the order of the files");
        let (memory, _progress) = (self.memory(), console.progress("reading", None));
        Ok(Data { source: read(memory.for_file())?, name, memory, console })
    }
}

/// A parsed file.
pub(crate) struct Data {
    pub source: Source,
    pub name: String,
    memory: Memory,
    console: Console,
}

impl Data {
    /// Says how the file was read.
    fn announced(self) -> Self {
        let Self { source, name, console, .. } = &self;
        let (cases, channels) = (count(source.len(), "case"), count(source.channel_count(), "channel"));
        console.note(format_args!("{name}: {cases}, {channels} ({})", source.layout));
        source.notes.iter().for_each(|note| console.warn(format_args!("{name}: {note}")));
        self
    }

    /// The cases, with what the flags say about matching them to a model.
    pub fn matched(&self, Matching { allow_missing, time_scale }: Matching) -> Cases<'_> {
        let cases = self.cases();
        Cases { allow_missing, timing: Timing { time_scale, ..cases.timing }, ..cases }
    }

    pub fn cases(&self) -> Cases<'_> {
        Cases { max_memory: Some(self.memory), ..Cases::from(&self.source) }
    }

    /// The labels or numbers, taken for `task`.
    pub fn target(&self, task: Option<Task>) -> Result<Target> {
        self.named(Target::from_file(&self.source.targets, task))
    }

    /// As [`Self::target`], for a fit. It warns of labels that hardly repeat.
    pub fn training_target(&self, task: Option<Task>) -> Result<Target> {
        let (target, cases) = (self.target(task)?, self.source.len());
        if let Some(classes) = target.classes().map(<[_]>::len).filter(|&classes| classes > 10.max(cases / 2)) {
            let name = &self.name;
            self.console
                .warn(format_args!("{name}: {classes} classes in {cases} cases; check the label column, or --task"));
        }
        Ok(target)
    }

    /// The cases that a detector learns from: those with the `normal` labels, or all.
    pub fn normal_cases(&self, normal: &[String]) -> Result<Target> {
        if matches!(self.source.targets, Targets::Several(_)) {
            return self.target(Some(Task::Novelty));
        }
        let labels = self.source.targets.labels();
        if labels.is_none() && self.source.targets != Targets::Absent {
            let name = &self.name;
            self.console.warn(format_args!("{name}: a detector uses no targets; if it has none, pass --no-labels"));
        }
        self.named(Target::for_novelty(self.source.len(), labels.as_deref(), normal))
    }

    /// Puts the file's name before an error about its cases.
    pub fn named<T>(&self, result: Result<T, pathlearn::Error>) -> Result<T> {
        result.with_context(|| self.name.clone())
    }

    /// Every case at once, for the jobs that cannot work in chunks.
    pub fn into_dataset(self) -> Result<Dataset> {
        let (needed, allowed) = (Memory(2 * self.cases().paths.total_bytes()), self.memory);
        ensure!(
            needed <= allowed,
            "{}: this job needs about {needed} of memory, and {allowed} is allowed; raise --max-memory",
            self.name
        );
        Ok(self.source.into_dataset()?)
    }

    /// Checks that the model can read these cases, before any work is done.
    pub fn suited_to<'a>(&'a self, model: &'a Model, matching: Matching) -> Result<Job<'a>> {
        let (count, names) = (self.source.channel_count(), self.source.channels.as_deref());
        self.named(report_matching(model, count, names, matching, self.console))?;
        let cases = self.matched(matching);
        self.warn_of(self.named(model.check_covariates(cases))?);
        Ok(Job { data: self, model, cases })
    }

    /// Writes the page of a study of these cases, and of the `model` in a file if it had one.
    pub fn write_report(&self, study: &Study<'_>, model: Option<&Path>, report: &Path) -> Result<()> {
        let mut sources = Sources::of(&self.source, Some(Path::new(&self.name)), model);
        sources.notes.iter_mut().for_each(|note| *note = crate::flags::respell(note));
        self.named(Page::new(study, &sources))?.save(report)?;
        self.console.note(format_args!("wrote {}", report.display()));
        Ok(())
    }

    /// Warns of each of some notes on the cases.
    pub fn warn_of(&self, notes: impl IntoIterator<Item: std::fmt::Display>) {
        notes.into_iter().for_each(|note| self.console.warn(format_args!("{}: {note}", self.name)));
    }
}

/// A model and a file whose channels match it.
pub(crate) struct Job<'a> {
    data: &'a Data,
    model: &'a Model,
    pub cases: Cases<'a>,
}

impl Job<'_> {
    /// Gives `visit` the predictions of each chunk, with the position of its first case.
    pub fn predict(&self, mut visit: impl FnMut(usize, &Predictions) -> Result<()>) -> Result<()> {
        let progress = self.data.console.progress("predicting", Some(self.cases.len()));
        let mut unfamiliar = Unfamiliar::default();
        for chunk in self.data.named(self.model.predict_in_chunks(self.cases))? {
            let (range, predictions) = self.data.named(chunk)?;
            visit(range.start, &predictions)?;
            unfamiliar.add(self.model, &predictions, |case| self.cases.id(range.start + case));
            progress.inc(range.len() as u64);
        }
        drop(progress);
        self.data.console.tell_of(&unfamiliar);
        Ok(())
    }

    /// `normal` names the labels that are normal to a detector, in place of its own.
    pub fn evaluate(&self, normal: &[String]) -> Result<Evaluation> {
        let mut unfamiliar = Unfamiliar::default();
        let evaluation =
            self.with_target(normal, |target| self.model.evaluate_counting(self.cases, target, &mut unfamiliar))?;
        self.warn_of_results(&evaluation, &unfamiliar);
        Ok(evaluation)
    }

    /// As [`Self::evaluate`], with all that a report needs.
    pub fn study(&self, normal: &[String]) -> Result<Study<'_>> {
        let study = self.with_target(normal, |target| Study::evaluate(self.model, self.cases, target))?;
        self.warn_of_results(&study.evaluation, &study.oddities.unfamiliar);
        Ok(study)
    }

    /// The cases as evidence about the model.
    pub fn hold_out(&self) -> Result<HeldOut> {
        let held = self.with_target(&[], |target| self.model.hold_out(self.cases, target))?;
        self.warn_of_unknown_labels(held.evaluation());
        Ok(held)
    }

    fn with_target<T>(
        &self,
        normal: &[String],
        work: impl FnOnce(&Target) -> Result<T, pathlearn::Error>,
    ) -> Result<T> {
        ensure!(
            normal.is_empty() || self.model.task() == Task::Novelty,
            "--normal is for a novelty detector; leave it out"
        );
        let target =
            if normal.is_empty() { self.data.target(Some(self.model.task())) } else { self.data.normal_cases(normal) }?;
        let _progress = self.data.console.progress("predicting", None);
        self.data.named(work(&target))
    }

    fn warn_of_results(&self, evaluation: &Evaluation, unfamiliar: &Unfamiliar) {
        if unfamiliar.is_alarming() && self.model.task() != Task::Novelty {
            self.data.console.warn(unfamiliar);
        }
        self.warn_of_unknown_labels(evaluation);
    }

    fn warn_of_unknown_labels(&self, evaluation: &Evaluation) {
        if let Evaluation::Several(results) = evaluation {
            results.targets.iter().for_each(|target| self.warn_of_unknown_labels(&target.evaluation));
        }
        if let Evaluation::Classes(results) = evaluation
            && !results.unknown_labels().is_empty()
        {
            let (name, unknown) = (&self.data.name, listing(results.unknown_labels()));
            let known = listing(&results.labels()[..results.labels().len() - results.unknown_labels().len()]);
            self.data.console.warn(format_args!(
                "{name}: training never saw the label {unknown}, so those cases count as errors; it saw {known}"
            ));
        }
    }
}

/// Refuses channels that the model cannot read, and says how the others were matched where that is not plain.
pub(crate) fn report_matching(
    model: &Model,
    count: usize,
    names: Option<&[String]>,
    matching: Matching,
    console: Console,
) -> Result<(), pathlearn::Error> {
    let (channels, found) = (model.channels(), model.channels().find(count, names, matching.allow_missing)?);
    let given = names.unwrap_or_default();
    let unused: Vec<_> = given.iter().enumerate().filter(|(at, _)| !found.contains(&Some(*at))).collect();
    if !unused.is_empty() {
        console.warn(format_args!("left out {}, unknown to the model", listing(unused.iter().map(|(_, name)| name))));
    } else if count > 1 && names.is_some() != channels.names().is_some() {
        let order = channels.names().unwrap_or(given);
        if !order.iter().all(|name| name.starts_with("dim_")) {
            console.warn(format_args!(
                "channels are matched by position, as only one side names them: {}",
                listing(order)
            ));
        }
    }
    Ok(())
}

/// Refuses, before any work is done, a file that cannot be written or that would replace one of the inputs.
pub(crate) fn check_output<'a>(output: Option<&PathBuf>, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    ensure!(as_file(output).is_some(), "standard output carries this command's results; name a file in place of -");
    let (name, real) = (output.display(), output.canonicalize().ok());
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let Ok(folder) = folder.canonicalize() else { bail!("{name}: its folder does not exist; create it first") };
    let is_table = without_extension(&output.to_string_lossy()).is_some();
    for input in inputs.into_iter().filter_map(|input| input.canonicalize().ok()) {
        ensure!(real.as_ref() != Some(&input), "{name}: the output would replace an input; choose another name");
        ensure!(
            !(is_table && folder.starts_with(&input)),
            "{name}: in the folder of cases it would be read as data; write it elsewhere"
        );
    }
    ensure!(!output.is_dir(), "{name}: this is a folder; name a file to write");
    Ok(())
}

/// The path, unless it is `-` for standard input or output.
pub(crate) fn as_file(path: &PathBuf) -> Option<&PathBuf> {
    (path.as_os_str() != "-").then_some(path)
}

pub(crate) fn name_of(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}
