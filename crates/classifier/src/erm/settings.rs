//! What the risk is minimised under.

use faer::Mat;

use crate::Error;

/// Minimises the mean of the loss (3) over u, ω and b.
///
/// The risk is not convex. One search by L-BFGS on its logarithm starts from the readout that best parts the two class
/// means. Given [`Network::truncated_law`](linsde::Network::truncated_law), it is the truncated ERM of Theorem 4.8.
///
/// If A is singular, the soft maximum margin in Ker A (the accurate regime) competes with the search in the range of A,
/// and the lower risk wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Erm {
    /// Λ, the bound on the spectral norm of u.
    pub input_bound: f64,
    /// Θ, the bound on |b| where ‖ω‖ = 1.
    pub bias_bound: Option<f64>,
    /// An input map to hold fixed, as in reservoir computing. `input_bound` does not apply to it.
    pub input_map: Option<Mat<f64>>,
    /// A term to add to the risk.
    pub penalty: Option<Penalty>,
}

/// Σₖ `degrees`ₖ ‖θₖ‖² + `intercept` · β², for the margin ⟨θ, ℓ(x)⟩ + β. The last of `degrees` holds for all later ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Penalty {
    /// The factor on each Legendre degree.
    pub degrees: Vec<f64>,
    /// The factor on the intercept.
    pub intercept: f64,
}

impl Default for Erm {
    fn default() -> Self {
        Self { input_bound: 1.0, bias_bound: None, input_map: None, penalty: None }
    }
}

impl Penalty {
    /// Its value for a margin whose `weights` are laid out as (channel, degree), with `terms` degrees.
    pub fn of(&self, weights: &[f64], intercept: f64, terms: usize) -> f64 {
        let squares = weights.iter().zip((0..terms).cycle()).map(|(weight, k)| self.on_degree(k) * weight * weight);
        squares.sum::<f64>() + self.intercept * intercept * intercept
    }

    pub(crate) fn on_degree(&self, degree: usize) -> f64 {
        self.degrees.get(degree).or(self.degrees.last()).copied().unwrap_or(0.0)
    }
}

impl Erm {
    pub(crate) fn check(&self, units: usize, channels: usize) -> Result<(), Error> {
        Error::check_positive("the bound on the input map", self.input_bound)?;
        Error::check_not_negative("the bound on the bias", self.bias_bound.unwrap_or(0.0))?;
        if let Some(input_map) = &self.input_map {
            linsde::Error::check_matrix("the input map", input_map.as_ref(), units, Some(channels))?;
        }
        let mut factors = self.penalty.iter().flat_map(|penalty| penalty.degrees.iter().chain([&penalty.intercept]));
        factors.try_for_each(|&factor| Error::check_not_negative("a factor of the penalty", factor))
    }
}
