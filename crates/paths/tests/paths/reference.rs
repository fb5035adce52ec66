//! Values computed independently, at 50 digits or in closed form.

use paths::{Clock, Error, Legendre, Paths, gauss_legendre};
use serde_json::Value;

use crate::{assert_close, assert_within, curve};

/// Rows of numbers, turned so that each column is contiguous.
fn columns(rows: &Value) -> Vec<f64> {
    let rows: Vec<Vec<f64>> = serde_json::from_value(rows.clone()).unwrap();
    (0..rows[0].len()).flat_map(|column| rows.iter().map(move |row| row[column])).collect()
}

#[test]
fn moments_signatures_and_norms_match_the_reference() {
    let file: Value = serde_json::from_str(include_str!("../../../../tests/reference/signature.json")).unwrap();
    let terms = file["order"].as_u64().unwrap() as usize + 1;
    for case in file["cases"].as_array().unwrap() {
        let times: Vec<f64> = serde_json::from_value(case["times"].clone()).unwrap();
        let values = columns(&case["values"]);
        let paths = Paths::on_grid(&values, values.len() / times.len(), &times).unwrap();
        let clock = Clock::stretched(paths.get(0).duration()).unwrap();
        let legendre = Legendre::new(terms, clock).unwrap();
        let moments = legendre.moments(&paths).unwrap();
        assert_close(&moments, &columns(&case["legendre"]), 1e-13);
        for signature in [legendre.signature(&paths).unwrap(), legendre.signature_from_moments(&moments).unwrap()] {
            for level in 0..terms {
                let found: Vec<f64> = signature[level..].iter().step_by(terms).copied().collect();
                let expected: Vec<f64> = serde_json::from_value(case["signature"][level].clone()).unwrap();
                assert_close(&found, &expected, 1e-13);
            }
        }
        assert_close(&[clock.l1_norm(paths.get(0))], &[case["l1_norm"].as_f64().unwrap()], 1e-13);
        assert_close(&[clock.l2_norm(paths.get(0))], &[case["l2_norm"].as_f64().unwrap()], 1e-13);
    }
}

#[test]
fn gauss_legendre_is_exact_below_twice_its_count() {
    for count in [1, 2, 3, 10, 200] {
        let rule = gauss_legendre(count, 0.0, 1.0);
        for power in 0..2 * count as i32 {
            let integral = rule.iter().map(|(node, weight)| weight * node.powi(power)).sum();
            assert_close(&[integral], &[1.0 / f64::from(power + 1)], 1e-13);
        }
    }
}

#[test]
fn high_degrees_keep_parsevals_identity() {
    let paths = curve(&[0.0, 0.001, 0.3, 0.9, 1.0], &[1.0, -2.0, 0.5, 3.0, 0.0]);
    let moments = Legendre::new(5000, Clock::UNIT).unwrap().moments(&paths).unwrap();
    let norm = moments.iter().map(|moment| moment * moment).sum::<f64>().sqrt();
    assert_close(&[norm], &[Clock::UNIT.l2_norm(paths.get(0))], 1e-9);
}

#[test]
fn a_long_line_has_two_moments() {
    let values: Vec<f64> = (0..=100_000).map(|point| f64::from(point) / 1e5).collect();
    let moments = Legendre::new(5, Clock::UNIT).unwrap().moments(&Paths::regular(&values, 1, 100_001).unwrap());
    assert_within(&moments.unwrap(), &[0.5, 0.5 / 3f64.sqrt(), 0.0, 0.0, 0.0], 1e-14);
}

#[test]
fn elapsed_time_holds_a_short_case_and_squeezes_a_long_one() {
    let (elapsed, stretched) = (Clock::elapsed(2.0, 10.0).unwrap(), Clock::stretched(2.0).unwrap());
    let summary = |clock: Clock, times: &[f64], values: &[f64]| {
        let (legendre, paths) = (Legendre::new(6, clock).unwrap(), curve(times, values));
        let norms = vec![clock.l1_norm(paths.get(0)), clock.l2_norm(paths.get(0))];
        [legendre.moments(&paths).unwrap(), legendre.signature(&paths).unwrap(), norms].concat()
    };
    let held = summary(stretched, &[0.0, 6.0, 10.0], &[1.0, 1.0, -3.0]);
    assert_close(&summary(elapsed, &[50.0, 54.0], &[1.0, -3.0]), &held, 1e-15);
    assert_close(&summary(elapsed, &[0.0, 60.0, 100.0], &[1.0, 1.0, -3.0]), &held, 1e-15);
    assert_close(&summary(elapsed, &[7.0], &[4.0]), &summary(stretched, &[0.0, 1.0], &[4.0, 4.0]), 1e-15);
    assert_within(&[elapsed.position(4.0, 1.0), elapsed.time(4.0, 1.4)], &[1.4, 1.0], 1e-14);
}

#[test]
fn bad_parameters_and_overflow_are_errors() {
    assert!(Clock::stretched(f64::NAN).is_err() && Clock::elapsed(1.0, 0.0).is_err());
    assert_eq!(Legendre::new(0, Clock::UNIT), Err(Error::Terms { terms: 0 }));
    let legendre = Legendre::new(3, Clock::UNIT).unwrap();
    assert_eq!(
        Legendre::new(3, Clock::stretched(9.0).unwrap()).unwrap().moments(&curve(&[0.0], &[f64::MAX])),
        Err(Error::Overflow)
    );
    assert_eq!(legendre.signature_from_moments(&[0.0; 4]), Err(Error::TermCount { terms: 3, found: 4 }));
}
