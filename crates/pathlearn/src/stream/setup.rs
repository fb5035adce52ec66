//! What the cases of a stream share: the model, and how their rows are matched to it.

use std::sync::Arc;

use paths::{Covariate, Paths, Windowing};

use super::options::{Reach, StreamOptions};
use crate::kinds::Fitted;
use crate::kinds::linear::Linear;
use crate::{Answer, Cases, Error, Model};

#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub model: Arc<Model>,
    pub options: StreamOptions,
    pub reach: Reach,
    pub seconds_per_unit: f64,
    /// The number of values in a row, and where among them each of the model's channels lies.
    width: usize,
    places: Vec<Option<usize>>,
}

impl Setup {
    pub fn new(model: Arc<Model>, channels: Option<&[String]>, options: &StreamOptions) -> Result<Self, Error> {
        let reach = options.reach(&model)?;
        let width = channels.map_or(model.channels.count(), <[String]>::len);
        let places = model.channels.find(width, channels.or(model.channels.names()), options.allow_missing)?;
        let mut setup = Self { model, options: options.clone(), reach, seconds_per_unit: 1.0, width, places };
        if let Some(windowing) = setup.windowing() {
            // A window from the middle of a case cannot show whether its times only count rows.
            setup.options.timing.has_stamps.get_or_insert(true);
            setup.seconds_per_unit = setup.model.seconds_for_cutting(setup.options.timing, windowing)?;
        }
        Ok(setup)
    }

    /// How cases are cut, if answers wait for full windows.
    pub fn windowing(&self) -> Option<Windowing> {
        match &self.reach {
            Reach::SoFar { .. } => None,
            Reach::Windows(windowing) => Some(*windowing),
            Reach::Changes(plan) => Some(plan.windowing),
        }
    }

    /// The model, if a case's moments are all that it needs.
    pub fn online(&self) -> Option<&Linear> {
        match (&self.model.fitted, &self.reach) {
            (Fitted::Linear(linear), Reach::SoFar { most: None, .. }) => Some(linear),
            _ => None,
        }
    }

    /// A row's value for each of the model's channels.
    pub fn row(&self, id: &str, values: &[f64]) -> Result<Vec<f64>, Error> {
        Error::check_count("values in a row", self.width, values.len())?;
        let row: Vec<f64> = self.places.iter().map(|place| place.map_or(f64::NAN, |at| values[at])).collect();
        match row.iter().find(|value| value.is_infinite()) {
            Some(&value) => Err(Error::RowValue { case: id.into(), value }),
            None => Ok(row),
        }
    }

    /// The rows of one case, brought to the model's times.
    pub fn matched(&self, id: &str, path: Paths<'static>) -> Result<Paths<'static>, Error> {
        match self.model.expectations() {
            Some(expects) => expects.apply(path, self.options.timing, self.windowing(), |_| id.into()),
            None => Ok(path),
        }
    }

    pub fn answer(&self, id: &str, covariates: &[Covariate], path: &Paths<'_>) -> Result<Answer, Error> {
        let (ids, timing, windowing) = ([id.to_string()], self.options.timing, self.windowing());
        let allow_missing = self.options.allow_missing;
        let cases = Cases { ids: Some(&ids), covariates, timing, windowing, allow_missing, ..Cases::new(path) };
        Ok(Answer::of(&self.model.predict(cases)?, 0))
    }

    pub fn has_stamps(&self) -> bool {
        self.options.timing.has_stamps != Some(false)
    }
}
