//! Timelines, and the streams of models that were fitted on windows.

use pathlearn::path_io::{Dataset, ReadOptions, Stamp, read};
use pathlearn::paths::Extent;
use pathlearn::{EventKind, Memory, Stream, StreamOptions, Timeline, TimelineOptions};

use crate::*;

/// The time and the value of each row, ten a second. Class `c` is a wave around the level 2`c`.
fn recording(stretches: &[(usize, usize)]) -> Vec<(f64, f64, usize)> {
    let mut rng = Seed(stretches.len() as u64).rng();
    let classes = stretches.iter().flat_map(|&(class, rows)| std::iter::repeat_n(class, rows));
    let row = |(row, class): (usize, usize)| {
        let wave = (row as f64 * (1 + class) as f64 / 2.0).sin();
        (row as f64 / 10.0, 2.0 * class as f64 + 0.3 * wave + 0.1 * normal(&mut rng), class)
    };
    classes.enumerate().map(row).collect()
}

fn file(rows: &[(f64, f64, usize)]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    let lines = rows.iter().map(|(time, value, class)| format!("{time},{value},{class}\n"));
    std::fs::write(&file, format!("time_s,x,label\n{}", String::from_iter(lines).replace("NaN", ""))).unwrap();
    file
}

fn fit(kind: Kind, task: Task, window: &str) -> Arc<Model> {
    let rows = recording(&[(0, 200), (1, 200)].repeat(4));
    let options = ReadOptions { window: Some(window.parse().unwrap()), ..ReadOptions::default() };
    let data = read(file(&rows), &options).unwrap();
    let target = Target::from_file(&data.targets, Some(task)).unwrap();
    let model = Model::fit(&data, &target, None, &settings(kind)).unwrap();
    Arc::new(Model::from_bytes(&model.to_bytes().unwrap()).unwrap())
}

fn whole(rows: &[(f64, f64, usize)]) -> Dataset {
    read(file(rows), &ReadOptions { one_case: true, no_labels: true, ..ReadOptions::default() }).unwrap()
}

/// Three stretches, an outage, five rows, another outage, and a last stretch.
fn broken() -> Vec<(f64, f64, usize)> {
    let mut rows = recording(&[(0, 100), (1, 130), (0, 70), (1, 65)]);
    rows[300..].iter_mut().for_each(|row| row.0 += 1000.0);
    rows[305..].iter_mut().for_each(|row| row.0 += 1000.0);
    rows
}

fn feed(stream: &mut Stream, rows: &[(f64, f64, usize)]) -> Vec<pathlearn::Event> {
    let mut events = Vec::from_iter(rows.iter().flat_map(|row| stream.feed("a", row.0, &[row.1]).unwrap()));
    events.extend(stream.finish("a").unwrap());
    events
}

#[test]
fn every_kind_of_model_follows_a_recording() {
    let rows = broken();
    for (kind, task) in JOBS {
        let (timeline, coverage) = fit(kind, task, "20").timeline(&whole(&rows), &TimelineOptions::default()).unwrap();
        assert_eq!((coverage.rows, coverage.skipped_rows), (365, 5));
        match timeline {
            Timeline::Segments(segments) => {
                let classes = Vec::from_iter(segments.iter().map(|segment| segment.class));
                assert_eq!(classes, [0, 1, 0, 1].map(Some), "{kind}");
                for (segment, first_row) in segments.iter().zip([0, 100, 230, 305]) {
                    assert!(
                        segment.rows.start.abs_diff(first_row) <= 8 && segment.confidence > 0.7,
                        "{kind}: {segment:?}"
                    );
                    assert_eq!(segment.start, rows[segment.rows.start].0);
                }
                let ends = Vec::from_iter(segments.iter().map(|segment| segment.end));
                assert_eq!(ends, [segments[1].start, segments[2].start, rows[299].0, rows[364].0]);
            }
            Timeline::Curve(points) => {
                let last_rows = (19..300).step_by(5).chain((324..365).step_by(5));
                assert!(points.iter().map(|point| point.row).eq(last_rows));
                let settled = points.iter().filter(|point| rows[point.row - 19].2 == rows[point.row].2);
                settled.for_each(|point| {
                    assert!((point.value - rows[point.row].2 as f64).abs() < 0.3, "{kind}: {point:?}")
                });
            }
        }
    }
}

#[test]
fn a_file_a_case_and_a_stream_give_the_same_changes() {
    let (rows, options) = (broken(), TimelineOptions::default());
    for window in ["20", "2s"] {
        let model = fit(Kind::Lifted, Task::Classification, window);
        let (timeline, _) = model.timeline(&whole(&rows), &options).unwrap();
        let expected = Vec::from_iter(timeline.segments().iter().map(|segment| (segment.start, segment.class)));

        let mut recordings =
            options.open(&model, file(&rows).path(), &ReadOptions::default(), Memory::default()).unwrap();
        let mut traced = Vec::new();
        let keep = |progress: pathlearn::Progress<'_>| {
            traced.extend(
                progress.timeline.segments().iter().map(|segment| (Stamp::value(segment.start), segment.class)),
            );
            Ok::<(), pathlearn::Error>(())
        };
        model.trace(&mut recordings, &options, keep).unwrap();
        assert_eq!(traced, expected);

        let mut stream = Stream::with_options(model, None, &StreamOptions { changes: true, ..<_>::default() }).unwrap();
        let lag = match stream.lag().unwrap() {
            Extent::Rows(rows) => rows as f64 / 10.0,
            Extent::Seconds(seconds) => seconds,
        };
        let mut streamed = Vec::new();
        for event in feed(&mut stream, &rows) {
            let EventKind::Change { start, class } = event.kind else { panic!("{event:?}") };
            let is_first = [rows[0].0, rows[305].0].contains(&start);
            assert!(is_first || event.time - start <= lag + 0.01, "{event:?} with a lag of {lag}");
            streamed.push((start, class));
        }
        assert_eq!(streamed, expected);
    }
}

#[test]
fn a_stream_answers_the_windows_that_a_file_is_cut_into() {
    let rows = broken();
    for window in ["20", "2s"] {
        let model = fit(Kind::Lifted, Task::Classification, window);
        let options = ReadOptions { window: Some(window.parse().unwrap()), no_labels: true, ..ReadOptions::default() };
        let expected = model.predict(&read(file(&rows), &options).unwrap()).unwrap();
        let events = feed(&mut Stream::with_options(model.clone(), None, &StreamOptions::default()).unwrap(), &rows);
        assert_eq!((events.len(), events[0].time), (expected.nrows(), 1.9));
        for (case, event) in events.iter().enumerate() {
            let EventKind::Answer(answer) = &event.kind else { panic!("{event:?}") };
            assert!((answer.outputs[0] - expected[(case, 0)]).abs() < 1e-4, "{window}: {event:?}");
        }

        let mut stream = Stream::new(model, None, None).unwrap();
        for (at, row) in rows[..305].iter().enumerate() {
            stream.push("a", row.0, &[row.1]).unwrap();
            assert!(at == 19 || stream.is_ready("a") == (20..300).contains(&at), "{window}: row {at}");
        }
        assert_refused(stream.predict("a"), "no full window");
    }
}

#[test]
fn a_faulty_clock_costs_a_stream_little() {
    let (model, rows) = (fit(Kind::Rnn, Task::Classification, "20"), recording(&[(0, 200), (1, 200)]));
    let stream = || Stream::with_options(model.clone(), None, &StreamOptions::default()).unwrap();
    let mut garbled = rows.clone();
    garbled.insert(50, (4900.0, 0.0, 0));
    garbled.insert(7, (61.0, 0.0, 0));
    let (strays, others): (Vec<_>, Vec<_>) =
        feed(&mut stream(), &garbled).into_iter().partition(|event| event.kind == EventKind::Stray);
    assert_eq!((strays[0].time, strays[1].time, others), (61.0, 4900.0, feed(&mut stream(), &rows)));

    let mut stream = stream();
    let outcomes = Vec::from_iter(rows.iter().chain(&rows).map(|row| stream.feed("a", row.0, &[row.1])));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.is_err()).count(), 100);
    assert_eq!(outcomes[500].as_ref().unwrap()[0].kind, EventKind::Restarted);
    assert_eq!(outcomes[501..].iter().flatten().flatten().count(), 15);
}

#[test]
fn the_case_that_has_been_silent_for_longest_makes_room() {
    let options = StreamOptions { max_ids: 2, ..StreamOptions::default() };
    let mut stream = Stream::with_options(fit(Kind::Rnn, Task::Classification, "20"), None, &options).unwrap();
    let events = ["a", "b", "a", "c", "d"].into_iter().flat_map(|id| stream.feed(id, 0.0, &[0.0]).unwrap());
    let events = Vec::from_iter(events.map(|event| (event.id, event.kind)));
    assert_eq!(events, [("b".into(), EventKind::Forgotten), ("a".into(), EventKind::Forgotten)]);
    assert!(stream.ids().eq(["c", "d"]));
}

#[test]
fn an_absurd_value_spoils_only_its_own_windows() {
    let mut rows = recording(&[(0, 150), (1, 150)]);
    rows[50].1 = 1e300;
    for (kind, task) in JOBS.into_iter().filter(|(_, task)| *task == Task::Classification) {
        let model = fit(kind, task, "20");
        let (timeline, _) = model.timeline(&whole(&rows), &TimelineOptions::default()).unwrap();
        let last = timeline.segments().last().unwrap();
        assert!(last.class == Some(1) && last.rows.start.abs_diff(150) <= 8, "{kind}: {last:?}");
        assert_eq!(feed(&mut Stream::with_options(model, None, &StreamOptions::default()).unwrap(), &rows).len(), 15);
    }
}
