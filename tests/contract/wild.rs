//! A wild training value or stamp is left out and named. A true spike is not.

use pathlearn::{Cases, Wild};

use crate::*;

/// The training cases, at times since 1970, after a `change` to the rows of each.
fn logged(change: impl Fn(usize, &mut Vec<Row>)) -> Paths<'static> {
    let of_case = |case: usize| {
        let mut rows = Vec::from_iter(rows(1, case).into_iter().map(|(time, values)| (1.7e9 + time, values)));
        change(case, &mut rows);
        rows
    };
    paths((0..TRAINING_CASES).map(of_case))
}

fn with_value(value: f64) -> Paths<'static> {
    logged(|case, rows| rows[5].1[0] = if case == 7 { value } else { rows[5].1[0] })
}

fn wild_in(cases: Cases<'_>) -> Vec<Wild> {
    let settings = Settings { effort: Some(0.1), ..Settings::default() };
    Model::fit(cases, &target(Task::Regression, cases.len()), None, &settings).unwrap().report().wild.clone()
}

#[test]
fn a_wild_value_of_any_size_counts_as_a_gap() {
    for fitted in FITTED.iter() {
        let expected = fitted.refit(&with_value(f64::NAN), &fitted.target, None, &testing());
        for value in [30.0, -999.0, 9.97e36, f64::MIN] {
            let train = with_value(value);
            let model = Model::fit(&train, &fitted.target, None, &fitted.settings).unwrap();
            fitted.assert_close(&model.predict(&testing()).unwrap(), &expected, 0.0);
            assert_eq!(model.report().wild, [Wild { case: 7, id: "7".into(), channel: Some("dim_0".into()), value }]);
            assert_refused(model.hold_out(&train.select([7]), &target(model.task(), 1)), "trained on 1 of these");
        }
    }
}

#[test]
fn a_wild_stamp_loses_its_row() {
    let with_stamp = |stamp| logged(|case, rows| rows[5].0 = if case == 7 { stamp } else { rows[5].0 });
    let without = logged(|case, rows| drop(rows.drain(5..if case == 7 { 6 } else { 5 })));
    for fitted in FITTED.iter() {
        let expected = fitted.refit(&without, &fitted.target, None, &testing());
        for stamp in [0.0, 1e300] {
            let model = Model::fit(&with_stamp(stamp), &fitted.target, None, &fitted.settings).unwrap();
            fitted.assert_close(&model.predict(&testing()).unwrap(), &expected, 0.0);
            assert_eq!(model.report().wild, [Wild { case: 7, id: "7".into(), channel: None, value: stamp }]);
        }
    }
}

#[test]
fn a_fill_code_is_wild_however_often_it_occurs() {
    let filled = logged(|case, rows| rows.iter_mut().filter(|_| case % 20 == 1).for_each(|row| row.1[1] = -9999.0));
    assert_eq!(Vec::from_iter(wild_in((&filled).into()).iter().map(|wild| wild.case)), [1, 21, 41]);
}

#[test]
fn a_spike_with_its_like_or_its_flanks_is_kept() {
    let twice = logged(|case, rows| {
        rows[5].1[0] += [(3, 500.0), (9, 300.0)].iter().find(|it| it.0 == case).map_or(0.0, |it| it.1)
    });
    let flood = logged(|case, rows| (4..7).filter(|_| case == 3).for_each(|row| rows[row].1[0] = 100.0 * row as f64));
    let long = logged(|case, rows| rows.iter_mut().filter(|_| case == 3).for_each(|row| row.0 *= 10.0));
    for cases in [twice, flood, long, training()] {
        assert_eq!(wild_in((&cases).into()), []);
    }
}

#[test]
fn a_jump_off_a_smooth_curve_is_wild_unless_the_target_bears_it_out() {
    let curve = |case: usize, at: usize| {
        let value =
            |row: usize| if (case, row) == (7, at) { 15.0 } else { (case + row) as f64 / 10.0 + 0.5 * case as f64 };
        (0..30).map(|row| (row as f64, [value(row), 0.0])).collect()
    };
    for at in [0, 1, 12, 29] {
        let cases = paths((0..TRAINING_CASES).map(|case| curve(case, at)));
        assert_eq!(Vec::from_iter(wild_in((&cases).into()).iter().map(|wild| (wild.case, wild.value))), [(7, 15.0)]);
    }
    let highest = Target::Values((0..TRAINING_CASES).map(|case| f64::from(case == 7)).collect());
    assert_eq!(Model::fit(&with_value(30.0), &highest, None, &settings(Kind::Lifted)).unwrap().report().wild, []);
}
