//! Several targets in one model, and intervals that need no calibration file.

use crate::*;

/// Lines with noise. Each has its slope and its level as numbers, and their signs as labels.
fn lines(seed: u64, count: usize) -> String {
    let (mut rng, mut text) = (Seed(seed).rng(), "id,time,x,slope,level,rises,high\n".to_string());
    for id in 0..count {
        let (slope, level) = (normal(&mut rng), normal(&mut rng));
        for time in 0..12 {
            let x = level + slope * (f64::from(time) - 5.5) / 5.0 + 0.05 * normal(&mut rng);
            writeln!(
                text,
                "c{id},{time},{x:.4},{slope:.4},{:.1},{},{}",
                1000.0 * level,
                u8::from(slope > 0.0),
                level > 0.0
            )
            .unwrap();
        }
    }
    text
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("train.csv", lines(1, 60));
    folder.write("test.csv", lines(2, 40));
    folder
}

fn header(text: &str) -> &str {
    text.lines().next().unwrap()
}

#[test]
fn several_numbers_go_through_every_command() {
    let (folder, flags) = (folder(), "train.csv --target slope,level --channels x --effort 0.25");
    assert!(folder.json(&format!("cv {flags} --folds 3"))["mean_r2"].as_f64().unwrap() > 0.85);
    assert!(folder.run(&format!("fit {flags} --test test.csv -o model")).contains("\nlevel  "));
    let figures = folder.json("evaluate model test.csv --coverage 0.8");
    for (target, name) in figures["targets"].as_array().unwrap().iter().zip(["slope", "level"]) {
        assert!(target["name"] == name && target["r2"].as_f64().unwrap() > 0.9 && target["coverage_level"] == 0.8);
    }
    let expected = "id,prediction_slope,prediction_level,lower_slope,upper_slope,lower_level,upper_level,familiarity";
    assert_eq!(header(&folder.run("predict model test.csv --coverage 0.9")), expected);
    for command in ["timeline", "stream", "certify --tolerance 1"] {
        folder.refuses(&format!("{command} model test.csv"), 1, &["several targets", "\"slope\", \"level\""]);
    }
    folder.refuses("fit train.csv --target slope,level --model fmlp", 1, &["several targets", "--model lifted"]);
}

#[test]
fn several_labels_go_through_every_command() {
    let (folder, flags) = (folder(), "train.csv --label rises,high --channels x --effort 0.25");
    assert!(folder.json(&format!("cv {flags} --folds 3"))["mean_accuracy"].as_f64().unwrap() > 0.85);
    folder.run(&format!("fit {flags} -o model"));
    assert!(folder.json("evaluate model test.csv")["exact_match"].as_f64().unwrap() > 0.8);
    let expected = "id,prediction_rises,p_rises_0,p_rises_1,prediction_high,p_high_false,p_high_true,familiarity";
    assert_eq!(header(&folder.run("predict model test.csv")), expected);
}

#[test]
fn a_level_of_coverage_is_saved_with_the_model_and_any_other_can_be_asked_for() {
    let folder = folder();
    let facts = folder.json("fit train.csv --target slope --channels x --effort 0.25 --coverage 0.8 -o model");
    assert!(facts["guarantee"].as_str().unwrap().starts_with("approximate"));
    let (_, saved, messages) = folder.output("predict model test.csv");
    assert_eq!(header(&saved), "id,prediction,lower,upper,familiarity");
    assert!(messages.contains("60 held-out cases): coverage is about 0.8"), "{messages}");
    assert_eq!(saved, folder.run("predict model test.csv --coverage 0.8"));
    assert_ne!(saved, folder.run("predict model test.csv --coverage 0.95"));
    folder.refuses("predict model test.csv --coverage 0.99", 1, &["at least 99", "--coverage of at most 0.983"]);
    let exact = folder.output("predict model test.csv --target slope --coverage 0.9 --calibration test.csv").2;
    assert!(exact.contains("exact (split conformal on 40 calibration cases)"), "{exact}");
}
