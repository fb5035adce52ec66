//! Reads the data files of a command, whole or a chunk at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pathlearn::path_io::{Dataset, ReadOptions, Source, without_extension};
use pathlearn::{Cases, Evaluation, HeldOut, Mat, Memory, Model, Target, Task, listing};

use crate::console::Console;

/// The most bytes of cases and their predictions in one chunk. Larger chunks are no faster.
const CHUNK: usize = 16 << 20;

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

/// How a file's channels are matched to a model's.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Matching {
    /// Count a channel that the model knows and the data lacks as never observed
    #[arg(long, help_heading = "Reading data")]
    pub allow_missing: bool,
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

    /// Refuses windows that cannot stand as evidence about a model.
    pub fn check_independent(&self, skip_seen: bool) -> Result<()> {
        ensure!(
            !self.options.windowing().is_some_and(|windowing| windowing.may_overlap()),
            "overlapping windows are not independent cases; leave out --stride"
        );
        ensure!(
            self.options.window.is_none() || !skip_seen,
            "--skip-seen cannot find windows that only overlap training windows; use a recording that the fit never saw"
        );
        Ok(())
    }

    /// Parses a file, and says how it was read.
    pub fn open(&self, path: &Path, console: Console) -> Result<Data> {
        let data = self.open_silently(path, console)?;
        let Data { source, name, .. } = &data;
        let (cases, channels) = (count(source.len(), "case"), count(source.channel_count(), "channel"));
        console.note(format_args!("{name}: {cases}, {channels} ({})", source.layout));
        source.notes.iter().for_each(|note| console.warn(format_args!("{name}: {note}")));
        Ok(data)
    }

    pub fn open_silently(&self, path: &Path, console: Console) -> Result<Data> {
        let name = name_of(path);
        ensure!(!Model::is_file(path), "{name}: this is a model, where data is expected; check the order of the files");
        let (memory, _progress) = (self.memory(), console.progress("reading", None));
        let source = Source::open(path, &self.options, memory.for_file())?;
        Ok(Data { source, name, chunk: CHUNK.min(memory.0 / 16), console })
    }
}

/// A parsed file.
pub(crate) struct Data {
    pub source: Source,
    pub name: String,
    chunk: usize,
    console: Console,
}

impl Data {
    /// Every case in order, a chunk at a time, with room for `outputs` numbers a case.
    pub fn each_chunk(
        &self,
        doing: &'static str,
        outputs: usize,
        mut visit: impl FnMut(&Dataset) -> Result<()>,
    ) -> Result<()> {
        let progress = self.console.progress(doing, Some(self.source.len()));
        for chunk in self.source.chunks(self.chunk, 32 * outputs) {
            let chunk = chunk?;
            visit(&chunk)?;
            progress.inc(chunk.len() as u64);
        }
        Ok(())
    }

    /// Every case at once, for the jobs that cannot work in chunks.
    pub fn into_dataset(self, allowed: Memory) -> Result<Dataset> {
        let needed = Memory(2 * (0..self.source.len()).map(|case| self.source.bytes(case)).sum::<usize>());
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
        report_matching(model, count, names, matching, self.console).with_context(|| self.name.clone())?;
        Ok(Job { data: self, model, matching })
    }
}

/// A model and a file whose channels match it.
pub(crate) struct Job<'a> {
    data: &'a Data,
    model: &'a Model,
    matching: Matching,
}

impl Job<'_> {
    pub fn cases<'a>(&self, chunk: &'a Dataset) -> Cases<'a> {
        Cases { allow_missing: self.matching.allow_missing, ..chunk.into() }
    }

    pub fn each_chunk(&self, visit: impl FnMut(&Dataset) -> Result<()>) -> Result<()> {
        self.data.each_chunk("predicting", self.model.classes().map_or(1, <[String]>::len), visit)
    }

    pub fn predict(&self, chunk: &Dataset) -> Result<Mat<f64>> {
        self.named(self.model.predict(self.cases(chunk)))
    }

    pub fn evaluate(&self) -> Result<Evaluation> {
        let mut evaluation = Evaluation::new(self.model.classes());
        self.each_chunk(|chunk| {
            let target = self.target(chunk)?;
            self.named(evaluation.add(self.predict(chunk)?.as_ref(), &target))
        })?;
        self.warn_of_unknown_labels(&evaluation);
        Ok(evaluation)
    }

    /// The cases as evidence about the model. Training cases among them are refused, or else left out.
    pub fn hold_out(&self, skip_seen: bool) -> Result<HeldOut> {
        let (mut held, mut seen) = (HeldOut::new(self.model), Vec::new());
        self.each_chunk(|chunk| {
            let skipped = self.named(held.add_unseen(self.model, self.cases(chunk), &self.target(chunk)?))?;
            seen.extend(skipped.into_iter().map(|case| chunk.id(case).into_owned()));
            Ok(())
        })?;
        let count = seen.len();
        if let Some(case) = seen.into_iter().next() {
            if !skip_seen {
                return self.named(Err(pathlearn::Error::Seen { count, case }));
            }
            let name = &self.data.name;
            ensure!(count < self.data.source.len(), "{name}: the model was trained on all these cases; use new ones");
            self.data.console.warn(format_args!("{name}: left out {}", self::count(count, "training case")));
        }
        self.warn_of_unknown_labels(held.evaluation());
        Ok(held)
    }

    /// Puts the file's name before an error about its cases.
    pub fn named<T>(&self, result: Result<T, pathlearn::Error>) -> Result<T> {
        result.with_context(|| self.data.name.clone())
    }

    fn target(&self, chunk: &Dataset) -> Result<Target> {
        self.named(Target::from_file(&chunk.targets, Some(self.model.task())))
    }

    fn warn_of_unknown_labels(&self, evaluation: &Evaluation) {
        if let Evaluation::Classes(results) = evaluation
            && !results.unknown_labels().is_empty()
        {
            let (name, unknown) = (&self.data.name, listing(results.unknown_labels()));
            let known = listing(self.model.classes().unwrap_or_default());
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

/// As in `1 case` and `2 cases`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
