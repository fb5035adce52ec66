//! Each command doing its job.

use serde_json::json;

use crate::*;

#[test]
fn the_rnn_tells_nine_speakers_apart() {
    let (folder, data) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/JapaneseVowels"));
    let mut fit = folder.command("fit --model rnn --json --test");
    let output = fit.args([format!("{data}_TEST.ts.gz"), format!("{data}_TRAIN.ts.gz")]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["test"]["accuracy"].as_f64().unwrap() >= 0.95, "{report}");
}

#[test]
fn predictions_are_csv_in_which_text_stays_text() {
    let folder = Folder::fitted("lifted");
    let printed = folder.run("predict model test.csv");
    let rows = table(&printed);
    assert_eq!(rows[0], ["id", "prediction", "p_-1", "p_<b>", "p_=1+1", "familiarity"]);
    assert_eq!([&rows[1][..2], &rows[2][..2], &rows[3][..2]], [["'@0", "'=1+1"], ["'@1", "<b>"], ["'@2", "-1"]]);
    assert!((rows[1][2..5].iter().map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>() - 1.0).abs() < 1e-12);
    assert_eq!(folder.run("predict model test.csv -o out.csv --threads 3") + &folder.read("out.csv"), printed);

    folder.write("labels.csv", with_cells(&printed, |cells| cells.truncate(2)).replace("prediction", "label"));
    folder.write("bare.csv", with_cells(&walks(2, 21), |cells| cells.truncate(4)));
    assert_eq!(folder.json("evaluate model bare.csv --labels labels.csv")["accuracy"], 1.0);
}

#[test]
fn unfamiliar_cases_are_rejected_on_request() {
    let folder = Folder::fitted("lifted");
    let magnify =
        |cell: &mut String| *cell = cell.parse::<f64>().map_or(cell.clone(), |value| (100.0 * value).to_string());
    folder.write("loud.csv", with_cells(&walks(2, 21), |cells| magnify(&mut cells[2])));
    for (file, rejected) in [("test.csv", false), ("loud.csv", true)] {
        let rows = table(&folder.run(&format!("predict model {file} --reject 0.001")));
        assert!(rows[1..].iter().all(|row| row.len() == 6 && row[1].is_empty() == rejected), "{rows:?}");
    }
}

#[test]
fn a_file_larger_than_the_memory_allowed_gives_the_same_answers() {
    let folder = Folder::fitted("rnn");
    folder.write("many.csv", walks(3, 3000));
    for job in ["predict model many.csv", "predict model many.csv --stochastic", "evaluate model many.csv --json"] {
        assert_eq!(folder.run(&format!("{job} --max-memory 1MB")), folder.run(job));
    }
    folder.refuses("cv many.csv --max-memory 1MB", 1, &["many.csv", "needs about", "1MB is allowed"]);
}

#[test]
fn evaluation_counts_each_class_and_reports_unknown_labels() {
    let folder = Folder::fitted("svm");
    folder.write(
        "odd.csv",
        with_cells(&walks(2, 6), |cells| {
            if cells[0] == "@0" {
                cells[4] = "new".into();
            }
        }),
    );
    let figures = folder.json("evaluate model odd.csv --plot plot.svg");
    assert_eq!(
        (&figures["cases"], &figures["accuracy"], &figures["balanced_accuracy"]),
        (&json!(6), &json!(5.0 / 6.0), &json!(0.75))
    );
    assert_eq!(figures["confusion"], json!([[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0]]));
    assert_eq!((&figures["classes"][2]["precision"], &figures["unknown_labels"]), (&json!(0.5), &json!(["new"])));
    assert!(folder.read("plot.svg").contains("&lt;b&gt;") && !folder.read("plot.svg").contains("<b>"));
    let (_, out, errors) = folder.output("evaluate model odd.csv --quiet");
    assert!(
        out.contains("\n'=1+1 ") && errors.starts_with(r#"warning: odd.csv: training never saw the label "new""#),
        "{out}{errors}"
    );
}

#[test]
fn a_target_of_a_few_whole_numbers_takes_its_task_from_the_flag() {
    let folder = Folder::new();
    for (name, seed) in [("train.csv", 1), ("test.csv", 2)] {
        folder.write(name, walks(seed, 30).replace("label", "target").replace("=1+1", "3").replace("<b>", "1"));
    }
    folder.refuses("fit train.csv", 1, &["train.csv", "--task"]);
    assert_eq!(folder.json("fit train.csv --task classification")["classes"], json!(["-1", "1", "3"]));
    folder.run("fit train.csv --task regression --model fmlp -o model");
    let figures = folder.json("evaluate model test.csv --plot plot.svg");
    assert!(figures["rmse"].as_f64().unwrap() < 0.5 && figures["r2"].as_f64().unwrap() > 0.9, "{figures}");
    let rows = table(&folder.run("predict model train.csv --coverage 0.9 --calibration test.csv"));
    assert_eq!(rows[0], ["id", "prediction", "lower", "upper", "familiarity"]);
    assert!([2, 1, 3].map(|column| rows[1][column].parse::<f64>().unwrap()).is_sorted());
}

#[test]
fn cross_validation_is_stratified_or_grouped() {
    let folder = Folder::new();
    let stratified = folder.json("cv train.csv --model rnn -o held.csv");
    assert_eq!((&stratified["cases"], &stratified["folds"][4]["cases"]), (&json!(30), &json!(6)));
    assert!(stratified["accuracy"].as_f64().unwrap() > 0.9 && folder.read("held.csv").lines().count() == 31);
    // With a group a class, no fold's class is among its training cases.
    let subject = |cells: &mut Vec<String>| cells.push(cells[4].replace("label", "subject"));
    folder.write("grouped.csv", with_cells(&walks(1, 30), subject));
    folder.refuses(
        "cv grouped.csv --model rnn --group subject",
        1,
        &["nothing can be held out", "group of each class"],
    );
    let report = folder.json("fit grouped.csv --group subject");
    assert!(report["leave_one_out_accuracy"].is_null() && report["nothing_held_out"].is_string(), "{report}");
    let windows = folder.json("cv train.csv --window 8 --stride 2 --effort 0.1");
    assert_eq!((&windows["split"], &windows["held_out_unit"]), (&json!("grouped"), &json!("recording")));
}

#[test]
fn guarantees_come_from_unseen_cases_only() {
    let folder = Folder::fitted("rnn");
    let bound = folder.json("certify model test.csv")["holdout_bound"].as_f64().unwrap();
    assert!((bound - (1.0 - 0.05f64.powf(1.0 / 21.0))).abs() < 1e-9);
    folder.run("convert train.csv train.ts");
    folder.refuses("certify model train.ts", 1, &["train.ts", "trained on 30"]);
    folder.refuses("predict model test.csv --coverage 0.9 --calibration train.csv", 1, &["train.csv", "trained on 30"]);
    let rows = table(&folder.run("predict model train.csv --coverage 0.9 --calibration test.csv"));
    assert_eq!((&rows[0][5][..], &rows[1][5][..]), ("set", "'=1+1"));
}

#[test]
fn an_explanation_names_the_channel_that_matters() {
    let folder = Folder::fitted("rnn");
    let rows = table(&folder.run("explain model test.csv --case @3 -o why.svg"));
    assert_eq!(rows[0], ["id", "channel", "from", "to", "contribution"]);
    assert_eq!(rows[1][..3], ["'@3", "x", "0"]);
    assert!(folder.read("why.svg").contains("=1+1") && !folder.read("why.svg").contains("<b>"));
    assert_eq!(folder.json("explain model test.csv --class -1")["class"], "-1");
    folder.refuses("explain model test.csv --case 3", 1, &["test.csv", r#"no case has the id "3""#]);
}

#[test]
fn files_and_models_are_described() {
    let folder = Folder::fitted("lifted");
    folder.write("gaps.csv", "id,time,x,y,label\na,0,1,,u\na,1,2,5,u\na,4,,6,u\nb,0,1,,v\n");
    let data = folder.json("inspect gaps.csv");
    assert_eq!((&data["cases"], &data["gaps"], &data["classes"]), (&json!(2), &json!(3), &json!({"u": 1, "v": 1})));
    assert_eq!((&data["length"]["greatest"], &data["by_channel"][1]["empty_cases"]), (&json!(3.0), &json!(1)));
    let model = folder.json("inspect model");
    assert_eq!((&model["model"], &model["channel_names"]), (&json!("lifted"), &json!(["x", "y"])));
    assert!(folder.run("inspect model").contains("leave one out accuracy"));
}

#[test]
fn every_command_has_examples_and_completions() {
    let (folder, script) = (Folder::new(), Folder::new().run("completions bash"));
    for command in
        ["fit", "predict", "evaluate", "cv", "certify", "explain", "timeline", "stream", "inspect", "convert"]
    {
        assert!(folder.run(&format!("{command} --help")).contains(&format!("  pathlearn {command} ")), "{command}");
        assert!(script.contains(command));
    }
}
