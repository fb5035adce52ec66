//! Covariates, from every place that can hold them.

use paths::Value;

use crate::*;

const LONG: &str = "id,time,x,age,sex,label\na,0,1,61.5,M,ill\na,1,2,,m,ill\nb,0,3,NA,F,well\nb,1,5,,F,well\n";
const BARE: &str = "id,time,x,label\na,0,1,ill\na,1,2,ill\nb,0,3,well\nb,1,5,well\n";
const CASES: &str = "a ill: 0=1 1=2; b well: 0=3 1=5";
const AGE_AND_SEX: &str = "age: 61.5 _; sex: 'M' 'F'";

/// Each covariate with its values. Text is in quotes, and a gap is `_`.
fn covariates(data: &Dataset) -> String {
    let value = |value: &Value| match value {
        Value::Gap => " _".into(),
        Value::Number(number) => format!(" {number}"),
        Value::Text(text) => format!(" '{text}'"),
    };
    let one = |it: &paths::Covariate| format!("{}:{}", it.name, String::from_iter(it.values.iter().map(value)));
    Vec::from_iter(data.covariates.iter().map(one)).join("; ")
}

#[test]
fn every_layout_gives_the_same_covariates() {
    let wide = "id,age,0,1,sex,label\na,61.5,1,2,M,ill\nb,,3,5,F,well\n";
    let commas = "id;time;x;Sex;AGE;label\na;0;1;M;61,5;ill\na;1;2;M;61,5;ill\nb;0;3;F;;well\nb;1;5;F;;well\n";
    let rows = "id,time,channel,value,label\na,,age,61.5,ill\na,0,x,1,ill\na,0,sex,M,ill\na,1,x,2,ill\n\
                b,0,x,3,well\nb,1,x,5,well\nb,7,sex,F,well\n";
    for text in [LONG, wide, commas, rows] {
        let data = read_as("a.csv", text, &options("static=age,sex")).unwrap();
        assert_eq!((covariates(&data), &data.notes[..]), (AGE_AND_SEX.into(), &[][..]), "{text}");
        assert_eq!(show(Ok(data)), CASES);
    }
}

#[test]
fn a_second_file_gives_covariates_with_labels_or_without() {
    let labelled = "id,sex,age,label\nb,F,,well\na,M,61.5,ill\n";
    // The height is the only other column, and still no label.
    let unlabelled = "name,height,sex,age\nb,160,F,\na,180,M,\na,180,M,61.5\n";
    for second in [labelled, unlabelled] {
        let data = with_file(BARE, second, "static=age,sex").unwrap();
        assert_eq!((covariates(&data), show(Ok(data))), (AGE_AND_SEX.into(), CASES.into()));
    }
    let data = with_file(BARE, labelled, "static=age,sex no_labels").unwrap();
    assert_eq!((covariates(&data), data.targets), (AGE_AND_SEX.into(), Targets::Absent));
    let grouped = "id,subject,time,x\na,p,0,1\nb,q,0,2\nc,p,0,3\n";
    let data = with_file(grouped, "subject,age\nq,30\np,40\n", "static=age group=subject").unwrap();
    assert_eq!((covariates(&data), data.group_column), ("age: 40 30 40".into(), Some("subject".into())));
    assert_refused(with_file(BARE, "id,age\na,1\nb,2\nb,3\n", "static=age"), &["case \"b\"", "\"2\" and also \"3\""]);
    assert_refused(with_file(BARE, "id,age\na,1\nb,2\n", "static=age,sex"), &["no column \"sex\" for `static`"]);
}

#[test]
fn windows_take_the_covariates_of_their_recording() {
    let files = [("M_1.csv", "time,x\n0,1\n1,4\n2,2\n3,9\n"), ("F_2.csv", "time,x\n0,5\n1,3\n")];
    let data = read(folder(&files).path(), &options("name={sex}_{take} static=sex window=2")).unwrap();
    assert_eq!(covariates(&data), "sex: 'F' 'M' 'M'");
    let intervals = "id,start,end,label,age\na,0,2,ill,50\nb,0,1,ill,7\nb,1,2,well,7\n";
    assert_eq!(covariates(&with_file(BARE, intervals, "static=age window=1").unwrap()), "age: 50 50 7 7");
}

#[test]
fn dates_are_numbers_and_codes_are_levels() {
    let text = "id,0,1,born,site,smokes\na,1,2,1970-01-02,07,true\nb,3,4,1970-01-01,12,False\n";
    let data = read_as("a.csv", text, &options("static=born,smokes categorical=site")).unwrap();
    assert_eq!(covariates(&data), "born: 86400 0; smokes: 1 0; site: '7' '12'");
}

#[test]
fn what_cannot_be_a_covariate_is_refused() {
    let refused =
        |text: &str, settings, words: &[&str]| assert_refused(read_as("a.csv", text, &options(settings)), words);
    refused(LONG, "static=agee", &["no column \"agee\" for `static`", "\"age\""]);
    refused(LONG, "static=sex label=sex", &["give itself away"]);
    refused(&LONG.replace(",,m", ",62,m"), "static=age", &["a.csv:3", "\"age\" \"61.5\" and also \"62\""]);
    let ages =
        lines("id,0,1,age", 20, |row| format!("c{row},1,2,{}", if row == 7 { ">89".into() } else { row.to_string() }));
    refused(&ages, "static=age", &["case \"c7\" has \">89\"", "`categorical=age`"]);
    assert!(read_as("a.csv", ages, &options("categorical=age")).is_ok());
}

#[test]
fn each_option_that_is_advised_for_constant_text_works() {
    let banded = LONG.replace(",M,", ",18-25,").replace(",m,", ",18-25,").replace(",F,", ",26+,");
    let advice = [read_as("a.csv", LONG, &plain()).unwrap().notes.remove(0), show(read_as("a.csv", &banded, &plain()))];
    for (text, advice) in [LONG.replace(",m,", ",M,"), banded].iter().zip(advice) {
        let advised: Vec<&str> = advice.split('`').skip(1).step_by(2).collect();
        assert!(advice.contains("\"sex\"") && advised.contains(&"static"), "{advice}");
        advised.iter().for_each(|option| _ = read_as("a.csv", text, &options(&format!("{option}=sex"))).unwrap());
    }
}

#[test]
fn csv_keeps_covariates_and_ts_refuses_them() {
    let (data, folder) = (read_as("a.csv", LONG, &options("static=age,sex")).unwrap(), tempfile::tempdir().unwrap());
    path_io::write(folder.path().join("b.csv"), &data).unwrap();
    assert_eq!(covariates(&read(folder.path().join("b.csv"), &options("static=age,sex")).unwrap()), AGE_AND_SEX);
    assert!(
        path_io::write(folder.path().join("b.ts"), &data).unwrap_err().to_string().contains("no place for covariates")
    );
}

#[test]
fn a_models_group_column_groups_cases_and_names_them_if_nothing_else_does() {
    let known = ReadOptions { known_group: Some("subject".into()), ..plain() };
    let both = read_as("a.csv", "trial,subject,time,x\na,1,0,1\na,1,1,2\nb,1,0,3\n", &known).unwrap();
    assert_eq!(
        (both.ids.unwrap(), both.groups.unwrap(), both.notes),
        (vec!["a".into(), "b".into()], vec!["1".into(); 2], vec![])
    );
    assert_eq!(show(read_as("a.csv", "subject,time,x\np,0,1\np,1,2\n", &known)), "p: 0=1 1=2");
    assert_eq!(show(read_as("a.csv", "subject,0,1\np,4,1\np,1,2\n", &known)), "0: 0=4 1=1; 1: 0=1 1=2");
}
