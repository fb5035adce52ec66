//! What a lift learns of the covariates, without labels.

use pathlearn_runtime::{COVARIATE_RAMPS, Covariate, CovariateKind};
use paths::Store;

use crate::Error;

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
    fn knots_are_quantiles_or_all_of_a_few_values() {
        assert_eq!(knots((0..=80).rev().map(f64::from).collect()), std::array::from_fn(|knot| 10.0 * knot as f64));
        let mostly_zero = [vec![0.0; 100], vec![1.0, 5.0]].concat();
        assert_eq!(knots(mostly_zero), [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0]);
    }
}
