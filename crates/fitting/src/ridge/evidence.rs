//! Weighing the sets of features by the evidence for each.
//!
//! Read as a Gaussian process, the targets' marginal likelihood rises with a set's share where tr(αᵀKα) / tr(PK), for
//! that set's Gram matrix K, is above the same ratio for the whole. The prior shares take two multiplicative steps
//! by a power of that ratio. Going on to the maximum costs time and gains no accuracy.

use super::dual::Dual;
use super::grams::Grams;
use crate::linalg::dot;
use crate::{Error, Supervision};

const STEPS: usize = 2;
const POWER: i32 = 6;
/// Fewer labels than this give noisy ratios, and take shorter steps.
const FEW_CASES: usize = 100;
const POWER_OF_FEW: i32 = 4;
/// The most that one step can change a share.
const LIMIT: f64 = 30.0;

/// Moves `gains` by the evidence of cases that are independent of one another.
pub(super) fn weigh(
    grams: &Grams,
    mut gains: Vec<f64>,
    penalty: f64,
    supervision: &Supervision,
) -> Result<Vec<f64>, Error> {
    let power = if grams.cases() < FEW_CASES && supervision.goal.classifies() { POWER_OF_FEW } else { POWER };
    for _ in 0..STEPS {
        let dual = Dual::solve(grams.combine(&gains, grams.cases()), penalty, supervision)?;
        let traces = grams.half_traces([dual.multiplier_products(), dual.precision()]);
        let (fits, costs): (Vec<f64>, Vec<f64>) = traces.into_iter().map(|[fit, cost]| (fit, cost)).unzip();
        let overall = dot(&gains, &fits) / dot(&gains, &costs);
        for ((gain, fit), cost) in gains.iter_mut().zip(fits).zip(costs) {
            let ratio = fit / cost / overall;
            *gain *= if ratio.is_finite() { ratio.max(0.0).powi(power).clamp(1.0 / LIMIT, LIMIT) } else { 1.0 };
        }
        gains = grams.normalised(gains);
    }
    Ok(gains)
}
