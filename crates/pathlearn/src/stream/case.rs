//! One case of a stream: what is kept of its rows, and the answers that they make due.

use std::ops::Range;

use paths::{Covariate, Extent};

use super::buffer::Buffer;
use super::event::{Event, EventKind};
use super::link::Link;
use super::moments::Moments;
use super::options::Reach;
use super::setup::Setup;
use super::windows::{Step, Windows};
use crate::smoothing::{Labelled, Labeller, boundary};
use crate::{Answer, Error, Time};

/// So many lone rows are no run of outages, but the case's usual pace.
const SPARSE_ROWS: usize = 10;
/// Past so many rows, answers that read them all come at growing steps, which keeps the time linear in the rows.
const LONG_ROWS: usize = 5000;
/// The first of those steps.
const LONG_STEP: usize = 50;

#[derive(Clone, Debug)]
pub(super) struct Case<T> {
    id: String,
    pub link: Link<T>,
    pub rows: usize,
    /// The latest value of each covariate that its rows have had.
    pub covariates: Vec<Covariate>,
    /// How many rows in turn have each come more than a window after the one before.
    lone_rows: usize,
    history: History<T>,
    changes: Option<Box<Changes<T>>>,
}

#[derive(Clone, Debug)]
enum History<T> {
    Moments(Box<Moments>),
    Rows(Buffer<T>),
    Windows(Box<Windows<T>>),
}

/// The smoothing of a case's windows. Each goes with the time at which it takes over from the one before.
#[derive(Clone, Debug)]
struct Changes<T> {
    labeller: Labeller<T>,
    /// The first row and the last time of the latest window since an outage.
    latest: Option<(usize, T)>,
    /// The class that was reported last since an outage, which is itself `None` for unfamiliar rows.
    reported: Option<Option<usize>>,
}

impl<T: Time> Case<T> {
    pub fn new(setup: &Setup, id: &str, time: T) -> Self {
        let channels = setup.model.channels.count();
        let history = match setup.windowing() {
            Some(windowing) => History::Windows(Windows::new(windowing, setup.seconds_per_unit, channels).into()),
            None => History::Rows(Buffer::new(channels)),
        };
        let changes = match &setup.reach {
            Reach::Changes(plan) => Some(Box::new(Changes { labeller: plan.labeller(), latest: None, reported: None })),
            Reach::SoFar { .. } | Reach::Windows(_) => None,
        };
        Self { id: id.into(), link: Link::new(time), rows: 0, covariates: Vec::new(), lone_rows: 0, history, changes }
    }

    /// Takes some `covariates` in place of any with their names.
    pub fn learn(&mut self, covariates: Vec<Covariate>) {
        for covariate in covariates {
            self.covariates.retain(|known| known.name != covariate.name);
            self.covariates.push(covariate);
        }
    }

    /// Adds a row that is not late, and any answers that it makes due to `events`, if those are wanted.
    pub fn add(
        &mut self,
        setup: &Setup,
        time: T,
        row: &[f64],
        events: Option<&mut Vec<Event<T>>>,
    ) -> Result<(), Error> {
        let mut steps = Vec::new();
        match &mut self.history {
            History::Moments(moments) => moments.push(setup, &self.id, time.since(self.link.first), row)?,
            History::Windows(windows) => steps = windows.push(time, row)?,
            History::Rows(buffer) => {
                buffer.push(time, row);
                if let Reach::SoFar { most: Some(most), .. } = setup.reach {
                    buffer.forget_before(buffer.rows().end.saturating_sub(most));
                }
                if let Some(moments) = Moments::take_over(setup, &self.id, buffer)? {
                    self.history = History::Moments(moments.into());
                }
            }
        }
        let outlasts_window = |window| matches!(window, Extent::Seconds(window) if time.since(self.link.latest) * setup.seconds_per_unit > window);
        self.lone_rows =
            if setup.windowing().is_some_and(|it| outlasts_window(it.window)) { self.lone_rows + 1 } else { 0 };
        self.link.take(time);
        self.rows += 1;
        let Some(events) = events else { return Ok(()) };
        if self.lone_rows == SPARSE_ROWS {
            events.push(self.event(time, EventKind::Sparse));
        }
        if self.rows == LONG_ROWS + 1 && self.is_long(setup) {
            events.push(self.event(time, EventKind::Long));
        }
        if self.step(setup).is_some_and(|step| self.rows.is_multiple_of(step)) {
            events.push(self.event(time, outcome(self.answer(setup))?));
        }
        self.follow(setup, steps, events)
    }

    /// Ends the case, and adds whatever is still to be said of it.
    pub fn finish(mut self, setup: &Setup, events: &mut Vec<Event<T>>) -> Result<(), Error> {
        if let Some((time, row)) = self.link.held.take() {
            self.add(setup, time, &row, Some(events))?;
        }
        if self.step(setup).is_some_and(|step| !self.rows.is_multiple_of(step)) {
            events.push(self.event(self.link.latest, outcome(self.answer(setup))?));
        }
        let History::Windows(windows) = &mut self.history else { return Ok(()) };
        let mut steps = windows.finish()?;
        steps.push(Step::Outage);
        self.follow(setup, steps, events)
    }

    /// The answer for the rows so far, or for the latest full window.
    pub fn answer(&self, setup: &Setup) -> Result<Answer, Error> {
        match &self.history {
            History::Moments(moments) => moments.answer(setup, &self.id),
            History::Rows(buffer) => {
                setup.answer(&self.id, &self.covariates, &buffer.path(buffer.rows(), setup.has_stamps())?)
            }
            History::Windows(windows) => {
                let rows = windows.latest.clone().ok_or_else(|| Error::NotFull { case: self.id.clone() })?;
                setup.answer(&self.id, &self.covariates, &windows.buffer.path(rows, setup.has_stamps())?)
            }
        }
    }

    pub fn is_ready(&self) -> bool {
        !matches!(&self.history, History::Windows(windows) if windows.latest.is_none())
    }

    pub fn event(&self, time: T, kind: EventKind<T>) -> Event<T> {
        Event { id: self.id.clone(), time, kind }
    }

    /// Whether its answers have become too dear for each row, and the caller has left their pace open.
    fn is_long(&self, setup: &Setup) -> bool {
        self.rows > LONG_ROWS
            && matches!((&setup.reach, &self.history), (Reach::SoFar { every: None, .. }, History::Rows(_)))
    }

    /// The rows from one answer to the next, unless answers wait for windows.
    fn step(&self, setup: &Setup) -> Option<usize> {
        let Reach::SoFar { every, .. } = setup.reach else { return None };
        if self.is_long(setup) {
            let doublings = (self.rows / LONG_ROWS).ilog2();
            return Some(LONG_STEP * 2usize.pow(doublings));
        }
        Some(every.unwrap_or(1))
    }

    fn follow(&mut self, setup: &Setup, steps: Vec<Step>, events: &mut Vec<Event<T>>) -> Result<(), Error> {
        for step in steps {
            match step {
                Step::Window(rows) => self.predict_window(setup, rows, events)?,
                Step::Outage => self.settle_changes(events),
            }
        }
        Ok(())
    }

    fn predict_window(&mut self, setup: &Setup, rows: Range<usize>, events: &mut Vec<Event<T>>) -> Result<(), Error> {
        let History::Windows(windows) = &self.history else { return Ok(()) };
        let time = windows.buffer.time(rows.end - 1);
        let start = |previous| windows.buffer.time(boundary(&rows, previous));
        let outcome =
            outcome(setup.answer(&self.id, &self.covariates, &windows.buffer.path(rows.clone(), setup.has_stamps())?))?;
        let (Some(changes), Reach::Changes(plan)) = (&mut self.changes, &setup.reach) else {
            events.push(self.event(time, outcome));
            return Ok(());
        };
        let previous = changes.latest.replace((rows.start, time)).map(|(first_row, _)| first_row);
        let answer = if let EventKind::Answer(answer) = &outcome { Some(answer.clone()) } else { None };
        let is_familiar = plan.is_familiar(answer.as_ref());
        let labelled = changes.labeller.push(start(previous), plan.probabilities(answer), is_familiar);
        let change = labelled.and_then(|labelled| changes.change(labelled));
        events.extend([outcome].into_iter().chain(change).map(|kind| self.event(time, kind)));
        Ok(())
    }

    /// Labels the windows that were waiting for later ones.
    fn settle_changes(&mut self, events: &mut Vec<Event<T>>) {
        let Some(changes) = &mut self.changes else { return };
        let Some((_, time)) = changes.latest.take() else { return };
        while let Some(labelled) = changes.labeller.finish() {
            events.extend(changes.change(labelled).map(|kind| Event { id: self.id.clone(), time, kind }));
        }
        changes.reported = None;
    }
}

/// Rows that get no answer do not end a stream.
fn outcome<T>(answer: Result<Answer, Error>) -> Result<EventKind<T>, Error> {
    match answer {
        Err(Error::Mismatch { cause, .. }) => Ok(EventKind::Unscored(Some(cause))),
        Err(error) if error.is_of_extreme_values() => Ok(EventKind::Unscored(None)),
        answer => answer.map(EventKind::Answer),
    }
}

impl<T> Changes<T> {
    fn change(&mut self, Labelled { window: start, class, .. }: Labelled<T>) -> Option<EventKind<T>> {
        (self.reported.replace(class) != Some(class)).then_some(EventKind::Change { start, class })
    }
}
