//! Building, borrowing and selecting paths.

use paths::{Error, Paths, PathsBuilder};

use crate::curve;

const NAN: f64 = f64::NAN;

fn points(paths: &Paths<'_>, case: usize, channel: usize) -> Vec<(f64, f64)> {
    paths.get(case).channel(channel).points().collect()
}

#[test]
fn a_clean_array_is_borrowed() {
    let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let paths = Paths::on_grid(&values[..], 1, &[10.0, 11.0, 14.0]).unwrap();
    assert!(std::ptr::eq(paths.get(1).channel(0).values, &values[3..]));
    assert_eq!((paths.get(1).start(), paths.get(1).duration()), (10.0, 4.0));
    assert_eq!(points(&paths, 1, 0), [(0.0, 4.0), (1.0, 5.0), (4.0, 6.0)]);
}

#[test]
fn stamps_are_sorted_repeats_averaged_and_gaps_extend_the_case() {
    let paths = curve(&[3.0, 1.0, 3.0, 0.0, 3.0, 5.0], &[1.0, 7.0, 2.0, NAN, 6.0, NAN]);
    assert_eq!((points(&paths, 0, 0), paths.get(0).duration()), (vec![(1.0, 7.0), (3.0, 3.0)], 5.0));
    let at = |time| paths.get(0).channel(0).value_at(time).unwrap();
    assert_eq!([at(-1.0), at(1.0), at(2.0), at(9.0)], [7.0, 7.0, 5.0, 3.0]);
}

#[test]
fn a_case_is_the_same_however_it_was_built() {
    for values in [[1.0, 2.0, 3.0], [1.0, NAN, 3.0], [NAN, 2.0, 3.0], [1.0, NAN, NAN], [NAN; 3]] {
        let mut builder = PathsBuilder::new(1);
        builder.push_even(&[&values]).unwrap();
        let expected = curve(&[7.0, 8.0, 9.0], &values);
        assert_eq!(builder.finish(), expected);
        assert_eq!(Paths::regular(&values[..], 1, 3).unwrap(), expected);
    }
}

#[test]
fn shorter_channels_span_the_same_time() {
    for length in 2..60 {
        let mut builder = PathsBuilder::new(3);
        builder.push_even(&[&[0.0; 100], &vec![1.0; length], &[]]).unwrap();
        let path = builder.paths().get(0);
        assert!((0.0..1e-13).contains(&(99.0 - path.channel(1).time(length - 1))));
        assert_eq!((path.length(), path.channel(2).value_at(0.0)), (100, None));
    }
}

#[test]
fn selections_keep_their_cases_when_owned() {
    let values: Vec<f64> = (0..12).map(f64::from).collect();
    let paths = Paths::on_grid(&values, 2, &[0.0, 1.0, 3.0]).unwrap();
    let selected = paths.select([1, 1, 0]);
    let swapped = selected.select_channels(&[Some(1), None]);
    let owned = swapped.clone().into_owned();
    assert_eq!(owned, swapped);
    assert_eq!((owned.len(), owned.observations()), (3, 9));
    assert_eq!(points(&owned, 2, 0), [(0.0, 3.0), (1.0, 4.0), (3.0, 5.0)]);
}

#[test]
fn a_refused_case_leaves_the_builder_as_it_was() {
    let mut builder = PathsBuilder::new(1);
    let infinite = Error::Value { case: 0, channel: 0, point: 1, value: f64::INFINITY };
    assert_eq!(builder.push_even(&[&[0.0, f64::INFINITY]]), Err(infinite));
    assert_eq!(builder.push_even(&[&[0.0], &[0.0]]), Err(Error::Channels { expected: 1, found: 2 }));
    assert!(builder.push_stamped(&[(&[0.0], &[])]).is_err());
    assert!(builder.push_stamped(&[(&[NAN], &[0.0])]).is_err());
    assert!(builder.push_stamped(&[(&[-f64::MAX, f64::MAX], &[0.0, 0.0])]).is_err());
    assert!(builder.finish().is_empty());
    assert!(Paths::regular(vec![0.0; 5], 2, 2).is_err() && Paths::regular(vec![], 1, 0).is_err());
    assert!(Paths::regular(vec![0.0], 1, usize::MAX).is_err());
}
