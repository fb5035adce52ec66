//! Rows as they come over a link.

use path_io::{ReadOptions, RowReader, limits};

use crate::{folder, plain};

/// Each row as `id@time=values`, and each error as `!` and its line.
fn received(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    let files = folder(&[("x.csv", bytes)]);
    let mut reader = RowReader::open(files.path().join("x.csv"), options).unwrap();
    let rows = std::iter::from_fn(|| reader.next_row().transpose()).map(|row| match row {
        Ok(row) => format!("{}@{}={:?}", row.id, row.stamp, row.values),
        Err(error) => format!("!{}", error.to_string().split_once(".csv:").unwrap().1.split_once(':').unwrap().0),
    });
    Vec::from_iter(rows).join(" ")
}

#[test]
fn rows_without_times_are_counted_within_their_case() {
    assert_eq!(received("id,x,y\na,1,2\nb,3,4\na,5,6\n", &plain()), "a@0=[1.0, 2.0] b@0=[3.0, 4.0] a@1=[5.0, 6.0]");
    let alone = ReadOptions { one_case: true, rate: Some(4.0), ..plain() };
    for header in ["", "u,v\n", "Logger ready\nu,v\n"] {
        assert_eq!(received(format!("{header}1,2\n3,4\n"), &alone), "0@0=[1.0, 2.0] 0@0.25=[3.0, 4.0]", "{header}");
    }
}

#[test]
fn a_bad_row_is_an_error_for_itself_alone() {
    let endless = vec![b'7'; 3 * limits::ROW_BYTES];
    let bad: [&[u8]; 9] = [
        b"a,1,2",
        b"\"a,1,2,3",
        b"a,1,2,3,4",
        b"a,1,2x,3",
        b"a,1,oops,3",
        b"a,?,2,3",
        b"a,1,\xff,3",
        b"a,1,\"2,3",
        &endless,
    ];
    for bad in bad {
        let between = [b"id,time,x,y\na,0,1,1\n", bad, b"\r\na,2,5,6\n"].concat();
        assert_eq!(received(between, &plain()), "a@0=[1.0, 1.0] !3 a@2=[5.0, 6.0]");
        let first = [b"id,time,x,y\n", bad, b"\na,2,5,6\n"].concat();
        assert_eq!(received(first, &plain()), "!2 a@2=[5.0, 6.0]");
    }
}
