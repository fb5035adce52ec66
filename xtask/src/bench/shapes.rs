//! Every model on inputs of extreme shape, through Rust, the command and Python.

use anyhow::Result;
use pathlearn::{Kind, Model, Settings, Target};
use serde_json::json;

use super::harness::{Bench, fastest, number, timed};
use super::process::pathlearn;
use super::synthetic::Shape;

const USUAL: Shape = Shape { cases: 300, channels: 1, points: [150; 2], classes: 3 };
const SHAPES: [(&str, Shape); 6] = [
    ("usual", USUAL),
    ("million-points", Shape { cases: 12, points: [1_000_000; 2], ..USUAL }),
    ("500-channels", Shape { cases: 200, channels: 500, points: [100; 2], ..USUAL }),
    ("500-classes", Shape { cases: 2000, classes: 500, ..USUAL }),
    ("200000-cases", Shape { cases: 200_000, points: [20; 2], ..USUAL }),
    ("uneven", Shape { cases: 1000, points: [3, 50_000], ..USUAL }),
];

pub fn run(bench: &Bench) -> Result<()> {
    let package = xtask::python_package("release")?;
    println!("Seconds to fit / seconds to predict the same cases / microseconds to predict one, on all threads.");
    println!("The command also reads the file.\n\n| Input | Model | Rust | Command | Python |\n|---|---|---|---|---|");
    for (name, shape) in SHAPES {
        let (file, saved) = (bench.folder.join(format!("{name}.ts")), bench.folder.join("model.safetensors"));
        shape.write(0, &file)?;
        let data = path_io::read(&file, &Default::default())?;
        let (target, one) = (Target::from_file(&data.targets, None)?, data.paths.select([0]));
        let kinds = [Kind::Lifted, Kind::Rnn, Kind::Svm, Kind::Fmlp].map(|kind| (kind, None));
        for (kind, units) in kinds.into_iter().chain((name == "usual").then_some((Kind::Rnn, Some(500)))) {
            let (model, fit) = timed(|| Model::fit(&data, &target, None, &Settings { units, ..Settings::new(kind) }));
            let model = model?;
            let (predicted, predict) = timed(|| model.predict(&data));
            let rust = cell(&[fit, predict, 1e6 * predicted.map(|_| fastest(|| model.predict(&one)).1)?]);

            let flags = units.map_or(kind.to_string(), |units| format!("{kind} --units {units}"));
            let fit = pathlearn(&format!("fit --model {flags} -o"), &[&saved, &file])?.seconds;
            let command = cell(&[fit, pathlearn("predict", &[&saved, &file])?.seconds]);

            let answer =
                bench.peer("shapes.py", 1, &json!({"package": package, "file": file, "kind": kind, "units": units}))?;
            let python = cell(&[number(&answer, "fit")?, number(&answer, "predict")?, 1e6 * number(&answer, "one")?]);
            println!("| {name} | {flags} | {rust} | {command} | {python} |");
        }
    }
    Ok(())
}

/// Each figure to two digits or more.
fn cell(figures: &[f64]) -> String {
    let figure = |figure: &f64| format!("{figure:.*}", (1.0 - figure.log10().floor()).clamp(0.0, 4.0) as usize);
    figures.iter().map(figure).collect::<Vec<_>>().join(" / ")
}
