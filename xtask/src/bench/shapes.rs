//! Every model on inputs of extreme shape, through Rust and the command.

use anyhow::Result;
use pathlearn::{Kind, Model, Settings, Target};

use super::harness::{Bench, fastest, timed};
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
    println!(
        "Seconds to fit, and to predict the same cases; microseconds to predict one. The command also reads the file."
    );
    println!(
        "{:<16}{:<10}{:>9}{:>9}{:>9} |{:>9}{:>9}",
        "shape", "model", "fit", "predict", "one", "command", "predict"
    );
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
            let alone = 1e6 * predicted.map(|_| fastest(|| model.predict(&one)).1)?;
            let flags = units.map_or(format!("--model {kind}"), |units| format!("--model {kind} --units {units}"));
            let command_fit = pathlearn(&format!("fit {flags} -o"), &[&saved, &file])?.seconds;
            let command_predict = pathlearn("predict", &[&saved, &file])?.seconds;
            let kind = units.map_or(kind.to_string(), |units| format!("{kind} {units}"));
            println!(
                "{name:<16}{kind:<10}{fit:>9.3}{predict:>9.3}{alone:>9.0} |{command_fit:>9.3}{command_predict:>9.3}"
            );
        }
    }
    Ok(())
}
