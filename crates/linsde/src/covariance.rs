//! The covariance of the state.

use faer::{Accum, Mat, unzip, zip};
use fitting::linalg::{product, product_into, symmetric_eigen};

use crate::exponential::{finite, halvings};
use crate::network::scaled;
use crate::{Error, Network};

impl Network {
    /// A = ∫₀ᵀ exp(W₀s) ΣΣᵀ exp(W₀ᵀs) ds (Notation 3.2). O(n³ log ‖W₀‖T). W₀ need not be stable.
    pub fn covariance(&self) -> Result<Mat<f64>, Error> {
        self.covariance_at(self.clock().horizon())
    }

    /// Sums the Taylor series of A(h) for a short h, then doubles it: A(2h) = A(h) + exp(W₀h) A(h) exp(W₀ᵀh).
    pub(crate) fn covariance_at(&self, time: f64) -> Result<Mat<f64>, Error> {
        let doublings = halvings(self.rate() * time)?;
        let step = time * 0.5f64.powi(doublings);
        let mut term = scaled(product(self.noise(), self.noise().transpose()).as_ref(), step);
        let (mut total, mut half) = (term.clone(), term.clone());
        let negligible = 1e-17 * term.norm_max();
        for order in 2..60 {
            product_into(half.as_mut(), Accum::Replace, self.drift(), term.as_ref(), step / f64::from(order));
            term.copy_from(half.transpose());
            zip!(&mut term, &mut total, &half).for_each(|unzip!(term, total, half)| {
                *term += half;
                *total += *term;
            });
            if term.norm_max() <= negligible {
                break;
            }
        }
        let mut flow = self.flow(step)?;
        for _ in 0..doublings {
            product_into(half.as_mut(), Accum::Replace, flow.as_ref(), total.as_ref(), 1.0);
            product_into(total.as_mut(), Accum::Add, half.as_ref(), flow.transpose(), 1.0);
            flow = product(flow.as_ref(), flow.as_ref());
        }
        finite(Mat::from_fn(self.units(), self.units(), |i, j| (total[(i, j)] + total[(j, i)]) / 2.0))
    }

    /// R with R Rᵀ = A(`time`), which may be singular.
    pub(crate) fn covariance_root(&self, time: f64) -> Result<Mat<f64>, Error> {
        let (values, vectors) = symmetric_eigen(self.covariance_at(time)?.as_ref())?;
        Ok(Mat::from_fn(self.units(), self.units(), |i, j| vectors[(i, j)] * values[j].max(0.0).sqrt()))
    }
}
