//! Bounds on the risk that hold for a whole class of readouts at once (sections 3.3 and 4.1).

use std::f64::consts::TAU;

use classifier::{Erm, Margins, Sample, normal};
use fitting::Seed;
use fitting::linalg::spectral_norm;
use linsde::{Law, Network};
use paths::gauss_legendre;
use rand::RngExt;
use rayon::prelude::*;

use crate::{Error, error, least_variance};

/// Theorem 3.7: for losses in [0, 1], every risk is within 4 `complexity` + (2 + 5 √(ln(2/δ)/2))/√m of its empirical risk.
pub fn rademacher_bound(complexity: f64, cases: usize, confidence: f64) -> Result<f64, Error> {
    let spread = 2.0 + 5.0 * ((2.0 / error::failure(confidence)?).ln() / 2.0).sqrt();
    Ok(4.0 * error::not_negative("the complexity", complexity)? + spread / error::at_least(1, cases)?.sqrt())
}

/// Theorem 3.8 and Corollary 3.10, for the readouts with ‖ω‖ = 1, |b| ≤ Θ and ‖u‖ ≤ Λ on paths of L² norm at most R.
///
/// The sample must be i.i.d., and Θ, Λ and R must be fixed before it is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UniformBound {
    /// √m times the bound on the Rademacher complexity.
    constant: f64,
}

impl UniformBound {
    /// From Θ, Λ and R. The network's A must be positive definite.
    pub fn new(network: &Network, bias_bound: f64, input_bound: f64, radius: f64) -> Result<Self, Error> {
        let gain = error::not_negative("the bound on the input map", input_bound)?
            * error::not_negative("the radius", radius)?;
        let (bias_bound, variance) =
            (error::not_negative("the bound on the bias", bias_bound)?, least_variance(network)?);
        Ok(Self { constant: (bias_bound + gain * flow_energy(network)?.sqrt()) / (TAU * variance).sqrt() })
    }

    /// (Θ + ΛR √[`flow_energy`])/√(2πm λ_min(A)), which bounds the Rademacher complexity of the losses.
    pub fn complexity(&self, cases: usize) -> Result<f64, Error> {
        Ok(self.constant / error::at_least(1, cases)?.sqrt())
    }

    /// Theorem 3.8: the most by which any readout's risk differs from its empirical risk.
    pub fn gap(&self, cases: usize, confidence: f64) -> Result<f64, Error> {
        rademacher_bound(self.complexity(cases)?, cases, confidence)
    }

    /// Corollary 3.10: from this many cases on, ERM is within `excess` of the best risk in the class. Not rounded up.
    pub fn sample_size(&self, excess: f64, confidence: f64) -> Result<f64, Error> {
        Ok((2.0 * self.gap(1, confidence)? / error::positive("the excess risk", excess)?).powi(2))
    }

    /// The larger size that the paper prints, with √ln(2/δ) where the theorem has √(ln(2/δ)/2).
    pub fn printed_sample_size(&self, excess: f64, confidence: f64) -> Result<f64, Error> {
        let gap = 4.0 * self.constant + 2.0 + 5.0 * (2.0 / error::failure(confidence)?).ln().sqrt();
        Ok((2.0 * gap / error::positive("the excess risk", excess)?).powi(2))
    }
}

/// ∫₀ᵀ ‖exp(W₀s)‖² ds in the spectral norm, to about ten digits, by adaptive Gauss–Legendre quadrature.
pub fn flow_energy(network: &Network) -> Result<f64, Error> {
    let panel = |from: f64, to: f64| {
        let term = |(time, weight): (f64, f64)| Ok(weight * spectral_norm(network.flow(time)?.as_ref())?.powi(2));
        let terms: Vec<f64> = gauss_legendre(8, from, to).into_par_iter().map(term).collect::<Result<_, Error>>()?;
        Ok::<_, Error>((from, to, terms.iter().sum::<f64>()))
    };
    // Panels shrink towards 0, where a stiff network's norm falls faster than a wide panel would notice.
    let (mut panels, mut end, rate) = (Vec::new(), network.clock().horizon(), spectral_norm(network.drift())?);
    while end * rate > 8.0 {
        panels.push(panel(end / 2.0, end)?);
        end /= 2.0;
    }
    panels.push(panel(0.0, end)?);
    let (tolerance, mut total) = (1e-10 * panels.iter().map(|panel| panel.2).sum::<f64>(), 0.0);
    while let Some((from, to, whole)) = panels.pop() {
        let halves = [panel(from, (from + to) / 2.0)?, panel((from + to) / 2.0, to)?];
        let finer = halves[0].2 + halves[1].2;
        if (finer - whole).abs() > tolerance.max(1e-10 * finer) { panels.extend(halves) } else { total += finer }
    }
    Ok(total)
}

/// The VC bound (4) on the error rate of any hyperplane in ℝⁿ, from its `risk` on more than n i.i.d. cases.
pub fn vc_bound(risk: f64, units: usize, cases: usize, confidence: f64) -> Result<f64, Error> {
    let (m, dimension) = (error::at_least(units.saturating_add(1), cases)?, units as f64 + 1.0);
    let capacity = (2.0 * dimension * (1.0 + (m / dimension).ln()) / m).sqrt();
    Ok(error::risk(risk)? + capacity + (-error::failure(confidence)?.ln() / (2.0 * m)).sqrt())
}

/// (m₀ Φ(−ρ₀) + (m − m₀) Φ(ρ₁))/m of section 4.1, which bounds the empirical risk.
pub fn margin_bound(margins: &Margins) -> f64 {
    margins.correct * normal::cdf(-margins.nearest_correct)
        + (1.0 - margins.correct) * normal::cdf(margins.furthest_wrong)
}

/// The empirical Rademacher complexity of the losses of `erm`'s class on `sample`, and its standard error.
///
/// The supremum for given signs is ½ less the least risk under random labels, in expectation. Each draw runs `erm`,
/// whose minimum is local, so the estimate errs low and certifies nothing.
pub fn estimate_rademacher(
    erm: &Erm,
    law: &Law,
    sample: &Sample,
    draws: usize,
    seed: Seed,
) -> Result<(f64, f64), Error> {
    let count = error::require(draws >= 2, "the number of draws", draws as f64, "2 or more")?;
    error::at_least(8, sample.signs().len())?;
    let draw = |draw: usize| fit_random_labels(erm, law, sample, seed.child(draw as u64));
    let values: Vec<f64> = (0..draws).into_par_iter().map(draw).collect::<Result<_, _>>()?;
    let mean = values.iter().sum::<f64>() / count;
    Ok((mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count * (count - 1.0))).sqrt()))
}

/// ½ less the least risk under random labels. Labels of one class, a chance below 1%, are drawn again.
fn fit_random_labels(erm: &Erm, law: &Law, sample: &Sample, seed: Seed) -> Result<f64, Error> {
    let mut rng = seed.rng();
    loop {
        let labels: Vec<bool> = sample.signs().iter().map(|_| rng.random()).collect();
        if labels.contains(&true) && labels.contains(&false) {
            return Ok(0.5 - erm.fit(law, &sample.relabelled(&labels)?)?.risk);
        }
    }
}
