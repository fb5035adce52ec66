//! Bad input gives a clear error, and leaves what was there.

use crate::*;

#[test]
fn a_failed_fit_leaves_the_old_model() {
    let (folder, walks) = (Folder::new(), walks(1, 6));
    folder.write("model", "the old model");
    folder.write("empty.csv", "");
    folder.write("infinite.csv", walks.clone() + "@9,0,inf,1,-1\n");
    folder.write("one.csv", walks.replace("=1+1", "-1").replace("<b>", "-1"));
    folder.write("bare.csv", with_cells(&walks, |cells| cells.truncate(4)));
    folder.write("narrow.csv", with_cells(&walks, |cells| drop(cells.remove(3))));
    let files = folder.files();
    for (arguments, code, words) in [
        ("empty.csv", 1, &["empty.csv"][..]),
        ("absent.csv", 1, &["absent.csv"]),
        ("infinite.csv", 1, &["infinite.csv:74", "inf"]),
        ("one.csv", 1, &["one.csv", r#"only one class ("-1")"#]),
        ("bare.csv", 1, &["bare.csv", "--label"]),
        ("train.csv --test bare.csv", 1, &["bare.csv", "--label"]),
        ("train.csv --test narrow.csv", 1, &["narrow.csv", r#"needs the channel "y""#]),
        ("train.csv --task regression", 1, &["train.csv", "regression"]),
        ("train.csv --model rnn --noise -1", 2, &["--noise cannot be -1"]),
        ("train.csv --model rnn --noise NaN", 2, &["--noise cannot be NaN"]),
        ("train.csv --noise 1", 2, &["lifted", "--noise"]),
        ("train.csv --effort 0", 2, &["--effort"]),
        ("train.csv --threads 0", 2, &["--threads"]),
        ("train.csv --max-memory lots", 2, &["--max-memory", "2GB"]),
        ("train.csv --model forest", 2, &["forest", "lifted"]),
    ] {
        folder.refuses(&format!("fit {arguments} -o model"), code, words);
        assert_eq!((folder.read("model"), folder.files()), ("the old model".into(), files.clone()));
    }
    folder.refuses("fit train.csv -o ./train.csv", 1, &["would replace an input"]);
    folder.refuses("fit train.csv -o nowhere/model", 1, &["nowhere/model", "folder"]);
}

#[test]
fn a_failed_prediction_leaves_the_old_output() {
    let (folder, walks) = (Folder::fitted("rnn"), walks(2, 21));
    let model = std::fs::read(folder.path("model")).unwrap();
    folder.write("out.csv", "the old predictions");
    folder.write("cut.safetensors", &model[..model.len() - 100]);
    folder.write("renamed.csv", walks.replace(",y,", ",Y,"));
    folder.write("one.ts", "@classLabel true a\n@data\n1,2,3:a\n");
    folder.write("huge.csv", walks + "@99,0,1e300,1,-1\n");
    folder.write("large", &model);
    let large = std::fs::File::options().write(true).open(folder.path("large")).unwrap();
    large.set_len(pathlearn::MAX_MODEL_BYTES as u64 + 1).unwrap();
    let files = folder.files();
    for (arguments, words) in [
        ("cut.safetensors test.csv", &["cut.safetensors", "damaged", "cut short"][..]),
        ("large test.csv", &["large", "limit of 512 MiB"]),
        ("test.csv model", &["test.csv", "not a pathlearn model"]),
        ("model model", &["this is a model"]),
        ("model renamed.csv", &["renamed.csv", r#"needs the channel "y""#, r#""Y""#]),
        ("model one.ts", &["one.ts", "takes 2 channels"]),
        ("model huge.csv", &["huge.csv", "1e300"]),
    ] {
        folder.refuses(&format!("predict {arguments} -o out.csv"), 1, words);
        assert_eq!((folder.read("out.csv"), folder.files()), ("the old predictions".into(), files.clone()));
    }
}

#[test]
fn reordered_columns_are_matched_by_name() {
    let folder = Folder::fitted("rnn");
    folder.write("swapped.csv", with_cells(&walks(2, 21), |cells| cells.reverse()));
    assert_eq!(folder.run("predict model swapped.csv"), folder.run("predict model test.csv"));
}

#[test]
fn what_would_mislead_is_refused() {
    let folder = Folder::new();
    folder.write("train.tsv", "1\t0.5\t0.1\t0.3\n2\t0.1\t0.5\t0.9\n");
    folder.write("bare.tsv", "0.5\t0.1\t0.3\n0.1\t0.5\t0.9\n");
    folder.run("fit train.tsv -o model");
    folder.refuses("predict model bare.tsv", 1, &["bare.tsv", "--no-labels"]);
    assert_eq!(folder.run("predict model bare.tsv --no-labels"), folder.run("predict model train.tsv"));
    folder.refuses("explain model train.tsv -o why.png", 2, &["SVG"]);
    folder.run("fit train.csv --window 10 -o windows");
    assert_eq!(folder.json("certify windows test.csv --window 10 --stride 1")["unit"], "recording");
    folder.write("labels.txt", "a\nb\n");
    folder.refuses("fit bare.tsv --labels labels.txt --test bare.tsv", 1, &["--test-labels"]);
}

#[test]
fn a_folder_of_cases_is_never_written_into() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("cases")).unwrap();
    folder.write("cases/a.csv", "time,x\n0,1\n");
    folder.refuses("convert cases cases/a.csv", 1, &["folder of cases"]);
    assert_eq!(folder.read("cases/a.csv"), "time,x\n0,1\n");
}

#[test]
fn predict_ignores_a_label_column_with_gaps() {
    let folder = Folder::fitted("rnn");
    folder.write("partly.csv", walks(2, 21).replace("<b>", ""));
    assert_eq!(folder.run("predict model partly.csv"), folder.run("predict model test.csv"));
}
