//! What can be proved about a fitted model.
//!
//! The numbered results are those of Boutaib, Bartolomaeus, Nestler and Rauhut, *Path classification by stochastic
//! linear recurrent neural networks*. [`PacBayes`], [`holdout_bound`] and the conformal sets go beyond it. A
//! `confidence` is 1 − δ: the chance, over the draw of the sample, that the statement is true.
//!
//! ```
//! // No error on 42 unseen cases: with confidence 0.95, the error rate is under 7%.
//! let bound = learning_theory::holdout_bound(0, 42, 0.95)?;
//! assert!((bound - 0.0688).abs() < 1e-4);
//! # Ok::<(), learning_theory::Error>(())
//! ```

mod binomial;
mod conformal;
mod error;
mod pac_bayes;
mod truncation;
mod uniform;

pub use binomial::{group_bound, holdout_bound, kl_inverse};
pub use conformal::{ConformalIntervals, ConformalSets, conformal_threshold, grouped_conformal_threshold};
pub use error::Error;
pub use pac_bayes::{Certificate, PacBayes, Prior};
pub use truncation::{HilbertForm, Truncation};
pub use uniform::{UniformBound, estimate_rademacher, flow_energy, margin_bound, rademacher_bound, vc_bound};

/// λ_min(A), which the paper's bounds divide by.
pub fn least_variance(network: &linsde::Network) -> Result<f64, Error> {
    let (values, _) = fitting::linalg::symmetric_eigen(network.covariance()?.as_ref())?;
    if values[0] > 1e-13 * values[values.len() - 1] { Ok(values[0]) } else { Err(Error::Noiseless) }
}
