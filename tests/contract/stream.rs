use pathlearn::{Mat, Stream};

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
