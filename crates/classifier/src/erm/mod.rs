//! Empirical risk minimisation, problem (6).

mod design;
mod objective;
mod search;

use faer::Mat;
use fitting::lbfgs::Ending;
use linsde::Law;

pub(crate) use self::design::{Design, Response};
pub(crate) use self::search::{Point, Search};
use crate::svm::Means;
use crate::whitening::Whitening;
use crate::{Error, Readout, Sample};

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

/// A fitted readout, and how its search ended.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The best readout found. Outside the accurate regime it has ωᵀAω = 1.
    pub readout: Readout,
    /// Its empirical risk.
    pub risk: f64,
    /// Whether ω lies in Ker A.
    pub accurate: bool,
    /// How often the risk was evaluated.
    pub evaluations: usize,
    /// Why the search stopped.
    pub ending: Ending,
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
    /// Fits one binary task.
    pub fn fit(&self, law: &Law, sample: &Sample) -> Result<Fit, Error> {
        self.check(law.units(), sample.moments.channels)?;
        let (cases, labels) = sample.for_fitting(law)?;
        let Whitening { noisy, silent } = Whitening::new(law.covariance())?;
        let mut best: Option<Fit> = None;
        for (directions, accurate) in [(noisy, false), (silent, true)].into_iter().filter(|pair| pair.0.nrows() > 0) {
            let response = Response::new(law, directions, &sample.moments, &cases, 1e-4)?;
            let design = Design::new(&sample.moments, &cases, response.terms);
            let search = Search::new(self, &response, &design, &labels)?;
            // With no noise, a stand-in for it lets the search choose u.
            let point = search.minimise(if accurate { search.gentle_noise() } else { 1.0 }, None, 1e-4);
            let mut readout = search.readout(&point);
            if accurate {
                let means = Means::new(law, response.directions.as_ref(), readout.input_map, &sample.moments, &cases)?;
                readout = means.solve(&labels, 1e3 / means.spread(), 1e-6).0.readout.normalised();
                readout.bias = self.bias_bound.map_or(readout.bias, |bound| readout.bias.clamp(-bound, bound));
            }
            let risk = readout.risk(law, sample)?;
            if best.as_ref().is_none_or(|best| risk <= best.risk) {
                best = Some(Fit { readout, risk, accurate, evaluations: point.evaluations, ending: point.ending });
            }
        }
        best.ok_or(Error::Empty)
    }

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
