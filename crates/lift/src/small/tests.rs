//! The steps of making a model small, each against what it must keep.

use faer::MatRef;
use fitting::ridge::{self, FeatureSet};
use fitting::{Goal, Supervision};
use pathlearn_runtime::{BUNDLE, Ladder};

use super::budget::Budget;
use super::catalogue::Catalogue;
use super::choice::Choice;
use super::refit::Refit;
use super::rounding::round;
use crate::Lift;
use crate::tests::walks;

fn lift() -> Lift {
    Lift::fit(&walks(40, 1, 60), 0.2, fitting::Seed(0)).unwrap()
}

#[test]
fn a_ladder_gives_each_byte_back_and_misses_by_at_most_a_sixteenth() {
    assert_eq!(
        [0, 1, 8, 88, 255].map(|byte| 2048.0 * Ladder::SCALES.number(byte)),
        [1.0, 1.125, 2.0, 2048.0, 15.0 * 2f32.powi(28)]
    );
    assert!((0..=255).all(|byte| Ladder::STEPS.byte(Ladder::STEPS.number(byte)) == byte));
    for number in (0..2000).map(|step| 1e-3 * 1.01f32.powi(step)) {
        assert!((Ladder::SCALES.number(Ladder::SCALES.byte(number)) / number - 1.0).abs() <= 1.0 / 16.0);
    }
}

#[test]
fn what_is_worth_most_stays_and_gives_the_same_features() {
    let (lift, cases) = (lift(), walks(3, 1, 50));
    let catalogue = Catalogue::of(&lift);
    // Every other pair of two banks stands out, so each has to gather a new bundle.
    let best = [1, 3].map(|bank| Vec::from_iter(catalogue.banks[bank].pairs.iter().step_by(2).flatten().copied()));
    let (mut best, mut worth) = (best.concat(), vec![1e-3; lift.width()]);
    best.iter().for_each(|&column| worth[column] = 1.0);
    best.sort_unstable();
    let budget = Budget { bytes: 2 * (276 + 270) + 4 * best.len(), ..Budget::for_readout(0, 2, 40) };
    let Choice { staying, columns } = Choice::new(&catalogue, &worth, budget);
    assert_eq!(columns, best);
    assert_eq!(staying.pairs.concat().len(), 2 * BUNDLE);

    let narrowed = staying.of(&lift).unwrap();
    let (sources, before) = (catalogue.sources(&staying, &narrowed), lift.transform(&cases).unwrap());
    let expected = Vec::from_iter(before.chunks(lift.width()).flat_map(|row| paths::pick(row, &sources)));
    assert_eq!(narrowed.transform(&cases).unwrap(), expected);
}

#[test]
fn a_refit_on_all_features_is_the_ridge_and_rounding_hardly_moves_it() {
    let (lift, cases) = (lift(), 40);
    let (features, width) = (lift.transform(&walks(cases, 1, 60)).unwrap(), lift.width());
    let goal = Goal::Classes { labels: (0..cases).map(|case| case % 3).collect(), classes: 3 };
    let weights = Vec::from_iter((0..cases).map(|case| 1.0 + (case % 4) as f64));
    let supervision = Supervision::new(goal, Some(&weights), None).unwrap();
    let solution = ridge::Pilot::new(&mut features.clone(), &[FeatureSet { columns: 0..width, weight: 1.0 }])
        .unwrap()
        .solve(&supervision)
        .unwrap();
    let scores_of = |readout: &ridge::Readout| {
        let (mut rows, mut scores) = (features.clone(), vec![0.0; 3 * cases]);
        readout.view().apply(&mut rows, &mut scores);
        (rows, MatRef::from_row_major_slice(&scores, cases, 3).to_owned())
    };
    let (mut rows, scores) = scores_of(&solution.readout);
    let standardised = MatRef::from_column_major_slice(&rows, width, cases);
    let refit = Refit::new(standardised, &solution.gains, solution.penalty, &supervision).unwrap();
    let expected = MatRef::from_column_major_slice(&solution.readout.coefficients, width, 3);
    assert!((&refit.coefficients - expected).norm_l2() < 0.03 * expected.norm_l2());

    let mut rounded = solution.readout.clone();
    let moved = round(&mut rounded, &Vec::from_iter(0..width), &mut rows);
    assert!(rounded.coefficients != solution.readout.coefficients && moved.norm_max() < 2e-3);
    assert!((scores_of(&rounded).1 - scores - moved).norm_max() < 1e-3);
}
