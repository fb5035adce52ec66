//! What a model expects of input, in a model file.

use faer::MatRef;
use paths::Windowing;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::expectations::{Axis, Gaussian};
use crate::{Bounds, Error, Expectations};

#[derive(Serialize, Deserialize)]
struct StoredExpectations {
    windowing: Option<StoredWindowing>,
    background: Option<String>,
    has_stamps: bool,
    descending: bool,
    time_unit: Option<f64>,
    time_scale: f64,
    spacing: Option<f64>,
    spacings: StoredBounds,
    durations: StoredBounds,
    axis: Option<StoredAxis>,
}

/// Each is written as it is typed: "128" or "2.5s".
#[derive(Serialize, Deserialize)]
struct StoredWindowing {
    window: String,
    stride: String,
}

#[derive(Serialize, Deserialize)]
struct StoredBounds {
    least: f64,
    greatest: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredAxis {
    start: f64,
    duration: f64,
    points: usize,
    is_even: bool,
    is_anchored: bool,
    curves: Vec<Option<StoredCurves>>,
}

#[derive(Serialize, Deserialize)]
struct StoredCurves {
    unit: f64,
    noise: f64,
}

pub(super) fn put(archive: &mut Archive<'_>, expects: &Expectations) {
    let bounds = |Bounds { least, greatest }| StoredBounds { least, greatest };
    let windowing = |cut: Windowing| StoredWindowing { window: cut.window.to_string(), stride: cut.stride.to_string() };
    let stored = StoredExpectations {
        windowing: expects.windowing.map(windowing),
        background: expects.background.clone(),
        has_stamps: expects.has_stamps,
        descending: expects.descending,
        time_unit: expects.time_unit,
        time_scale: expects.time_scale,
        spacing: expects.spacing,
        spacings: bounds(expects.spacings),
        durations: bounds(expects.durations),
        axis: expects.axis.as_ref().map(|axis| put_axis(archive, axis)),
    };
    archive.put_value("expectations", stored);
}

fn put_axis(archive: &mut Archive<'_>, axis: &Axis) -> StoredAxis {
    let Axis { start, duration, points, is_anchored, .. } = *axis;
    axis.uneven.iter().for_each(|times| archive.put("axis.times", times));
    let mut stored = Vec::new();
    for curves in &axis.curves {
        let rows = curves.rows(&axis.curve_values, points).unwrap_or_default();
        let matrix = MatRef::from_row_major_slice(rows, rows.len() / points, points);
        archive.put_matrix(&format!("axis.{}.curves", curves.channel), matrix);
        stored.resize_with(curves.channel as usize, || None);
        stored.push(Some(StoredCurves { unit: curves.unit, noise: curves.noise }));
    }
    StoredAxis { start, duration, points, is_even: axis.uneven.is_none(), is_anchored, curves: stored }
}

/// A file of version 1 has none.
pub(super) fn get(archive: &Archive<'_>) -> Result<Option<Expectations>, Error> {
    let Some(stored) = archive.value::<Option<StoredExpectations>>("expectations")? else { return Ok(None) };
    let bounds = |StoredBounds { least, greatest }| Bounds { least, greatest };
    let windowing = |cut: StoredWindowing| -> Result<Windowing, Error> {
        Ok(Windowing { window: cut.window.parse()?, stride: cut.stride.parse()? })
    };
    Ok(Some(Expectations {
        windowing: stored.windowing.map(windowing).transpose()?,
        background: stored.background,
        has_stamps: stored.has_stamps,
        descending: stored.descending,
        time_unit: stored.time_unit,
        time_scale: stored.time_scale,
        spacing: stored.spacing,
        spacings: bounds(stored.spacings),
        durations: bounds(stored.durations),
        axis: stored.axis.map(|stored| get_axis(archive, stored)).transpose()?,
    }))
}

fn get_axis(archive: &Archive<'_>, stored: StoredAxis) -> Result<Axis, Error> {
    let StoredAxis { start, duration, points, is_even, is_anchored, curves } = stored;
    let uneven = (!is_even).then(|| archive.get("axis.times")).transpose()?;
    let mut axis = Axis { start, duration, points, uneven, is_anchored, ..Axis::default() };
    for (channel, stored) in curves.into_iter().enumerate() {
        let Some(StoredCurves { unit, noise }) = stored else { continue };
        let matrix = archive.matrix(&format!("axis.{channel}.curves"))?;
        Error::check_count("points of a curve", points, matrix.ncols())?;
        let rows = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
        axis.add_curves(channel, Gaussian { unit, noise, rows });
    }
    Ok(axis)
}
