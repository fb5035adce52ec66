//! Scaling, in any units.

use paths::{Clock, Error, Legendre, Paths, Scaling};

use crate::assert_within;

fn scaled(values: &[f64]) -> Vec<f64> {
    let paths = Paths::regular(values, 1, values.len()).unwrap();
    Scaling::fit(&paths).apply(&paths).unwrap().get(0).channel(0).values.to_vec()
}

#[test]
fn units_do_not_matter() {
    let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
    let expected = values.map(|value| (value - 5.0) / 2.0);
    for (offset, unit) in [(0.0, 1.0), (1e9, 1.0), (0.0, 1e-300), (0.0, 1e-310), (0.0, 1e307), (-5.5, 5e307)] {
        assert_within(&scaled(&values.map(|value| (value + offset) * unit)), &expected, 1e-6);
    }
}

#[test]
fn constant_and_unobserved_channels_become_zero() {
    assert_eq!(scaled(&[0.3, 0.1 + 0.2, 0.3]), [0.0; 3]);
    assert_eq!(scaled(&[f64::MAX; 3]), [0.0; 3]);
    let nan = f64::NAN;
    let train = Paths::regular(vec![1.0, 3.0, 0.1, 0.1, nan, nan], 3, 2).unwrap();
    let test = Paths::regular(vec![nan, nan, 9.0, -9.0, 1.0, 2.0], 3, 2).unwrap();
    let test = Scaling::fit(&train).apply(&test).unwrap();
    assert_eq!(Legendre::new(2, Clock::UNIT).unwrap().moments(&test).unwrap(), [0.0; 6]);
}

#[test]
fn a_large_selection_is_scaled_as_its_rows_are() {
    let values: Vec<f64> = (0..300_000).map(|at| f64::from(at).sin()).collect();
    let paths = Paths::regular(&values, 3, 100).unwrap();
    let (selected, scaling) = (paths.select((0..1000).rev()), Scaling::fit(&paths));
    for (raw, scaled) in selected.iter().zip(scaling.apply(&selected).unwrap().iter()) {
        let mut row: Vec<f64> = raw.channels().map(|channel| channel.values[7]).collect();
        scaling.apply_row(&mut row).unwrap();
        assert!(scaled.channels().map(|channel| channel.values[7]).eq(row));
    }
}

#[test]
fn a_selection_keeps_its_stamps() {
    let values: Vec<f64> = (0..40).map(|at| if at % 7 == 1 { f64::NAN } else { f64::from(at) }).collect();
    let paths = Paths::on_grid(&values, 2, &[0.0, 1.0, 3.0, 7.0]).unwrap();
    let selected = paths.select([3, 1, 1, 4]);
    assert_eq!(Scaling::identity(2).apply(&selected).unwrap(), selected);
}

#[test]
fn bad_scalings_and_absurd_values_are_errors() {
    assert!(Scaling::new(vec![0.0], vec![-1.0]).is_err() && Scaling::new(vec![f64::NAN], vec![1.0]).is_err());
    let scaling = Scaling::new(vec![0.0], vec![1e-200]).unwrap();
    assert_eq!(scaling.apply_row(&mut [1e200]), Err(Error::Extreme { channel: 0, value: 1e200 }));
    assert_eq!(scaling.apply_row(&mut [0.0; 2]), Err(Error::Channels { expected: 1, found: 2 }));
}
