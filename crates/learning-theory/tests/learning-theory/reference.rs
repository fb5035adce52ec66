use classifier::{Readout, Sample};
use learning_theory::{
    Prior, Truncation, UniformBound, flow_energy, holdout_bound, kl_inverse, least_variance, vc_bound,
};
use serde_json::Value;

use crate::read::{self, assert_matches, list, number};

const TOLERANCE: f64 = 1e-9;

#[track_caller]
fn check(found: f64, expected: &Value) {
    assert_matches(&[found], expected, TOLERANCE);
}

fn readout(case: &Value, bias: f64) -> Readout {
    Readout { input_map: read::matrix(&case["u"]), direction: read::numbers(&case["omega"]), bias }
}

#[test]
fn the_papers_theorems_match() {
    for case in list(&read::file("bounds")["networks"]) {
        let network = read::network(case);
        check(fitting::linalg::spectral_norm(network.drift()).unwrap(), &case["w0_norm"]);
        check(least_variance(&network).unwrap(), &case["lambda_min"]);
        check(flow_energy(&network).unwrap(), &case["norm_integral"]);
        for setting in list(&case["settings"]) {
            let [theta, lambda, radius, m, delta, excess, order] =
                ["theta", "lambda", "radius", "m", "delta", "epsilon", "order"].map(|key| number(&setting[key]));
            let bound = UniformBound::new(&network, theta, lambda, radius).unwrap();
            check(bound.gap(m as usize, 1.0 - delta).unwrap(), &setting["theorem_3_8"]);
            check(bound.sample_size(excess, 1.0 - delta).unwrap(), &setting["corollary_3_10_theorem_constant"]);
            check(bound.printed_sample_size(excess, 1.0 - delta).unwrap(), &setting["corollary_3_10_printed"]);
            check(
                Truncation::new(&network).unwrap().risk_bound(lambda, radius, order as usize).unwrap(),
                &setting["theorem_4_8"],
            );
        }
    }
}

#[test]
fn both_sides_of_lemma_4_7_match() {
    for case in list(&read::file("bounds")["lemma_4_7"]) {
        let (network, readout, paths) = (read::network(case), readout(case, 0.0), read::paths([case]));
        let score = |law: linsde::Law| readout.filter(&law).unwrap().score(&law.legendre().moments(&paths).unwrap());
        let l1_norm = network.clock().l1_norm(paths.get(0));
        check(l1_norm, &case["l1_norm"]);
        check(score(network.law().unwrap()), &case["score"]);
        for cut in list(&case["orders"]) {
            let order = number(&cut["order"]) as usize;
            check(score(network.truncated_law(order).unwrap()), &cut["truncated"]);
            check(Truncation::new(&network).unwrap().score_bound(&readout, l1_norm, order).unwrap(), &cut["bound"]);
        }
    }
}

#[test]
fn the_limits_match() {
    let file = read::file("bounds");
    for case in list(&file["equation_4"]) {
        let [risk, n, m, delta] = ["risk", "n", "m", "delta"].map(|key| number(&case[key]));
        check(vc_bound(risk, n as usize, m as usize, 1.0 - delta).unwrap(), &case["bound"]);
    }
    for case in list(&file["kl_inverse"]) {
        check(kl_inverse(number(&case["q"]), number(&case["budget"])).unwrap(), &case["upper"]);
    }
    for case in list(&file["clopper_pearson"]) {
        let [errors, trials, delta] = ["errors", "trials", "delta"].map(|key| number(&case[key]));
        check(holdout_bound(errors as usize, trials as usize, 1.0 - delta).unwrap(), &case["upper"]);
    }
}

#[test]
fn the_certificate_matches() {
    let case = &read::file("bounds")["certificate"];
    let (law, paths, positive) =
        (read::network(case).law().unwrap(), read::paths(list(&case["paths"])), read::positive(&case["labels"]));
    let readout = readout(case, number(&case["b"]));
    let filter = readout.filter(&law).unwrap();
    check(filter.deviation.powi(2), &case["variance"]);
    check((fitting::linalg::norm(&filter.weights) / filter.deviation).powi(2), &case["filter_norm_squared"]);
    check(readout.risk(&law, &Sample::new(&law, &paths, &positive, None).unwrap()).unwrap(), &case["risk"]);
    let prior = Prior { radius: number(&case["rho"]), constant: number(&case["c"]), profile: vec![1.0] };
    let certificate = prior.certify(&law, &readout, &paths, &positive, 1.0 - number(&case["delta"])).unwrap();
    check(certificate.outside as f64, &case["outside"]);
    check(certificate.clipped_risk, &case["clipped_risk"]);
    check(certificate.divergence, &case["kl"]);
    check(certificate.bound, &case["bound"]);
}
