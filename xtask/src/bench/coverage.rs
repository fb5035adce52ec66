//! How often intervals from a fit's own held-out errors hold the truth, in each third of the predictions.

use anyhow::{Result, bail};
use fitting::metrics::mean;
use pathlearn::{Evaluation, Model, Settings, Split, Task, ValueResults, cross_validate};

use super::harness::{Bench, at_most};
use super::lifted::sets;

const LEVEL: f64 = 0.9;

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(());
    };
    let (mut on_tests, mut in_folds) = (Vec::new(), Vec::new());
    for set in sets::read(folder)?.iter().filter(|set| set.target.task() == Task::Regression) {
        let settings = Settings { coverage: Some(LEVEL), ..Settings::default() };
        let tested = Model::fit(&set.train, &set.target, None, &settings)?.evaluate(&set.test, &set.truth)?;
        let split = Split { folds: 5, groups: None };
        let pooled = cross_validate(&set.train, &set.target, &settings, split, |_| ())?.pooled;
        let (test, folds) = (thirds(&tested)?, thirds(&pooled)?);
        println!(
            "{:<24} {:>4} test cases {test:.2?}  {:>4} in folds {folds:.2?}",
            set.name,
            tested.cases(),
            pooled.cases()
        );
        on_tests.push((tested.cases(), test));
        in_folds.push((pooled.cases(), folds));
    }
    for (how, found) in [("test cases", on_tests), ("cross-validation", in_folds)] {
        let cases = found.iter().map(|(cases, _)| *cases as f64).sum::<f64>();
        let of_sets = [0, 1, 2].map(|third| mean(found.iter().map(|(_, thirds)| thirds[third])));
        let of_cases =
            [0, 1, 2].map(|third| found.iter().map(|(own, thirds)| *own as f64 * thirds[third]).sum::<f64>() / cases);
        let short =
            found.iter().flat_map(|(_, thirds)| thirds).filter(|&&reached| reached < LEVEL - 0.1 - 1e-9).count();
        println!("{how}: mean of the sets {of_sets:.3?}, of all cases {of_cases:.3?}");
        println!("{how}: {short} of {} single thirds fall short by over 0.1", 3 * found.len());
        let furthest = of_sets.iter().chain(&of_cases).map(|reached| (reached - LEVEL).abs()).fold(0.0, f64::max);
        at_most(&format!("{how}: furthest of those means from {LEVEL}"), furthest, 0.1);
    }
    Ok(())
}

fn thirds(evaluation: &Evaluation) -> Result<Vec<f64>> {
    let Evaluation::Values(ValueResults { predicted, covered: Some(covered), .. }) = evaluation else {
        bail!("the model gave no intervals")
    };
    Ok(covered.by_third(predicted))
}
