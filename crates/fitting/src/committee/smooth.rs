//! A linear model of the whole curve, which may lean on its faintest directions, as partial least squares does.

use faer::{Accum, Mat, MatRef};

use crate::linalg::{into_cholesky, orthonormal_columns, product, product_into, solve_cholesky};
use crate::{Error, Seed, Supervision, normal};

/// Smooth curves lie close to a space of this many dimensions.
const DIRECTIONS: usize = 48;
/// Penalties are 8 to these powers, on the scale where a typical case has a squared length of 1.
const POWERS: std::ops::RangeInclusive<i32> = -7..=1;
/// Up to so many blocks are held out in ten folds, and more in five.
const FEW_BLOCKS: usize = 64;

/// Ridge regression in double precision on the leading directions of some inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Smooth {
    /// A column for each output.
    pub weights: Mat<f64>,
    /// One for each output.
    pub offsets: Vec<f64>,
    /// Each case's outputs from a fit that did not see its block.
    pub held_out: Mat<f64>,
}

/// The normal equations of some cases. The last unknown is the offset.
struct System {
    gram: Mat<f64>,
    sides: Mat<f64>,
}

impl Smooth {
    /// `inputs` are centred, with a row a case. O(cases · inputs · 48).
    pub fn fit(inputs: MatRef<'_, f64>, supervision: &Supervision, seed: Seed) -> Result<Self, Error> {
        let (cases, outputs) = (inputs.nrows(), supervision.goal.outputs());
        let directions = leading_directions(inputs, seed.child(0));
        let (rank, size) = (directions.ncols(), (inputs.squared_norm_l2() / cases as f64).sqrt().max(1e-9));
        let mut design = Mat::ones(cases, rank + 1);
        product_into(design.subcols_mut(0, rank), Accum::Replace, inputs, directions.as_ref(), 1.0 / size);
        let system = |cases: &[usize]| {
            let roots = Vec::from_iter(cases.iter().map(|&case| supervision.weights[case].sqrt()));
            let rows = Mat::from_fn(cases.len(), rank + 1, |row, at| roots[row] * design[(cases[row], at)]);
            let goal =
                Mat::from_fn(cases.len(), outputs, |row, at| roots[row] * supervision.goal.value(cases[row], at));
            System { gram: product(rows.transpose(), rows.as_ref()), sides: product(rows.transpose(), goal.as_ref()) }
        };

        let count = if supervision.blocks.count() <= FEW_BLOCKS { 10 } else { 5 };
        let folds = supervision.blocks.folds(&supervision.goal.strata(), count, seed.child(1));
        let rows_of = |cases: &[usize]| Mat::from_fn(cases.len(), rank + 1, |row, at| design[(cases[row], at)]);
        let prepared: Vec<_> = folds.iter().map(|fold| (system(&fold.train), rows_of(&fold.test))).collect();
        let hold_out = |power: i32| {
            let mut held_out = Mat::zeros(cases, outputs);
            for (fold, (system, rows)) in folds.iter().zip(&prepared) {
                let fitted = product(rows.as_ref(), system.solve(power)?.as_ref());
                fold.test.iter().zip(fitted.row_iter()).for_each(|(&case, row)| held_out.row_mut(case).copy_from(row));
            }
            Ok::<_, Error>((supervision.validation_error(&held_out), power, held_out))
        };
        // The walk goes down from the highest penalty, and ends where the error has risen twice.
        let mut best = hold_out(*POWERS.end())?;
        for power in POWERS.rev().skip(1) {
            let next = hold_out(power)?;
            if next.0 < best.0 {
                best = next;
            } else if power + 1 < best.1 {
                break;
            }
        }

        let (_, power, held_out) = best;
        let solved = system(&Vec::from_iter(0..cases)).solve(power)?;
        let weights = faer::Scale(1.0 / size) * product(directions.as_ref(), solved.subrows(0, rank));
        Ok(Self { weights, offsets: solved.row(rank).iter().copied().collect(), held_out })
    }
}

impl System {
    fn solve(&self, power: i32) -> Result<Mat<f64>, Error> {
        let (mut gram, mut solved, offset) = (self.gram.clone(), self.sides.clone(), self.gram.nrows() - 1);
        (0..offset).for_each(|at| gram[(at, at)] += 8f64.powi(power));
        // This keeps the offset of a fold with no training cases at 0.
        gram[(offset, offset)] += 1e-9;
        solve_cholesky(into_cholesky(gram)?.as_ref(), solved.as_mut());
        Ok(solved)
    }
}

/// Orthonormal columns that span random mixtures of the cases, and so nearly all that varies among smooth ones
/// (Halko, Martinsson and Tropp, *Finding Structure with Randomness*).
fn leading_directions(inputs: MatRef<'_, f64>, seed: Seed) -> Mat<f64> {
    let ((cases, width), mut rng) = (inputs.shape(), seed.rng());
    let mixtures = Mat::from_fn(cases, DIRECTIONS.min(cases).min(width), |_, _| normal(&mut rng));
    orthonormal_columns(product(inputs.transpose(), mixtures.as_ref()).as_ref())
}
