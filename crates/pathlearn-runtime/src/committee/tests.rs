//! The members against values worked out directly.

use super::*;
use crate::{Bundles, Channel, Grid, Layer, Times};

const CELLS: usize = 37;

fn lift() -> Lift<'static> {
    let grid = Grid { cells: CELLS, duration: (CELLS - 1) as f64, centres: &[0.0], spreads: &[1.0] };
    let first = Layer { grid, banks: &[], terms: &[], bundles: Bundles::Full(&[]), profile_halvings: 0, knots: &[] };
    Lift { first, sound: None, covariates: &[] }
}

fn with_case<T>(values: &[f64], work: impl FnOnce(Case<'_>) -> T) -> T {
    let channels = [Channel { times: Times::Even { step: 1.0 }, values }];
    work(Case { duration: (values.len() - 1) as f64, channels: &channels, covariates: &[] })
}

fn scores(committee: Committee<'_>, values: &[f64], mut scores: Vec<f64>) -> Vec<f64> {
    committee.check(&lift(), scores.len()).unwrap();
    let mut scratch = vec![f32::NAN; committee.room(&lift(), scores.len())];
    with_case(values, |case| committee.apply(&lift(), case, &mut scratch, &mut scores));
    scores
}

fn assert_close(found: &[f64], expected: &[f64]) {
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn joined_intervals_have_the_statistics_of_their_values() {
    let values: Vec<f64> = (0..CELLS).map(|at| 3.0 + (at as f64 * 0.7).sin() + at as f64 / 20.0).collect();
    let intervals = Intervals { channels: &[0], views: View::ALL.len(), levels: MAX_LEVELS };
    let (mut scratch, mut inputs) = (vec![0.0; intervals.room(&lift())], vec![f32::NAN; intervals.width(&lift())]);
    with_case(&values, |case| intervals.write(&lift(), case, &mut scratch, &mut inputs));
    assert_eq!(intervals.layout(&lift()).count(), inputs.len());
    let found = |wanted: View, depth: usize| -> Vec<f64> {
        let is_wanted =
            |input| matches!(input, Input::Interval { view, level, .. } if (view, level) == (wanted, depth));
        let pairs = intervals.layout(&lift()).zip(&inputs).collect::<Vec<_>>();
        pairs.into_iter().filter(|(input, _)| is_wanted(*input)).map(|(_, &value)| f64::from(value)).collect()
    };
    let direct = |values: &[f64]| {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let products: f64 = values.iter().enumerate().map(|(at, value)| at as f64 * (value - mean)).sum();
        let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let extreme = |pick| values.iter().copied().reduce(pick).unwrap();
        [mean, products / count / count, deviation, extreme(f64::min as fn(_, _) -> _), extreme(f64::max)]
    };
    assert_close(&found(View::Values, 0), &direct(&values));
    assert_close(&found(View::Values, 1), [direct(&values[..18]), direct(&values[18..])].as_flattened());
    let mut slopes: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    slopes.push(slopes[CELLS - 2]);
    assert_close(&found(View::Slopes, 0), &direct(&slopes));
    // The sine turns 7.1 times in a frame of 64, which is in the fourth of 16 intervals of two frequencies.
    let means: Vec<f64> = found(View::Spectrum, 4).into_iter().step_by(Statistic::ALL.len()).collect();
    assert!(means.iter().all(|&mean| mean <= means[3]), "{means:?}");
}

/// Inputs 2 and 6 are the mean and the greatest value.
const TREES: [Node; 6] = [
    Node { value: 1.0, index: 2, child: 1 },
    Node { value: 1.0, index: 0, child: 0 },
    Node { value: 5.0, index: 6, child: 3 },
    Node { value: 1.0, index: 1, child: 0 },
    Node { value: 1.0, index: 0, child: 0 },
    Node { value: 1.0, index: 1, child: 0 },
];

fn with_trees(nodes: &[Node]) -> Committee<'_> {
    let intervals = Intervals { channels: &[0], views: 1, levels: 1 };
    let forests = &[Forest { first_output: 1, outputs: 2, trees: 2, weight: 6.0 }];
    Committee { forests: Some(Forests { intervals, forests, roots: &[0, 5], nodes }), ..Committee::default() }
}

#[test]
fn trees_add_the_log_odds_of_their_votes() {
    let odds = 21f64.ln();
    assert_close(&scores(with_trees(&TREES), &[1.0; CELLS], vec![7.0; 3]), &[7.0, 7.0, 7.0]);
    assert_close(&scores(with_trees(&TREES), &[2.0; CELLS], vec![7.0; 3]), &[7.0, 7.0 - odds, 7.0 + odds]);
    assert_close(&scores(with_trees(&TREES), &[6.0; CELLS], vec![7.0; 3]), &[7.0, 7.0, 7.0]);
}

#[test]
fn a_tree_that_loops_or_leads_outside_is_refused() {
    for (at, index, child) in [(2, 6, 1), (2, 6, 4), (2, 7, 3), (1, 2, 0)] {
        let mut nodes = TREES;
        nodes[at] = Node { value: 1.0, index, child };
        assert!(with_trees(&nodes).check(&lift(), 3).is_err(), "{nodes:?}");
    }
}

#[test]
fn the_mixing_the_network_and_the_link_apply_in_turn() {
    let network = Network {
        profile: Profile { channels: &[0], stretches: 2 },
        centres: &[1.0, 1.0],
        direct: &[1.0, -1.0],
        offsets: &[0.5],
        limits: &[[-2.0, 2.0]],
        weights: &[0.0, 1.0],
        biases: &[-2.0],
        outputs: &[4.0],
    };
    let links = &[Link { knots: [0.0, 1.0, 2.0, 4.0, 8.0, 9.0], shifts: [0.0, 0.0, 0.0, -1.0, -3.0, -3.0] }];
    let committee = Committee { mixing: &[2.0, 1.0], network: Some(network), forests: None, links };
    let step = |first: f64| Vec::from_iter((0..CELLS).map(|at| if at < 19 { first } else { 3.0 }));
    // 2 · 1 + 1 from the mixing, 0.5 + 1 − 2 directly, and 4 · ½ from the unit make 4.5, which the link lowers by 1.25.
    assert_close(&scores(committee, &step(2.0), vec![1.0]), &[3.25]);
    // The direct part stops at 2.
    assert_close(&scores(committee, &step(100.0), vec![1.0]), &[4.5]);
}
