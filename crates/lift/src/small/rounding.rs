//! Rounds a readout to what a [`RoundedReadout`](pathlearn_runtime::RoundedReadout) can hold.
//!
//! The features take their turns, and each makes up for what rounding has done to the training cases' scores so far
//! (Lybrand and Saab, *A greedy algorithm for quantizing neural networks*). Features are much alike, so that works well.

use faer::Mat;
use fitting::linalg::{add_scaled, dot};
use fitting::metrics::mean;
use fitting::ridge::{Readout, Standardiser};
use pathlearn_runtime::{Ladder, MOST_STEPS, RoundedFeature};

/// The nearest bytes for a feature with this standardisation and these `weights`, unless its centre is out of reach.
pub(super) fn rounded_feature(centre: f32, scale: f32, weights: impl Iterator<Item = f32>) -> Option<RoundedFeature> {
    // A feature whose mean is very many deviations from 0 gets a smaller scale.
    let fits = |byte: &u8| (centre * Ladder::SCALES.number(*byte)).abs().round() <= f32::from(i8::MAX);
    let scale = (0..=Ladder::SCALES.byte(scale)).rev().find(fits)?;
    let centre = (centre * Ladder::SCALES.number(scale)).round() as i8;
    Some(RoundedFeature { centre, scale, step: step_for(weights) })
}

fn step_for(weights: impl Iterator<Item = f32>) -> u8 {
    Ladder::STEPS.byte(weights.fold(0.0, |largest: f32, weight| largest.max(weight.abs())) / f32::from(MOST_STEPS))
}

/// A weight as a whole number of steps.
pub(super) fn steps(weight: f32, step: u8) -> i8 {
    ((weight / Ladder::STEPS.number(step)).round() as i8).clamp(-MOST_STEPS, MOST_STEPS)
}

/// Rounds a readout that uses only some `columns`, and gives every other feature a scale of 0.
///
/// `rows` have those features of some cases, standardised, and are brought to the new standardisation. Returns how far
/// each case's scores have moved.
pub(super) fn round(readout: &mut Readout, columns: &[usize], rows: &mut [f32]) -> Mat<f64> {
    let (width, outputs) = (readout.standardiser.scales.len(), readout.intercepts.len());
    let mut standardiser = Standardiser { centres: vec![0.0; width], scales: vec![0.0; width] };
    let mut coefficients = vec![0.0; outputs * width];
    let mut moved = Mat::zeros(rows.len() / columns.len(), outputs);
    for (at, &column) in columns.iter().enumerate() {
        let (centre, scale) = (readout.standardiser.centres[column], readout.standardiser.scales[column]);
        let before = Vec::from_iter(rows[at..].iter().step_by(columns.len()).map(|&value| f64::from(value)));
        let weights =
            Vec::from_iter(readout.coefficients[column..].iter().step_by(width).map(|&weight| f64::from(weight)));
        let Some(feature) = rounded_feature(centre, scale, [].into_iter()).filter(|_| scale > 0.0) else {
            rows[at..].iter_mut().step_by(columns.len()).for_each(|value| *value = 0.0);
            (0..outputs).for_each(|output| add_scaled(moved.col_as_slice_mut(output), -weights[output], &before));
            continue;
        };
        let (new_centre, new_scale) = feature.standardisation();
        (standardiser.centres[column], standardiser.scales[column]) = (new_centre, new_scale);
        // The new value is the old one times `ratio`, plus `shift`.
        let (ratio, shift) = (f64::from(new_scale / scale), f64::from((centre - new_centre) * new_scale));
        rows[at..]
            .iter_mut()
            .step_by(columns.len())
            .for_each(|value| *value = (f64::from(*value) * ratio + shift) as f32);

        // A feature that hardly varies must not be given a large weight to cancel others' errors.
        let energy = dot(&before, &before).max(0.25 * before.len() as f64);
        let wanted =
            |output: usize| ((weights[output] - dot(&before, moved.col_as_slice(output)) / energy) / ratio) as f32;
        let wanted = Vec::from_iter((0..outputs).map(wanted));
        let step = step_for(wanted.iter().copied());
        for (output, &wanted) in wanted.iter().enumerate() {
            let weight = f32::from(steps(wanted, step)) * Ladder::STEPS.number(step);
            coefficients[output * width + column] = weight;
            readout.intercepts[output] -= f64::from(weight) * shift;
            add_scaled(moved.col_as_slice_mut(output), f64::from(weight) * ratio - weights[output], &before);
        }
    }
    for (output, intercept) in readout.intercepts.iter_mut().enumerate() {
        let bias = mean(moved.col_as_slice(output).iter().copied());
        moved.col_as_slice_mut(output).iter_mut().for_each(|moved| *moved -= bias);
        *intercept -= bias;
    }
    (readout.standardiser, readout.coefficients) = (standardiser, coefficients);
    moved
}
