//! Commands on recordings that are cut into windows.

use crate::Folder;

#[test]
fn a_regression_keeps_the_windows_in_which_a_whole_number_changes() {
    let folder = Folder::new();
    for column in ["target", "label"] {
        let rows = (0..400).map(|row| format!("{row},{},{}\n", row / 7 + row % 3, row / 7));
        folder.write("wear.csv", format!("time_s,x,{column}\n{}", String::from_iter(rows)));
        folder.run("fit wear.csv --window 10s --task regression -o wear");
        assert_eq!(folder.json("evaluate wear wear.csv --window 10s")["cases"], 40);
    }
}

#[test]
fn a_model_cuts_new_recordings_as_its_own_and_in_any_unit() {
    let folder = Folder::new();
    let write = |name: &str, column: &str, step: Option<f64>| {
        let time = |row: u32| step.map_or(String::new(), |step| format!("{},", f64::from(row) * step));
        let rows = (0..400).map(|row| {
            format!("{}{},{}\n", time(row), row / 100 % 2 * 5 + row % 3, ["a", "b"][row as usize / 100 % 2])
        });
        folder.write(name, format!("{column}x,label\n{}", String::from_iter(rows)));
    };
    write("s.csv", "time_s,", Some(0.5));
    write("ms.csv", "time_ms,", Some(500.0));
    write("unnamed.csv", "time,", Some(500.0));
    write("rows.csv", "", None);
    folder.run("fit s.csv --window 10s --stride 5s -o model --test rows.csv");
    assert_eq!(folder.json("inspect model")["expects"]["window"], "10s");
    let expected = folder.run("predict model s.csv");
    assert_eq!(expected.lines().count(), 1 + 39);
    for data in ["ms.csv", "rows.csv", "unnamed.csv --time-scale 0.001"] {
        assert_eq!(folder.run(&format!("predict model {data}")), expected, "{data}");
    }
    assert!(folder.run("explain model ms.csv --case 90").contains("90,x,"));
    folder.refuses("predict model s.csv --window 20s", 1, &["window of 20s", "windows of 10s", "--window 10s"]);
    folder.refuses("predict model unnamed.csv", 1, &["window of 10s", "to 199500", "--time-scale"]);
}
