use super::*;

/// The walks with a `subject`, who has six of them, and an `age` that the first class exceeds.
fn of_subjects(seed: u64) -> String {
    with_cells(&walks(seed, 30), |cells| {
        let case = cells[0].trim_start_matches('@').parse::<usize>();
        let about = |case: usize| {
            [format!("s{seed}{}", case / 6), (case % 7 + 30 * usize::from(case.is_multiple_of(3))).to_string()]
        };
        cells.extend(case.map_or(["subject", "age"].map(String::from), about));
    })
}

#[track_caller]
fn assert_says(page: &str, phrases: &[&str]) {
    let words = page.split('<').map(|piece| piece.split_once('>').map_or("", |(_, words)| words)).collect::<String>();
    phrases.iter().for_each(|phrase| assert!(words.contains(phrase), "no {phrase:?} in {words}"));
}

#[test]
fn a_cross_validation_is_reported_by_group() {
    let folder = Folder::new();
    folder.write("subjects.csv", of_subjects(1));
    let job = "cv subjects.csv --group subject --static age --effort 0.1 --folds 3";
    assert_eq!(folder.run(&format!("{job} --report page.html -o held.csv")), folder.run(job));
    let page = folder.read("page.html");
    let headings = ["What was read", "Confusion", "Calibration", "The error of each group", "The least familiar"];
    assert_says(&page, &headings);
    assert_says(&page, &["30 cases in 5 groups, in 3 folds", "each of the 5 groups as one draw", "agecovariate"]);
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));

    let rows = table(&folder.read("held.csv"));
    assert_eq!(rows[0][5..], ["truth", "group", "fold"]);
    assert_eq!(rows[8][5..7], ["<b>", "s11"]);
    assert!(rows[1..].chunks(6).all(|group| group.iter().all(|row| row[7] == group[0][7])));
}

#[test]
fn a_page_says_when_its_cases_were_trained_on() {
    let folder = Folder::fitted("svm");
    folder.run("evaluate model train.csv --report seen.html");
    assert_says(&folder.read("seen.html"), &["The model was trained on 30 of these cases"]);
    folder.run("evaluate model test.csv --report new.html");
    assert!(!folder.read("new.html").contains(r#"class="caution">The model"#));
    folder.refuses("evaluate model test.csv --report page.pdf", 2, &[".html"]);
    folder.refuses("evaluate model test.csv --report model", 1, &["would replace an input"]);
}

#[test]
fn regressors_and_detectors_are_reported() {
    let folder = Folder::new();
    folder.write("ages.csv", of_subjects(1));
    folder.run("cv ages.csv --target age --task regression --drop label,subject --effort 0.1 --folds 2 --coverage 0.8 --report ages.html");
    assert_says(&folder.read("ages.html"), &["RMSE", "the mean of these cases", "of 80% intervals", "lowest third"]);
    folder.run("cv train.csv --task novelty --normal -1 --folds 2 --report novelty.html -o held.csv");
    assert_says(&folder.read("novelty.html"), &["10 normal, 20 novel", "False alarm rate"]);
    let rows = table(&folder.read("held.csv"));
    assert_eq!([&rows[0][1..4].join(" "), &rows[1][1], &rows[1][3]], ["prediction novelty truth", "novel", "novel"]);
}

#[test]
fn a_single_case_is_reported() {
    let folder = Folder::fitted("svm");
    folder.write("one.csv", walks(3, 1));
    folder.run("evaluate model one.csv --report one.html");
    assert_says(&folder.read("one.html"), &["1 case,", "no interval", "the same prediction"]);
}
