//! The fat content of meat from its spectrum, and what the networks look for.

use anyhow::Result;
use faer::{Mat, MatRef};
use fitting::metrics::{quantile, rmse};
use fitting::{Seed, normal};
use fmlp::{Basis, Estimator, Fmlp, Parts, PrincipalComponents, Sieve, Space};
use pathlearn_report::plot::{Figure, Panel};
use paths::Clock;

use super::{curves, grid, mean_of_pieces};
use crate::data::{bundled, numbers};
use crate::reproduce::section::{Section, figure};

/// The test errors that have been published for this split.
const PUBLISHED: [(&str, f64); 4] =
    [("linear model", 2.78), ("network", 0.65), ("better network", 0.52), ("best network", BEST_PUBLISHED)];
const BEST_PUBLISHED: f64 = 0.36;

fn column(values: &[f64]) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}

/// Both estimators beside the published figures.
pub fn tecator(section: &mut Section) -> Result<()> {
    let [train, test] = bundled("Tecator")?;
    let (targets, truth, seeds) = (numbers(&train)?, numbers(&test)?, if section.quick { 1 } else { 5 });
    let basis = Basis::new(Space::Spline { degree: 3 }, 100)?;
    let [seen, unseen] = [basis.project(&train.paths, Clock::UNIT)?, basis.project(&test.paths, Clock::UNIT)?];
    let components = PrincipalComponents::fit(seen.as_ref(), None, 10)?;
    let [seen, unseen] = [components.scores(seen.as_ref())?, components.scores(unseen.as_ref())?];
    let by_default = |seed| {
        Estimator { seed, ..Estimator::default() }.regress(&train.paths, column(&targets), None)?.0.predict(&test.paths)
    };
    let by_paper = |seed| {
        Sieve { seed, ..Sieve::suggested(train.len()) }
            .fit(seen.as_ref(), column(&targets))?
            .network
            .evaluate(unseen.as_ref())
    };
    let default = (0..seeds).map(Seed).map(by_default).collect::<Result<Vec<_>, _>>()?;
    let paper = (0..seeds).map(Seed).map(by_paper).collect::<Result<Vec<_>, _>>()?;
    let spread = |runs: &[Mat<f64>]| {
        let errors: Vec<f64> = runs.iter().map(|values| rmse(&truth, values.col_as_slice(0))).collect();
        [0.5, 0.0, 1.0].map(|level| quantile(&errors, level))
    };
    let ours = [
        ("The paper's estimator, on 10 principal components", spread(&paper)),
        ("The default estimator", spread(&default)),
    ];
    let published = PUBLISHED.map(|(name, error)| vec![format!("Published: {name}"), error.to_string(), String::new()]);
    let measured = ours.map(|(name, [median, least, most])| {
        vec![name.into(), figure(median), format!("{} to {}", figure(least), figure(most))]
    });
    section.text(format!(
        "Fat in percent, from 172 training and 43 test spectra. Ours are medians over the seeds 0 to {}.",
        seeds - 1
    ));
    section.table("tecator", &["Model", "Test RMSE", "Range"], published.into_iter().chain(measured).collect())?;
    let misses = truth.iter().zip(default[0].col_as_slice(0)).map(|(&truth, value)| (truth, value - truth));
    let panel = Panel::new("", "measured fat (%)", "predicted − measured")
        .dashed("", [(0.0, 0.0), (50.0, 0.0)])
        .points("seed 0", misses);
    section.figure("tecator", &Figure::new("Tecator: the default estimator's test errors", [panel]))
}

/// A planted weight function beside the learnt one, and those of a small network on Tecator.
pub fn weight_functions(section: &mut Section) -> Result<()> {
    let planted = |s: f64| 12.0 * (-(s - 0.3).powi(2) / 0.02).exp() - 8.0 * (-(s - 0.75).powi(2) / 0.01).exp();
    let (train, mut rng) =
        (curves(if section.quick { 200 } else { 2000 }, section.seed.child(0))?, section.seed.child(1).rng());
    let neuron = |path: paths::Path<'_>| {
        let products: Vec<f64> = grid().zip(path.channel(0).values).map(|(s, value)| planted(s) * value).collect();
        1.0 / (1.0 + (-mean_of_pieces(&products)).exp()) + 0.02 * normal(&mut rng)
    };
    let (targets, basis): (Vec<f64>, _) =
        (train.iter().map(neuron).collect(), Basis::new(Space::Spline { degree: 3 }, 14)?);
    let sieve = Sieve { units: 1, bound: 1.0, unit_targets: false, restarts: 4, seed: section.seed.child(2) };
    let network = sieve.fit(basis.project(&train, Clock::UNIT)?.as_ref(), column(&targets))?.network;
    let model = Fmlp::from_parts(Parts { basis, clock: Clock::UNIT, network, calibration: None })?;
    let (truth, learnt): (Vec<f64>, Vec<f64>) = grid().map(|s| (planted(s), model.weight_function(0, 0, s))).unzip();
    let miss = rmse(&truth, &learnt) / rmse(&truth, &vec![0.0; truth.len()]);
    let recovered = Panel::new("One planted neuron", "s", "w(s)")
        .line("learnt", grid().zip(learnt))
        .dashed("planted", grid().zip(truth));

    let [meat, _] = bundled("Tecator")?;
    let estimator = Estimator {
        components: Some(10),
        units: Some(3),
        networks: Some(1),
        seed: section.seed.child(3),
        ..Estimator::default()
    };
    let (model, _) = estimator.regress(&meat.paths, column(&numbers(&meat)?), None)?;
    let spectra = (0..3).fold(Panel::new("Three units on Tecator", "wavelength (nm)", "w"), |panel, unit| {
        panel
            .line(&format!("unit {}", unit + 1), grid().map(|s| (850.0 + 200.0 * s, model.weight_function(unit, 0, s))))
    });
    section.text(format!(
        "Left: one neuron with a known weight function makes {} noisy targets, and the paper's estimator finds it \
         again on 14 cubic splines, with a relative L² error of {}. Right: a network of three units on Tecator's \
         first ten components.",
        train.len(),
        figure(miss)
    ));
    section.figure("weight-functions", &Figure::new("Weight functions", [recovered, spectra]))
}
