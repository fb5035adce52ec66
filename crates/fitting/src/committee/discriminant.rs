//! Fisher's linear discriminant on a readout's held-out scores.
//!
//! A ridge shrinks most the directions that tell similar classes apart, so a new case of one class also scores for its
//! neighbours. Held-out scores show each class's typical row, and the discriminant asks which of those a row is nearest.

use faer::{Mat, MatRef};

use crate::linalg::{into_cholesky, product, solve_cholesky};
use crate::{Error, Seed, Supervision};

/// Each class's mean row is drawn towards that of an average class, which counts for so many cases.
const PRIOR_CASES: f64 = 4.0;
/// The share of the covariance that is replaced by a multiple of the identity.
const SHRINKAGE: f64 = 0.2;
const FOLDS: usize = 5;

/// An affine map from a row of scores to a better one, of about the same spread.
#[derive(Clone, Debug, PartialEq)]
pub struct Discriminant {
    /// A column for each class: its weight on each score, and then a constant.
    pub weights: Mat<f64>,
    /// The mapped rows of the fit, each from a map that did not see its block.
    pub held_out: Mat<f64>,
}

impl Discriminant {
    /// `scores` has a row for each of the first so many cases, whose goal is classes. O(cases · classes² + classes³).
    pub fn fit(scores: MatRef<'_, f64>, supervision: &Supervision, seed: Seed) -> Result<Self, Error> {
        let (cases, classes) = scores.shape();
        let supervision = supervision.first(cases);
        let (labels, mut weights) = (supervision.goal.strata(), supervision.validation_weights);
        let mean = weights.iter().sum::<f64>() / cases as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
        let inputs = |cases: &[usize]| {
            Mat::from_fn(cases.len(), classes + 1, |row, at| if at < classes { scores[(cases[row], at)] } else { 1.0 })
        };

        let mut held_out = Mat::zeros(cases, classes);
        for fold in supervision.blocks.folds(&labels, FOLDS, seed) {
            let mapped = product(inputs(&fold.test).as_ref(), solve(scores, &fold.train, &labels, &weights)?.as_ref());
            fold.test.iter().zip(mapped.row_iter()).for_each(|(&case, row)| held_out.row_mut(case).copy_from(row));
        }
        let all = Vec::from_iter(0..cases);
        let whole = solve(scores, &all, &labels, &weights)?;
        let factor = spread(scores) / spread(product(inputs(&all).as_ref(), whole.as_ref()).as_ref()).max(1e-9);
        Ok(Self { weights: faer::Scale(factor) * whole, held_out: faer::Scale(factor) * held_out })
    }
}

/// The map of the given `cases`. Each row that it gives has a mean of 0.
fn solve(scores: MatRef<'_, f64>, cases: &[usize], labels: &[usize], weights: &[f64]) -> Result<Mat<f64>, Error> {
    let classes = scores.ncols();
    let (mut means, mut counts) = (Mat::<f64>::zeros(classes, classes), vec![0.0; classes]);
    for &case in cases {
        counts[labels[case]] += weights[case];
        (0..classes).for_each(|at| means[(at, labels[case])] += weights[case] * scores[(case, at)]);
    }
    let total = counts.iter().sum::<f64>().max(1e-300);
    let for_own = (0..classes).map(|class| means[(class, class)]).sum::<f64>() / total;
    let for_other = (means.sum() / total - for_own) / (classes - 1) as f64;
    let means = Mat::from_fn(classes, classes, |at, class| {
        let average = if at == class { for_own } else { for_other };
        (means[(at, class)] + PRIOR_CASES * average) / (counts[class] + PRIOR_CASES)
    });

    let residuals = Mat::from_fn(cases.len(), classes, |row, at| {
        let case = cases[row];
        (weights[case] / total).sqrt() * (scores[(case, at)] - means[(at, labels[case])])
    });
    let mut covariance = product(residuals.transpose(), residuals.as_ref());
    let variance = covariance.diagonal().column_vector().sum() / classes as f64 + 1e-9;
    covariance *= faer::Scale((1.0 - SHRINKAGE) / variance);
    (0..classes).for_each(|at| covariance[(at, at)] += SHRINKAGE);
    let mut slopes = means.clone();
    solve_cholesky(into_cholesky(covariance)?.as_ref(), slopes.as_mut());

    let constant = |class: usize| -crate::linalg::dot(means.col_as_slice(class), slopes.col_as_slice(class)) / 2.0;
    let mut map = Mat::from_fn(
        classes + 1,
        classes,
        |at, class| {
            if at < classes { slopes[(at, class)] } else { constant(class) }
        },
    );
    for row in map.row_iter_mut() {
        let mean = row.as_ref().sum() / classes as f64;
        row.iter_mut().for_each(|entry| *entry -= mean);
    }
    Ok(map)
}

/// The root of the summed squares within each row.
fn spread(scores: MatRef<'_, f64>) -> f64 {
    let of_row = |row: faer::RowRef<'_, f64>| row.squared_norm_l2() - row.sum().powi(2) / row.ncols() as f64;
    scores.row_iter().map(of_row).sum::<f64>().max(0.0).sqrt()
}
