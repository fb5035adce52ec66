//! What the Python package adds to the Rust code: on a whole job, on one case, and at import.

use anyhow::Result;
use pathlearn::{Model, Settings, Target};
use serde_json::json;

use super::harness::{Bench, at_least, at_most, fastest, number, with_threads};
use super::synthetic::Shape;

pub fn run(bench: &Bench) -> Result<()> {
    let package = xtask::python_package("release")?;
    for (cases, channels, points) in [(50, 1, 150), (300, 6, 100), (400, 1, 1000)] {
        let data = Shape { cases, channels, points: [points; 2], classes: 2 }.dataset(0)?;
        let values = data.paths.iter().flat_map(|path| path.channels()).flat_map(|channel| channel.values);
        let file = bench.share("cases", &Vec::from_iter(values.copied()))?;
        let target = Target::from_file(&data.targets, None)?;
        for &threads in &bench.options.threads {
            let job = || Model::fit(&data, &target, None, &Settings::default())?.predict(&data);
            let (outcome, rust) = with_threads(threads, || fastest(job))?;
            outcome?;
            let request = json!({ "package": package, "job": [file, [cases, channels, points], threads] });
            let python = number(&bench.peer("package.py", threads, &request)?, "seconds")?;
            at_most(
                &format!("{cases} × {channels} × {points}, {threads} threads: time in Python over Rust"),
                python / rust,
                1.1,
            );
        }
    }
    let answer = bench.peer("package.py", 1, &json!({ "package": package }))?;
    let ours = number(&answer, "ours")?;
    let what = format!("one case of 150 points, {:.0} µs: times faster than MiniRocket", 1e6 * ours);
    at_least(&what, number(&answer, "minirocket")? / ours, 20.0);
    at_most("import, beyond scikit-learn's, ms", 1e3 * number(&answer, "imports")?, 50.0);
    Ok(())
}
