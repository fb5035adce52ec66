//! Files larger than a batch, and than the memory allowed.

use std::fmt::Write;

use path_io::{ReadOptions, Source, read};

use crate::{folder, plain};

fn assert_same_in_any_memory(text: &str, options: &ReadOptions, cases: usize) {
    let files = folder(&[("x.csv", text)]);
    let whole = read(files.path().join("x.csv"), options).unwrap();
    assert_eq!(whole.len(), cases);
    for memory in [0, 50_000, usize::MAX] {
        let source = Source::open(files.path().join("x.csv"), options, memory).unwrap();
        assert_eq!((&source.ids, &source.targets, &source.notes), (&whole.ids, &whole.targets, &whole.notes));
        assert!((0..cases).all(|case| source.bytes(case) == whole.paths.get(case).bytes()));
        let mut done = 0;
        for chunk in source.chunks(20_000, 0) {
            let chunk = chunk.unwrap();
            let expected = whole.select(&Vec::from_iter(done..done + chunk.len()));
            assert!(chunk.paths == expected.paths && chunk.ids == expected.ids && chunk.targets == expected.targets);
            assert!(chunk.len() == 1 || chunk.paths.iter().map(|path| path.bytes()).sum::<usize>() <= 20_000);
            done += chunk.len();
        }
        assert_eq!(done, cases);
        assert!(source.load([cases - 1, 0]).unwrap().paths == whole.paths.select([cases - 1, 0]));
        assert!(source.into_dataset().unwrap().paths == whole.paths);
    }
}

fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..40_000).fold(format!("{header}\n"), |mut text, at| writeln!(text, "{}", row(at)).map(|()| text).unwrap())
}

#[test]
fn interleaved_rows() {
    let gap = |at: usize| if at.is_multiple_of(7) { String::new() } else { format!("{at}.5") };
    let text = table("id,time,x,y,label", |at| {
        format!("c{},{},{at},{},{}", at % 301, at * 7919 % 1000, gap(at), at % 301 % 3)
    });
    assert_same_in_any_memory(&text, &plain(), 301);
}

#[test]
fn a_channel_that_first_appears_late() {
    let text = table("id,channel,time,value", |at| format!("c{},s{},{at},{at}", at / 100, at % 2 + at / 39_990 * 2));
    assert_same_in_any_memory(&text, &plain(), 400);
}

#[test]
fn windows_of_one_recording() {
    let text = table("time,x,label", |at| format!("{at}.25,{},{}", at % 13, at / 10_000));
    assert_same_in_any_memory(
        &text,
        &ReadOptions { window: Some(path_io::Extent::Rows(100)), stride: Some(path_io::Extent::Rows(250)), ..plain() },
        160,
    );
}

#[test]
fn an_error_far_down_names_its_line() {
    let text =
        table("id,time,pressure", |at| format!("case-{},{at},{}", at / 9, if at >= 39_000 { "oops" } else { "1.25" }));
    crate::assert_refused(crate::read_as("x.csv", text, &plain()), &[":39002:", "oops"]);
}
