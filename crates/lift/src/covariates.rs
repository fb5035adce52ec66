//! What a lift learns of the covariates, without labels.

use std::collections::HashSet;
use std::ops::Range;

use fitting::ridge::FeatureSet;
use pathlearn_runtime::{COVARIATE_RAMPS, Covariate, CovariateKind};
use paths::Store;

use crate::Error;

/// The weight of a number's own value, of its ramps, and of a covariate's levels, as shares of the whole path's.
const VALUE: f64 = 0.02;
const RAMPS: f64 = 0.002;
const LEVELS: f64 = 0.01;
/// The most weight that all covariates have together, before any target is seen.
const TOGETHER: f64 = 1.0;
/// Each set costs a Gram matrix, so beyond this many, neighbours share one.
const MOST_SETS: usize = 64;

/// Finds the knots and the gaps of each of a store's covariates, over all its cases.
pub fn fit_covariates(store: &dyn Store, kinds: &[CovariateKind]) -> Result<Vec<Covariate>, Error> {
    check_count(store, kinds.len())?;
    let fit = |(index, &kind): (usize, &CovariateKind)| {
        let values = (0..store.cases()).map(|case| store.covariates(case)[index]);
        let known: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        let had_gaps = u32::from(known.len() < store.cases());
        match kind {
            CovariateKind::Number => Covariate { knots: knots(known), levels: 0, had_gaps },
            CovariateKind::Levels(levels) => Covariate { knots: Default::default(), levels: levels as u32, had_gaps },
        }
    };
    Ok(kinds.iter().enumerate().map(fit).collect())
}

/// The sets of the covariates' features, which start at column `start`, beside a path whose features have the weight
/// `of_path`. A value is weighed apart from its ramps, so that a straight line is learnt from few cases.
pub(crate) fn feature_sets(covariates: &[Covariate], mut start: usize, of_path: f64) -> Vec<FeatureSet> {
    let mut sets = Vec::new();
    for covariate in covariates {
        let end = start + covariate.width();
        match covariate.kind() {
            CovariateKind::Number => sets.extend([(start..start + 1, VALUE), (start + 1..end, RAMPS)]),
            CovariateKind::Levels(_) => sets.push((start..end, LEVELS)),
        }
        start = end;
    }
    let weight = |sets: &[(Range<usize>, f64)]| sets.iter().map(|(_, weight)| weight).sum::<f64>();
    let factor = of_path * (TOGETHER / weight(&sets)).min(1.0);
    let joined = |neighbours: &[(Range<usize>, f64)]| FeatureSet {
        columns: neighbours[0].0.start..neighbours[neighbours.len() - 1].0.end,
        weight: factor * weight(neighbours),
    };
    sets.chunks(sets.len().div_ceil(MOST_SETS).max(1)).map(joined).collect()
}

/// Adds to a `pilot` the first case in `order` of each level or gap that it lacks, up to half as many cases again. A
/// feature that is constant in the pilot is lost to the whole fit.
pub(crate) fn with_every_level(
    mut pilot: Vec<usize>,
    order: &[usize],
    store: &dyn Store,
    covariates: &[Covariate],
) -> Vec<usize> {
    let mut seen = HashSet::new();
    let mut shows_more = |case: usize| {
        let before = seen.len();
        for (index, (covariate, &value)) in covariates.iter().zip(store.covariates(case)).enumerate() {
            match covariate.kind() {
                _ if value.is_nan() => _ = seen.insert((index, None)),
                CovariateKind::Levels(_) => _ = seen.insert((index, Some(value as usize))),
                CovariateKind::Number => {}
            }
        }
        seen.len() > before
    };
    pilot.iter().for_each(|&case| _ = shows_more(case));
    let most = pilot.len() / 2;
    pilot.extend(order.iter().copied().filter(|&case| shows_more(case)).take(most));
    pilot
}

/// Refuses cases that do not have so many covariates.
pub(crate) fn check_count(store: &dyn Store, expected: usize) -> Result<(), Error> {
    let found = if store.cases() == 0 { expected } else { store.covariates(0).len() };
    if expected == found { Ok(()) } else { Err(fitting::Error::Count { what: "covariates", expected, found }.into()) }
}

/// Quantiles at even steps. Where there are few different values, as of a score or a code, each is a knot, so that
/// the ramps can tell them all apart.
fn knots(mut values: Vec<f64>) -> [f64; COVARIATE_RAMPS + 1] {
    values.sort_by(f64::total_cmp);
    if values.chunk_by(|a, b| a == b).count() <= COVARIATE_RAMPS + 1 {
        values.dedup();
    }
    let Some(last) = values.len().checked_sub(1) else { return Default::default() };
    std::array::from_fn(|knot| values[(knot * last + COVARIATE_RAMPS / 2) / COVARIATE_RAMPS])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pilot_gains_a_case_of_each_level_and_gap_that_it_lacks() {
        let rows = paths::CovariateRows::new(1, vec![0.0, 1.0, 0.0, 1.0, 0.0, 2.0, 2.0, f64::NAN, 1.0]);
        let cases = paths::Paths::regular(vec![0.0; 9], 1, 1).unwrap().with_covariates(rows).unwrap();
        let covariates = fit_covariates(&cases, &[CovariateKind::Levels(3)]).unwrap();
        assert_eq!(with_every_level(vec![0, 1, 2, 3], &Vec::from_iter(0..9), &cases, &covariates), [0, 1, 2, 3, 5, 7]);
    }

    #[test]
    fn many_covariates_share_a_few_sets_and_a_bounded_weight() {
        let number = Covariate { knots: Default::default(), levels: 0, had_gaps: 0 };
        let sets = feature_sets(&[number; 1000], 7, 3.0);
        assert!(sets.len() <= MOST_SETS && sets.windows(2).all(|pair| pair[0].columns.end == pair[1].columns.start));
        assert_eq!((sets[0].columns.start, sets[sets.len() - 1].columns.end), (7, 7 + 1000 * number.width()));
        assert!((sets.iter().map(|set| set.weight).sum::<f64>() - 3.0 * TOGETHER).abs() < 1e-9);
    }

    #[test]
    fn knots_are_quantiles_or_all_of_a_few_values() {
        assert_eq!(knots((0..=80).rev().map(f64::from).collect()), std::array::from_fn(|knot| 10.0 * knot as f64));
        let mostly_zero = [vec![0.0; 100], vec![1.0, 5.0]].concat();
        assert_eq!(knots(mostly_zero), [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0]);
    }
}
