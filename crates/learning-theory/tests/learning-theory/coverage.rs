//! Each guarantee, over repeated samples from a law whose true risk is known.

use classifier::{Erm, Estimator, Filter, Sample, normal::cdf};
use faer::Mat;
use fitting::linalg::dot;
use fitting::metrics::mean;
use fitting::{Rng, Seed, normal};
use learning_theory::{
    ConformalIntervals, ConformalSets, PacBayes, UniformBound, group_bound, grouped_conformal_threshold, holdout_bound,
};
use paths::{Legendre, Paths};
use rand::RngExt;

/// Class ±1 is ± this path, plus independent normal noise at each point.
const SIGNAL: [f64; 4] = [0.2, 0.9, 0.6, 0.5];
const SCATTER: f64 = 0.6;

fn draw(cases: usize, rng: &mut Rng) -> (Paths<'static>, Vec<usize>) {
    let labels: Vec<usize> = (0..cases).map(|_| rng.random_range(0..2)).collect();
    let values =
        labels.iter().flat_map(|&label| SIGNAL.map(|level| level * [-1.0, 1.0][label] + SCATTER * normal(rng)));
    (Paths::regular(Vec::from_iter(values), 1, 4).unwrap(), labels)
}

/// The score is linear in the four values, so it is Gaussian in each class.
fn true_risk(filter: &Filter, legendre: &Legendre, network_noise: f64) -> f64 {
    let hats = Paths::regular(Vec::from_iter((0..16).map(|at| f64::from(at % 5 == 0))), 1, 4).unwrap();
    let slopes =
        Vec::from_iter(legendre.moments(&hats).unwrap().chunks(legendre.terms()).map(|hat| dot(hat, &filter.weights)));
    let deviation = (SCATTER.powi(2) * dot(&slopes, &slopes) + network_noise.powi(2)).sqrt();
    mean([-1.0, 1.0].map(|sign| cdf(-(dot(&slopes, &SIGNAL) + sign * filter.intercept) / deviation)))
}

#[test]
fn the_pac_bayes_certificate_holds_and_says_something() {
    let (pac_bayes, estimator) = (
        PacBayes { confidence: 0.9, priors: None },
        Estimator { units: 6, noise_scale: Some(0.5), ..Estimator::default() },
    );
    let mut broken = 0;
    for seed in 0..100 {
        let (paths, labels) = draw(300, &mut Seed(seed).rng());
        let (model, _, certificate) = pac_bayes.fit(&estimator, &paths, &labels).unwrap();
        let (filter, legendre) = (&model.parts().tasks[0].filter, model.legendre());
        let holds = true_risk(filter, legendre, filter.deviation) <= certificate.bound
            && true_risk(filter, legendre, 0.0) <= certificate.noiseless_bound;
        broken += usize::from(!holds);
        assert!(certificate.bound < 0.3, "{certificate:?}");
    }
    assert!(broken <= 10);
}

#[test]
fn theorem_3_8_holds_where_it_says_something() {
    let network = Estimator { units: 3, ..Estimator::default() }.network(16.0).unwrap();
    // A path of this law passes the radius with a chance below 1e-12.
    let (law, gap) =
        (network.law().unwrap(), UniformBound::new(&network, 0.1, 1.0, 4.0).unwrap().gap(4000, 0.9).unwrap());
    assert!(gap < 0.5);
    for seed in 0..10 {
        let (paths, labels) = draw(4000, &mut Seed(seed).rng());
        let sample = Sample::new(&law, &paths, &Vec::from_iter(labels.iter().map(|&label| label == 1)), None).unwrap();
        let fit = Erm { bias_bound: Some(0.1), ..Erm::default() }.fit(&law, &sample).unwrap();
        let filter = fit.readout.filter(&law).unwrap();
        assert!((true_risk(&filter, law.legendre(), filter.deviation) - fit.risk).abs() < gap);
    }
}

#[test]
fn the_holdout_bound_fails_at_most_and_nearly_as_often_as_stated() {
    let mut rng = Seed(1).rng();
    let limits: Vec<f64> = (0..=200).map(|errors| holdout_bound(errors, 200, 0.9).unwrap()).collect();
    for rate in [0.03, 0.2, 0.5] {
        let broken =
            mean((0..4000).map(|_| f64::from(limits[(0..200).filter(|_| rng.random_bool(rate)).count()] < rate)));
        assert!((0.04..0.11).contains(&broken), "{rate}: {broken}");
    }
}

#[test]
fn conformal_sets_and_intervals_cover_at_their_level() {
    const TRIALS: usize = 10_000;
    let (mut rng, mut covered) = (Seed(1).rng(), [0.0; 2]);
    for _ in 0..TRIALS {
        let labels: Vec<usize> = (0..20).map(|_| rng.random_range(0..4)).collect();
        let scores = Mat::from_fn(20, 4, |case, class| f64::from(class == labels[case]) / 2.0 + normal(&mut rng));
        let sets = ConformalSets::calibrate(scores.subrows(0, 19), &labels[..19], 0.9).unwrap();
        covered[0] += f64::from(sets.set(&Vec::from_iter(scores.row(19).iter().copied())).contains(&labels[19]));
        let (predicted, truth) =
            (scores.col_as_slice(0), Vec::from_iter(scores.col(1).iter().map(|score| score.exp())));
        let (low, high) =
            ConformalIntervals::calibrate(&predicted[..19], &truth[..19], 0.9).unwrap().interval(predicted[19]);
        covered[1] += f64::from((low..=high).contains(&truth[19]));
    }
    assert!(covered.iter().all(|count| (count / TRIALS as f64 - 0.9).abs() < 0.01), "{covered:?}");
}

#[test]
fn the_group_bound_holds_where_a_group_is_all_right_or_all_wrong() {
    assert!((group_bound(&[0.0; 10], 0.95).unwrap() - (1.0 - 0.05f64.powf(0.1))).abs() < 1e-12);
    let mut rng = Seed(8).rng();
    let mut fails = |_| {
        let rates: Vec<f64> = (0..12).map(|_| f64::from(rng.random::<f64>() < 0.3)).collect();
        f64::from(group_bound(&rates, 0.9).unwrap() < 0.3)
    };
    let failures = mean((0..2000).map(&mut fails));
    assert!(failures > 0.0 && failures <= 0.1, "{failures}");
}

#[test]
fn a_grouped_threshold_covers_a_new_group_at_its_level() {
    let mut rng = Seed(9).rng();
    // Groups differ much more than their cases do, and those with low scores are the largest.
    let mut group = || {
        let own = normal(&mut rng);
        Vec::from_iter((0..if own < 0.0 { 30 } else { 3 }).map(|_| own + 0.2 * normal(&mut rng)))
    };
    let covered = |_| {
        let threshold = grouped_conformal_threshold(&Vec::from_iter((0..20).map(|_| group())), 0.8).unwrap();
        mean(group().into_iter().map(|score| f64::from(score <= threshold)))
    };
    let coverage = mean((0..3000).map(covered));
    assert!((0.785..0.86).contains(&coverage), "{coverage}");
}
