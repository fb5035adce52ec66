//! Chooses the cost of a change of label, on windows that were held out of the fit.

use std::ops::Range;

use fitting::{Goal, HeldOut};
use pathlearn_runtime::labeller::DEFAULT_COST;
use paths::Cut;

use super::labeller::Labeller;

/// The costs that are tried.
const COSTS: [f64; 9] = [0.125, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8];
/// With fewer windows than this in the length of one, long stretches would pass for short ones.
const FEWEST_STEPS: f64 = 0.3;

/// A training window, as predicted by a fit that never saw its recording or its neighbours.
struct HeldWindow {
    cut: Cut,
    class: usize,
    probabilities: Vec<f64>,
}

/// The cost for a classifier of the windows at `cuts`. There is none if the held-out ones are too far apart to tell.
pub(crate) fn choose_cost(held_out: &HeldOut, cuts: &[Cut], goal: &Goal) -> Option<f64> {
    let Goal::Classes { labels, .. } = goal else { return None };
    let window = |(row, &case): (usize, &usize)| HeldWindow {
        cut: cuts[case],
        class: labels[case],
        probabilities: held_out.outputs.row(row).iter().copied().collect(),
    };
    best_cost(held_out.cases.iter().enumerate().map(window).collect())
}

/// The cost with the fewest errors, where it must earn its distance from the default.
fn best_cost(mut windows: Vec<HeldWindow>) -> Option<f64> {
    windows.sort_by_key(|window| (window.cut.recording, window.cut.first_row));
    let steps_a_window = steps_a_window(&windows).filter(|&steps| steps >= FEWEST_STEPS)?;
    // A count varies by about its root, and each doubling or halving must save that much.
    let noise = (1.0 + errors(DEFAULT_COST, &windows, steps_a_window)).sqrt();
    let loss = |cost: f64| errors(cost, &windows, steps_a_window) + noise * (cost / DEFAULT_COST).log2().abs();
    COSTS.map(|cost| (cost, loss(cost))).into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cost, _)| cost)
}

fn same_recording(a: &HeldWindow, b: &HeldWindow) -> bool {
    a.cut.recording == b.cut.recording
}

/// The median of a window's length over its advance on the one before.
fn steps_a_window(windows: &[HeldWindow]) -> Option<f64> {
    let neighbours = windows.windows(2).filter(|pair| same_recording(&pair[0], &pair[1]));
    let steps =
        |pair: &[HeldWindow]| pair[1].cut.rows as f64 / (pair[1].cut.first_row - pair[0].cut.first_row).max(1) as f64;
    let mut steps: Vec<f64> = neighbours.map(steps).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied()
}

/// The true and the given runs that match none of the other kind, plus the wrong windows in units of a mean true run.
///
/// A short stretch has few windows, so those alone would let the smoothing swallow it. Two runs match if they have one
/// label, and share more than half of the windows that either has.
fn errors(cost: f64, windows: &[HeldWindow], steps_a_window: f64) -> f64 {
    let mut labeller = Labeller::new(windows[0].probabilities.len(), steps_a_window, cost);
    let (mut wrong, mut true_runs, mut given_runs, mut matches) = (0, 0, 0, 0);
    for recording in windows.chunk_by(same_recording) {
        let mut labelled = Vec::new();
        for window in recording {
            labelled.extend(labeller.push(Some(window.class), window.probabilities.clone(), true));
        }
        labelled.extend(std::iter::from_fn(|| labeller.finish()));
        let (truth, given): (Vec<_>, Vec<_>) = labelled.iter().map(|it| (it.window, it.class)).unzip();
        wrong += truth.iter().zip(&given).filter(|(truth, given)| truth != given).count();
        let (of_truth, of_given) = (runs(&truth), runs(&given));
        let is_matched = |run: &&Range<usize>| {
            // A run that shares more than half of this one holds its middle.
            let middle = run.start.midpoint(run.end);
            let other = &of_given[of_given.partition_point(|other| other.end <= middle)];
            let shared = run.end.min(other.end) - run.start.max(other.start);
            truth[middle] == given[middle] && 2 * shared > run.len() + other.len() - shared
        };
        matches += of_truth.iter().filter(is_matched).count();
        (true_runs, given_runs) = (true_runs + of_truth.len(), given_runs + of_given.len());
    }
    (true_runs + given_runs - 2 * matches) as f64 + wrong as f64 / windows.len() as f64 * true_runs as f64
}

fn runs(labels: &[Option<usize>]) -> Vec<Range<usize>> {
    let mut end = 0;
    let run = |same: &[Option<usize>]| {
        end += same.len();
        end - same.len()..end
    };
    labels.chunk_by(|a, b| a == b).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One recording of two classes. `window(at)` gives the true class, and the probability of class 1.
    fn chosen(window: impl Fn(usize) -> (usize, f64)) -> f64 {
        let held = |at: usize| {
            let (class, chance) = window(at);
            let cut = Cut { recording: 0, first_row: 10 * at, rows: 10, stretch: 0 };
            HeldWindow { cut, class, probabilities: vec![1.0 - chance, chance] }
        };
        best_cost((0..200).map(held).collect()).unwrap()
    }

    #[test]
    fn false_blips_raise_the_cost_and_true_ones_lower_it() {
        // A blip survives if its log odds are above two costs: ln 19 = 2.9, and ln 3 = 1.1.
        let false_blips = chosen(|at| if at >= 100 { (1, 0.99) } else { (0, if at % 10 == 5 { 0.95 } else { 0.01 }) });
        let true_blips = chosen(|at| if at % 10 == 5 { (1, 0.75) } else { (0, 0.01) });
        let flawless = chosen(|at| (at / 100, (at / 100) as f64));
        assert_eq!([false_blips, true_blips, flawless], [2.0, 0.5, 1.4]);
    }
}
