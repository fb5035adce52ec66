//! Upper limits on the chance of an event, from how often it was seen.

use std::f64::consts::TAU;

use crate::{Error, error};

/// The one-sided Clopper–Pearson limit: with this confidence, a model's error rate is at most the result.
///
/// It holds for any model. The cases must be independent draws from the law that the model will meet, and must have
/// played no part in fitting or choosing it.
pub fn holdout_bound(errors: usize, cases: usize, confidence: f64) -> Result<f64, Error> {
    let (failure, n, k) = (error::failure(confidence)?, error::at_least(errors.max(1), cases)?, errors as f64);
    if errors == 0 {
        return Ok(-(failure.ln() / n).exp_m1());
    }
    // The chance of exactly k errors is `peak` · exp(−n kl(k/n ‖ p)), in which no large terms cancel.
    let peak = (stirling_error(n) - stirling_error(k) - stirling_error(n - k)).exp() / (TAU * k * (n - k) / n).sqrt();
    let at_most_k = |p: f64| {
        let terms = (1..=errors).rev().scan(1.0, |term, j| {
            *term *= j as f64 / (cases - j + 1) as f64 * (1.0 - p) / p;
            Some(*term).filter(|term| *term > 1e-18)
        });
        peak * (-n * kl(k / n, p)).exp() * (1.0 + terms.sum::<f64>())
    };
    Ok(last_below_one(k / n, |p| at_most_k(p) >= failure))
}

/// With this confidence, the mean error rate of a new group is at most the result, given the `rates` of some groups.
///
/// The groups must be independent draws, but the cases within one may depend on each other in any way. It inverts
/// Hoeffding's bound exp(−G kl(mean ‖ p)), which holds for G independent numbers in [0, 1].
pub fn group_bound(rates: &[f64], confidence: f64) -> Result<f64, Error> {
    let (failure, groups) = (error::failure(confidence)?, error::at_least(1, rates.len())?);
    kl_inverse(rates.iter().sum::<f64>() / groups, -failure.ln() / groups)
}

/// The largest p with kl(`risk` ‖ p) ≤ `budget`, for the divergence between two coins.
pub fn kl_inverse(risk: f64, budget: f64) -> Result<f64, Error> {
    error::require(budget >= 0.0, "the budget", budget, "0 or more")?;
    Ok(last_below_one(error::risk(risk)?, |p| kl(risk, p) <= budget))
}

fn kl(q: f64, p: f64) -> f64 {
    let term = |share: f64, shift: f64| if share > 0.0 { -share * (shift / share).ln_1p() } else { 0.0 };
    term(q, p - q) + term(1.0 - q, q - p)
}

/// Where `holds` stops holding between `low` and 1, rounded up.
fn last_below_one(mut low: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let mut high = 1.0;
    loop {
        let middle = (low + high) / 2.0;
        if middle <= low || middle >= high {
            return high;
        }
        *(if holds(middle) { &mut low } else { &mut high }) = middle;
    }
}

/// ln n! less Stirling's formula.
fn stirling_error(n: f64) -> f64 {
    if n < 200.0 {
        libm::lgamma(n + 1.0) - (n * n.ln() - n + (TAU * n).ln() / 2.0)
    } else {
        (1.0 - 1.0 / (30.0 * n * n)) / (12.0 * n)
    }
}
