//! Predictions for cases whose rows are still arriving.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use paths::{Online, PathsBuilder};

use crate::kinds::Fitted;
use crate::{Error, Model};

/// Any number of interleaved cases, each of which can be scored after any row.
///
/// An answer equals, to rounding, [`Model::predict`] on the case's rows so far, or on the window's. The linear models
/// keep a fixed amount a case. The others keep its rows, and read them all for each answer.
#[derive(Clone, Debug)]
pub struct Stream {
    model: Arc<Model>,
    /// The number of values in a row, and where among them each of the model's channels lies.
    width: usize,
    places: Vec<Option<usize>>,
    window: Option<usize>,
    cases: HashMap<String, Case>,
}

#[derive(Clone, Debug)]
struct Case {
    first: f64,
    latest: f64,
    history: History,
}

/// What is kept of a case's rows.
#[derive(Clone, Debug)]
enum History {
    Moments(Online),
    Rows { times: VecDeque<f64>, channels: Vec<VecDeque<f64>> },
}

impl Stream {
    /// A stream of rows with the named channels, or with the model's own. A `window` keeps only so many rows a case.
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
        if window == Some(0) {
            return Err(Error::setting("window", 0, "keep at least one row"));
        }
        let width = channels.map_or(model.channels.count(), <[String]>::len);
        let places = model.channels.find(width, channels.or(model.channels.names()), allow_missing)?;
        Ok(Self { model, width, places, window, cases: HashMap::new() })
    }

    /// Adds a row to case `id`. NaN is a gap. A row earlier than the case's latest is refused, and changes nothing.
    pub fn push(&mut self, id: &str, time: f64, values: &[f64]) -> Result<(), Error> {
        Error::check_count("values in a row", self.width, values.len())?;
        let mut row: Vec<f64> = self.places.iter().map(|place| place.map_or(f64::NAN, |at| values[at])).collect();
        let (first, latest) = self.cases.get(id).map_or((time, time), |case| (case.first, case.latest));
        let infinite = row.iter().copied().find(|value| value.is_infinite());
        if let Some(value) = infinite.or((!(time - first).is_finite()).then_some(time)) {
            return Err(Error::RowValue { case: id.into(), value });
        }
        if time < latest {
            return Err(Error::OutOfOrder { case: id.into() });
        }
        let linear = match &self.model.fitted {
            Fitted::Linear(linear) if self.window.is_none() => Some(linear),
            _ => None,
        };
        linear.map(|linear| linear.scaling.apply_row(&mut row)).transpose()?;
        let case = self.cases.entry(id.into()).or_insert_with(|| {
            let rows = || History::Rows { times: VecDeque::new(), channels: vec![VecDeque::new(); row.len()] };
            let history =
                linear.map_or_else(rows, |linear| History::Moments(Online::new(linear.model.legendre(), row.len())));
            Case { first, latest, history }
        });
        case.latest = time;
        match &mut case.history {
            History::Moments(online) => online.push(time, &row)?,
            History::Rows { times, channels } => {
                for (column, value) in channels.iter_mut().zip(row).chain([(times, time)]) {
                    if Some(column.len()) == self.window {
                        column.pop_front();
                    }
                    column.push_back(value);
                }
            }
        }
        Ok(())
    }

    /// The row of [`Model::predict`] for case `id` as it stands.
    pub fn predict(&mut self, id: &str) -> Result<Vec<f64>, Error> {
        let case = self.cases.get_mut(id).ok_or_else(|| Error::NoRows { case: id.into() })?;
        let outputs = match (&mut case.history, &self.model.fitted) {
            (History::Moments(online), Fitted::Linear(linear)) => linear.predict_moments(&online.moments()?)?,
            (History::Moments(_), _) => unreachable!("only the linear models keep moments"),
            (History::Rows { times, channels }, fitted) => {
                let (times, mut builder) = (&*times.make_contiguous(), PathsBuilder::new(channels.len()));
                builder
                    .push_stamped(&Vec::from_iter(channels.iter_mut().map(|row| (times, &*row.make_contiguous()))))?;
                fitted.predict(builder.paths())?
            }
        };
        Ok(self.model.arrange(outputs, 0.0, |_| id.into())?.row(0).iter().copied().collect())
    }

    /// Frees a case that has ended. A later row with its id starts a new one.
    pub fn forget(&mut self, id: &str) {
        self.cases.remove(id);
    }
}
