//! The network as a function of the partial signature, and the price of truncating it (section 4.3).

use std::f64::consts::PI;

use classifier::Readout;
use faer::{Mat, MatRef};
use fitting::linalg::{norm, product, spectral_norm};
use linsde::Network;

use crate::{Error, error, least_variance};

/// Lemma 4.7 and Theorem 4.8 for one network. Both are computed from logarithms, so only a bound past 1e308 is ∞.
#[derive(Clone, Debug, PartialEq)]
pub struct Truncation {
    /// ‖W₀‖T.
    reach: f64,
    least_variance: Result<f64, Error>,
}

impl Truncation {
    /// O(n³). Only Theorem 4.8 needs A to be positive definite.
    pub fn new(network: &Network) -> Result<Self, Error> {
        Ok(Self {
            reach: spectral_norm(network.drift())? * network.clock().horizon(),
            least_variance: least_variance(network),
        })
    }

    /// Lemma 4.7: the most by which ⟨ω, ν⟩ moves when Ŝ is cut after `order`, for a path of this L¹ norm.
    pub fn score_bound(&self, readout: &Readout, l1_norm: f64, order: usize) -> Result<f64, Error> {
        let gain = norm(&readout.direction) * spectral_norm(readout.input_map.as_ref())?;
        Ok(self.tail(gain * error::not_negative("the norm of the path", l1_norm)?, order))
    }

    /// Theorem 4.8: the most by which the truncated ERM's empirical risk exceeds the least one, for ‖u‖ ≤ `input_bound`
    /// and paths of L¹ norm at most `radius`. Half of it bounds the gap between the two risks of any one readout.
    pub fn risk_bound(&self, input_bound: f64, radius: f64, order: usize) -> Result<f64, Error> {
        let gain = error::not_negative("the bound on the input map", input_bound)?
            * error::not_negative("the radius", radius)?;
        Ok(self.tail(gain * (2.0 / (PI * self.least_variance.clone()?)).sqrt(), order))
    }

    /// The least order N ≥ 1 at which [`Self::risk_bound`] is at most `wanted`.
    pub fn least_order(&self, input_bound: f64, radius: f64, wanted: f64) -> Result<usize, Error> {
        error::positive("the wanted error", wanted)?;
        let is_enough = |order| self.risk_bound(input_bound, radius, order).map(|bound| bound <= wanted);
        // The bound rises and then falls, so unless order 1 is enough, those that are come last.
        let (mut short, mut enough) = (0, 1usize);
        while !is_enough(enough)? {
            let beyond = Error::Parameter { what: "‖W₀‖T", value: self.reach, wanted: "a shorter horizon" };
            (short, enough) = (enough, enough.checked_mul(2).ok_or(beyond)?);
        }
        while enough - short > 1 {
            let middle = short.midpoint(enough);
            *(if is_enough(middle)? { &mut enough } else { &mut short }) = middle;
        }
        Ok(enough)
    }

    /// `factor` · eᵃ aᴺ⁺¹/(N+1)!, with a = ‖W₀‖T.
    fn tail(&self, factor: f64, order: usize) -> f64 {
        let next = order as f64 + 1.0;
        (factor.ln() + self.reach + next * self.reach.ln() - libm::lgamma(next + 1.0)).exp()
    }
}

/// A readout as the point (β, (θₖ)) of the Hilbert space ℍ of Theorem 4.2, up to some order.
///
/// With α = ω/√(ωᵀAω), θₖ = uᵀ(W₀ᵀ)ᵏα/k! and β = b/√(ωᵀAω). The inner product of ℍ weighs level k by k!.
#[derive(Clone, Debug, PartialEq)]
pub struct HilbertForm {
    intercept: f64,
    /// k! θₖ in column k, which stays in range where k! does not.
    levels: Mat<f64>,
}

impl HilbertForm {
    /// Levels 0 to `order`. ω must not lie in Ker A.
    pub fn new(network: &Network, readout: &Readout, order: usize) -> Result<Self, Error> {
        readout.check(network.units())?;
        error::require(order < paths::MAX_TERMS, "the order", order as f64, "a lower one")?;
        let direction = MatRef::from_column_major_slice(&readout.direction, network.units(), 1);
        let variance =
            product(direction.transpose(), product(network.covariance()?.as_ref(), direction).as_ref())[(0, 0)];
        let deviation = Some(variance.sqrt()).filter(|&deviation| deviation > 0.0).ok_or(Error::Noiseless)?;
        let mut power = Mat::from_fn(network.units(), 1, |i, _| direction[(i, 0)] / deviation);
        let mut levels = Mat::zeros(readout.input_map.ncols(), order + 1);
        for k in 0..=order {
            levels.subcols_mut(k, 1).copy_from(product(readout.input_map.transpose(), power.as_ref()));
            power = product(network.drift().transpose(), power.as_ref());
        }
        if levels.is_all_finite() {
            Ok(Self { intercept: readout.bias / deviation, levels })
        } else {
            Err(linsde::Error::Overflow.into())
        }
    }

    /// β.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }

    /// θₖ for each level k, with an entry a channel.
    pub fn levels(&self) -> impl Iterator<Item = Vec<f64>> {
        let over_factorial = |k: usize| (-libm::lgamma(k as f64 + 1.0)).exp();
        self.levels
            .col_iter()
            .enumerate()
            .map(move |(k, level)| level.iter().map(|entry| entry * over_factorial(k)).collect())
    }

    /// ⟨(β, θ), (1, Ŝ)⟩ in ℍ, for one case's signature of the same order. It tends to (⟨ν, ω⟩ + b)/√(ωᵀAω).
    pub fn margin(&self, signature: &[f64]) -> Result<f64, Error> {
        let (channels, terms) = self.levels.shape();
        error::count("signature terms", channels * terms, signature.len())?;
        let products = signature.iter().enumerate().map(|(at, term)| self.levels[(at / terms, at % terms)] * term);
        Ok(self.intercept + products.sum::<f64>())
    }
}
