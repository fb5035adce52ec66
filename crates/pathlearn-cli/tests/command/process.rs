//! Pipes and signals.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::*;

#[test]
fn a_stream_answers_each_row_before_it_reads_the_next() {
    let walks = walks(2, 2);
    let lines: Vec<&str> = walks.lines().collect();
    for kind in ["rnn", "lifted"] {
        let folder = Folder::fitted(kind);
        let mut child = folder.command("stream model -q").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        let mut so_far = format!("{}\n", lines[0]);
        input.write_all(so_far.as_bytes()).unwrap();
        for (sent, (time, case)) in (0..4).flat_map(|time| [(time, 0), (time, 1)]).enumerate() {
            let row = format!("{}\n", lines[1 + 12 * case + time]);
            input.write_all(row.as_bytes()).unwrap();
            so_far += &row;
            folder.write("so_far.csv", &so_far);
            let expected = table(&folder.run("predict model so_far.csv")).remove(1 + case);
            let answer = table(&answers.nth(usize::from(sent == 0)).unwrap().unwrap()).remove(0);
            assert_eq!([&answer[0], &answer[1], &answer[2]], [&expected[0], &time.to_string(), &expected[1]]);
            let gap = |(a, b): (&String, &String)| (a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs();
            assert!(answer[3..].iter().zip(&expected[2..]).all(|pair| gap(pair) < 1e-10), "{answer:?} {expected:?}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_stream_can_answer_less_often_and_passes_over_a_late_row() {
    let folder = Folder::fitted("rnn");
    folder.write("rows.csv", walks(2, 2));
    let rows = table(&folder.run("stream model rows.csv --every 5 --window 6"));
    assert_eq!(
        Vec::from_iter(rows[1..].iter().map(|row| row[..2].join(" "))),
        ["'@0 4", "'@0 9", "'@1 4", "'@1 9", "'@0 11", "'@1 11"]
    );
    folder.write("late.csv", "id,time,y,x\na,5,0,0\nb,1,0,0\na,4,0,0\n");
    let (code, out, errors) = folder.output("stream model late.csv");
    assert_eq!((code, out.lines().count()), (Some(0), 3));
    assert!(errors.contains(r#"late.csv:4: case "a" goes back to time 4"#), "{errors}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::fitted("rnn");
    let with_model = ["predict", "evaluate", "certify", "explain", "stream"].map(|job| format!("{job} model test.csv"));
    let others = ["inspect test.csv", "inspect model --json", "convert test.csv -", "completions zsh", "fit --help"];
    for job in with_model.iter().map(String::as_str).chain(others) {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let output = folder.command(&format!("{job} --quiet")).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()), "{job}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_while_writing_leaves_no_partial_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::fitted("lifted");
    folder.write("many.csv", walks(3, 20_000));
    folder.write("out.csv", "the old predictions");
    let files = folder.files();
    let mut child = folder.command("predict model many.csv -o out.csv --threads 1 -q").spawn().unwrap();
    let (descriptors, home) =
        (PathBuf::from(format!("/proc/{}/fd", child.id())), folder.path("").canonicalize().unwrap());
    let is_new =
        |file: PathBuf| file.parent() == Some(&home) && !files.iter().any(|old| old.file_name() == file.file_name());
    while !descriptors.read_dir().unwrap().flatten().any(|entry| entry.path().read_link().is_ok_and(is_new)) {
        assert!(child.try_wait().unwrap().is_none(), "the command ended before it was seen writing");
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!((folder.read("out.csv"), folder.files()), ("the old predictions".into(), files));
}

#[cfg(unix)]
#[test]
fn writing_to_dev_stdout_adds_to_a_log() {
    let folder = Folder::fitted("rnn");
    folder.write("new.csv", walks(2, 2));
    folder.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    assert!(folder.command("predict model new.csv -q -o /dev/stdout").stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), format!("earlier\n{}", folder.run("predict model new.csv")));
}
