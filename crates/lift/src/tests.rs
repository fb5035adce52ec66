//! What the features must not depend on.

use fitting::{Seed, normal};
use paths::{Paths, PathsBuilder};
use proptest::prelude::*;

use crate::{Error, Lift, Parts};

pub(crate) fn walks(cases: usize, channels: usize, points: usize) -> Paths<'static> {
    let (mut rng, mut level) = (Seed(points as u64).rng(), 0.0);
    let step = |_| {
        level = 0.9 * level + normal(&mut rng);
        level
    };
    Paths::regular((0..cases * channels * points).map(step).collect::<Vec<_>>(), channels, points).unwrap()
}

#[test]
fn features_do_not_depend_on_units() {
    let paths = walks(12, 2, 60);
    let values: Vec<f64> = paths
        .iter()
        .flat_map(|path| path.channels())
        .flat_map(|channel| channel.values)
        .map(|x| 1e200 * (x + 50.0))
        .collect();
    let other =
        Paths::on_grid(values, 2, &(0..60).map(|point| 1.7e9 + 0.25 * f64::from(point)).collect::<Vec<_>>()).unwrap();
    let features = |paths: &Paths<'_>| Lift::fit(paths, 0.3, Seed(2)).unwrap().transform(paths).unwrap();
    let (features, others) = (features(&paths), features(&other));
    assert!(features.iter().zip(&others).filter(|(a, b)| (*a - *b).abs() > 1e-3).count() < features.len() / 1000);
}

#[test]
fn bad_input_and_bad_parts_are_refused() {
    let paths = walks(3, 2, 20);
    assert!(matches!(Lift::fit(&paths, f64::NAN, Seed(0)), Err(Error::Effort { .. })));
    assert_eq!(Lift::fit(&paths.select([]), 1.0, Seed(0)), Err(Error::Empty));
    let lift = Lift::fit(&paths, 0.1, Seed(0)).unwrap();
    assert_eq!(lift.transform(&walks(1, 3, 20)), Err(Error::Channels { expected: 2, found: 3 }));
    type Damage = fn(&mut Parts);
    let damages: [(Damage, &str); 4] = [
        (|parts| parts.first.banks[0].taps = 99, "window is too short or too long"),
        (|parts| parts.first.terms[0].channel = 2, "a channel that does not exist"),
        (|parts| parts.first.bundles[0].weights[0][5] = f32::NAN, "weight is too large"),
        (|parts| parts.first.bundles.truncate(1), "neurons are missing"),
    ];
    for (damage, words) in damages {
        let mut parts = lift.parts().clone();
        damage(&mut parts);
        assert!(Lift::from_parts(parts).unwrap_err().to_string().contains(words), "{words}");
    }
}

fn any_channel() -> impl Strategy<Value = Vec<(f64, f64)>> {
    let value = prop_oneof![8 => -5.0..5.0, 1 => Just(f64::NAN), 1 => Just(-1e300)];
    prop::collection::vec((prop_oneof![0.0..100.0, Just(3.0), Just(1e-300)], value), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_case_has_finite_features_of_its_own(cases in prop::collection::vec([any_channel(), any_channel()], 2..6)) {
        let mut builder = PathsBuilder::new(2);
        builder.push_even(&[&[1.0], &[]]).unwrap();
        for channels in cases {
            let [a, b]: [(Vec<f64>, Vec<f64>); 2] = channels.map(|points| points.into_iter().unzip());
            builder.push_stamped(&[(&a.0, &a.1), (&b.0, &b.1)]).unwrap();
        }
        let paths = builder.finish();
        let lift = Lift::fit(&paths.select(0..paths.len() - 1), 0.2, Seed(3)).unwrap();
        let features = lift.transform(&paths).unwrap();
        prop_assert!(features.iter().all(|feature| feature.is_finite()));
        for (case, row) in features.chunks(lift.width()).enumerate() {
            prop_assert!(lift.transform(&paths.select([case])).unwrap() == row);
        }
    }
}
