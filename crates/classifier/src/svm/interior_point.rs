//! A linear SVM with a price for each case, by Mehrotra's predictor–corrector method.
//!
//! Each iteration solves one system the size of the dimension, so the time is linear in the number of cases.

use faer::{Mat, MatMut, MatRef};
use fitting::lbfgs::Ending;
use fitting::linalg::{add_scaled, dot, into_cholesky, product, solve_cholesky};

use crate::readout::apply;

const ITERATIONS: usize = 100;

/// A case's two complementary pairs: θ with the margin's surplus over 1, and price − θ with the slack ξ.
#[derive(Clone, Copy, Default)]
struct Case {
    dual: f64,
    surplus: f64,
    room: f64,
    slack: f64,
}

impl Case {
    fn entries(&self) -> [f64; 4] {
        [self.dual, self.surplus, self.room, self.slack]
    }

    fn moved(&self, step: &Self, length: f64) -> Self {
        let [dual, surplus, room, slack] = std::array::from_fn(|at| self.entries()[at] + length * step.entries()[at]);
        Self { dual, surplus, room, slack }
    }

    fn gap(&self) -> f64 {
        self.dual * self.surplus + self.room * self.slack
    }
}

/// α, the dual solution θ, and how the solver ended. `points` has a row a case, and `tolerance` is the duality gap
/// at which to stop, relative to the objective.
pub(super) fn solve(
    points: MatRef<'_, f64>,
    signs: &[f64],
    prices: &[f64],
    tolerance: f64,
) -> (Vec<f64>, Vec<f64>, Ending) {
    let (m, n) = points.shape();
    // With the plane (α, b), the margins are `rows` · plane.
    let rows = Mat::from_fn(m, n + 1, |i, j| signs[i] * if j < n { points[(i, j)] } else { 1.0 });
    let (mut plane, mut weighted) = (vec![0.0; n + 1], rows.clone());
    let start = |price: &f64| Case { dual: price / 2.0, surplus: 1.0, room: price / 2.0, slack: 2.0 };
    let mut cases: Vec<Case> = prices.iter().map(start).collect();
    let mut ending = Ending::IterationLimit;
    for _ in 0..ITERATIONS {
        let gap: f64 = cases.iter().map(Case::gap).sum();
        let duals: Vec<f64> = cases.iter().map(|case| case.dual).collect();
        let size: f64 = duals.iter().sum();
        let ease: Vec<f64> = cases.iter().map(|c| 1.0 / (c.slack / c.room + c.surplus / c.dual)).collect();
        for j in 0..=n {
            let column = rows.col_as_slice(j).iter().zip(&ease);
            weighted.col_as_slice_mut(j).iter_mut().zip(column).for_each(|(out, (entry, ease))| *out = entry * ease);
        }
        let mut system = product(rows.transpose(), weighted.as_ref());
        (0..n).for_each(|j| system[(j, j)] += 1.0);
        // Rounding makes the system singular as the gap closes.
        let Some(lower) = into_cholesky(system).ok().filter(|_| gap > tolerance * size) else {
            ending = if gap <= tolerance.max(1e-6) * size { Ending::Converged } else { Ending::Stalled };
            break;
        };
        let margins = apply(rows.as_ref(), &plane);
        let mut residual = apply(rows.transpose(), &duals);
        add_scaled(&mut residual[..n], -1.0, &plane[..n]);

        // Newton's step towards products of `target`, less those of the `predicted` step, and how far it can go.
        let newton = |target: f64, predicted: &[Case]| {
            let aims = |i: usize| {
                let (case, step) = (cases[i], predicted[i]);
                [(target - step.dual * step.surplus) / case.dual, (target - step.room * step.slack) / case.room]
            };
            let wanted: Vec<f64> = (0..m).map(|i| 1.0 - margins[i] + aims(i)[0] - aims(i)[1]).collect();
            let mut along = apply(weighted.transpose(), &wanted);
            add_scaled(&mut along, 1.0, &residual);
            solve_cholesky(lower.as_ref(), MatMut::from_column_major_slice_mut(&mut along, n + 1, 1));
            let gained = apply(rows.as_ref(), &along);
            let step = |(i, case): (usize, &Case)| {
                let (dual, [for_surplus, for_slack]) = (ease[i] * (wanted[i] - gained[i]), aims(i));
                let surplus = for_surplus - case.surplus * (1.0 + dual / case.dual);
                Case { dual, surplus, room: -dual, slack: for_slack - case.slack * (1.0 - dual / case.room) }
            };
            let steps: Vec<Case> = cases.iter().enumerate().map(step).collect();
            let pairs =
                cases.iter().zip(&steps).flat_map(|(case, step)| case.entries().into_iter().zip(step.entries()));
            let length =
                pairs.fold(1.0, |length: f64, (at, by)| if at + length * by < 0.0 { -at / by } else { length });
            (along, steps, length)
        };
        let (_, predicted, length) = newton(0.0, &vec![Case::default(); m]);
        let reached: f64 = cases.iter().zip(&predicted).map(|(case, step)| case.moved(step, length).gap()).sum();
        let (along, steps, length) = newton((reached / gap).powi(3) * gap / (2 * m) as f64, &predicted);
        if !dot(&along, &along).is_finite() {
            ending = Ending::Stalled;
            break;
        }
        add_scaled(&mut plane, 0.99 * length, &along);
        cases.iter_mut().zip(&steps).for_each(|(case, step)| *case = case.moved(step, 0.99 * length));
    }
    plane.truncate(n);
    (plane, cases.iter().map(|case| case.dual).collect(), ending)
}
