//! The two approximations of the exact law: the truncated signature, and the Euler–Maruyama scheme.

use std::convert::identity;

use anyhow::Result;
use classifier::{Erm, Sample};
use faer::Mat;
use fitting::linalg::{cholesky, product, solve_lower};
use fitting::metrics::mean;
use fitting::{Seed, normal_matrix};
use learning_theory::Truncation;
use linsde::Network;
use pathlearn_report::plot::{Figure, Panel};
use paths::Clock;

use super::{Spread, UNITS, independent_polynomials, repeat};
use crate::paper;
use crate::reproduce::section::{Section, figure};

/// Differences of risks below this are rounding.
const ROUNDING: f64 = 1e-13;

/// At each order: the gap between the two risks of one readout, the truncated ERM's excess risk, and Theorem 4.8.
pub fn truncation(section: &mut Section) -> Result<()> {
    const ORDERS: [usize; 12] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22];
    let (paths, positive) = paper::two_speakers()?;
    let radius = paths.iter().map(|path| Clock::UNIT.l1_norm(path)).fold(0.0, f64::max);
    let runs = repeat(section, 30, |seed| {
        let network = Network::random(UNITS, 2.5, Clock::UNIT, seed)?;
        let (law, theorem) = (network.law()?, Truncation::new(&network)?);
        let sample = Sample::new(&law, &paths, &positive, None)?;
        let exact = Erm::default().fit(&law, &sample)?;
        let at_order = |&order: &usize| {
            let cut_law = network.truncated_law(order)?;
            let cut = Sample::new(&cut_law, &paths, &positive, None)?;
            let gap = (exact.readout.risk(&cut_law, &cut)? - exact.risk).abs();
            let excess = Erm::default().fit(&cut_law, &cut)?.readout.risk(&law, &sample)? - exact.risk;
            Ok([gap, excess.abs(), theorem.risk_bound(1.0, radius, order)?])
        };
        Ok((ORDERS.iter().map(at_order).collect::<Result<Vec<_>>>()?, theorem.least_order(1.0, radius, 1e-6)?))
    })?;
    section.text(format!(
        "Both speakers' vowels at noise 2.5, on {} networks. The theorem compares global minima, and our two searches \
         find local ones. What its proof bounds, by half of its figure, is the gap between the exact and the truncated \
         risk of any one readout, so the verdict rests on that. Gaps near 1e-16 are rounding.",
        runs.len()
    ));
    let names = ["gap at one readout", "gap between the two searches", "Theorem 4.8"];
    let spread = |at: usize, which: usize| Spread::of(&runs, |run| run.0[at][which].max(1e-17));
    let panel = names.iter().enumerate().fold(
        Panel::new("", "order N", "difference in risk").log_y(),
        |panel, (which, name)| {
            Spread::plot(panel, name, (0..ORDERS.len()).map(|at| (ORDERS[at] as f64, spread(at, which))))
        },
    );
    section.figure("truncation", &Figure::new("Truncating the partial signature", [panel]).panel_size(640.0, 380.0))?;
    let row = |at: usize| {
        [ORDERS[at].to_string()].into_iter().chain((0..3).map(|which| figure(spread(at, which).median))).collect()
    };
    section.table("truncation", &["Order", names[0], names[1], names[2]], (0..ORDERS.len()).map(row).collect())?;

    let testable = runs.iter().flat_map(|run| &run.0).filter(|[_, _, bound]| bound / 2.0 < 1.0);
    let broken = testable.clone().filter(|[gap, _, bound]| *gap > bound / 2.0 + ROUNDING).count();
    let enough = (0..ORDERS.len()).find(|&at| spread(at, 0).median <= 1e-6).map_or(f64::NAN, |at| ORDERS[at] as f64);
    let asked = Spread::of(&runs, |run| run.1 as f64).median;
    let measured = format!(
        "{broken} of {} gaps exceed it where it is under 1; for 1e-6 it asks for N = {asked}, and {enough} is enough",
        testable.count()
    );
    section.finding("Truncating the signature costs no more than Theorem 4.8 says", measured, broken == 0);
    Ok(())
}

/// The error of the scheme's mean and variance, and of its paths, as the step shrinks.
pub fn euler(section: &mut Section) -> Result<()> {
    const STEPS: [usize; 5] = [16, 32, 64, 128, 256];
    const FINEST: usize = 4096;
    let (network, (paths, _)) = (super::polynomial_network(section.seed)?, independent_polynomials(1, section.seed)?);
    let input_map = normal_matrix(UNITS, paths.channel_count(), &mut section.seed.child(u64::MAX).rng());
    let (driven, exact_mean) =
        (network.drive(input_map.as_ref(), paths.get(0))?, network.means(input_map.as_ref(), &paths)?);
    let lower = cholesky(network.covariance()?.as_ref())?;
    // Whitened by the exact law, an exact draw has independent standard normal entries.
    let whitened = |increments: &Mat<f64>| {
        let states = driven.euler_maruyama(identity, increments.as_ref())?;
        let mut state = Mat::from_fn(UNITS, 1, |unit, _| states[(increments.nrows(), unit)] - exact_mean[(0, unit)]);
        solve_lower(lower.as_ref(), state.as_mut());
        anyhow::Ok(state)
    };
    let size = |state: &Mat<f64>| state.squared_norm_l2() / UNITS as f64;
    let distance = |a: &Mat<f64>, b: &Mat<f64>| size(&Mat::from_fn(UNITS, 1, |unit, _| a[(unit, 0)] - b[(unit, 0)]));
    let noiseless: Vec<_> = STEPS.iter().map(|&steps| whitened(&Mat::zeros(steps, UNITS))).collect::<Result<_>>()?;
    let sums = STEPS.map(|steps| Mat::from_fn(steps, FINEST, |step, fine| f64::from(fine * steps / FINEST == step)));
    let runs = repeat(section, 300, |seed: Seed| {
        let fine = network.brownian_increments(FINEST, seed);
        let limit = whitened(&fine)?;
        let at_step = |(sum, centre): (&Mat<f64>, &Mat<f64>)| {
            let state = whitened(&product(sum.as_ref(), fine.as_ref()))?;
            Ok([distance(&state, &limit), distance(&state, centre)])
        };
        sums.iter().zip(&noiseless).map(at_step).collect::<Result<Vec<_>>>()
    })?;
    section.text(format!(
        "One network on one polynomial, with {} Brownian paths. States are whitened by the exact law, so the exact mean \
         is 0 and the exact variance is 1. A path's error is measured against {FINEST} steps along the same Brownian path.",
        runs.len()
    ));
    let average = |at: usize, which: usize| mean(runs.iter().map(|run| run[at][which]));
    let figures = |at: usize| [size(&noiseless[at]).sqrt(), average(at, 1), average(at, 0).sqrt()];
    let curve = |which: usize| (0..STEPS.len()).map(move |at| (STEPS[at] as f64, figures(at)[which]));
    let errors = Panel::new("Error", "steps", "root mean square error").log_x().log_y();
    let errors = errors.line("of the mean", curve(0)).line("of a path", curve(2));
    let errors = errors.dashed("order 1", curve(2).map(|(steps, _)| (steps, 8.0 / steps)));
    let variance = Panel::new("Variance", "steps", "over the exact variance").log_x().line("variance", curve(1));
    section.figure("euler", &Figure::new("Euler–Maruyama beside the exact law", [errors, variance]).columns(2))?;
    let row = |at: usize| [STEPS[at].to_string()].into_iter().chain(figures(at).map(figure)).collect();
    section.table(
        "euler",
        &["Steps", "Error of the mean", "Variance", "Error of a path"],
        (0..STEPS.len()).map(row).collect(),
    )?;

    let ([.., coarse], [_, variance, fine]) = (figures(2), figures(4));
    let order = (coarse / fine).log(4.0);
    let measured =
        format!("order {}, and a variance {} times the exact one at 256 steps", figure(order), figure(variance));
    let holds = (order - 1.0).abs() < 0.2 && (variance - 1.0).abs() < 0.05;
    section.finding("Simulating (1) tends to the Gaussian law of section 3.1, at order 1", measured, holds);
    Ok(())
}
