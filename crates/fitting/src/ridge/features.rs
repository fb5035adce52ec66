//! Ridge solved in features, from sums over chunks of cases: O(cases · features² + features³).

use faer::{Mat, MatMut};
use rayon::prelude::*;

use super::sums::{STEPS, Sums, System};
use super::{FeatureSet, Readout, Solution, cases, gram, penalty};
use crate::linalg::{dot, into_cholesky, product, solve_cholesky, solve_lower};
use crate::selection::at_equal_steps;
use crate::{Error, Supervision};

/// The cases whose centred features are held at once.
const STRIP: usize = 192;

/// How the features to keep are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Those that the pilot leans on most.
    MostUsed,
    /// An even spread of each set, by its share. Where cases depend on one another, the pilot has seen every block,
    /// and what it leans on would flatter them all.
    EvenSpread,
}

/// What a pilot fit on a sample fixes before the pass over all cases: the standardisation, and which features to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pilot: Readout,
    kept: Vec<usize>,
    gains: Vec<f64>,
    /// That of the pilot's penalty.
    power: i32,
    held_out: Mat<f64>,
}

impl Design {
    /// Fits a sample as [`fit`](super::fit) does, and keeps at most `size` features.
    pub fn fit(
        features: &mut [f32],
        sets: &[FeatureSet],
        supervision: &Supervision,
        size: usize,
        keep: Keep,
    ) -> Result<Self, Error> {
        let Solution { readout, gains, penalty, held_out } = cases::fit(features, sets, supervision)?;
        let (kept, gains): (Vec<usize>, Vec<f64>) = match keep {
            Keep::MostUsed => {
                most_used(&readout, &gains, size).into_iter().map(|column| (column, gains[column])).unzip()
            }
            Keep::EvenSpread => even_spread(&readout, &gains, size).into_iter().unzip(),
        };
        let total: f64 = gains.iter().sum();
        let gains = gains.iter().map(|gain| (gain / total).max(1e-100)).collect();
        Ok(Self { pilot: readout, kept, gains, power: penalty.log(4.0).round() as i32, held_out })
    }

    /// The readout fitted on the sample. Its standardisation is final.
    pub fn pilot(&self) -> &Readout {
        &self.pilot
    }

    /// The pilot's held-out outputs for its own cases.
    pub fn held_out(&self) -> &Mat<f64> {
        &self.held_out
    }

    /// The kept columns.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// Solves for the readout. The penalty is chosen by leaving out, one at a time, a sample of the summed cases, which
    /// is given as for [`Sums::add`].
    pub fn solve(&self, sums: Sums, rows: &[f32], sample: &Supervision) -> Result<Solution, Error> {
        let (cases, system) = (sample.cases_in(rows, self.kept.len())?, System::from(sums));
        let solve = |penalty: f64| {
            let (factor, coefficients) = self.factorise(&system, penalty)?;
            // A case's leave-one-out residual is its residual over 1 − w (|L⁻¹z|² + 1/Σw), for centred z.
            let leave_out = |(first, mut held_out): (usize, MatMut<'_, f64>)| {
                let mut centred = self.centred(&system, rows, &Vec::from_iter(first..first + held_out.nrows()));
                let fitted = product(centred.transpose(), coefficients.as_ref());
                solve_lower(factor.as_ref(), centred.as_mut());
                for case in 0..held_out.nrows() {
                    let column = centred.col_as_slice(case);
                    let leverage = sample.weights[first + case] * (dot(column, column) + 1.0 / system.total);
                    for (output, mean) in system.goal_means.iter().enumerate() {
                        let target = sample.goal.value(first + case, output);
                        let residual = target - fitted[(case, output)] - mean;
                        held_out[(case, output)] = target - residual / (1.0 - leverage).max(1e-9);
                    }
                }
            };
            let mut held_out = Mat::zeros(cases, sample.goal.outputs());
            gram::strips(held_out.as_mut(), STRIP).into_par_iter().for_each(leave_out);
            Ok((sample.validation_error(&held_out), (coefficients, held_out)))
        };
        let (power, (coefficients, held_out)) = penalty::search(self.power - 1, self.kept.len(), solve)?;
        Ok(self.solution(&system, &coefficients, power, held_out))
    }

    /// As [`Self::solve`], leaving out whole folds. `sums` has those of each fold, and may end with those of the cases
    /// that no fold trains on. `tested` has the sample's rows in each fold.
    pub fn solve_by_folds(
        &self,
        mut sums: Vec<Sums>,
        tested: &[Vec<usize>],
        rows: &[f32],
        sample: &Supervision,
    ) -> Result<Solution, Error> {
        let (cases, outputs) = (sample.cases_in(rows, self.kept.len())?, sample.goal.outputs());
        let (mut whole, in_no_fold) = (Sums::new(self.kept.len(), outputs), sums.split_off(tested.len()));
        sums.iter().for_each(|fold| whole.add_scaled(1.0, fold));
        sums.iter_mut().for_each(|fold| fold.complement(&whole));
        in_no_fold.into_iter().for_each(|rest| whole.add_scaled(1.0, &rest));
        let systems: Vec<(System, &Vec<usize>)> = sums.into_iter().map(System::from).zip(tested).collect();
        let solve = |penalty: f64| {
            let mut held_out = Mat::from_fn(cases, outputs, |case, output| sample.goal.value(case, output));
            // Two at a time, since each factor takes twice the memory of its sums.
            for pair in systems.chunks(2).filter(|_| sample.can_hold_out()) {
                let solved: Vec<_> =
                    pair.par_iter().map(|(system, _)| Ok(self.factorise(system, penalty)?.1)).collect();
                for ((system, tested), coefficients) in pair.iter().zip(solved) {
                    let coefficients: Mat<f64> = coefficients?;
                    for strip in tested.chunks(STRIP) {
                        let fitted = product(self.centred(system, rows, strip).transpose(), coefficients.as_ref());
                        for (output, mean) in system.goal_means.iter().enumerate() {
                            strip
                                .iter()
                                .enumerate()
                                .for_each(|(at, &case)| held_out[(case, output)] = mean + fitted[(at, output)]);
                        }
                    }
                }
            }
            Ok((sample.validation_error(&held_out), held_out))
        };
        let (power, held_out) = penalty::search(self.power, usize::MAX, solve)?;
        drop(systems);
        let whole = System::from(whole);
        Ok(self.solution(&whole, &self.factorise(&whole, penalty::penalty(power))?.1, power, held_out))
    }

    /// The Cholesky factor of the penalised system, and its solution.
    fn factorise(&self, system: &System, penalty: f64) -> Result<(Mat<f64>, Mat<f64>), Error> {
        Error::check_count("summed features", self.kept.len(), system.gram.size)?;
        let factor = into_cholesky(system.gram.shifted(|at| penalty * f64::from(STEPS * STEPS) / self.gains[at]))?;
        let mut coefficients = system.sides.clone();
        solve_cholesky(factor.as_ref(), coefficients.as_mut());
        Ok((factor, coefficients))
    }

    /// A column for each of some `cases` among `rows`.
    fn centred(&self, system: &System, rows: &[f32], cases: &[usize]) -> Mat<f64> {
        let size = self.kept.len();
        Mat::from_fn(size, cases.len(), |at, case| f64::from(rows[cases[case] * size + at]) - system.feature_means[at])
    }

    fn solution(&self, system: &System, solved: &Mat<f64>, power: i32, held_out: Mat<f64>) -> Solution {
        let (width, outputs) = (self.pilot.standardiser.centres.len(), solved.ncols());
        let (mut coefficients, mut gains) = (vec![0.0; outputs * width], vec![0.0; width]);
        for (at, &column) in self.kept.iter().enumerate() {
            gains[column] = self.gains[at];
            (0..outputs).for_each(|output| coefficients[output * width + column] = solved[(at, output)] as f32 * STEPS);
        }
        let intercept =
            |output: usize| system.goal_means[output] - dot(&system.feature_means, solved.col_as_slice(output));
        let intercepts = (0..outputs).map(intercept).collect();
        let readout = Readout { standardiser: self.pilot.standardiser.clone(), coefficients, intercepts };
        Solution { readout, penalty: penalty::penalty(power), gains, held_out }
    }
}

/// The columns with the largest part in the pilot's penalty.
fn most_used(pilot: &Readout, gains: &[f64], size: usize) -> Vec<usize> {
    let mut uses = vec![0.0; gains.len()];
    for row in pilot.coefficients.chunks(gains.len()) {
        uses.iter_mut().zip(row).for_each(|(used, &coefficient)| *used += f64::from(coefficient).powi(2));
    }
    uses.iter_mut().zip(gains).for_each(|(used, gain)| *used /= gain.max(1e-100));
    let mut kept: Vec<usize> = (0..gains.len()).collect();
    kept.sort_by(|&a, &b| uses[b].total_cmp(&uses[a]));
    kept.truncate(size.max(1));
    kept.sort_unstable();
    kept
}

/// Columns at equal steps of their running gain. Each has the gain of those that it stands for.
fn even_spread(pilot: &Readout, gains: &[f64], size: usize) -> Vec<(usize, f64)> {
    let varying = || (0..gains.len()).filter(|&column| pilot.standardiser.scales[column] > 0.0);
    let step =
        if varying().count() > size { varying().map(|column| gains[column]).sum::<f64>() / size as f64 } else { 0.0 };
    let columns = at_equal_steps(varying().map(|column| (column, gains[column])), step, 0.0);
    let kept: Vec<_> = columns.map(|column| (column, gains[column].max(step))).collect();
    if kept.is_empty() { vec![(0, 1.0)] } else { kept }
}
