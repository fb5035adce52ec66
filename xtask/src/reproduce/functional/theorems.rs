//! Theorems 3.3 and 4.1, on a functional whose values are known.

use anyhow::Result;
use faer::{Mat, MatRef};
use fitting::metrics::{quantile, rmse};
use fitting::normal;
use fmlp::{Basis, Sieve, Space};
use pathlearn_report::plot::{Figure, Panel};
use paths::{Clock, Paths};
use rayon::prelude::*;

use super::{POINTS, curves, mean_of_pieces};
use crate::reproduce::section::{Section, figure};

/// F(g) = sin(2m₁) + m₁m₂, where m₁ and m₂ are the means of g on [0, 1/3] and [1/2, 1].
fn functional(paths: &Paths<'_>) -> Vec<f64> {
    let of = |values: &[f64]| {
        let (early, late) = (mean_of_pieces(&values[..=POINTS / 3]), mean_of_pieces(&values[POINTS / 2..]));
        (2.0 * early).sin() + early * late
    };
    paths.iter().map(|path| of(path.channel(0).values)).collect()
}

/// The values on `test` of the sieve's fit on the first `dimension` Legendre coordinates.
fn fit(sieve: Sieve, dimension: usize, train: &Paths<'_>, targets: &[f64], test: &Paths<'_>) -> Result<Vec<f64>> {
    let basis = Basis::new(Space::Legendre, dimension)?;
    let targets = MatRef::from_column_major_slice(targets, targets.len(), 1);
    let network = sieve.fit(basis.project(train, Clock::UNIT)?.as_ref(), targets)?.network;
    Ok(network.evaluate(basis.project(test, Clock::UNIT)?.as_ref())?.col_as_slice(0).to_vec())
}

/// `cell` for each row and column, in parallel.
fn tabulate(rows: &[usize], columns: &[usize], cell: impl Fn(usize, usize) -> Result<f64> + Sync) -> Result<Mat<f64>> {
    let cells = (0..rows.len() * columns.len()).into_par_iter().with_max_len(1);
    let cells =
        cells.map(|at| cell(rows[at / columns.len()], columns[at % columns.len()])).collect::<Result<Vec<_>>>()?;
    Ok(Mat::from_fn(rows.len(), columns.len(), |i, j| cells[i * columns.len() + j]))
}

/// Adds a line for each p to the panel, and the same numbers as a table.
fn show(
    section: &mut Section,
    name: &str,
    title: &str,
    panel: Panel,
    across: (&str, &[usize]),
    by_p: (&[usize], &Mat<f64>),
) -> Result<()> {
    let ((header, sizes), (dimensions, errors)) = (across, by_p);
    let labels: Vec<String> = dimensions.iter().map(|p| format!("p = {p}")).collect();
    let line = |panel: Panel, (j, label): (usize, &String)| {
        panel.line(label, sizes.iter().enumerate().map(|(i, &size)| (size as f64, errors[(i, j)])))
    };
    section.figure(name, &Figure::new(title, [labels.iter().enumerate().fold(panel.log_x().log_y(), line)]))?;
    let headers: Vec<&str> = std::iter::once(header).chain(labels.iter().map(String::as_str)).collect();
    let row = |(i, size): (usize, &usize)| {
        std::iter::once(size.to_string()).chain(errors.row(i).iter().map(|&error| figure(error))).collect()
    };
    section.table(name, &headers, sizes.iter().enumerate().map(row).collect())
}

/// The largest error on a compact set, as the projection and the network grow.
pub fn approximation(section: &mut Section) -> Result<()> {
    let (cases, units, dimensions): (_, &[usize], &[usize]) =
        if section.quick { (200, &[1, 4], &[2, 8]) } else { (4000, &[1, 2, 4, 8, 16], &[1, 2, 4, 8, 16]) };
    let train = curves(cases, section.seed.child(0))?;
    let test = curves(cases, section.seed.child(1))?;
    let (targets, truth, seed) = (functional(&train), functional(&test), section.seed.child(2));
    let errors = tabulate(units, dimensions, |units, dimension| {
        let sieve = Sieve { units, bound: 100.0, restarts: 2, seed, unit_targets: true };
        let values = fit(sieve, dimension, &train, &targets, &test)?;
        Ok(values.iter().zip(&truth).map(|(value, truth)| (value - truth).abs()).fold(0.0, f64::max))
    })?;
    section.text(format!(
        "The curves are drawn from a compact set, and F(g) = sin(2m₁) + m₁m₂ of their means on [0, 1/3] and [1/2, 1]. \
         A network of L units on p Legendre coordinates fits {cases} exact values. The error is the largest on {} \
         others.",
        test.len()
    ));
    let panel = Panel::new("", "hidden units L", "largest error");
    show(section, "approximation", "Error on a compact set", panel, ("L", units), (dimensions, &errors))?;
    let together: Vec<f64> = errors.diagonal().column_vector().iter().copied().collect();
    section.finding(
        "FMLP Theorem 3.3: the largest error on a compact set falls towards 0 as p and L grow",
        together.iter().map(|&error| figure(error)).collect::<Vec<_>>().join(", "),
        together.is_sorted_by(|a, b| a > b),
    );
    Ok(())
}

/// The risk of the paper's estimator beside the least possible, as the sample and the projection grow.
pub fn consistency(section: &mut Section) -> Result<()> {
    const NOISE: f64 = 0.2;
    let (repeats, sizes, dimensions): (_, &[usize], &[usize]) =
        if section.quick { (1, &[25, 200], &[2, 4]) } else { (3, &[25, 100, 400, 1600, 6400], &[2, 4, 8, 16]) };
    let (test, root) = (curves(4000, section.seed.child(0))?, section.seed);
    let truth = functional(&test);
    let excess = tabulate(sizes, dimensions, |cases, dimension| {
        let repeat = |repeat: u64| {
            let seed = root.child(repeat);
            let (train, mut rng) = (curves(cases, seed.child(0))?, seed.child(1).rng());
            let targets: Vec<f64> = functional(&train).iter().map(|value| value + NOISE * normal(&mut rng)).collect();
            let sieve = Sieve { restarts: 2, seed: seed.child(2), ..Sieve::suggested(cases) };
            Ok(rmse(&truth, &fit(sieve, dimension, &train, &targets, &test)?).hypot(NOISE) - NOISE)
        };
        Ok(quantile(&(1..=repeats).map(repeat).collect::<Result<Vec<_>>>()?, 0.5))
    })?;
    section.text(format!(
        "The same F, with Gaussian noise, so that the least possible RMSE is C* = {NOISE}. The estimator is the \
         paper's, with Lₙ = ⌈ln n⌉ and αₙ = n^(1/8). Each figure is C(hₙₚ) − C*, the median over {repeats} samples."
    ));
    let panel = Panel::new("", "training cases n", "RMSE above the least possible");
    show(section, "consistency", "Excess risk of the paper's estimator", panel, ("n", sizes), (dimensions, &excess))?;
    let richest = excess.col_as_slice(dimensions.len() - 1);
    let (last, poorest) = (richest[sizes.len() - 1], excess[(sizes.len() - 1, 0)]);
    section.finding(
        "FMLP Theorem 4.1: the risk approaches C* as n and then p grow",
        format!(
            "C − C* falls from {} to {} with n; p = {} stays at {}",
            figure(richest[0]),
            figure(last),
            dimensions[0],
            figure(poorest)
        ),
        richest.is_sorted_by(|a, b| a > b) && last < poorest && last < NOISE / 10.0,
    );
    Ok(())
}
