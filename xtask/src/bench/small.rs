//! Models within a size beside the full one: what they lose, and whether their own figures hold on test cases.

use std::fmt::Write;

use anyhow::Result;
use fitting::metrics::mean;
use pathlearn::{Footprint, Model, Settings, Size, Task, UNFAMILIAR};

use super::harness::{Bench, at_least, at_most, timed};
use super::lifted::sets::{self, Set};

/// Each size, with the mean accuracy that it should reach.
const SIZES: [(Size, f64); 2] = [(Size(64_000), 0.890), (Size(16_000), 0.870)];

struct Outcome {
    /// The accuracy or the RMSE on the test cases, and what the fit expected.
    figure: f64,
    expected: f64,
    /// The mean of the highest probability.
    confidence: f64,
    unfamiliar: f64,
    footprint: Footprint,
    seconds: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(());
    };
    let sets = sets::read(folder)?;
    let mut table = String::from("set,figure,expected,confidence,unfamiliar,bytes,operations,seconds\n");
    let mut measure = |max_size: Option<Size>| {
        let outcomes: Vec<Outcome> = sets.iter().map(|set| outcome(set, max_size)).collect::<Result<_>>()?;
        for (set, Outcome { figure, expected, confidence, unfamiliar, footprint, seconds }) in
            sets.iter().zip(&outcomes)
        {
            let (name, Footprint { blob_bytes, operations, .. }) = (path_io::escape(&set.name), footprint);
            writeln!(
                table,
                "{name},{figure:.4},{expected:.4},{confidence:.4},{unfamiliar:.4},{blob_bytes},{operations},{seconds:.3}"
            )?;
        }
        let mean_of = |of: fn(&Outcome) -> f64| mean(outcomes.iter().map(of));
        println!(
            "{}: on test cases {:.4}, expected {:.4}, confidence {:.4}, unfamiliar {:.4}; {:.0} bytes, {:.0} operations",
            max_size.map_or("full".into(), |size| size.to_string()),
            mean_of(|it| it.figure),
            mean_of(|it| it.expected),
            mean_of(|it| it.confidence),
            mean_of(|it| it.unfamiliar),
            mean_of(|it| it.footprint.blob_bytes as f64),
            mean_of(|it| it.footprint.operations as f64),
        );
        anyhow::Ok(outcomes)
    };
    let full = measure(None)?;
    for (size, accuracy) in SIZES {
        let small = measure(Some(size))?;
        let ratio = |of: fn(&Outcome) -> f64| mean(small.iter().zip(&full).map(|(a, b)| (of(a) / of(b)).ln())).exp();
        if sets.iter().all(|set| set.target.task() == Task::Classification) {
            at_least("mean accuracy", mean(small.iter().map(|it| it.figure)), accuracy);
        } else {
            println!("RMSE over the full model's, geometric mean: {:.3}", ratio(|it| it.figure));
        }
        let largest = small.iter().map(|it| it.footprint.blob_bytes).max().unwrap_or(0);
        at_most("bytes of the largest blob", largest as f64, size.0 as f64);
        println!("time of the fit over the full one's, geometric mean: {:.1}", ratio(|it| it.seconds));
    }
    Ok(std::fs::write(bench.folder.join("sets.csv"), table)?)
}

fn outcome(set: &Set, max_size: Option<Size>) -> Result<Outcome> {
    let (model, seconds) =
        timed(|| Model::fit(&set.train, &set.target, None, &Settings { max_size, ..Settings::default() }));
    let model = model?;
    let (predictions, (name, figure)) = (model.predict(&set.test)?, model.evaluate(&set.test, &set.truth)?.headline());
    let expected = model.report().figures.get(&format!("leave_one_out_{name}")).and_then(|figure| figure.as_f64());
    let is_unfamiliar = |case| predictions.familiarity(case).is_some_and(|familiarity| familiarity < UNFAMILIAR);
    Ok(Outcome {
        figure,
        expected: expected.unwrap_or(f64::NAN),
        confidence: mean(predictions.row_iter().filter_map(|row| row.max())),
        unfamiliar: mean((0..set.test.len()).map(|case| f64::from(is_unfamiliar(case)))),
        footprint: model.footprint()?,
        seconds,
    })
}
