//! The soft SVM baseline (5), on the whitened means.

mod interior_point;

use faer::{Mat, MatRef};
use fitting::lbfgs::Ending;
use fitting::linalg::{dot, product, symmetric_eigen};
use linsde::Law;

use crate::readout::apply;
use crate::sample::{Labels, Moments};
use crate::whitening::Whitening;
use crate::{Error, Readout, Sample};

/// Minimises ‖α‖²/2 + λ Σᵢ wᵢ max(0, 1 − vᵢ(⟨α, A^(−½) νᵢ⟩ + b)), for a given input map. O(cases · n²).
///
/// If A is singular its range is used, and if A = 0 the means are taken as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Svm {
    /// λ, the price of a unit of slack.
    pub lambda: f64,
}

/// The solution of (5).
#[derive(Clone, Debug)]
pub struct SvmFit {
    /// It has ω = A^(−½) α. Where a whole interval of b is optimal, b is its middle.
    pub readout: Readout,
    /// The dual solution θ, for each case of positive weight.
    pub dual: Vec<f64>,
    /// The least value of (5).
    pub objective: f64,
    /// Σᵢ wᵢ ξᵢ.
    pub slack: f64,
    /// Why the solver stopped.
    pub ending: Ending,
}

impl Svm {
    /// Fits one binary task.
    pub fn fit(&self, law: &Law, input_map: MatRef<'_, f64>, sample: &Sample) -> Result<SvmFit, Error> {
        Error::check_positive("lambda", self.lambda)?;
        linsde::Error::check_matrix("the input map", input_map, law.units(), Some(sample.moments.channels))?;
        let (cases, labels) = sample.for_fitting(law)?;
        let Whitening { noisy, silent } = Whitening::new(law.covariance())?;
        let directions = if noisy.nrows() > 0 { noisy } else { silent };
        let means = Means::new(law, directions.as_ref(), input_map.to_owned(), &sample.moments, &cases)?;
        Ok(means.solve(&labels, self.lambda, 1e-11).0)
    }
}

/// The means of the training cases along some directions, centred and turned to their principal axes.
///
/// Problem (5) is blind to both. Axes without variance are dropped, which leaves few when there are few channels.
pub(crate) struct Means {
    input_map: Mat<f64>,
    /// The axes in the state space, as rows.
    axes: Mat<f64>,
    centre: Vec<f64>,
    points: Mat<f64>,
}

impl Means {
    pub(crate) fn new(
        law: &Law,
        directions: MatRef<'_, f64>,
        input_map: Mat<f64>,
        moments: &Moments,
        cases: &[usize],
    ) -> Result<Self, Error> {
        let map = product(directions, law.mean_map(input_map.as_ref())?.as_ref());
        let (all, centre) = (product(moments.matrix(), map.transpose()), apply(map.as_ref(), &moments.mean(cases)));
        let centred = Mat::from_fn(cases.len(), centre.len(), |i, j| all[(cases[i], j)] - centre[j]);
        let (values, vectors) = symmetric_eigen(product(centred.transpose(), centred.as_ref()).as_ref())?;
        let flat = values.partition_point(|&value| value < 1e-14 * values[values.len() - 1]).min(values.len() - 1);
        let turn = vectors.subcols(flat, values.len() - flat);
        let (axes, points) = (product(turn.transpose(), directions), product(centred.as_ref(), turn));
        Ok(Self { input_map, axes, centre: apply(turn.transpose(), &centre), points })
    }

    /// The mean squared distance from the centre, or 1 if there is none. It sets the natural size of 1/λ.
    pub(crate) fn spread(&self) -> f64 {
        let spread = self.points.squared_norm_l2() / self.points.nrows() as f64;
        if spread > 1e-100 { spread } else { 1.0 }
    }

    /// A fit whose readout is scaled to compare with other tasks'. See [`Labels::odds_factor`].
    pub(crate) fn fit_odds(&self, labels: &Labels, lambda: f64, tolerance: f64) -> SvmFit {
        let (fit, scores) = self.solve(labels, lambda, tolerance);
        let blur = 0.01 * labels.mean(scores.iter().map(|score| score * score));
        let factor = if blur > 1e-200 { labels.odds_factor(&scores, blur) } else { 1.0 };
        SvmFit { readout: fit.readout.scaled(factor), ..fit }
    }

    /// The fit, and ⟨α, point⟩ of each case.
    pub(crate) fn solve(&self, labels: &Labels, lambda: f64, tolerance: f64) -> (SvmFit, Vec<f64>) {
        let prices: Vec<f64> = labels.weights.iter().map(|weight| lambda * weight).collect();
        let (normal, dual, ending) = interior_point::solve(self.points.as_ref(), &labels.signs, &prices, tolerance);
        let scores = apply(self.points.as_ref(), &normal);
        let kinks: Vec<f64> = labels.signs.iter().zip(&scores).map(|(sign, score)| sign - score).collect();
        let bias = best_bias(&kinks, labels);
        let slack: Vec<f64> =
            kinks.iter().zip(&labels.signs).map(|(kink, sign)| (sign * (kink - bias)).max(0.0)).collect();
        let (input_map, direction) = (self.input_map.clone(), apply(self.axes.transpose(), &normal));
        let readout = Readout { input_map, direction, bias: bias - dot(&normal, &self.centre) };
        let slack = dot(&labels.weights, &slack);
        (SvmFit { readout, dual, objective: dot(&normal, &normal) / 2.0 + lambda * slack, slack, ending }, scores)
    }
}

/// The middle of the interval of b that minimises the slack.
///
/// As b rises, the slope starts at minus the weight of the positive class, and gains each case's weight at its kink.
fn best_bias(kinks: &[f64], labels: &Labels) -> f64 {
    let mut sorted: Vec<(f64, f64)> = kinks.iter().copied().zip(labels.weights.iter().copied()).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let positive = labels.totals()[1];
    let first_past = |level: f64| {
        let mut passed = 0.0;
        let reached = sorted.iter().find(|(_, weight)| {
            passed += weight;
            passed >= level
        });
        reached.unwrap_or(&sorted[sorted.len() - 1]).0
    };
    (first_past(positive * (1.0 - 1e-10)) + first_past(positive * (1.0 + 1e-10))) / 2.0
}
