//! Fitting a model's familiarity, from features that its fit has made anyway.

use fitting::familiarity::{Example, Familiarity, STEPS, bytes_of, spread_columns, widen};
use fitting::metrics::quantile;
use fitting::ridge::Solution;
use fitting::{Goal, HeldOut, Supervision};
use pathlearn_runtime::familiarity::{Ranges, Tally, indecision};
use paths::{ChunkSize, Scaling, Store};
use rand::seq::SliceRandom;

use crate::Error;
use crate::lift::Lift;

/// The most that a familiarity keeps of the training cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Memory {
    /// The features that are compared.
    pub(crate) compared: usize,
    /// The cases to compare with.
    pub(crate) landmarks: usize,
    /// The steps between the quantiles of oddness.
    pub(crate) steps: usize,
}

impl Memory {
    pub(crate) const FULL: Self = Self { compared: 512, landmarks: 256, steps: STEPS };
}

/// Covariates can give scores that are all but exact. Within this squared distance of a class, what is left is the
/// rounding of the features in the fit, which says nothing of a new case.
const EXACT: f64 = 2e-3;

/// A fitted readout, and the cases that it held out.
pub(crate) struct Solved {
    pub(crate) solution: Solution,
    pub(crate) held_out: HeldOut,
    /// Some of the features.
    pub(crate) columns: Vec<usize>,
    /// Those of each held-out case, standardised.
    pub(crate) rows: Vec<f32>,
}

/// Compares cases on features that are drawn by the readout's gains, so on what tells the targets apart.
/// Covariates are not among them: they have ranges of their own, and one that tells much would hide the curves.
/// Returns the familiarity of each held-out case too.
pub(crate) fn fit(
    Solved { solution, held_out, columns, rows }: &Solved,
    lift: &Lift,
    store: &dyn Store,
    supervision: &Supervision,
    memory: Memory,
) -> Result<(Familiarity, Vec<f64>), Error> {
    let of_path = pathlearn_runtime::Lift { covariates: &[], ..lift.view() }.width();
    let varies = |column: usize| column < of_path && solution.readout.standardiser.scales[column] > 0.0;
    let weight = |&column: &usize| if varies(column) { solution.gains[column] } else { 0.0 };
    let places = spread_columns(&Vec::from_iter(columns.iter().map(weight)), memory.compared);
    let indecisions =
        Vec::from_iter(held_out.outputs.row_iter().map(|row| indecision(&Vec::from_iter(row.iter().copied()))));
    let are_exact = of_path < lift.width() && quantile(&indecisions, 0.5) < EXACT.ln();
    let has_scores = matches!(supervision.goal, Goal::Classes { .. }) && supervision.can_hold_out() && !are_exact;
    let classes = supervision.goal.strata();
    let example = |&row: &usize| Example {
        bytes: bytes_of(&rows[row * columns.len()..][..columns.len()], &places),
        block: supervision.blocks.of_cases()[held_out.cases[row]],
        class: classes[held_out.cases[row]],
        indecision: has_scores.then_some(indecisions[row]),
    };
    let mut order = Vec::from_iter(0..held_out.cases.len());
    order.shuffle(&mut fitting::Seed(0).rng());
    let examples: Vec<Example> = order.iter().map(example).collect();
    let compared = places.iter().map(|&place| columns[place as usize] as u32).collect();
    let ranges = ranges(store, &held_out.cases, &lift.parts().first.scaling)?;
    let (familiarity, judged) = Familiarity::fit_and_judge(compared, &examples, memory.landmarks, ranges);
    let mut of_row = vec![0.0; order.len()];
    order.into_iter().zip(judged).for_each(|(row, judged)| of_row[row] = judged);
    Ok((familiarity.in_steps(memory.steps), of_row))
}

/// The ranges of each channel's measures over some `cases`, under a model's `scaling`.
pub fn ranges(store: &dyn Store, cases: &[usize], scaling: &Scaling) -> Result<Vec<Ranges>, Error> {
    let mut ranges = vec![Ranges::default().map(|_| [f64::NAN; 2]); store.channels()];
    for chunk in store.chunks(cases, ChunkSize::FIT) {
        for path in store.load(chunk)?.iter() {
            let channels = path.channels().map(|channel| channel.values);
            widen(&mut ranges, Tally::each(channels, scaling.centres(), scaling.spreads()));
        }
    }
    Ok(ranges)
}
