//! Cutting recordings into windows.

use std::ops::Range;

use paths::{Cut, Cutter, Extent, PathsBuilder, Rows, Windowing};
use proptest::prelude::*;

use crate::{config, stamps};

fn windowing(window: &str, stride: &str) -> Windowing {
    Windowing { window: window.parse().unwrap(), stride: stride.parse().unwrap() }
}

fn cut(times: &[f64], window: &str, stride: &str) -> Vec<Range<usize>> {
    let mut cutter = Cutter::new(windowing(window, stride), 1.0, times).unwrap();
    times.iter().for_each(|&time| _ = cutter.push(time));
    cutter.finish();
    std::iter::from_fn(|| cutter.pop()).collect()
}

#[test]
fn extents_are_read_and_written() {
    let extents = [("128", Extent::Rows(128)), ("2.5s", Extent::Seconds(2.5)), ("500ms", Extent::Seconds(0.5))];
    let longer = [("2min", 120.0), ("1h", 3600.0), ("90s", 90.0)].map(|(text, time)| (text, Extent::Seconds(time)));
    for (text, extent) in extents.into_iter().chain(longer) {
        assert_eq!((text.parse(), extent.to_string()), (Ok(extent), text.into()));
    }
    assert_eq!(" 2 Min".parse(), Ok(Extent::Seconds(120.0)));
    for text in ["", "0", "0s", "-1s", "2.5", "5m", "s", "nan s", "1e999s"] {
        assert!(text.parse::<Extent>().is_err(), "{text}");
    }
}

#[test]
fn rounded_stamps_give_every_window_of_a_duration_the_same_rows() {
    let times: Vec<f64> =
        (0..10_000).map(|row| format!("{:.2}", 7.0 + f64::from(row) * 0.02).parse().unwrap()).collect();
    assert_eq!(cut(&times, "2.5s", "2.5s"), cut(&times, "125", "125"));
    assert_eq!(cut(&times, "2.5s", "2.5s").len(), 80);
    assert_eq!(cut(&times[..9_999], "2.5s", "2.5s").len(), 79);
    assert_eq!(cut(&times, "125", "1s"), cut(&times, "2.5s", "50"));
    assert_eq!(cut(&times[..9], "3", "1us").len(), 7);
}

#[test]
fn an_outage_parts_windows_and_dropped_rows_and_packets_do_not() {
    let mut steps = vec![1.0; 29];
    (steps[4], steps[14]) = (4.0, 3600.0);
    assert_eq!(cut(&stamps(&steps), "7", "7"), [0..7, 7..14, 15..22, 22..29]);
    assert_eq!(cut(&stamps(&steps), "7s", "7s"), [0..5, 5..11, 15..22, 22..29]);
    let packets: Vec<f64> = (0..1280).map(|row| f64::from(row / 20) + 1e-5 * f64::from(row % 20)).collect();
    assert_eq!(cut(&packets, "128", "128").len(), 10);
}

#[test]
fn a_path_is_cut_on_the_times_of_all_its_channels() {
    let mut builder = PathsBuilder::new(2);
    builder
        .push_stamped(&[(&[10.0, 11.0, 13.0, 900.0, 901.0], &[1.0, 2.0, 3.0, 4.0, 5.0]), (&[12.0], &[9.0])])
        .unwrap();
    let (paths, mut windows) = (builder.finish(), PathsBuilder::new(2));
    let rows = Rows::new(paths.get(0));
    let cuts = rows.cut(3, windowing("2ms", "2ms"), 1e-3).unwrap();
    let expected =
        [(0, 0), (2, 0), (4, 1)].map(|(first_row, stretch)| Cut { recording: 3, first_row, rows: 2, stretch });
    assert_eq!(cuts, expected);
    rows.push_window(cuts[1], &mut windows).unwrap();
    let window = windows.paths().get(0);
    let points: Vec<Vec<_>> = window.channels().map(|channel| channel.points().collect()).collect();
    assert_eq!((window.start(), points), (12.0, vec![vec![(1.0, 3.0)], vec![(0.0, 9.0)]]));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn irregular_rows_fall_in_the_windows_that_a_search_finds(
        steps in prop::collection::vec(1..4u8, 50..300),
        window in 8..40u8,
        stride in 4..50u8,
    ) {
        let times = stamps(&Vec::from_iter(steps.into_iter().map(f64::from)));
        let row_at = |time: f64| times.iter().filter(|&&other| other < time).count();
        let starts = (0..).map(|count| f64::from(count) * f64::from(stride));
        let inside = starts.take_while(|start| start + f64::from(window) <= times[times.len() - 1]);
        let expected: Vec<_> = inside.map(|start| row_at(start)..row_at(start + f64::from(window))).collect();
        let found = cut(&times, &format!("{window}s"), &format!("{stride}s"));
        prop_assert!(found.starts_with(&expected) && found.len() <= expected.len() + 1);
    }
}
