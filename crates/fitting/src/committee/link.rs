//! Fitting the last correction of a regressor.

use faer::Mat;
use pathlearn_runtime::committee::{KNOTS, Link};

use super::Panel;
use crate::linalg::{into_cholesky, product, solve_cholesky};
use crate::metrics::quantile;
use crate::{Error, Seed, Supervision};

/// Each shift is drawn towards 0, which counts for so many cases.
const PRIOR_CASES: f64 = 2.0;
/// A link whose saving is this many squared standard errors is taken by half.
const DOUBT: f64 = 3.0;
/// One that is trusted less than this is left out.
const LEAST_TRUST: f64 = 0.3;
const FOLDS: usize = 5;

/// The link that suits a regressor's held-out scores, if one does, and those scores under links that did not see
/// their blocks.
pub fn link(panel: &Panel<'_>, supervision: &Supervision, seed: Seed) -> Result<Option<(Link, Mat<f64>)>, Error> {
    let scores: Vec<f64> = panel.scores().col(0).iter().copied().collect();
    let knots = std::array::from_fn(|knot| quantile(&scores, knot as f64 / (KNOTS - 1) as f64) as f32);
    let (flat, residuals) = (Link { knots, ..Link::default() }, Vec::from_iter(panel.residuals()));
    let fit = |cases: &[usize]| {
        let (mut design, mut sides) = (Mat::zeros(cases.len(), KNOTS), Mat::zeros(cases.len(), 1));
        for (row, &case) in cases.iter().enumerate() {
            let ((before, share), root) = (flat.place(scores[case] as f32), panel.weights()[case].sqrt());
            design[(row, before)] = root * f64::from(1.0 - share);
            design[(row, before + 1)] = root * f64::from(share);
            sides[(row, 0)] = root * residuals[case];
        }
        let mut gram = product(design.transpose(), design.as_ref());
        let mut shifts = product(design.transpose(), sides.as_ref());
        (0..KNOTS).for_each(|knot| gram[(knot, knot)] += PRIOR_CASES);
        solve_cholesky(into_cholesky(gram)?.as_ref(), shifts.as_mut());
        Ok::<_, Error>(Link { knots, shifts: std::array::from_fn(|knot| shifts[(knot, 0)] as f32) })
    };

    let mut changes = vec![0.0; scores.len()];
    for fold in supervision.first(scores.len()).blocks.folds(&vec![0; scores.len()], FOLDS, seed) {
        let link = fit(&fold.train)?;
        fold.test.iter().for_each(|&case| changes[case] = link.apply(scores[case]) - scores[case]);
    }
    let trust = panel.trust(&changes, DOUBT);
    if trust < LEAST_TRUST {
        return Ok(None);
    }
    let link = Link { knots, shifts: fit(&Vec::from_iter(0..scores.len()))?.shifts.map(|shift| trust as f32 * shift) };
    Ok(Some((link, Mat::from_fn(scores.len(), 1, |case, _| scores[case] + trust * changes[case]))))
}
