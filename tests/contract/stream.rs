use pathlearn::paths::Extent;
use pathlearn::{Event, EventKind, Mat, Stream, StreamOptions, Timing};

use crate::*;

#[test]
fn each_answer_equals_predict_on_the_rows_so_far() {
    // The second case outlasts what the online moments keep, repeats a stamp, and ends in gaps.
    let mut long: Vec<Row> = (0..3)
        .flat_map(|part| rows(3, part).into_iter().map(move |(time, row)| (time + 40.0 * part as f64, row)))
        .collect();
    long[40].0 = long[39].0;
    long.push((200.0, [f64::NAN; 2]));
    let cases = [("a", rows(2, 0)), ("b", long)];
    for (fitted, window) in FITTED.iter().flat_map(|fitted| [(fitted, None), (fitted, Some(8))]) {
        let mut stream = Stream::new(fitted.model.clone(), None, window).unwrap();
        for (at, (id, rows)) in (0..100).flat_map(|at| cases.iter().map(move |case| (at, case))) {
            let Some((time, values)) = rows.get(at) else { continue };
            stream.push(id, *time, values).unwrap();
            let so_far = rows[window.map_or(0, |window| (at + 1).saturating_sub(window))..=at].to_vec();
            let answer = stream.predict(id).unwrap();
            let answer = Mat::from_fn(1, answer.len(), |_, column| answer[column]);
            fitted.assert_close(&answer, &fitted.model.predict(&paths([so_far])).unwrap(), 1e-10);
        }
    }
}

#[test]
fn a_refused_row_changes_nothing() {
    for fitted in FITTED.iter() {
        let mut stream = Stream::new(fitted.model.clone(), None, None).unwrap();
        stream.push("a", 1.0, &[0.0, 1.0]).and_then(|()| stream.push("a", 2.0, &[1.0, 0.0])).unwrap();
        let before = stream.predict("a").unwrap();
        assert_refused(stream.push("a", 1.5, &[0.0, 0.0]), "time order");
        assert_refused(stream.push("a", f64::NAN, &[0.0, 0.0]), "NaN is not a usable time");
        assert_refused(stream.push("a", 3.0, &[f64::INFINITY, 0.0]), "inf is not a usable");
        assert_refused(stream.push("a", 3.0, &[0.0]), "expected 2 values");
        assert_eq!(stream.predict("a").unwrap(), before);
        stream.forget("a");
        assert_refused(stream.predict("a"), "no rows");
    }
}

#[test]
fn a_long_case_that_is_read_whole_is_answered_at_growing_steps() {
    let row = |at: usize| (at as f64, [(at as f64 / 900.0).sin(), 1.0]);
    // The numbers of the rows that get an answer, from the `first` to the `last`.
    let answered = |fitted: &Fitted, stride: Option<Extent>, first: usize, last: usize| {
        let timing = Timing { time_scale: Some(1.0), ..Timing::default() };
        let options = StreamOptions { stride, timing, ..StreamOptions::default() };
        let mut stream = Stream::with_options(fitted.model.clone(), None, &options).unwrap();
        (1..first).map(row).for_each(|(time, values)| stream.push("a", time, &values).unwrap());
        let feed = |(time, values): (f64, [f64; 2])| stream.feed("a", time, &values).unwrap();
        let mut events: Vec<Event> = (first..=last).map(row).flat_map(feed).collect();
        events.extend(stream.finish("a").unwrap());
        events.retain(|event| matches!(event.kind, EventKind::Answer(_)));
        Vec::from_iter(events.iter().map(|event| event.time as usize))
    };
    for fitted in FITTED.iter() {
        assert_eq!(answered(fitted, Some(Extent::Rows(1)), 5001, 5003), [5001, 5002, 5003]);
        if matches!(fitted.settings.kind, Kind::Rnn | Kind::Svm) {
            assert_eq!(answered(fitted, None, 5001, 5003), [5001, 5002, 5003]);
        } else {
            assert_eq!(answered(fitted, None, 4999, 5100), [4999, 5000, 5050, 5100]);
            assert_eq!(answered(fitted, None, 9901, 10_260), [9950, 10_000, 10_100, 10_200, 10_260]);
        }
    }
}
