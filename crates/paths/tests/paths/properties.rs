//! Linearity, joining, the online form, and independence from the batch.

use paths::{Clock, Error, Legendre, Online, Paths, PathsBuilder, gauss_legendre, join_moments, join_signatures};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use crate::{assert_close, assert_within, config, curve, stamps};

/// The stamps and values of a curve with 3 or more points.
fn curves(most: usize) -> impl Strategy<Value = (Vec<f64>, Vec<f64>)> {
    let steps = vec(prop_oneof![9 => 0.01..0.2, 1 => Just(1e-9)], 2..most);
    steps.prop_flat_map(|steps| (Just(stamps(&steps)), vec(-1.0..1.0, steps.len() + 1)))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn moments_equal_plain_quadrature((times, values) in prop_oneof![curves(40), curves(600)], terms in 1..40usize) {
        let (paths, duration) = (curve(&times, &values), times[times.len() - 1]);
        let (legendre, rule) = (Legendre::new(terms, Clock::UNIT)?, gauss_legendre(terms / 2 + 1, 0.0, 1.0));
        let mut expected = vec![0.0; terms];
        for (times, values) in times.windows(2).zip(values.windows(2)) {
            for (node, weight) in &rule {
                let along = |ends: &[f64]| ends[0] + node * (ends[1] - ends[0]);
                let mass = weight * (times[1] - times[0]) / duration * along(values);
                let basis = legendre.basis_at(along(times) / duration);
                expected.iter_mut().zip(basis).for_each(|(sum, basis)| *sum += mass * basis);
            }
        }
        assert_within(&legendre.moments(&paths)?, &expected, 1e-13);
    }

    #[test]
    fn linearity((times, x) in curves(40), y in vec(-1.0..1.0, 41), factor in -3.0..3.0) {
        let mix = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x + factor * y).collect::<Vec<f64>>();
        let legendre = Legendre::new(12, Clock::stretched(2.0)?)?;
        for summarise in [Legendre::moments, Legendre::signature] {
            let of = |values: &[f64]| summarise(&legendre, &curve(&times, &values[..times.len()])).unwrap();
            assert_within(&of(&mix(&x, &y)), &mix(&of(&x), &of(&y)), 1e-13);
        }
    }

    #[test]
    fn joining_equals_the_whole((times, values) in curves(40), cut: prop::sample::Index, terms in 1..40usize) {
        let cut = 1 + cut.index(times.len() - 2);
        let [first, second, whole] = [0..=cut, cut..=times.len() - 1, 0..=times.len() - 1].map(|range| {
            let paths = curve(&times[range.clone()], &values[range]);
            let duration = paths.get(0).duration();
            let legendre = Legendre::new(terms, Clock::stretched(duration).unwrap()).unwrap();
            (legendre.moments(&paths).unwrap(), legendre.signature(&paths).unwrap(), duration)
        });
        assert_within(&join_moments((&first.0, first.2), (&second.0, second.2))?, &whole.0, 1e-13);
        assert_close(&join_signatures(&first.1, (&second.1, second.2))?, &whole.1, 1e-12);
    }

    #[test]
    fn online_equals_batch(
        rows in vec((prop_oneof![5 => 0.1..2.0, 1 => Just(0.0)], vec(weighted(0.7, -1.0..1.0), 3)), 1..200),
        window in prop::option::of(1.0..300.0),
    ) {
        let legendre = Legendre::new(20, Clock::new(3.0, window)?)?;
        let (mut online, mut times, mut columns) = (Online::new(&legendre, 3), Vec::new(), [const { Vec::new() }; 3]);
        for (step, row) in rows {
            let time = times.last().unwrap_or(&1.7e9) + step;
            let row: Vec<f64> = row.iter().map(|value| value.unwrap_or(f64::NAN)).collect();
            online.push(time, &row[..])?;
            times.push(time);
            columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
            let paths = Paths::on_grid(columns.concat(), 3, &times)?;
            assert_within(&online.moments()?, &legendre.moments(&paths)?, 1e-12);
            assert_within(&online.signature()?, &legendre.signature(&paths)?, 1e-12);
        }
    }

    #[test]
    fn a_case_has_the_same_bits_in_any_batch(
        (times, _) in prop_oneof![curves(40), curves(700)], terms in 1..50usize, even: bool,
    ) {
        let times: Vec<f64> = if even { (0..times.len()).map(|point| point as f64).collect() } else { times };
        let values: Vec<f64> = (0..times.len() * 3 * 23).map(|at| (at as f64).powi(2).sin()).collect();
        let (paths, legendre) = (Paths::on_grid(&values, 3, &times)?, Legendre::new(terms, Clock::UNIT)?);
        let alone: Vec<f64> = (0..23).flat_map(|case| legendre.moments(&paths.select([case])).unwrap()).collect();
        prop_assert_eq!(legendre.moments(&paths)?, alone);
    }
}

#[test]
fn neighbours_on_other_stamps_do_not_mix() {
    let (mut builder, values) = (PathsBuilder::new(2), [1.0, -2.0, 4.0]);
    let (even, uneven, longer) = ([0.0, 1.0, 2.0], [0.0, 0.5, 2.0], [0.0, 1.0, 2.0, 5.0]);
    for [first, second] in [[&even; 2], [&even, &uneven], [&uneven; 2], [&uneven, &even]] {
        builder.push_stamped(&[(first, &values), (second, &values)]).unwrap();
    }
    builder.push_stamped(&[(&even, &values), (&longer, &[1.0, -2.0, 4.0, f64::NAN])]).unwrap();
    let (paths, legendre) = (builder.finish(), Legendre::new(5, Clock::UNIT).unwrap());
    let alone = |at: usize| legendre.moments(&paths.select([at / 2]).select_channels(&[Some(at % 2)])).unwrap();
    assert_eq!(legendre.moments(&paths).unwrap(), (0..10).flat_map(alone).collect::<Vec<_>>());
}

#[test]
fn a_long_stream_does_not_drift_at_any_thread_count() {
    let legendre = Legendre::new(24, Clock::UNIT).unwrap();
    let values: Vec<f64> = (0..200_000).map(|at| f64::from(at).powi(2).sin() + (f64::from(at) / 2e4).cos()).collect();
    let mut online = Online::new(&legendre, 1);
    values.iter().zip(0..).for_each(|(&value, time)| online.observe(0, f64::from(time), value).unwrap());
    let paths = Paths::regular(&values, 1, values.len()).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| legendre.moments(&paths).unwrap())
    });
    assert_eq!(one, three);
    assert_within(&online.moments().unwrap(), &one, 1e-11);
}

#[test]
fn a_refused_row_changes_nothing() {
    let mut online = Online::new(&Legendre::new(2, Clock::UNIT).unwrap(), 2);
    online.push(5.0, &[1.0, f64::NAN]).unwrap();
    assert_eq!(online.push(4.0, &[2.0, 2.0]), Err(Error::OutOfOrder { time: 4.0, latest: 5.0 }));
    assert!(online.push(6.0, &[2.0, f64::INFINITY]).is_err() && online.push(f64::NAN, &[2.0, 2.0]).is_err());
    assert!(online.push(6.0, &[2.0]).is_err() && online.observe(2, 6.0, 2.0).is_err());
    assert_eq!((online.duration(), online.moments().unwrap()), (0.0, vec![1.0, 0.0, 0.0, 0.0]));
}

#[test]
fn norms_follow_each_channels_own_stamps_at_any_magnitude() {
    for unit in [1.0, 1e300, 1e-300] {
        let mut builder = PathsBuilder::new(3);
        let (ramp, late) = ([0.0, 3.0 * unit], [0.0, 2.0 * unit, 4.0 * unit]);
        builder.push_stamped(&[(&[0.0, 1.0], &ramp), (&[0.0, 0.5, 1.0], &late), (&[2.0], &[f64::NAN])]).unwrap();
        let path = builder.paths().get(0);
        assert_close(&[Clock::UNIT.l1_norm(path) / unit], &[3.75], 1e-14);
        assert_close(&[Clock::UNIT.l2_norm(path) / unit], &[(50.0f64 / 3.0).sqrt()], 1e-14);
    }
}
