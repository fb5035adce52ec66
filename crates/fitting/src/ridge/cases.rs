//! Ridge solved in cases: O(cases² · features + cases³).

use faer::{Mat, MatMut, MatRef};
use rayon::prelude::*;

use super::dual::Dual;
use super::gram::{self, Packed};
use super::weighing::Weighing;
use super::{FeatureSet, Readout, Solution, Standardiser, penalty};
use crate::{Error, Supervision};

/// The most cases on which the sets are weighed. Each set needs its own Gram matrix there.
const WEIGHED: usize = 1024;

/// Fits the goal on `features`, which are left standardised. `sets` cover the columns in order.
/// More than 1024 cases should come in random order.
pub fn fit(features: &mut [f32], sets: &[FeatureSet], supervision: &Supervision) -> Result<Solution, Error> {
    let width = sets.last().map_or(0, |set| set.columns.end);
    let (cases, outputs) = (supervision.cases_in(features, width.max(1))?, supervision.goal.outputs());
    let standardiser = Standardiser::fit(features, sets);
    features.par_chunks_mut(width).for_each(|row| standardiser.view().apply(row));

    let weighed = cases.min(WEIGHED);
    let first = MatRef::from_row_major_slice(&features[..weighed * width], weighed, width);
    let gram_of = |set: &FeatureSet| gram_matrix(first.subcols(set.columns.start, set.columns.len()));
    let weighing =
        Weighing::new(sets.par_iter().with_max_len(1).map(gram_of).collect(), sets, supervision.first(weighed))?;
    let (of_set, start) = (weighing.gains(&Vec::from_iter(0..weighed))?, weighing.power - 1);
    let gains: Vec<f64> =
        sets.iter().zip(&of_set).flat_map(|(set, &gain)| set.columns.clone().map(move |_| gain)).collect();
    let mut factors: Vec<f32> = gains.iter().map(|&gain| gain as f32).collect();
    let weighing = (weighed == cases).then_some(weighing);
    let gram = weighing.as_ref().map(|weighing| weighing.grams.combine(&of_set)).unwrap_or_else(|| {
        factors.iter_mut().for_each(|factor| *factor = factor.sqrt());
        features.par_chunks_mut(width).for_each(|row| scale(row, &factors));
        gram_matrix(MatRef::from_row_major_slice(features, cases, width))
    });
    let solve = |penalty| {
        let dual = Dual::solve(&gram, penalty, supervision)?;
        let held_out = dual.held_out(supervision)?;
        Ok((supervision.validation_error(&held_out), (dual.multipliers, dual.intercepts, held_out)))
    };
    let (power, (multipliers, intercepts, mut held_out)) = penalty::search(start, cases, solve)?;
    // With more cases than were weighed, the few gains have too little hold on each to flatter it.
    if let Some(weighing) = weighing.filter(|weighing| weighing.uses_goal) {
        held_out = weighing.held_out(penalty::penalty(power))?;
    }

    let matrix = MatRef::from_row_major_slice(features, cases, width);
    let multipliers = Mat::from_fn(cases, outputs, |case, output| multipliers[(case, output)] as f32);
    let mut coefficients = vec![0.0; width * outputs];
    let strips = gram::strips(MatMut::from_column_major_slice_mut(&mut coefficients, width, outputs), 1024);
    strips.into_par_iter().for_each(|(first, strip)| {
        let columns = matrix.subcols(first, strip.nrows());
        gram::product(strip, false, columns.transpose(), multipliers.as_ref());
    });
    coefficients.chunks_mut(width).for_each(|row| scale(row, &factors));
    if weighed < cases {
        let inverses: Vec<f32> =
            factors.iter().map(|&factor| if factor > 0.0 { factor.recip() } else { 0.0 }).collect();
        features.par_chunks_mut(width).for_each(|row| scale(row, &inverses));
    }
    let readout = Readout { standardiser, coefficients, intercepts };
    Ok(Solution { readout, penalty: penalty::penalty(power), gains, held_out })
}

/// About the most bytes that [`fit`] needs, with its features.
pub fn fit_bytes(cases: usize, sets: &[FeatureSet], outputs: usize) -> usize {
    let (width, weighed) = (sets.last().map_or(0, |set| set.columns.end), cases.min(WEIGHED));
    let systems = |size: usize| (2 + 16 * if size <= penalty::SMALL { 2 } else { 1 }) * size * size;
    let weighing = (3 * sets.len() + 8) * weighed * weighed + systems(weighed);
    4 * width * (cases + outputs + 8) + weighing.max(systems(cases)) + 80 * cases * outputs
}

fn gram_matrix(features: MatRef<'_, f32>) -> Packed<f32> {
    let mut gram = Packed::zeros(features.nrows());
    gram.add_gram(features, usize::MAX);
    gram
}

fn scale(row: &mut [f32], factors: &[f32]) {
    row.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}
