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
