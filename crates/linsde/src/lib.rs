//! The stochastic RNN dy = (−y + W φ(y) + u x) dt + Σ dB, with y(0) = 0: equation (1) of Boutaib, Bartolomaeus, Nestler
//! and Rauhut, *Path classification by stochastic linear recurrent neural networks*.
//!
//! With φ the identity and W₀ = W − I, the final state is Gaussian, and its [`Law`] is computed exactly.
//!
//! ```
//! use faer::mat;
//! use linsde::Network;
//! use paths::{Clock, Paths};
//!
//! // dy = (−y + x) dt + dB on [0, 1], driven by x = 1.
//! let network = Network::new(mat![[0.0]], mat![[1.0]], Clock::UNIT)?;
//! let mean = network.means(mat![[1.0]].as_ref(), &Paths::regular(vec![1.0], 1, 1)?)?;
//! assert!((mean[(0, 0)] - (1.0 - (-1f64).exp())).abs() < 1e-12);
//! assert!((network.covariance()?[(0, 0)] - (1.0 - (-2f64).exp()) / 2.0).abs() < 1e-12);
//! # Ok::<(), linsde::Error>(())
//! ```

mod covariance;
mod error;
mod exponential;
mod law;
mod limits;
mod network;
mod simulation;

pub use error::Error;
pub use exponential::exponential;
pub use law::Law;
pub use limits::MAX_UNITS;
pub use network::Network;
pub use simulation::Driven;
