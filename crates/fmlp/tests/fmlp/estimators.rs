//! The paper's estimator and the default one.

use faer::Mat;
use fitting::metrics::{accuracy, best_classes, log_loss};
use fitting::{Seed, normal_matrix};
use fmlp::{Basis, Error, Estimator, Sieve, Space};
use paths::{Clock, Paths};

use crate::{assert_near, waves};

fn targets(drawn: &[[f64; 3]], outputs: usize) -> Mat<f64> {
    let entry = |case: usize, output: usize| {
        let [a, b, c] = drawn[case];
        [(a + b).tanh() + 0.5 * c, 1e6 + 1e3 * (b - c).tanh()][output]
    };
    Mat::from_fn(drawn.len(), outputs, entry)
}

fn rmse(found: &Mat<f64>, expected: &Mat<f64>, output: usize) -> f64 {
    fitting::metrics::rmse(expected.col_as_slice(output), found.col_as_slice(output))
}

#[test]
fn the_sieve_holds_its_bound_and_fits_within_it() {
    let (paths, drawn) = waves(100, 1);
    let (coordinates, targets) =
        (Basis::new(Space::Legendre, 6).unwrap().project(&paths, Clock::UNIT).unwrap(), targets(&drawn, 1));
    let fit = |sieve: Sieve| {
        let network = Sieve { restarts: 2, ..sieve }.fit(coordinates.as_ref(), targets.as_ref()).unwrap().network;
        let error = rmse(&network.evaluate(coordinates.as_ref()).unwrap(), &targets, 0);
        (network.outputs().norm_l1(), network.offsets()[0], error)
    };
    let suggested = Sieve::suggested(100);
    assert_eq!((suggested.units, suggested.bound), (5, 100f64.powf(0.125)));
    let (size, offset, tight_error) = fit(Sieve { bound: 1.0, unit_targets: false, ..suggested });
    assert!((0.99..=1.0).contains(&size) && offset == 0.0, "{size}, {offset}");
    let (size, offset, error) = fit(suggested);
    assert!(fit(Sieve { bound: 1e6, ..suggested }).2 < 0.01, "a loose bound must not slow the search");
    let (least, most) = (targets.as_ref().min().unwrap(), targets.as_ref().max().unwrap());
    assert!(size <= suggested.bound * (most - least) && offset == least);
    assert!(error < 0.05 && tight_error > 0.3, "{error}, {tight_error}");
}

#[test]
fn regression_learns_one_output_or_several_in_any_units() {
    let ((train, drawn), (test, unseen)) = (waves(120, 1), waves(100, 2));
    for outputs in [1, 2] {
        let (model, report) = Estimator::default().regress(&train, targets(&drawn, outputs).as_ref(), None).unwrap();
        for (output, unit) in [1.0, 1e3].into_iter().enumerate().take(outputs) {
            let error = rmse(&model.predict(&test).unwrap(), &targets(&unseen, outputs), output);
            assert!(error < 0.03 * unit, "{error}: {report:?}");
        }
    }
}

#[test]
fn classification_learns_a_curved_boundary_with_the_same_bits_in_any_batch_and_pool() {
    let ((train, drawn), (test, unseen)) = (waves(200, 1), waves(300, 2));
    let labels = |drawn: &[[f64; 3]]| drawn.iter().map(|[a, b, _]| usize::from(a * b > 0.0)).collect::<Vec<_>>();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Estimator::default().classify(&train, &labels(&drawn), 2, None).unwrap().0)
    });
    assert_eq!(one, three);
    let probabilities = one.predict(&test).unwrap();
    assert!(accuracy(&labels(&unseen), &best_classes(probabilities.as_ref())) > 0.93);
    assert!(log_loss(&labels(&unseen), probabilities.as_ref()) < 0.2);
    assert_eq!(one.predict(&test.select([77])).unwrap().row(0), probabilities.row(77));
}

#[test]
fn coordinates_may_have_any_magnitude() {
    let drawn = waves(20, 1).1;
    for unit in [1e-200, 1e200] {
        let (coordinates, targets) = (Mat::from_fn(20, 3, |case, k| unit * drawn[case][k]), targets(&drawn, 1));
        let (network, _) =
            Estimator::default().regress_coordinates(coordinates.as_ref(), targets.as_ref(), None).unwrap();
        assert!(rmse(&network.evaluate(coordinates.as_ref()).unwrap(), &targets, 0) < 0.1);
    }
}

#[test]
fn weights_move_the_fit() {
    let paths = Paths::regular(vec![1.0; 60], 1, 2).unwrap();
    let weights: Vec<f64> = (0..30).map(|case| [3.0, 1.0, 0.0][case % 3]).collect();
    let targets = Mat::from_fn(30, 1, |case, _| [0.0, 4.0, 1e300][case % 3]);
    let (model, _) = Estimator::default().regress(&paths, targets.as_ref(), Some(&weights)).unwrap();
    assert_near(model.predict(&paths).unwrap()[(0, 0)], 1.0, 1e-2);
}

#[test]
fn sparse_curves_constant_channels_and_constant_targets_give_sensible_fits() {
    // Two points a curve for twenty basis functions, beside a constant channel.
    let ends = |case: usize| [(case as f64).sin(), (case as f64 * 0.37).cos()];
    let paths =
        Paths::regular((0..40).flat_map(|case| [ends(case), [5.0; 2]].concat()).collect::<Vec<_>>(), 2, 2).unwrap();
    let estimator = Estimator { basis: Some(Basis::new(Space::Fourier, 20).unwrap()), ..Estimator::default() };
    let rises = Mat::from_fn(40, 1, |case, _| ends(case)[1] - ends(case)[0]);
    for (targets, tolerance) in [(rises, 0.01), (Mat::full(40, 1, 0.1), 0.0)] {
        let (model, _) = estimator.regress(&paths, targets.as_ref(), None).unwrap();
        assert!(rmse(&model.predict(&paths).unwrap(), &targets, 0) <= tolerance);
    }
    let (model, _) = estimator.regress(&paths.select([3]), Mat::full(1, 1, 2.5).as_ref(), None).unwrap();
    assert_eq!(model.predict(&paths).unwrap(), Mat::full(40, 1, 2.5));
}

#[test]
fn a_class_with_one_member_keeps_a_probability() {
    for labels in [vec![0, 1], vec![0, 0, 0, 1, 1, 1, 2]] {
        let (paths, last) = (waves(labels.len(), 3).0, labels.len() - 1);
        let (model, _) = Estimator::default().classify(&paths, &labels, labels[last] + 1, None).unwrap();
        assert!(model.predict(&paths).unwrap()[(last, labels[last])] > 0.1);
    }
}

#[test]
fn bad_input_is_an_error() {
    let (paths, estimator) = (waves(4, 1).0, Estimator::default());
    assert_eq!(estimator.classify(&paths, &[1; 4], 2, None), Err(Error::OneClass));
    assert_eq!(estimator.classify(&paths.select([]), &[], 2, None), Err(Error::Empty));
    assert_eq!(estimator.classify(&paths, &[0, 1, 2, 0], 2, None), Err(Error::Label { case: 2, label: 2, classes: 2 }));
    assert!(estimator.regress(&paths, Mat::full(4, 1, f64::NAN).as_ref(), None).is_err());
    assert!(estimator.regress(&paths, Mat::zeros(3, 1).as_ref(), None).is_err());
    assert!(
        Estimator { penalty: Some(f64::NAN), ..Estimator::default() }.classify(&paths, &[0, 1, 0, 1], 2, None).is_err()
    );
    let (model, _) = estimator.regress(&paths, Mat::zeros(4, 1).as_ref(), None).unwrap();
    assert!(model.predict(&paths.select_channels(&[Some(0), None])).is_err());
}

#[test]
fn many_classes_are_told_apart_after_a_pilot_on_a_few() {
    let labels = Vec::from_iter((0..390).map(|case| case % 130));
    let centres = normal_matrix(130, 6, &mut Seed(1).rng());
    let draw = |seed: u64| {
        let noise = normal_matrix(labels.len(), 6, &mut Seed(seed).rng());
        Mat::from_fn(labels.len(), 6, |case, k| centres[(labels[case], k)] + 0.1 * noise[(case, k)])
    };
    let estimator = Estimator { networks: Some(2), ..Estimator::default() };
    let (network, _, report) = estimator.classify_coordinates(draw(2).as_ref(), &labels, 130, None).unwrap();
    let found = accuracy(&labels, &best_classes(network.evaluate(draw(3).as_ref()).unwrap().as_ref()));
    assert!(found > 0.95 && report.trials.len() <= 6, "{found} {:?}", report.trials);
}
