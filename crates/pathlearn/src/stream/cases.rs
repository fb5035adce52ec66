//! Deals rows to their cases, and keeps the number of cases within bounds.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use paths::{Covariate, Extent, Value, Windowing};

use super::case::Case;
use super::event::{Event, EventKind};
use super::options::{Reach, StreamOptions};
use super::setup::Setup;
use crate::windows::Refusals;
use crate::{Answer, Error, Model, Time, Unfamiliar};

/// Fewer refusals than these could all come from one fault.
const LEAST_REFUSALS: usize = 5;

/// The most unknown levels that are noted. There may be no end to them.
const MOST_NOTES: usize = 20;

/// Interleaved cases, which answer as their rows arrive.
///
/// Either [`push`](Self::push) rows and ask for an [`answer`](Self::answer) at any time, or [`feed`](Self::feed) them
/// and get whatever falls due. An answer equals, to rounding, [`Model::predict`] on the case's rows so far, or on its
/// window. Without a window the linear models keep a fixed amount a case, and the others keep all its rows.
#[derive(Clone, Debug)]
pub struct Stream<T = f64> {
    setup: Setup,
    /// Each case, and the number of its latest row among the rows of all.
    cases: HashMap<Arc<str>, (Case<T>, u64)>,
    /// The id that had each of those rows.
    heard: BTreeMap<u64, Arc<str>>,
    forgotten: usize,
    refusals: Refusals,
    unfamiliar: Unfamiliar,
    notes: Vec<String>,
}

impl Stream {
    /// A stream that can answer after any row, for rows with the named channels, or with the model's own.
    /// A `window` keeps only so many rows a case. Each case stays until it is [forgotten](Self::forget).
    pub fn new(model: Arc<Model>, channels: Option<&[String]>, window: Option<usize>) -> Result<Self, Error> {
        Self::matching(model, channels, window, false)
    }

    /// As [`Self::new`], with [`Cases::allow_missing`](crate::Cases::allow_missing).
    pub fn matching(
        model: Arc<Model>,
        channels: Option<&[String]>,
        window: Option<usize>,
        allow_missing: bool,
    ) -> Result<Self, Error> {
        let (window, stride) = (window.map(Extent::Rows), Some(Extent::Rows(1)));
        let options = StreamOptions { window, stride, allow_missing, max_ids: usize::MAX, ..Default::default() };
        Self::with_options(model, channels, &options)
    }
}

impl<T: Time> Stream<T> {
    /// A stream of rows with the named channels, or with the model's own.
    pub fn with_options(
        model: Arc<Model>,
        channels: Option<&[String]>,
        options: &StreamOptions,
    ) -> Result<Self, Error> {
        let setup = Setup::new(model, channels, options)?;
        Ok(Self {
            setup,
            cases: HashMap::new(),
            heard: BTreeMap::new(),
            forgotten: 0,
            refusals: Refusals::default(),
            unfamiliar: Unfamiliar::default(),
            notes: Vec::new(),
        })
    }

    /// How its cases are cut, if its answers wait for full windows.
    pub fn windowing(&self) -> Option<Windowing> {
        self.setup.windowing()
    }

    /// How long after its start a change is reported, if changes are.
    pub fn lag(&self) -> Option<Extent> {
        if let Reach::Changes(plan) = &self.setup.reach { Some(plan.lag()) } else { None }
    }

    /// How many cases have been forgotten to make room for others.
    pub fn forgotten(&self) -> usize {
        self.forgotten
    }

    /// How many of the answers that fell due were unfamiliar, and why. Each counts as a case.
    pub fn unfamiliar(&self) -> &Unfamiliar {
        &self.unfamiliar
    }

    /// The first few levels of covariates that its rows had and the model does not know, as sentences.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many rows of case `id` it has taken.
    pub fn rows(&self, id: &str) -> usize {
        self.cases.get(id).map_or(0, |(case, _)| case.rows)
    }

    /// Adds a row to case `id`. NaN is a gap. A row earlier than the case's latest is refused, and changes nothing.
    pub fn push(&mut self, id: &str, time: T, values: &[f64]) -> Result<(), Error> {
        self.push_with(id, time, values, &[])
    }

    /// As [`Self::push`], for a row with named `covariates`. Each holds for the case until a later row has another
    /// value, so the first row alone may have them.
    pub fn push_with(&mut self, id: &str, time: T, values: &[f64], covariates: &[(&str, Value)]) -> Result<(), Error> {
        let (row, covariates) = (self.check(id, time, values)?, self.news(id, covariates)?);
        self.hear(id, time);
        let (case, _) = self.cases.get_mut(id).expect("it was just heard");
        if case.link.is_late(time) {
            return Err(Error::OutOfOrder { case: id.into() });
        }
        case.learn(covariates);
        case.add(&self.setup, time, &row, None)
    }

    /// As [`Self::push`], and returns what the row brings about. An error that [`Error::is_of_one_row`] is no end.
    ///
    /// It bears with a faulty clock. Where answers wait for windows, a row that leaps ahead counts only once the next
    /// row follows it. After a hundred late rows in turn, the case starts afresh.
    pub fn feed(&mut self, id: &str, time: T, values: &[f64]) -> Result<Vec<Event<T>>, Error> {
        self.feed_with(id, time, values, &[])
    }

    /// As [`Self::feed`], for a row with named `covariates` as in [`Self::push_with`].
    pub fn feed_with(
        &mut self,
        id: &str,
        time: T,
        values: &[f64],
        covariates: &[(&str, Value)],
    ) -> Result<Vec<Event<T>>, Error> {
        let (row, mut events) = (self.check(id, time, values)?, Vec::new());
        let covariates = self.news(id, covariates)?;
        if let Some(forgotten) = self.hear(id, time) {
            let event = forgotten.event(forgotten.link.latest, EventKind::Forgotten);
            forgotten.finish(&self.setup, &mut events)?;
            events.push(event);
        }
        let ((case, _), setup) = (self.cases.get_mut(id).expect("it was just heard"), &self.setup);
        if case.link.is_late(time) {
            if !case.link.count_late(time) {
                return Err(Error::OutOfOrder { case: id.into() });
            }
            let mut fresh = Case::new(setup, id, time);
            fresh.learn(case.covariates.clone());
            std::mem::replace(case, fresh).finish(setup, &mut events)?;
            events.push(case.event(time, EventKind::Restarted));
        }
        case.learn(covariates);
        match case.link.held.take() {
            Some((ahead, _)) if time.since(ahead) < 0.0 => events.push(case.event(ahead, EventKind::Stray)),
            Some((ahead, row)) => case.add(setup, ahead, &row, Some(&mut events))?,
            None => {}
        }
        if setup.windowing().is_some() && case.link.is_leap(time) {
            case.link.held = Some((time, row));
        } else {
            case.add(setup, time, &row, Some(&mut events))?;
        }
        self.sift(events)
    }

    /// Whether case `id` has the rows for an answer.
    pub fn is_ready(&self, id: &str) -> bool {
        self.cases.get(id).is_some_and(|(case, _)| case.is_ready())
    }

    /// The answer for case `id` as it stands, or for its latest full window.
    pub fn answer(&self, id: &str) -> Result<Answer, Error> {
        self.cases.get(id).ok_or_else(|| Error::NoRows { case: id.into() })?.0.answer(&self.setup)
    }

    /// Whether an answer is less familiar than [`StreamOptions::reject`]. For a detector, that means novel, and
    /// the level is by default its own.
    pub fn rejects(&self, answer: &Answer) -> bool {
        self.setup.options.reject.or(self.setup.model.novel_below()).is_some_and(|level| answer.is_below(level))
    }

    /// The outputs of [`Self::answer`], which are a row of [`Model::predict`].
    pub fn predict(&self, id: &str) -> Result<Vec<f64>, Error> {
        Ok(self.answer(id)?.outputs)
    }

    /// Frees a case that has ended. A later row with its id starts a new one.
    pub fn forget(&mut self, id: &str) {
        self.remove(id);
    }

    /// As [`Self::forget`], and returns the case's last answer, or the changes that were waiting for later rows.
    pub fn finish(&mut self, id: &str) -> Result<Vec<Event<T>>, Error> {
        let mut events = Vec::new();
        self.remove(id).map_or(Ok(()), |case| case.finish(&self.setup, &mut events))?;
        self.sift(events)
    }

    /// The ids of its cases, from the one that has been silent for longest.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.heard.values().map(|id| &**id)
    }

    /// Counts the answers, and fails once the model has refused most of what it was asked. `changes` drops them.
    fn sift(&mut self, mut events: Vec<Event<T>>) -> Result<Vec<Event<T>>, Error> {
        for event in &events {
            match &event.kind {
                EventKind::Answer(answer) => {
                    let name = || format!("{} at {}", event.id, event.time.value());
                    self.unfamiliar.add_one(&self.setup.model, answer.verdict(), name);
                    self.refusals.count(&event.id, None);
                }
                EventKind::Unscored(Some(mismatch)) => self.refusals.count(&event.id, Some(mismatch)),
                _ => {}
            }
        }
        if self.refusals.refused >= LEAST_REFUSALS {
            self.refusals.check()?;
        }
        events.retain(|event| !(self.setup.options.changes && matches!(event.kind, EventKind::Answer(_))));
        Ok(events)
    }

    fn check(&self, id: &str, time: T, values: &[f64]) -> Result<Vec<f64>, Error> {
        let row = self.setup.row(id, values)?;
        let elapsed = time.since(self.cases.get(id).map_or(time, |(case, _)| case.link.first));
        if elapsed.is_finite() { Ok(row) } else { Err(Error::RowValue { case: id.into(), value: elapsed }) }
    }

    /// Those of a row's covariates that its case does not have yet, once it is sure that the model can read them.
    fn news(&mut self, id: &str, named: &[(&str, Value)]) -> Result<Vec<Covariate>, Error> {
        let known = self.cases.get(id).map_or(&[][..], |(case, _)| &case.covariates);
        let is_known = |(name, value): &(&str, Value)| {
            known.iter().any(|known| known.name == *name && (*value == Value::Gap || known.values[0] == *value))
        };
        let news = named.iter().filter(|it| !is_known(it)).map(|(name, value)| Covariate::new(name, [value.clone()]));
        let news = Vec::from_iter(news);
        if !news.is_empty() {
            for note in self.setup.model.unknown_levels(&news, true, |_| id.into())? {
                if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                    self.notes.push(note);
                }
            }
        }
        Ok(news)
    }

    /// Notes that a case has sent a row, and starts it if it is new. Returns any case that had to make room.
    fn hear(&mut self, id: &str, time: T) -> Option<Case<T>> {
        let number = self.heard.last_key_value().map_or(0, |(number, _)| number + 1);
        if let Some((_, latest)) = self.cases.get_mut(id) {
            let id = self.heard.remove(&std::mem::replace(latest, number))?;
            self.heard.insert(number, id);
            return None;
        }
        let silent = self.heard.values().next().filter(|_| self.cases.len() == self.setup.options.max_ids).cloned();
        let forgotten = silent.and_then(|silent| self.remove(&silent));
        self.forgotten += usize::from(forgotten.is_some());
        self.cases.insert(id.into(), (Case::new(&self.setup, id, time), number));
        self.heard.insert(number, id.into());
        forgotten
    }

    fn remove(&mut self, id: &str) -> Option<Case<T>> {
        let (case, number) = self.cases.remove(id)?;
        self.heard.remove(&number);
        Some(case)
    }
}
