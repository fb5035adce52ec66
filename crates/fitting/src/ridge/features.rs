//! Ridge solved in features, from sums over chunks of cases: O(cases · features² + features³).

use faer::Mat;
use rayon::prelude::*;

use super::bytes::STEPS;
use super::cholesky::Factor;
use super::panels::{ADD, BAND, Panel, SIDE, update_tile};
use super::sums::{Sums, System};
use super::{Readout, Solution, penalty};
use crate::selection::at_equal_steps;
use crate::{Error, Supervision};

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
    /// Keeps at most `size` of the features that a `pilot` has used.
    pub fn new(pilot: Solution, size: usize, keep: Keep) -> Self {
        let Solution { readout, gains, penalty, held_out, .. } = pilot;
        let (kept, gains): (Vec<usize>, Vec<f64>) = match keep {
            Keep::MostUsed => {
                most_used(&readout, &gains, size).into_iter().map(|column| (column, gains[column])).unzip()
            }
            Keep::EvenSpread => even_spread(&readout, &gains, size).into_iter().unzip(),
        };
        let total: f64 = gains.iter().sum();
        let gains = gains.iter().map(|gain| (gain / total).max(1e-100)).collect();
        Self { pilot: readout, kept, gains, power: penalty::power(penalty), held_out }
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
            let leave_out = |cases: &[usize]| {
                let mut centred = centred(&system, rows, cases);
                let mut outputs = fitted(&system, &coefficients, &centred);
                factor.solve_forward(&mut centred);
                for (row, (&case, length)) in
                    cases.iter().zip(centred.iter().flat_map(Panel::squared_lengths)).enumerate()
                {
                    let leverage = sample.weights[case] * (length + 1.0 / system.total);
                    for (at, output) in outputs.row_mut(row).iter_mut().enumerate() {
                        let target = sample.goal.value(case, at);
                        *output = target - (target - *output) / (1.0 - leverage).max(1e-9);
                    }
                }
                outputs
            };
            let mut held_out = Mat::zeros(cases, sample.goal.outputs());
            fill_rows(&mut held_out, &Vec::from_iter(0..cases), leave_out);
            Ok((sample.validation_error(&held_out), (coefficients, held_out)))
        };
        let (power, (coefficients, held_out)) = penalty::search(self.power - 1, solve)?;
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
            for (system, tested) in systems.iter().filter(|_| sample.can_hold_out()) {
                let (_, coefficients) = self.factorise(system, penalty)?;
                fill_rows(&mut held_out, tested, |cases| fitted(system, &coefficients, &centred(system, rows, cases)));
            }
            Ok((sample.validation_error(&held_out), held_out))
        };
        let (power, held_out) = penalty::search(self.power, solve)?;
        drop(systems);
        let whole = System::from(whole);
        Ok(self.solution(&whole, &self.factorise(&whole, penalty::penalty(power))?.1, power, held_out))
    }

    /// The Cholesky factor of the penalised system, and its solution, with a row for each output.
    fn factorise(&self, system: &System, penalty: f64) -> Result<(Factor, Vec<Panel>), Error> {
        Error::check_count("summed features", self.kept.len(), system.gram.size)?;
        let factor = Factor::new(system.gram.clone(), |at| penalty * f64::from(STEPS * STEPS) / self.gains[at])?;
        let coefficients = factor.solve(system.sides.ncols(), |output, at| system.sides[(at, output)]);
        Ok((factor, coefficients))
    }

    fn solution(&self, system: &System, solved: &[Panel], power: i32, held_out: Mat<f64>) -> Solution {
        let (width, mut intercepts) = (self.pilot.standardiser.centres.len(), system.goal_means.clone());
        let (mut coefficients, mut gains) = (vec![0.0; intercepts.len() * width], vec![0.0; width]);
        for (at, &column) in self.kept.iter().enumerate() {
            gains[column] = self.gains[at];
            for (output, intercept) in intercepts.iter_mut().enumerate() {
                let coefficient = Panel::entry(solved, output, at);
                coefficients[output * width + column] = coefficient as f32 * STEPS;
                *intercept -= coefficient * system.feature_means[at];
            }
        }
        let readout = Readout { standardiser: self.pilot.standardiser.clone(), coefficients, intercepts };
        Solution { readout, penalty: penalty::penalty(power), gains, held_out, flattery: None }
    }
}

/// Fills the rows of some `cases`, from the `outputs` of a band of them at a time.
fn fill_rows(matrix: &mut Mat<f64>, cases: &[usize], outputs: impl Fn(&[usize]) -> Mat<f64> + Sync + Send) {
    let bands: Vec<Mat<f64>> = cases.par_chunks(BAND * SIDE).map(outputs).collect();
    for (&case, row) in cases.iter().zip(bands.iter().flat_map(Mat::row_iter)) {
        matrix.row_mut(case).copy_from(row);
    }
}

/// The centred features of some `cases` among `rows`.
fn centred(system: &System, rows: &[f32], cases: &[usize]) -> Vec<Panel> {
    let (size, means) = (system.gram.size, &system.feature_means);
    let entry = |row: usize, at| means.get(at).map_or(0.0, |&mean| rows[cases[row] * size + at] - mean as f32);
    Panel::all(cases.len(), size.next_multiple_of(SIDE), entry)
}

/// The outputs for `centred` features, with a row for each row of their panels.
fn fitted(system: &System, coefficients: &[Panel], centred: &[Panel]) -> Mat<f64> {
    let mut outputs = Mat::zeros(centred.len() * SIDE, system.goal_means.len());
    for (top, cases) in (0..).step_by(SIDE).zip(centred) {
        for (left, coefficients) in (0..).step_by(SIDE).zip(coefficients) {
            let mut tile = [[0.0; SIDE]; SIDE];
            update_tile::<ADD>(&mut tile, &cases.columns, &coefficients.columns);
            for ((output, mean), column) in system.goal_means.iter().enumerate().skip(left).zip(tile) {
                (top..).zip(column).for_each(|(row, sum)| outputs[(row, output)] = mean + f64::from(sum));
            }
        }
    }
    outputs
}

/// The columns with the largest part in the pilot's penalty.
fn most_used(pilot: &Readout, gains: &[f64], size: usize) -> Vec<usize> {
    let mut uses = vec![0.0; gains.len()];
    for row in pilot.coefficients.chunks(gains.len()) {
        uses.iter_mut().zip(row).for_each(|(used, &coefficient)| *used += f64::from(coefficient).powi(2));
    }
    uses.iter_mut().zip(gains).for_each(|(used, gain)| *used /= gain.max(1e-100));
    let mut kept: Vec<usize> = (0..gains.len()).filter(|&column| gains[column] > 0.0).collect();
    kept.sort_by(|&a, &b| uses[b].total_cmp(&uses[a]));
    kept.truncate(size.max(1));
    kept.sort_unstable();
    if kept.is_empty() { vec![0] } else { kept }
}

/// Columns at equal steps of their running gain. Each has the gain of those that it stands for.
fn even_spread(pilot: &Readout, gains: &[f64], size: usize) -> Vec<(usize, f64)> {
    let varying = || (0..gains.len()).filter(|&column| pilot.standardiser.scales[column] > 0.0 && gains[column] > 0.0);
    let mut step = if varying().count() > size { f64::INFINITY } else { 0.0 };
    // No column is taken twice, so what one has beyond a step goes to the others. A few rounds settle that.
    for _ in 0..8 {
        step = varying().map(|column| gains[column].min(step)).sum::<f64>() / size as f64;
    }
    let columns = at_equal_steps(varying().map(|column| (column, gains[column])), step, 0.0);
    let kept: Vec<_> = columns.map(|column| (column, gains[column].max(step))).collect();
    if kept.is_empty() { vec![(0, 1.0)] } else { kept }
}
