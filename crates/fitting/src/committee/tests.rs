//! Each member on data whose answer is known.

use faer::Mat;
use rand::RngExt;

use super::*;
use crate::metrics::mean;
use crate::{Blocks, Goal, Seed, Supervision, argmax, normal};

fn noise(rows: usize, columns: usize, seed: u64) -> Mat<f64> {
    let mut rng = Seed(seed).rng();
    Mat::from_fn(rows, columns, |_, _| normal(&mut rng))
}

fn classes(labels: impl Iterator<Item = usize>, classes: usize) -> Supervision {
    Supervision::new(Goal::Classes { labels: labels.collect(), classes }, None, None).unwrap()
}

fn values(values: &Mat<f64>) -> Supervision {
    Supervision::new(Goal::Values(values.clone()), None, None).unwrap()
}

fn accuracy(scores: &Mat<f64>, supervision: &Supervision) -> f64 {
    let labels = supervision.goal.strata();
    mean(scores.row_iter().zip(labels).map(|(row, label)| f64::from(argmax(row.iter().copied()) == label)))
}

fn rows(matrix: &Mat<f64>) -> Vec<Vec<f32>> {
    matrix.row_iter().map(|row| row.iter().map(|&value| value as f32).collect()).collect()
}

fn forest(inputs: &Mat<f64>, supervision: &Supervision) -> Mat<f64> {
    let (rows, all) = (rows(inputs), Vec::from_iter(0..inputs.ncols() as u16));
    let mut forest = Grower::new(&Vec::from_iter(rows.iter().map(Vec::as_slice)), &all, supervision, Seed(0)).unwrap();
    forest.grow(8);
    forest.held_out()
}

#[test]
fn members_with_independent_errors_get_shares_by_their_precisions() {
    // With variances 4 and 1, the second deserves 4/5.
    let (truth, errors) = (noise(4000, 1, 0), noise(4000, 2, 1));
    let supervision = values(&truth);
    let panel = Panel::new(&supervision, &truth + faer::Scale(2.0) * errors.subcols(0, 1));
    assert!((panel.share((&truth + errors.subcols(1, 1)).as_ref(), 0.0) - 0.8).abs() < 0.02);

    let supervision = classes((0..4000).map(|case| case % 2), 2);
    let member = |column, deviation: f64| {
        Mat::from_fn(4000, 2, |case, class| {
            supervision.goal.value(case, class) + deviation * class as f64 * errors[(case, column)]
        })
    };
    assert!((Panel::new(&supervision, member(0, 2.0)).share(member(1, 1.0).as_ref(), 0.5) - 0.8).abs() < 0.04);
}

#[test]
fn luck_seldom_earns_a_share() {
    let supervision = classes((0..20).map(|case| case % 2), 2);
    let earns = |seed: u64| {
        Panel::new(&supervision, noise(20, 2, 2 * seed)).share(noise(20, 2, 2 * seed + 1).as_ref(), 0.5) > 0.0
    };
    assert!((0..200).filter(|&seed| earns(seed)).count() <= 4);
}

#[test]
fn the_discriminant_finds_a_class_that_always_comes_second() {
    let typical = [[0.8, 0.2, 0.0], [0.5, 0.4, 0.1], [0.0, 0.1, 0.9]];
    let (supervision, errors) = (classes((0..150).map(|case| case % 3), 3), noise(150, 3, 0));
    let scores = Mat::from_fn(150, 3, |case, at| typical[case % 3][at] + 0.03 * errors[(case, at)]);
    assert!(accuracy(&scores, &supervision) < 0.7);
    assert_eq!(
        accuracy(&Discriminant::fit(scores.as_ref(), &supervision, Seed(0)).unwrap().held_out, &supervision),
        1.0
    );
    let on_noise = Discriminant::fit(noise(150, 30, 1).as_ref(), &classes((0..150).map(|case| case % 30), 30), Seed(0));
    assert!(accuracy(&on_noise.unwrap().held_out, &classes((0..150).map(|case| case % 30), 30)) < 0.08);
}

#[test]
fn the_linear_member_finds_a_faint_direction() {
    let (factors, loadings) = (noise(60, 3, 0), noise(3, 100, 1));
    let sized = Mat::from_fn(60, 3, |case, at| factors[(case, at)] * [1.0, 0.3, 0.01][at]);
    let (inputs, truth) = (&sized * &loadings, factors.subcols(2, 1).to_owned());
    let Smooth { weights, offsets, held_out } = Smooth::fit(inputs.as_ref(), &values(&truth), Seed(0)).unwrap();
    assert!((&held_out - &truth).norm_max() < 0.02 && (&inputs * &weights - &truth).norm_max() < 0.02);
    assert!(offsets[0].abs() < 0.01);
}

#[test]
fn trees_learn_what_no_line_divides() {
    let inputs = noise(600, 6, 0);
    let supervision = classes((0..600).map(|case| usize::from(inputs[(case, 0)] * inputs[(case, 1)] > 0.0)), 2);
    assert!(accuracy(&forest(&inputs, &supervision), &supervision) > 0.9);
    let truth = Mat::from_fn(600, 1, |case, _| inputs[(case, 2)].abs().min(1.0));
    assert!((forest(&inputs, &values(&truth)) - &truth).norm_l2() < 0.08 * 600f64.sqrt());
}

#[test]
fn trees_never_answer_for_a_block_that_they_learnt_from() {
    let (of_block, mut rng) = (noise(100, 6, 0), Seed(1).rng());
    let labels: Vec<usize> = (0..100).map(|_| rng.random_range(0..2)).collect();
    let inputs = Mat::from_fn(500, 6, |case, at| of_block[(case / 5, at)]);
    let mut supervision = classes((0..500).map(|case| labels[case / 5]), 2);
    assert!(accuracy(&forest(&inputs, &supervision), &supervision) > 0.95);
    supervision.blocks = Blocks::by_key((0..500).map(|case| case / 5));
    assert!(accuracy(&forest(&inputs, &supervision), &supervision) < 0.62);
}

#[test]
fn a_link_finds_a_ceiling_and_leaves_a_straight_line_alone() {
    let (scores, errors) = (noise(1000, 1, 0), noise(1000, 1, 1));
    let fit = |ceiling: f64| {
        let supervision = values(&Mat::from_fn(1000, 1, |at, _| scores[(at, 0)].min(ceiling) + 0.1 * errors[(at, 0)]));
        link(&Panel::new(&supervision, scores.clone()), &supervision, Seed(0)).unwrap()
    };
    let (link, _) = fit(0.25).unwrap();
    assert!((link.apply(1.5) - 0.25).abs() < 0.2 && (link.apply(-1.0) + 1.0).abs() < 0.03, "{link:?}");
    assert!(fit(f64::INFINITY).is_none());
}

#[test]
fn only_a_group_that_tells_of_the_goal_is_relevant() {
    let inputs = noise(200, 40, 0);
    let (rows, group_of) = (rows(&inputs), Vec::from_iter((0..40).map(|input| Some(input / 10))));
    let goal = Goal::Values(Mat::from_fn(200, 1, |case, _| inputs[(case, 13)]));
    let found = relevance(&Vec::from_iter(rows.iter().map(Vec::as_slice)), &group_of, 4, &goal, Seed(0));
    assert!(found[1] > 10.0 && [0, 2, 3].iter().all(|&group| found[group] < 3.0), "{found:?}");
}
