use super::*;

#[test]
fn importance_ranks_the_channels_and_writes_every_stretch() {
    let folder = Folder::fitted("lifted");
    let printed = folder.run("importance model test.csv -o shares.csv --plot shares.svg");
    assert!(printed.lines().nth(1).unwrap().starts_with("x "), "{printed}");
    let rows = table(&folder.read("shares.csv"));
    assert_eq!(rows[0], ["kind", "name", "from", "to", "share"]);
    assert!((rows[1..].iter().map(|row| row[4].parse::<f64>().unwrap()).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(folder.json("importance model test.csv")["channels"][0]["share"].as_f64().unwrap() > 0.9);
    assert!(folder.read("shares.svg").contains("What the predictions depend on"));
}

#[test]
fn a_lone_case_is_compared_with_those_of_another_file() {
    let folder = Folder::fitted("lifted");
    folder.write("one.csv", walks(3, 1));
    assert!(folder.output("explain model one.csv").2.contains("give more cases as --reference"));
    let found = folder.json("explain model one.csv --reference train.csv");
    assert_eq!(found["references"].as_array().unwrap().len(), 8);
    let rows = table(&folder.run("explain model one.csv --reference train.csv"));
    let total: f64 = rows[1..].iter().map(|row| row[4].parse::<f64>().unwrap()).sum();
    assert!((found["baseline"].as_f64().unwrap() + total - found["output"].as_f64().unwrap()).abs() < 1e-9);
}

#[test]
fn stretches_are_in_the_stamps_of_the_file() {
    let folder = Folder::new();
    let restamp = |name: &str, header: &str, stamp: fn(u32) -> String| {
        let change = |cells: &mut Vec<String>| cells[1] = cells[1].parse().map_or(header.into(), stamp);
        folder.write(name, with_cells(&walks(1, 30), change));
    };
    restamp("dates.csv", "time", |hour| format!("2024-03-01T{:02}:00:00+02:00", hour + 8));
    restamp("minutes.csv", "time_min", |hour| (60 * hour + 30).to_string());
    folder.run("fit dates.csv -o model");
    let first = |file: &str| table(&folder.run(&format!("explain model {file}")))[1][2..4].join(" to ");
    assert_eq!(first("dates.csv"), "2024-03-01T08:00:00+02:00 to 2024-03-01T10:45:00+02:00");
    assert_eq!(first("minutes.csv"), "30 to 195");
    assert_eq!(folder.json("importance model dates.csv")["edges"][12], "2024-03-01T19:00:00+02:00");
}

#[test]
fn only_a_functional_mlp_has_weight_functions() {
    let folder = Folder::fitted("fmlp");
    let rows = table(&folder.run("weights model --plot weights.svg"));
    assert_eq!([&rows[1][..3], &rows[201][..3]], [["0", "x", "0.0"], ["0", "x", "11.0"]]);
    assert_eq!(folder.json("weights model")["effects"][0].as_array().unwrap().len(), LABELS.len());
    Folder::fitted("lifted").refuses("weights model", 1, &["--model fmlp"]);
}
