//! What a finite order shows of Theorem 4.5, which says that the whole signature determines the path.

use paths::{Clock, Legendre, Paths};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{assert_within, config, curve, stamps};

/// A function on [0, 1], sampled so finely that the straight pieces are within 10⁻⁶ of it.
fn sampled(function: impl Fn(f64) -> f64) -> Paths<'static> {
    let values: Vec<f64> = (0..=8000).map(|point| function(f64::from(point) / 8000.0)).collect();
    Paths::regular(values, 1, 8001).unwrap()
}

/// |det|, as a share of the product of the rows' lengths, by Gram–Schmidt.
fn relative_volume(mut rows: Vec<Vec<f64>>) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut volume = 1.0 / rows.iter().map(|row| dot(row, row).sqrt()).product::<f64>();
    while let Some(pivot) = rows.pop() {
        volume *= dot(&pivot, &pivot).sqrt();
        for row in &mut rows {
            let share = dot(row, &pivot) / dot(&pivot, &pivot);
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= share * pivot);
        }
    }
    volume
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn order_n_recovers_a_polynomial_of_degree_n(coefficients in vec(-1.0..1.0, 1..8)) {
        let polynomial = |s: f64| coefficients.iter().fold(0.0, |sum, coefficient| sum * s + coefficient);
        let legendre = Legendre::new(coefficients.len(), Clock::UNIT)?;
        let moments = legendre.moments_from_signature(&legendre.signature(&sampled(polynomial))?)?;
        let expected: Vec<f64> = (0..=10).map(|point| polynomial(f64::from(point) / 10.0)).collect();
        assert_within(legendre.rebuild(&moments, 1, 11)?.get(0).channel(0).values, &expected, 1e-6);
    }

    /// The map from the N + 1 values to the signature is linear, so it separates all paths if it is regular.
    #[test]
    fn order_n_separates_paths_on_the_same_knots(steps in vec(0.5..1.5, 1..7)) {
        let (times, legendre) = (stamps(&steps), Legendre::new(steps.len() + 1, Clock::UNIT)?);
        let image_of_hat = |knot: usize| {
            let values: Vec<f64> = (0..times.len()).map(|at| f64::from(at == knot)).collect();
            legendre.moments_from_signature(&legendre.signature(&curve(&times, &values)).unwrap()).unwrap()
        };
        prop_assert!(relative_volume((0..times.len()).map(image_of_hat).collect()) > 1e-3);
    }

    #[test]
    fn the_reconstruction_error_falls_with_the_order(values in vec(-1.0..1.0, 4..9)) {
        let paths = Paths::regular(&values, 1, values.len())?;
        let (path, channel) = (paths.get(0), paths.get(0).channel(0));
        let errors = [2, 12, 48, 192].map(|terms| {
            let legendre = Legendre::new(terms, Clock::UNIT).unwrap();
            let moments = legendre.moments(&paths).unwrap();
            let miss = |s: f64| legendre.value_at(&moments, s) - channel.value_at(s * path.duration()).unwrap();
            (0..500).map(|point| miss((f64::from(point) + 0.5) / 500.0).powi(2) / 500.0).sum::<f64>().sqrt()
        });
        prop_assert!(errors.is_sorted_by(|coarse, fine| *fine < coarse / 1.5) && errors[3] < 0.005, "{errors:?}");
    }

    #[test]
    fn order_n_is_blind_to_the_next_legendre_polynomial(order in 0..5usize, size in 0.5..1.0) {
        let legendre = Legendre::new(order + 2, Clock::UNIT)?;
        let signature = legendre.signature(&sampled(|s| size * legendre.basis_at(s)[order + 1]))?;
        let mut expected = vec![0.0; order + 2];
        expected[order + 1] = size;
        assert_within(&signature[..=order], &expected[..=order], 1e-6);
        assert_within(&legendre.moments_from_signature(&signature)?, &expected, 1e-5);
    }
}
