//! Both solvers against the normal equations, solved directly.

use faer::Mat;
use rand::RngExt;

use super::*;
use crate::linalg::{product, solve};
use crate::{Blocks, Goal, Seed, Supervision, normal};

const WIDTH: usize = 37;

fn sets() -> [FeatureSet; 2] {
    [FeatureSet { columns: 0..7, weight: 1.0 }, FeatureSet { columns: 7..WIDTH, weight: 1.0 }]
}

fn fit(features: &mut [f32], sets: &[FeatureSet], supervision: &Supervision) -> Result<Solution, crate::Error> {
    Pilot::new(features, sets)?.solve(supervision)
}

/// Only the first set says anything of the targets.
fn problem(cases: usize, weighted: bool) -> (Vec<f32>, Supervision) {
    let mut rng = Seed(cases as u64).rng();
    let features: Vec<f32> =
        (0..cases * WIDTH).map(|at| (normal(&mut rng) * (1 + at % WIDTH) as f64 + 3.0) as f32).collect();
    let values =
        Mat::from_fn(cases, 2, |case, output| f64::from(features[case * WIDTH + output]) + 0.5 * normal(&mut rng));
    let weights: Vec<f64> = (0..cases).map(|_| if weighted { rng.random_range(0.2..1.8) } else { 1.0 }).collect();
    (features, Supervision::new(Goal::Values(values), Some(&weights), None).unwrap())
}

/// The outputs for `case` of the ridge solution on standardised `rows`, with that case's block left out or not.
fn direct(solution: &Solution, rows: &[f32], targets: &Supervision, case: usize, left_out: bool) -> Mat<f64> {
    let cases = targets.weights.len();
    let entry = |at: usize, column: usize| {
        solution.gains.get(column).map_or(1.0, |gain| gain.sqrt() * f64::from(rows[at * WIDTH + column]))
    };
    let design = Mat::from_fn(cases, WIDTH + 1, entry);
    let block = &targets.blocks.list()[targets.blocks.of_cases()[case]];
    let is_out = |at: usize| left_out && (block.cases.contains(&at) || block.bordering.contains(&at));
    let weight = |at: usize| if is_out(at) { 0.0 } else { targets.weights[at] };
    let weighted = Mat::from_fn(WIDTH + 1, cases, |column, at| design[(at, column)] * weight(at));
    let values = Mat::from_fn(cases, 2, |at, output| targets.goal.value(at, output));
    let mut system = product(weighted.as_ref(), design.as_ref());
    (0..WIDTH).for_each(|column| system[(column, column)] += solution.penalty);
    let coefficients = solve(system.as_ref(), product(weighted.as_ref(), values.as_ref()).as_ref());
    product(design.subrows(case, 1), coefficients.as_ref())
}

fn assert_agrees(solution: &Solution, features: &[f32], targets: &Supervision, tolerance: f64) {
    let (mut rows, mut outputs) = (features.to_vec(), vec![0.0; 2 * targets.weights.len()]);
    solution.readout.view().apply(&mut rows, &mut outputs);
    for case in [0, 5, solution.held_out.nrows() - 1] {
        let (fitted, held_out) =
            (direct(solution, &rows, targets, case, false), direct(solution, &rows, targets, case, true));
        for output in 0..2 {
            assert!((outputs[2 * case + output] - fitted[(0, output)]).abs() < tolerance);
            assert!((solution.held_out[(case, output)] - held_out[(0, output)]).abs() < tolerance);
        }
    }
}

/// Three blocks of every third case, where cases 1 and 2 border the block of case 0.
fn in_blocks(targets: Supervision) -> Supervision {
    let blocks = Blocks::by_key((0..targets.goal.cases()).map(|case| case % 3)).with_borders([(1, 0), (2, 0)]);
    Supervision { blocks, ..targets }
}

#[test]
fn the_solution_in_cases_and_its_held_out_outputs_are_exact() {
    // With one set of features there are no gains to choose, which held-out outputs would choose again.
    let sets = &[FeatureSet { columns: 0..WIDTH, weight: 1.0 }];
    for (cases, weighted) in [(20, false), (60, true), (601, true)] {
        let (features, targets) = problem(cases, weighted);
        for targets in [targets.clone(), in_blocks(targets)] {
            let solution = fit(&mut features.clone(), sets, &targets).unwrap();
            assert_agrees(&solution, &rounded(&solution, &features, &vec![1.0; cases]), &targets, 1e-3);
        }
    }
}

#[test]
fn so_is_the_solution_after_a_pilot_but_for_the_flattery_that_it_measured() {
    let ((features, targets), sets) = (problem(150, true), sets());
    let (mut rows, first) = (features.clone(), targets.first(40));
    let is_used = Vec::from_iter((0..WIDTH).map(|column| column % 5 != 3));
    let pilot = Pilot::new(&mut rows[..40 * WIDTH], &sets).unwrap();
    let pilot = pilot.weigh(&first).unwrap().solve(&is_used).unwrap();
    let cases = Cases::new(&mut rows, &sets, pilot.readout.standardiser.clone(), 40);
    let (mut solution, flattery) = (cases.solve_after(&pilot, &targets).unwrap(), pilot.flattery.unwrap());
    assert!(solution.gains == pilot.gains && flattery.norm_max() > 0.01);
    let mut of_pilot = solution.held_out.subrows_mut(0, 40);
    of_pilot += flattery;
    assert_agrees(&solution, &rounded(&solution, &features, &[1.0; 150]), &targets, 1e-3);
}

#[test]
fn unused_features_leave_their_gain_to_the_others_of_their_set() {
    let ((features, targets), sets) = (problem(130, true), sets());
    let mut rows = features.clone();
    let pilot = Pilot::new(&mut rows, &sets).unwrap();
    let weighed = pilot.weigh(&targets).unwrap();
    let is_used = Vec::from_iter((0..WIDTH).map(|column| column % 5 != 3));
    let mut solution = weighed.solve(&is_used).unwrap();
    solution.held_out += solution.flattery.take().unwrap();
    assert_eq!(Vec::from_iter(solution.gains.iter().map(|&gain| gain > 0.0)), is_used);
    assert!((solution.gains[0] - weighed.gains()[0] * 7.0 / 6.0).abs() < 1e-12);
    assert_agrees(&solution, &rounded(&solution, &features, &[1.0; 130]), &targets, 1e-3);
}

#[test]
fn copies_with_weights_far_apart_are_still_solved() {
    let (features, targets) = problem(3, false);
    let weights = Vec::from_iter((0..600).map(|case| if case < 6 { 1.0 } else { 1e-12 }));
    let goal = targets.goal.select(&Vec::from_iter((0..600).map(|case| case % 3)));
    let copies = Supervision::new(goal, Some(&weights), None).unwrap();
    let solution = fit(&mut features.repeat(200), &sets(), &copies).unwrap();
    for case in 0..600 {
        assert!((solution.held_out[(case, 0)] - copies.goal.value(case, 0)).abs() < 1e-2);
    }
}

#[test]
fn the_evidence_favours_the_group_that_explains_the_targets() {
    let (mut features, targets) = problem(100, false);
    let gains = fit(&mut features, &sets(), &targets).unwrap().gains;
    assert!(7.0 * gains[0] > 0.9, "{gains:?}");
}

fn reduced(design: &Design, features: &[f32], weights: &[f64]) -> Vec<f32> {
    let (mut rows, cases) = (features.to_vec(), features.len() / WIDTH);
    design.pilot().view().apply(&mut rows, &mut vec![0.0; 2 * cases]);
    let mut out = vec![0.0; cases * design.kept().len()];
    for ((row, out), &weight) in rows.chunks(WIDTH).zip(out.chunks_mut(design.kept().len())).zip(weights) {
        reduce(design.kept(), row, weight, out);
    }
    out
}

#[test]
fn the_solution_in_features_agrees_but_for_the_rounding_of_features() {
    for (size, weighted) in [(WIDTH, false), (12, true)] {
        let (features, targets) = problem(600, weighted);
        let design = Design::new(
            fit(&mut features[..100 * WIDTH].to_vec(), &sets(), &targets.first(100)).unwrap(),
            size,
            Keep::MostUsed,
        );
        assert_eq!(design.kept()[..2], [0, 1]);
        let (rows, mut sums) = (reduced(&design, &features, &targets.weights), Sums::new(size, 2));
        sums.add(&mut rows.clone(), &targets).unwrap();
        let solution = design.solve(sums, &rows[..250 * size], &targets.first(250)).unwrap();
        assert_agrees(&solution, &rounded(&solution, &features, &targets.weights), &targets, 1e-4);
    }
}

/// The solver saw each standardised feature rounded to about 1/16, so the direct solution is given the same.
fn rounded(solution: &Solution, features: &[f32], weights: &[f64]) -> Vec<f32> {
    let Standardiser { centres, scales } = &solution.readout.standardiser;
    let round = |(at, value): (usize, &f32)| {
        let (centre, scale) = (centres[at % WIDTH], scales[at % WIDTH]);
        let weight = weights[at / WIDTH];
        let steps = 16.0 * (weight / weight.log2().ceil().exp2()).sqrt() as f32;
        centre + ((value - centre) * scale * steps).round_ties_even() / steps / scale
    };
    features.iter().enumerate().map(round).collect()
}

#[test]
fn so_does_the_solution_by_folds() {
    let (features, targets) = problem(300, true);
    // Case 1 is in no fold's training, which is as if it bordered every block.
    let blocks = Blocks::by_key((0..300).map(|case| case % 3)).with_borders([(1, 0), (1, 2)]);
    let targets = Supervision { blocks, ..targets };
    let design = Design::new(fit(&mut features.clone(), &sets(), &targets).unwrap(), 20, Keep::EvenSpread);
    let (rows, size) = (reduced(&design, &features, &targets.weights), design.kept().len());
    assert!((10..=20).contains(&size), "{size}");
    let tested: Vec<Vec<usize>> = targets.blocks.list().into_iter().map(|block| block.cases).collect();
    let sums = |cases: &[usize]| {
        let (mut sums, own) = (Sums::new(size, 2), cases.iter().flat_map(|&case| &rows[case * size..][..size]));
        sums.add(&mut Vec::from_iter(own.copied()), &targets.select(cases)).unwrap();
        sums
    };
    let parts = [&tested[0][..], &tested[1][1..], &tested[2], &[1]].map(sums);
    let solution = design.solve_by_folds(parts.into(), &tested, &rows, &targets).unwrap();
    assert_agrees(&solution, &rounded(&solution, &features, &targets.weights), &targets, 1e-4);
}

#[test]
fn sums_of_features_are_the_same_bits_however_the_cases_are_divided() {
    let (size, cases) = (400, 700);
    let mut rng = Seed(1).rng();
    let rows: Vec<f32> = (0..size * cases).map(|_| f32::from(rng.random_range(120i16..=127))).collect();
    let sums = |range: std::ops::Range<usize>| {
        let values = Mat::from_fn(range.len(), 1, |at, _| ((range.start + at) % 2) as f64);
        let targets = Supervision::new(Goal::Values(values), None, None).unwrap();
        let mut sums = Sums::new(size, 1);
        sums.add(&mut rows[range.start * size..range.end * size].to_vec(), &targets).unwrap();
        sums
    };
    let mut merged = sums(0..123);
    merged.add_scaled(1.0, &Sums::from_values(size, 1, &mut &sums(123..cases).into_values()[..]).unwrap());
    assert!(merged == sums(0..cases));
    let corner: f64 = rows.chunks(size).map(|row| f64::from(row[0] * row[size - 1])).sum();
    assert_eq!(merged.into_values()[panels::place(size - 1, 0)], corner);
}

#[test]
fn outputs_are_the_same_bits_in_any_batch() {
    let (features, targets) = problem(19, false);
    let readout = fit(&mut features.clone(), &sets(), &targets).unwrap().readout;
    let (mut together, mut alone) = (vec![0.0; 38], vec![0.0; 38]);
    readout.view().apply(&mut features.clone(), &mut together);
    features.clone().chunks_mut(WIDTH).zip(alone.chunks_mut(2)).for_each(|(row, out)| readout.view().apply(row, out));
    assert_eq!(together, alone);
}
