use classifier::{Classifier, Erm, Error, Estimator, Method, Sample, normal};
use fitting::Seed;
use fitting::metrics::{accuracy, best_classes, mean};
use paths::Paths;

use crate::read::{assert_close, entries};
use crate::{cases, cycle};

fn small() -> Estimator {
    Estimator { units: 10, ..Estimator::default() }
}

fn kinds() -> [Estimator; 5] {
    [
        small(),
        Estimator { method: Method::Svm, ..small() },
        Estimator { noise_scale: Some(0.0), ..small() },
        Estimator { reservoir: true, ..small() },
        Estimator { bias_bound: Some(0.5), noise_scale: Some(0.3), ..small() },
    ]
}

#[test]
fn every_kind_learns_two_and_five_classes() {
    for (estimator, classes) in kinds().iter().flat_map(|estimator| [(estimator, 2), (estimator, 5)]) {
        let labels = cycle(100, classes);
        let (model, report) = estimator.fit(&cases(&labels, 4, 0.5, 1), &labels, classes, None).unwrap();
        let predicted = best_classes(model.predict(&cases(&labels, 4, 0.5, 2)).unwrap().as_ref());
        assert!(
            accuracy(&labels, &predicted) > 0.93 && report.held_out.as_ref().unwrap().accuracy > Some(0.93),
            "{estimator:?} {report:?}"
        );
    }
}

#[test]
fn many_classes_are_told_apart() {
    let labels = cycle(210, 70);
    for estimator in &kinds()[..2] {
        let (model, report) = estimator.fit(&cases(&labels, 8, 0.2, 1), &labels, 70, None).unwrap();
        let found = accuracy(&labels, &best_classes(model.predict(&cases(&labels, 8, 0.2, 2)).unwrap().as_ref()));
        assert!(found > 0.95, "{found} {report:?}");
    }
}

#[test]
fn a_weak_signal_is_found_under_a_loud_level() {
    // Three shapes, fifty times smaller than the scatter of the cases' levels.
    let (labels, mut rng) = (cycle(150, 3), Seed(1).rng());
    let values = labels.iter().flat_map(|&label| {
        let (level, angle) = (fitting::normal(&mut rng), label as f64 * 2.1);
        [0.0, angle.cos(), angle.sin(), 0.0].map(|shape| level + 0.02 * shape + 0.002 * fitting::normal(&mut rng))
    });
    let paths = Paths::regular(Vec::from_iter(values), 1, 4).unwrap();
    let (_, report) = Estimator::default().fit(&paths, &labels, 3, None).unwrap();
    assert!(report.held_out.as_ref().unwrap().accuracy > Some(0.97), "{report:?}");
}

#[test]
fn probabilities_are_calibrated_on_unbalanced_classes() {
    let labels: Vec<usize> = (0..3000).map(|case| usize::from(case % 8 == 0)).collect();
    let (model, _) = small().fit(&cases(&labels, 2, 6.0, 1), &labels, 2, None).unwrap();
    let probabilities = model.predict(&cases(&labels, 2, 6.0, 2)).unwrap();
    for likely in [false, true] {
        let group = (0..3000).filter(|&case| (probabilities[(case, 1)] > 0.15) == likely);
        // Three standard errors, of the calibration and of this mean together.
        let excess = mean(group.map(|case| probabilities[(case, 1)] - labels[case] as f64));
        assert!(excess.abs() < 0.07, "{likely}: {excess}");
    }
    let weighted = Estimator { class_weights: Some(vec![1.0, 7.0]), ..small() };
    let (model, _) = weighted.fit(&cases(&labels, 2, 6.0, 1), &labels, 2, None).unwrap();
    let shifted = model.predict(&cases(&cycle(3000, 2), 2, 6.0, 2)).unwrap();
    assert_close(&[mean(shifted.col(1).iter().copied())], &[0.5], 0.08);
}

#[test]
fn stochastic_predictions_err_as_the_loss_says() {
    let labels = cycle(4000, 2);
    let paths = cases(&labels, 2, 1.0, 1);
    let (model, _) = Estimator { noise_scale: Some(25.0), ..small() }.fit(&paths, &labels, 2, None).unwrap();
    let (scores, calibration) = (model.scores(&paths).unwrap(), model.calibration());
    let shift = (calibration.offsets()[1] - calibration.offsets()[0]) / (2.0 * calibration.slope());
    let expected = mean((0..4000).map(|case| {
        normal::cdf(
            (scores[(case, labels[case])] + shift * [-1.0, 1.0][labels[case]])
                / model.parts().tasks[0].filter.deviation,
        )
    }));
    let drawn = model.sample(&paths, Seed(5)).unwrap();
    assert!(expected < 0.9, "{expected}");
    assert_close(&[accuracy(&labels, &drawn)], &[expected], 0.03);
    assert_eq!(model.sample(&paths.select(100..200), Seed(5)).unwrap(), drawn[100..200]);
}

#[test]
fn odd_samples_give_sound_probabilities() {
    let lonely = [cycle(30, 2), vec![2]].concat();
    for estimator in kinds() {
        // A class of one case may lose to a neighbour of fifteen, but it is most probable for its own case.
        let paths = cases(&lonely, 3, 0.1, 1);
        let probabilities = estimator.fit(&paths, &lonely, 3, None).unwrap().0.predict(&paths).unwrap();
        assert_eq!(best_classes(probabilities.as_ref())[..30], lonely[..30], "{estimator:?}");
        assert_eq!(fitting::argmax(probabilities.col(2).iter().copied()), 30, "{estimator:?}");
        for (labels, classes) in [(&[0, 1, 2][..], 3), (&[0, 1], 2)] {
            let paths = cases(labels, 3, 0.1, 1);
            let (model, _) = estimator.fit(&paths, labels, classes, None).unwrap();
            assert_eq!(best_classes(model.predict(&paths).unwrap().as_ref()), labels, "{estimator:?}");
        }
        let constant = Paths::regular(vec![2.0; 40], 2, 2).unwrap();
        let (model, _) = estimator.fit(&constant, &cycle(10, 2), 2, None).unwrap();
        assert_close(&entries(model.predict(&constant).unwrap().as_ref()), &[0.5; 20], 0.1);
    }
}

#[test]
fn threads_and_batches_change_no_bit() {
    let labels = cycle(6000, 3);
    let paths = cases(&labels, 1, 2.0, 1);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Estimator { noise_scale: Some(1.0), ..small() }.fit(&paths, &labels, 3, None).unwrap())
    });
    assert_eq!(one, three);
    let model = Classifier::from_parts(one.0.parts().clone()).unwrap();
    assert_eq!(model.predict(&paths.select([77])).unwrap().as_ref(), one.0.predict(&paths).unwrap().subrows(77, 1));
}

#[test]
fn bad_input_is_refused() {
    let labels = cycle(6, 2);
    let paths = cases(&labels, 2, 1.0, 1);
    assert_eq!(small().fit(&paths.select([]), &[], 2, None).err(), Some(Error::Empty));
    assert_eq!(small().fit(&paths, &[1; 6], 2, None).err(), Some(Error::OneClass));
    assert_eq!(small().fit(&paths, &labels, 3, None).err(), Some(Error::AbsentClass { class: 2 }));
    assert!(matches!(small().fit(&paths, &labels, 1, None), Err(Error::Label { case: 1, .. })));
    let wrong = [
        Estimator { noise_scale: Some(-1.0), ..small() },
        Estimator { lambda: Some(f64::NAN), ..small() },
        Estimator { input_bound: 0.0, ..small() },
        Estimator { units: usize::MAX, reservoir: true, ..small() },
        Estimator { class_weights: Some(vec![1.0]), ..small() },
    ];
    assert!(wrong.iter().all(|estimator| estimator.fit(&paths, &labels, 2, None).is_err()));
    let (model, _) = small().fit(&paths, &labels, 2, None).unwrap();
    assert!(matches!(model.predict(&cases(&labels, 3, 1.0, 1)), Err(Error::Count { expected: 2, found: 3, .. })));
    let mut damaged = model.parts().clone();
    damaged.tasks[0].filter.weights.pop();
    assert!(Classifier::from_parts(damaged).is_err());
}

#[test]
fn confining_the_folds_leaves_the_final_risk_as_low_as_a_free_search() {
    let labels = cycle(60, 2);
    let positive = Vec::from_iter(labels.iter().map(|&label| label == 1));
    for (units, channels, noise) in [(100, 1, 10.0), (100, 20, 30.0), (32, 100, 60.0)] {
        let paths = cases(&labels, channels, 4.0, 1);
        let estimator = Estimator { units, noise_scale: Some(noise), ..Estimator::default() };
        let (_, report) = estimator.fit(&paths, &labels, 2, None).unwrap();
        let law = estimator.network(noise).unwrap().law().unwrap();
        let free = Erm::default().fit(&law, &Sample::new(&law, &paths, &positive, None).unwrap()).unwrap();
        assert!(free.risk > 1e-3 && (report.risk / free.risk - 1.0).abs() < 0.01, "{} for {}", report.risk, free.risk);
    }
}
