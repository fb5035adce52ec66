//! How some cases were made, and how they are to be matched to a model.

use pathlearn::path_io::Source;
use pathlearn::paths::{self, Paths, PathsBuilder, Windowing};
use pathlearn::{Cases, Timing};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::run::exception;

/// What stays with cases through indexing, joining and pickling. It passes to and from Python as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    has_stamps: Option<bool>,
    descending: bool,
    has_dates: bool,
    pub time_unit: Option<f64>,
    pub time_scale: Option<f64>,
    allow_missing: bool,
    /// The window and the stride, as they are typed.
    windowing: Option<(String, String)>,
    background: Option<String>,
    group_column: Option<String>,
    /// Whether the ids are only the positions that the cases had before they were selected.
    pub is_numbered: bool,
}

impl Origin {
    pub fn of(cases: Cases<'_>) -> Self {
        let Timing { has_stamps, descending, has_dates, time_unit, time_scale } = cases.timing;
        Self {
            has_stamps,
            descending,
            has_dates,
            time_unit,
            time_scale,
            allow_missing: cases.allow_missing,
            windowing: cases.windowing.map(|cut| (cut.window.to_string(), cut.stride.to_string())),
            background: cases.background.map(String::from),
            group_column: cases.group_column.map(String::from),
            is_numbered: false,
        }
    }

    /// That of a file, with what the caller has `said` about matching it.
    pub fn of_file(source: &Source, said: &Self) -> Self {
        Self { time_scale: said.time_scale, allow_missing: said.allow_missing, ..Self::of(source.into()) }
    }

    pub fn from_json(text: &str) -> PyResult<Self> {
        let origin: Self = serde_json::from_str(text).map_err(|error| PyValueError::new_err(error.to_string()))?;
        origin.timing().check().map_err(exception)?;
        Ok(origin)
    }

    pub fn to_json(&self) -> String {
        json!(self).to_string()
    }

    pub fn timing(&self) -> Timing {
        let Self { has_stamps, descending, has_dates, time_unit, time_scale, .. } = *self;
        Timing { has_stamps, descending, has_dates, time_unit, time_scale }
    }

    pub fn describe<'a>(&'a self, cases: Cases<'a>) -> Cases<'a> {
        let parse = |(window, stride): &(String, String)| {
            Some(Windowing { window: window.parse().ok()?, stride: stride.parse().ok()? })
        };
        Cases {
            timing: self.timing(),
            allow_missing: self.allow_missing,
            windowing: self.windowing.as_ref().and_then(parse),
            background: self.background.as_deref(),
            group_column: self.group_column.as_deref(),
            ..cases
        }
    }

    /// Brings `paths` of an `other` origin to this one's unit, as far as both say what theirs is.
    pub fn convert<'a>(&self, paths: Paths<'a>, other: &Self) -> Result<Paths<'a>, paths::Error> {
        let factor = match (other.time_unit.zip(self.time_unit), other.time_scale, self.time_scale) {
            (Some((theirs, ours)), None, None) => theirs / ours,
            (_, theirs, ours) => theirs.unwrap_or(1.0) / ours.unwrap_or(1.0),
        };
        if factor == 1.0 {
            return Ok(paths);
        }
        let mut builder = PathsBuilder::new(paths.channel_count());
        paths.iter().try_for_each(|path| builder.push_scaled(path, factor))?;
        Ok(builder.finish())
    }

    /// Keeps what still holds once cases of an `other` origin are converted and added.
    pub fn join(&mut self, other: &Self) {
        self.has_stamps = self.has_stamps.filter(|_| self.has_stamps == other.has_stamps);
        self.has_dates &= other.has_dates;
        self.is_numbered |= other.is_numbered;
        self.windowing.take_if(|own| other.windowing.as_ref() != Some(own));
    }
}
