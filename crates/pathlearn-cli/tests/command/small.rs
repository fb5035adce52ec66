//! `--max-size`, and `export --to blob`.

use crate::*;

#[test]
fn the_exported_blob_has_the_size_that_the_fit_printed() {
    let folder = Folder::new();
    let facts = folder.json("fit train.csv --effort 0.2 --max-size 6KB -o model --test test.csv");
    assert_eq!(facts["test"]["accuracy"], 1.0);
    assert!(facts["working_bytes"].as_u64() > Some(0) && facts["operations"].as_u64() > Some(0));
    folder.run("export model --to blob");
    let size = folder.path("model.blob").metadata().unwrap().len();
    assert!(facts["blob_bytes"] == size && (5000..=6000).contains(&size), "{size}");
    folder.refuses("export model --to blob -o model", 1, &["would replace an input"]);
}

#[test]
fn what_cannot_be_made_small_is_refused() {
    let folder = Folder::fitted("rnn");
    folder.refuses("export model --to blob", 1, &["the rnn model does not offer export"]);
    folder.refuses("cv train.csv --max-size 1KB", 1, &["--max-size of 1KB", "the least that one can is"]);
    folder.refuses("fit train.csv --max-size lots", 2, &["64KB"]);
}
