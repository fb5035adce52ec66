//! What is written, and where.

use std::fs;

use path_io::{read, write, write_atomically};

use crate::{folder, plain, show};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let files = folder(&[("out.csv", "old")]);
    let path = files.path().join("out.csv");
    let failed = write_atomically(&path, |out| out.write_all(&[0; 100_000]).and(Err(std::io::Error::other("full"))));
    assert!(failed.unwrap_err().to_string().contains("out.csv: full"));
    assert_eq!((std::fs::read_to_string(path).unwrap(), files.path().read_dir().unwrap().count()), ("old".into(), 1));
}

#[cfg(unix)]
#[test]
fn links_are_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let files = folder(&[("plain", "")]);
    let path = |name: &str| files.path().join(name);
    for (link, target) in [("first", "second"), ("second", "new"), ("circle", "circle"), ("lost", "nowhere/new")] {
        symlink(target, path(link)).unwrap();
    }
    for text in ["made", "replaced"] {
        write_atomically(path("first"), |out| write!(out, "{text}")).unwrap();
        assert_eq!(fs::read_to_string(path("new")).unwrap(), text);
    }
    let mode = |name: &str| path(name).metadata().unwrap().permissions().mode();
    assert_eq!(mode("new"), mode("plain"));
    for link in ["circle", "lost"] {
        assert!(write_atomically(path(link), |_| Ok(())).is_err());
    }
    assert!(["first", "second", "circle", "lost"].iter().all(|link| path(link).is_symlink()));
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_file_keeps_what_it_holds() {
    use std::os::fd::AsRawFd;

    let files = folder(&[("log", "old")]);
    let log = fs::File::options().append(true).open(files.path().join("log")).unwrap();
    let (number, link) = (log.as_raw_fd(), files.path().join("link"));
    std::os::unix::fs::symlink(format!("/dev/fd/{number}"), &link).unwrap();
    for path in [format!("/dev/fd/{number}").into(), format!("/proc/self/fd/{number}").into(), link] {
        write_atomically(path, |out| write!(out, " new")).unwrap();
    }
    assert_eq!(fs::read_to_string(files.path().join("log")).unwrap(), "old new new new");
}

/// The `.ts` file of a table, once it is known to read back with the same times.
fn as_ts(table: &str) -> String {
    let files = folder(&[("in.csv", table)]);
    let (data, out) = (read(files.path().join("in.csv"), &plain()).unwrap(), files.path().join("out.ts"));
    write(&out, &data).unwrap();
    let back = read(&out, &plain()).unwrap();
    assert_eq!((&back.starts, back.time_unit), (&data.starts, data.time_unit));
    assert_eq!(show(Ok(back)), show(Ok(data)));
    fs::read_to_string(out).unwrap()
}

#[test]
fn evenly_spaced_cases_are_written_without_stamps() {
    for (table, cases) in [
        ("id,time,x\n0,0,-1\n0,0.1,2\n0,0.2,3\n0,0.3,4\n", "-1,2,3,4\n"),
        ("id,time_ms,x\n0,850,1\n0,852,2\n0,854,3\n1,7,4\n1,9,5\n", "1,2,3\n4,5\n"),
        ("id,date,x\n0,2024-03-01,1\n0,2024-03-02,2\n0,2024-03-04,3\n", "1,2,?,3\n"),
    ] {
        let text = as_ts(table);
        assert!(text.contains("@timeStamps false") && text.ends_with(&format!("@data\n{cases}")), "{text}");
    }
    assert!(as_ts("id,time,x\n0,0,1\n0,0.5,2\n0,1.2,3\n").ends_with("(0,1),(0.5,2),(1.2,3)\n"));
}
