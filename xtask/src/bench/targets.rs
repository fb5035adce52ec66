//! Several targets in one model, beside a model for each. A regression set's own target is joined by others that are
//! made from its curves, in other units and with more or less noise, and by pure noise.

use anyhow::{Result, bail};
use fitting::metrics::{mean, quantile};
use fitting::{Seed, normal};
use path_io::Dataset;
use pathlearn::{Column, Evaluation, Model, Settings, Target, Task};

use super::harness::{Bench, at_most, timed, with_threads};
use super::lifted::sets::{self, Set};

/// The number of targets, and whether they are made into labels.
const JOBS: [(usize, bool); 3] = [(3, false), (10, false), (10, true)];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(());
    };
    let mut sets = sets::read(folder)?;
    sets.retain(|set| set.target.task() == Task::Regression);
    for (count, as_labels) in JOBS {
        let compare = |set| with_threads(1, || compare(set, count, as_labels))?;
        let (errors, times): (Vec<Vec<f64>>, Vec<f64>) = sets.iter().map(compare).collect::<Result<_>>()?;
        let (what, figure) = if as_labels { ("labels", "log loss") } else { ("numbers", "RMSE") };
        let (own, all) = (geometric_mean(errors.iter().map(|of_set| of_set[0])), errors.concat());
        println!(
            "{count} {what}: {figure} over that alone is {own:.3} for the sets' own, and at most {:.3}",
            quantile(&all, 1.0)
        );
        at_most(&format!("{count} {what}: the same for all, geometric mean"), geometric_mean(all), 1.03);
        at_most(&format!("{count} {what}: time of the fit over that of a fit for each"), geometric_mean(times), 1.0);
    }
    Ok(())
}

fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    mean(ratios.into_iter().map(f64::ln)).exp()
}

/// Each target's test error in one model over that in a model of its own, and the same for the time of the fits.
fn compare(set: &Set, count: usize, as_labels: bool) -> Result<(Vec<f64>, f64)> {
    let [train, test] = columns(set, count, as_labels)?;
    let fit = |data: &Dataset, target: &Target| timed(|| Model::fit(data, target, None, &Settings::default()));
    let error = |evaluation: &Evaluation| evaluation.figures()[if as_labels { 2 } else { 0 }].1;
    let (together, seconds) = fit(&set.train, &Target::Several(train.clone()));
    let Evaluation::Several(results) = together?.evaluate(&set.test, &Target::Several(test.clone()))? else {
        bail!("the model has one target")
    };
    let (mut ratios, mut seconds_alone) = (Vec::new(), 0.0);
    for ((column, truth), together) in train.iter().zip(&test).zip(&results.targets) {
        let (alone, seconds) = fit(&set.train.select(&column.cases), &column.target);
        ratios.push(error(&together.evaluation) / error(&alone?.evaluate(&set.test, &truth.target)?));
        seconds_alone += seconds;
    }
    Ok((ratios, seconds / seconds_alone))
}

/// The training and the test columns. The third has a gap in every third training case.
fn columns(set: &Set, count: usize, as_labels: bool) -> Result<[Vec<Column>; 2]> {
    let (mut rng, cases) = (Seed(1).rng(), set.train.len());
    let own = [crate::data::numbers(&set.train)?, crate::data::numbers(&set.test)?].concat();
    let mut all = vec![own.clone(), own.iter().map(|_| 1e6 * normal(&mut rng)).collect()];
    for at in 2..count {
        let paths = set.train.paths.iter().chain(set.test.paths.iter());
        let exact = Vec::from_iter(paths.map(|path| roughness(path.channel(at % path.channel_count()).values, at % 4)));
        let noise = 0.01 * 1.8f64.powi(at as i32 - 2) * (quantile(&exact, 0.85) - quantile(&exact, 0.15));
        all.push(exact.iter().map(|value| (value + noise * normal(&mut rng)) * 10f64.powi(-(at as i32))).collect());
    }
    let middles = Vec::from_iter(all.iter().map(|values| quantile(&values[..cases], 0.5)));
    all[2][..cases].iter_mut().step_by(3).for_each(|value| *value = f64::NAN);
    let column = |at: usize, values: &[f64]| {
        let label = |&value: &f64| {
            if value.is_nan() {
                ""
            } else if value > middles[at] {
                "1"
            } else {
                "0"
            }
        };
        if as_labels {
            Column::labels(at.to_string(), &Vec::from_iter(values.iter().map(label)))
        } else {
            Column::values(at.to_string(), values)
        }
    };
    Ok([0..cases, cases..own.len()].map(|part| (0..count).map(|at| column(at, &all[at][part.clone()])).collect()))
}

/// The root of the mean absolute step in one `quarter` of some values.
fn roughness(values: &[f64], quarter: usize) -> f64 {
    let part = &values[quarter * values.len() / 4..(quarter + 1) * values.len() / 4];
    (part.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>() / part.len().max(1) as f64).sqrt()
}
