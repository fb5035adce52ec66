use classifier::{Readout, Sample, Svm, normal};
use faer::Mat;
use fitting::linalg::{product, symmetric_eigen};
use serde_json::Value;

use crate::read::{self, assert_matches, entries, list, number};

#[test]
fn the_normal_law_matches() {
    for case in list(&read::file("risk")["normal"]) {
        let z = number(&case["z"]);
        assert_matches(&[normal::cdf(z)], &case["cdf"], 1e-12);
        assert_matches(&[normal::log_cdf(z)], &case["log_cdf"], 1e-12);
        assert_matches(&[normal::density_over_cdf(z)], &case["pdf_over_cdf"], 1e-12);
    }
}

#[test]
fn the_loss_and_its_gradient_match() {
    let file = read::file("risk");
    let (law, paths, positive) =
        (read::network(&file).law().unwrap(), read::paths(list(&file["paths"])), read::positive(&file["labels"]));
    let check = |case: &Value, sample: &Sample, loss: &str, tolerance: f64| {
        let (input_map, direction) = (read::matrix(&file["u"]), read::numbers(&file["omega"]));
        let readout = Readout { input_map, direction, bias: number(&case["b"]) };
        assert_matches(&[readout.risk(&law, sample).unwrap()], &case[loss], tolerance);
        let gradient = readout.gradient(&law, sample).unwrap();
        assert_matches(&entries(gradient.input_map.as_ref()), &case["grad_u"], tolerance);
        assert_matches(&gradient.direction, &case["grad_omega"], tolerance);
        assert_matches(&[gradient.bias], &case["grad_b"], tolerance);
        readout.signed_margins(&law, sample).unwrap()[0]
    };
    check(&file["empirical"], &Sample::new(&law, &paths, &positive, None).unwrap(), "risk", 1e-12);
    for case in list(&file["losses"]) {
        let (at, tolerance) =
            (number(&case["path"]) as usize, if number(&case["margin"]).abs() > 10.5 { 1e-10 } else { 1e-12 });
        let margin =
            check(case, &Sample::new(&law, &paths.select([at]), &positive[at..=at], None).unwrap(), "loss", tolerance);
        assert_matches(&[margin], &case["margin"], tolerance);
        assert_matches(&[normal::log_cdf(-margin)], &case["log_loss"], tolerance);
    }
}

#[test]
fn the_svm_matches() {
    let file = read::file("svm");
    let (law, paths, input_map) =
        (read::network(&file).law().unwrap(), read::paths(list(&file["paths"])), read::matrix(&file["u"]));
    let (values, vectors) = symmetric_eigen(law.covariance()).unwrap();
    let power =
        |p: f64| product(Mat::from_fn(4, 4, |i, j| vectors[(i, j)] * values[j].powf(p)).as_ref(), vectors.transpose());
    let whitened = product(law.means(input_map.as_ref(), &paths).unwrap().as_ref(), power(-0.5).as_ref());
    assert_matches(&entries(whitened.as_ref()), &file["whitened_means"], 1e-11);
    let sample = Sample::new(&law, &paths, &read::positive(&file["labels"]), None).unwrap();
    for case in list(&file["cases"]) {
        let fit = Svm { lambda: number(&case["lambda"]) }.fit(&law, input_map.as_ref(), &sample).unwrap();
        let alpha = product(power(0.5).as_ref(), Mat::from_fn(4, 1, |i, _| fit.readout.direction[i]).as_ref());
        assert_matches(&[fit.objective], &case["objective"], 1e-9);
        assert_matches(&fit.readout.direction, &case["omega"], 1e-7);
        assert_matches(alpha.col_as_slice(0), &case["alpha"], 1e-7);
        assert_matches(&fit.dual, &case["dual"], 1e-6);
        assert!((fit.readout.bias - read::numbers(&case["b_range"]).iter().sum::<f64>() / 2.0).abs() < 1e-7);
    }
}
