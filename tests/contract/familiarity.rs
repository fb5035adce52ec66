//! Every kind of model knows cases that are unlike its training cases.

use pathlearn::fitting::metrics::mean;
use pathlearn::runtime::familiarity::Reference;
use pathlearn::{UNFAMILIAR, Unfamiliar};

use crate::*;

/// The test cases with a dead second channel, with values ten times too large, and with a large offset.
fn junk() -> [Paths<'static>; 3] {
    [
        changed(2, 30, |(time, [a, _])| (time, [a, 0.0])),
        changed(2, 30, |(time, [a, b])| (time, [10.0 * a, 10.0 * b])),
        changed(2, 30, |(time, [a, b])| (time, [a + 20.0, b])),
    ]
}

#[test]
fn ordinary_cases_have_an_even_spread_of_familiarity() {
    let mut unfamiliar = Vec::new();
    for Fitted { name, model, .. } in &*FITTED {
        let predictions = model.predict(&changed(3, 600, |row| row)).unwrap();
        let below = |level| mean((0..600).map(|case| f64::from(predictions.familiarity(case).unwrap() < level)));
        unfamiliar.push(below(UNFAMILIAR));
        // The median of 45 training cases, whose distances come in pairs, has a standard error of about 0.1.
        assert!((0.15..0.85).contains(&below(0.5)), "{name}: {}", below(0.5));
    }
    // One fit on 45 cases cannot pin down the oddest hundredth.
    assert!(unfamiliar.iter().all(|&share| share <= 0.04), "{unfamiliar:?}");
    assert!(mean(unfamiliar.iter().copied()) <= 0.015, "{unfamiliar:?}");
}

#[test]
fn junk_is_unfamiliar_and_gets_no_confident_answer_but_keeps_its_order_of_classes() {
    for Fitted { name, model, .. } in &*FITTED {
        for junk in junk() {
            let (predictions, scores) = (model.predict(&junk).unwrap(), model.scores(&junk).unwrap());
            assert!((0..30).all(|case| predictions.familiarity(case).unwrap() < UNFAMILIAR), "{name}");
            if model.classes().is_some() {
                assert!(predictions.norm_max() < 0.9, "{name}");
                let agrees =
                    |case| predictions.class(case) == pathlearn::fitting::argmax(scores.row(case).iter().copied());
                assert!((0..30).filter(|&case| agrees(case)).count() >= 27, "{name}");
            } else {
                assert_eq!(*predictions, scores, "{name}");
            }
        }
    }
}

#[test]
fn the_reason_names_the_channel_and_how_far_out_it_is() {
    for Fitted { model, .. } in &*FITTED {
        let [dead, _, shifted] = junk().map(|junk| model.predict(&junk).unwrap());
        assert!(model.reason(&dead, 0).unwrap().contains("dim_1 is all but constant"), "{:?}", model.reason(&dead, 0));
        assert!(model.reason(&shifted, 0).unwrap().contains("standard deviations above its range"));
        let mut unfamiliar = Unfamiliar::default();
        unfamiliar.add(model, &dead, |case| case.to_string());
        assert!(unfamiliar.is_alarming() && unfamiliar.to_string().starts_with("30 of 30 cases are unfamiliar"));
    }
}

#[test]
fn sets_and_intervals_widen_for_junk() {
    for Fitted { name, model, .. } in &*FITTED {
        let conformal =
            model.hold_out(&changed(4, 60, |row| row), &target(model.task(), 60)).unwrap().conformal(0.9).unwrap();
        let [ordinary, junk] = [&testing(), &junk()[1]].map(|cases| model.predict(cases).unwrap());
        let size = |predictions, case| match model.task() {
            Task::Classification => conformal.set(predictions, case).len() as f64,
            _ => conformal.interval(predictions, case).1 - conformal.interval(predictions, case).0,
        };
        let [ordinary, junk] = [&ordinary, &junk].map(|predictions| mean((0..30).map(|case| size(predictions, case))));
        assert!(junk >= 1.8 * ordinary, "{name}: {junk} against {ordinary}");
    }
}

#[test]
fn familiarity_depends_on_neither_the_batch_nor_a_trip_through_a_file() {
    for Fitted { name, model, .. } in &*FITTED {
        let (all, loaded) =
            (model.predict(&testing()).unwrap(), Model::from_bytes(&model.to_bytes().unwrap()).unwrap());
        assert_eq!(loaded.predict(&testing()).unwrap(), all, "{name}");
        assert_eq!(model.predict(&testing().select([7])).unwrap().verdict(0), all.verdict(7), "{name}");
    }
}

#[test]
fn a_share_is_read_off_the_quantiles_and_then_off_the_tail() {
    let reference = Reference { quantiles: &[0.0, 1.0, 3.0], tail_share: 0.1, tail_start: 3.0, tail_length: 2.0 };
    let expected = [(-1.0, 1.0), (1.0, 0.55), (2.0, 0.325), (3.0, 0.1), (5.0, 0.1 / std::f64::consts::E)];
    for (oddness, share) in expected {
        assert!((reference.share(oddness) - share).abs() < 1e-12, "{oddness}: {}", reference.share(oddness));
    }
}

#[test]
fn a_channel_without_values_is_unfamiliar_if_training_always_had_it() {
    for Fitted { name, model, .. } in &*FITTED {
        let predictions = model.predict(&changed(2, 30, |(time, [a, _])| (time, [a, f64::NAN]))).unwrap();
        assert!((0..30).all(|case| predictions.familiarity(case).unwrap() < UNFAMILIAR), "{name}");
    }
}
