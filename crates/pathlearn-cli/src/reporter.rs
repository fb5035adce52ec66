//! What `stream` prints.

use std::io::Write;

use anyhow::Result;
use pathlearn::path_io::Stamp;
use pathlearn::{Event, EventKind, Model, StreamOptions, Task, Unfamiliar};

use crate::console::Console;
use crate::data::count;
use crate::predictions::Table;

/// Writes answers to standard output and faults to standard error, and counts them.
pub(crate) struct Reporter<'a> {
    table: Table<'a>,
    /// The labels of its changes.
    labels: Vec<String>,
    /// The cells of an answer.
    cells: usize,
    reject: f64,
    pub name: &'a str,
    pub console: Console,
    changes: bool,
    answers: usize,
    unscored: usize,
    passed_over: usize,
    forgotten: usize,
}

impl<'a> Reporter<'a> {
    pub fn start(
        out: &'a mut dyn Write,
        model: &'a Model,
        options: &StreamOptions,
        name: &'a str,
        console: Console,
    ) -> Result<Self> {
        let mut table = Table::of(out, model);
        if options.changes {
            table.texts(&["id", "time", "start", "label"])?.end_row()?;
        } else {
            table.header(&["id", "time"], model.has_familiarity().then_some("familiarity").as_slice())?;
        }
        table.flush()?;
        let has_familiarity = model.has_familiarity();
        Ok(Self {
            table,
            labels: model.segment_labels().unwrap_or_default(),
            cells: model.outputs() + usize::from(model.task() != Task::Regression) + usize::from(has_familiarity),
            reject: options.reject.or(model.novel_below()).unwrap_or(0.0),
            name,
            console,
            answers: 0,
            unscored: 0,
            changes: options.changes,
            passed_over: 0,
            forgotten: 0,
        })
    }

    pub fn report(&mut self, Event { id, time, kind }: Event<Stamp>) -> Result<()> {
        let (name, time) = (self.name, time.to_string());
        match kind {
            EventKind::Answer(answer) => {
                self.answers += 1;
                self.table.texts(&[&id, &time])?;
                if answer.is_below(self.reject) {
                    self.table.rejected(&answer.outputs)?;
                } else {
                    self.table.prediction(&answer.outputs)?;
                }
                self.table.numbers(answer.familiarity.as_slice())?.end_row()?;
            }
            EventKind::Change { start, class } => {
                self.answers += 1;
                let label = class.map_or("", |class| &self.labels[class]);
                self.table.texts(&[&id, &time, &start.to_string(), label])?.end_row()?;
            }
            EventKind::Unscored(mismatch) => {
                self.unscored += 1;
                if self.unscored == 1 {
                    let why = mismatch.map_or("its values are too extreme".into(), |mismatch| mismatch.to_string());
                    self.console.warn(format_args!("{name}: case {id:?} has no answer at time {time}: {why}"));
                }
                if !self.changes {
                    self.table.texts(&[&id, &time])?.texts(&vec![""; self.cells])?.end_row()?;
                }
            }
            EventKind::Stray => self.pass_over(format_args!("{name}: case {id:?} leaps to time {time} for one row")),
            EventKind::Restarted => self.console.warn(format_args!(
                "{name}: the clock of case {id:?} seems to have been set back, so it starts afresh at time {time}"
            )),
            EventKind::Sparse => self.console.warn(format_args!(
                "{name}: the rows of case {id:?} are more than a window apart; if their times are in another unit \
                 than the model's, pass the factor that converts them as --time-scale"
            )),
            EventKind::Long => self.console.warn(format_args!(
                "{name}: case {id:?} is long and each answer reads all its rows, so from time {time} answers come at \
                 growing steps; pass --every to set the step, or --window to answer from the latest rows"
            )),
            EventKind::Forgotten => {
                self.forgotten += 1;
                if self.forgotten == 1 {
                    self.console.warn(format_args!(
                        "{name}: there are more cases than --max-ids, so those that have been silent for longest \
                         are forgotten, first {id:?}"
                    ));
                }
            }
        }
        Ok(self.table.flush()?)
    }

    pub fn pass_over(&mut self, why: impl std::fmt::Display) {
        self.passed_over += 1;
        self.console.warn(format_args!("{why} (passed over; {} so far)", self.passed_over));
    }

    pub fn sum_up(&self, unfamiliar: &Unfamiliar) {
        self.console.tell_of(unfamiliar);
        let warn = |text: String| self.console.warn(format_args!("{}: {text}", self.name));
        if self.passed_over > 0 {
            warn(format!("passed over {} in all", count(self.passed_over, "row")));
        }
        if self.forgotten > 0 {
            warn(format!("forgot {} to make room for others", count(self.forgotten, "case")));
        }
        if self.unscored > 0 {
            warn(format!("{} of the answers that were due could not be given", self.unscored));
        } else if self.answers == 0 {
            warn("no case had enough rows for an answer".into());
        }
    }
}
