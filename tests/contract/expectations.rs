//! New cases are converted or aligned to what a model was trained on, or else refused.

use std::fmt::Write;

use pathlearn::path_io::{ReadOptions, Source};
use pathlearn::{Cases, Error, Timing};

use crate::*;

const POINTS: usize = 60;

/// A model of each job, saved and loaded again.
fn fit_all(cases: Cases<'_>) -> impl Iterator<Item = (&'static Fitted, Model)> {
    FITTED.iter().map(move |fitted| {
        let model = Model::fit(cases, &target(fitted.model.task(), cases.len()), None, &fitted.settings).unwrap();
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.expectations(), model.expectations());
        (fitted, loaded)
    })
}

fn timed<'a>(paths: &'a Paths<'a>, time_unit: Option<f64>, time_scale: Option<f64>) -> Cases<'a> {
    Cases { timing: Timing { has_stamps: Some(true), time_unit, time_scale, ..Timing::default() }, ..paths.into() }
}

/// Smooth curves with two peaks, of which the first grows with the class. `stamp` gives the stamp of each point.
fn spectra(seed: u64, points: impl Iterator<Item = usize> + Clone, stamp: impl Fn(f64) -> f64) -> Paths<'static> {
    let of_case = |case: usize| {
        let mut rng = Seed(seed).child(case as u64).rng();
        let (first, second) = ((case % 3) as f64 + 0.1 * normal(&mut rng), normal(&mut rng));
        let peak = |point: usize, centre: f64| (-((point as f64 - centre) / 8.0).powi(2)).exp();
        points.clone().map(move |point| first * peak(point, 6.0) + second * peak(point, 40.0))
    };
    let grid = Vec::from_iter(points.clone().map(|point| stamp(point as f64)));
    Paths::on_grid(Vec::from_iter((0..30).flat_map(of_case)), 1, &grid).unwrap()
}

fn wavelength(point: f64) -> f64 {
    900.0 + 2.0 * point
}

#[test]
fn another_unit_is_converted_if_it_is_known_and_refused_if_not() {
    let (train, in_ms) = (training(), changed(2, 30, |(time, values)| (1e3 * time, values)));
    for (fitted, model) in fit_all(timed(&train, Some(1.0), None)) {
        for cases in [timed(&in_ms, Some(1e-3), None), timed(&in_ms, None, Some(1e-3))] {
            fitted.assert_close(&model.predict(cases).unwrap(), &fitted.expected, 1e-4);
            let prediction = model.explain(cases, 4, None).unwrap().prediction;
            assert!((prediction - model.explain(&testing(), 4, None).unwrap().prediction).abs() < 1e-4);
        }
        assert_refused(model.predict(&in_ms), "those of training were");
        assert_refused(model.explain(&in_ms, 0, None), "`time_scale=0.001");
        assert_refused(model.hold_out(&in_ms, &target(model.task(), 30)), "`time_scale");
        assert_refused(model.predict(timed(&testing(), Some(1e-3), None)), "`time_scale");
        assert_refused(model.predict(timed(&in_ms, None, Some(0.0))), "`time_scale` cannot be 0");
        assert!(model.predict(timed(&in_ms, None, Some(1.0))).is_ok());
    }
}

#[test]
fn a_case_that_is_only_odd_is_answered() {
    let outage = |(time, values): Row| (if time > 10.0 { time + 1e6 } else { time }, values);
    let dense = (0..3000).map(|row| (f64::from(row) / 100.0, [0.0, 1.0])).collect();
    let long = (0..3000).map(|row| (f64::from(row), [0.0, 1.0])).collect();
    let odd = paths([rows(2, 0).into_iter().map(outage).collect(), dense, long, rows(2, 0)[..2].to_vec()]);
    for fitted in FITTED.iter() {
        assert!(fitted.model.predict(&odd).is_ok(), "{}", fitted.name);
        let empty = paths([rows(2, 0), vec![(0.0, [f64::NAN; 2])]]);
        assert_refused(fitted.model.predict(&empty), r#"case "1": it has no values"#);
    }
}

#[test]
fn a_side_without_stamps_takes_the_points_of_the_other() {
    let (plain, uneven) = (|point: f64| point, |point: f64| 1e7 / (4000.0 - 30.0 * point));
    for stamp in [&wavelength as &dyn Fn(f64) -> f64, &uneven, &|point| point / 50.0] {
        for (trained, given) in [(stamp, &plain as &dyn Fn(f64) -> f64), (&plain, stamp)] {
            for (fitted, model) in fit_all((&spectra(1, 0..POINTS, trained)).into()) {
                let expected = model.predict(&spectra(2, 0..POINTS, trained)).unwrap();
                fitted.assert_close(&model.predict(&spectra(2, 0..POINTS, given)).unwrap(), &expected, 1e-4);
            }
        }
    }
}

#[test]
fn values_without_stamps_are_in_the_order_of_the_columns_of_training() {
    let falling = |point: f64| 4000.0 - 2.0 * point;
    let (train, timing) = (spectra(1, 0..POINTS, falling), Timing { descending: true, ..Timing::default() });
    for (fitted, model) in fit_all(Cases { timing, ..Cases::from(&train) }) {
        let expected = model.predict(&spectra(2, 0..POINTS, falling)).unwrap();
        fitted.assert_close(&model.predict(&spectra(2, 0..POINTS, |point| point)).unwrap(), &expected, 1e-4);
    }
}

#[test]
fn a_spectrum_takes_its_place_on_the_axis_or_is_refused() {
    for (fitted, model) in fit_all((&spectra(1, 0..POINTS, wavelength)).into()) {
        let expected = model.predict(&spectra(2, 0..POINTS, wavelength)).unwrap();
        let others = [Vec::from_iter(3..POINTS), (0..POINTS + 20).collect(), (0..POINTS).step_by(2).collect()];
        for points in others {
            let cases = spectra(2, points.into_iter(), wavelength);
            let found = model.predict(&cases).unwrap();
            fitted.assert_close(&found, &expected, 0.01);
            let alone = model.predict(&cases.select([7])).unwrap();
            fitted.assert_close(&alone, &found.subrows(7, 1).to_owned(), 1e-12);
        }
        let shifted = spectra(2, 0..POINTS, |point| wavelength(point) + 1000.0);
        assert_refused(model.predict(&shifted), "from 1900 to 2018, and that of training from 900 to 1018");
        assert_refused(model.predict(&spectra(2, 20..POINTS, wavelength)), "from 940 to 1018");
        assert_refused(model.predict(&spectra(2, (0..10).chain(40..POINTS), wavelength)), "over 30 of the 60 points");
        assert_refused(model.predict(&spectra(2, 3..POINTS, |point| point - 3.0)), "57 points and no stamps");
    }
}

#[test]
fn times_may_count_from_anywhere_and_a_part_gets_gaps() {
    for first in [0.0, 1.7e9] {
        let clock = move |later: f64| move |point: f64| first + later + point / 4.0;
        for (fitted, model) in fit_all((&spectra(1, 0..POINTS, clock(0.0))).into()) {
            let expected = model.predict(&spectra(2, 0..POINTS, clock(0.0))).unwrap();
            fitted.assert_close(&model.predict(&spectra(2, 0..POINTS, clock(500.0))).unwrap(), &expected, 0.0);

            let (part, mut with_gaps) = (spectra(2, 20..50, clock(0.0)), PathsBuilder::new(1));
            for path in part.iter() {
                let values = [&[f64::NAN; 20], path.channel(0).values, &[f64::NAN; POINTS - 50]].concat();
                let times = Vec::from_iter((0..POINTS).map(|point| clock(0.0)(point as f64)));
                with_gaps.push_stamped(&[(&times, &values)]).unwrap();
            }
            fitted.assert_close(&model.predict(&part).unwrap(), &model.predict(with_gaps.paths()).unwrap(), 1e-9);
        }
    }
}

/// Half a minute at `rate` rows a second, whose label changes every five seconds.
fn recording(rate: f64, columns: &str, id: impl Fn(usize) -> String) -> String {
    let mut text = format!("{columns}time_s,x,label\n");
    for row in 0..(30.0 * rate) as usize {
        let (time, class) = (row as f64 / rate, row / (5.0 * rate) as usize % 3);
        writeln!(text, "{}{time},{},{}", id(row), class as f64 + (9.0 * time).sin() / 4.0, LABELS[class]).unwrap();
    }
    text
}

#[test]
fn recordings_are_cut_as_those_of_training_were() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let whole = file("whole.csv", recording(20.0, "", |_| String::new()));
    let named = file("named.csv", recording(20.0, "id,", |row| format!("{},", row / 100)));
    let cut = file("cut.csv", recording(20.0, "id,", |row| format!("w{},", row / 20)));
    let faster = file("faster.csv", recording(40.0, "", |_| String::new()));
    let with_window = |window: &str| ReadOptions { window: window.parse().ok(), ..ReadOptions::default() };
    let options = ReadOptions { stride: Some(10.into()), ..with_window("20") };
    let train = Source::open(&whole, &options, usize::MAX).unwrap();
    for fitted in FITTED.iter().filter(|fitted| fitted.model.classes().is_some()) {
        let labels = Target::from_file(&train.targets, None).unwrap();
        let model = Model::fit(&train, &labels, None, &fitted.settings).unwrap();
        let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(model.windowing(), options.windowing());
        let predict = |path, window| -> Result<_, Error> {
            let source = model.open(path, &with_window(window), None, usize::MAX)?;
            Ok((model.predict(&source)?.into_matrix(), source.id(1).into_owned()))
        };
        fitted.assert_close(&predict(&whole, "").unwrap().0, &model.predict(&train).unwrap(), 0.0);
        assert_eq!((predict(&named, "").unwrap().1, predict(&cut, "").unwrap().1), ("0/10".into(), "w1".into()));
        assert!(predict(&whole, "1s").is_ok() && predict(&faster, "40").is_ok());
        assert_refused(predict(&whole, "40"), "a window of 40 rows, and the model was trained on windows of 20 rows");
        assert_refused(predict(&faster, ""), "give `window=40`");
        let uncut = Source::open(&named, &ReadOptions::default(), usize::MAX).unwrap();
        assert_refused(model.predict(&uncut), "it has 100 rows, and the model was trained on windows of 20 rows");
    }
}

#[test]
fn a_model_of_the_first_format_takes_any_times_as_given() {
    let model =
        Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/v1-rnn-classification.safetensors")).unwrap();
    let slow = paths([rows(2, 0).into_iter().map(|(time, values)| (1024.0 * time, values)).collect(), vec![]]);
    assert!(model.expectations().is_none());
    assert_eq!(model.predict(&slow).unwrap().of(0), model.predict(&paths([rows(2, 0)])).unwrap().of(0));
}
