//! A model remembers its covariates and its column of groups, so later commands need no flag for them.

use crate::*;

/// Recordings of noise whose label only their machine's make tells.
fn recordings(seed: u64, count: usize) -> String {
    let (mut rng, mut text) = (Seed(seed).rng(), "id,subject,time,x,make,label\n".to_string());
    for (id, time) in (0..count).flat_map(|id| (0..24).map(move |time| (id, time))) {
        let (make, label) = [("Acme", "worn"), ("Bolt", "sound")][id % 2];
        writeln!(text, "r{id},s{seed}{id},{time},{:.4},{make},{label}", normal(&mut rng)).unwrap();
    }
    text
}

fn column(text: &str, name: &str) -> Vec<String> {
    let mut rows = table(text);
    let at = rows.remove(0).iter().position(|cell| cell == name).unwrap();
    rows.into_iter().map(|mut row| row.remove(at)).collect()
}

#[test]
fn every_command_reads_a_models_covariates_by_itself() {
    let folder = Folder::new();
    folder.write("train.csv", recordings(1, 24));
    folder.write("test.csv", recordings(2, 2));
    let flags = "train.csv --static make --group subject --window 12 --effort 0.1";
    assert_eq!(folder.json(&format!("cv {flags} --folds 3"))["accuracy"], 1.0);
    let facts = folder.json(&format!("fit {flags} -o model"));
    assert_eq!((&facts["covariates"][0], &facts["group_column"]), (&"make".into(), &"subject".into()));

    let (_, predictions, messages) = folder.output("predict model test.csv");
    assert_eq!(column(&predictions, "prediction"), ["worn", "worn", "sound", "sound"]);
    assert!(!messages.contains("left out"), "{messages}");
    assert_eq!(folder.json("evaluate model test.csv")["accuracy"], 1.0);
    assert_eq!(column(&folder.run("stream model test.csv"), "prediction"), column(&predictions, "prediction"));
    assert_eq!(column(&folder.run("timeline model test.csv --reject 0"), "label"), ["worn", "sound"]);
    assert_eq!(folder.json("inspect train.csv --static make")["covariates"][0]["levels"][1], "Bolt");

    folder.write("new.csv", recordings(2, 2).replace("Bolt", "Cog"));
    for command in ["predict", "timeline", "stream"] {
        assert_eq!(folder.output(&format!("{command} model new.csv")).2.matches("which have \"Cog\"").count(), 1);
    }
    folder.write("bare.csv", with_cells(&recordings(2, 2), |cells| _ = cells.remove(4)));
    for command in ["predict", "evaluate", "timeline", "stream"] {
        folder.refuses(&format!("{command} model bare.csv"), 1, &["covariates \"make\"", "--allow-missing"]);
        folder.run(&format!("{command} model bare.csv --allow-missing"));
    }
    folder.write("makes.csv", "id,make\nr1,bolt\nr0,acme\n");
    assert_eq!(folder.run("predict model bare.csv --labels makes.csv"), predictions);
}
