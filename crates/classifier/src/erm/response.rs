//! The network's whitened response, and the cheaper parts of it that a search can make do with.

use faer::{Accum, Mat};
use fitting::linalg::{product, product_into, symmetric_eigen};
use linsde::Law;

use crate::Error;
use crate::sample::Moments;

/// No degree that can move a margin by this much is left out of the search.
const NOTICEABLE: f64 = 0.03;

/// With ω = `directions`ᵀ a and ‖a‖ = 1, the margin's weights are θₖ = uᵀDₖᵀa, where Dₖ = `directions` · Cₖ.
pub(crate) struct Response {
    pub(crate) directions: Mat<f64>,
    /// If u is confined to a subspace, an orthonormal basis B of it. The search then sees DₖB, and u's coordinates in B.
    pub(super) basis: Option<Mat<f64>>,
    /// D₀, D₁, … side by side.
    pub(super) whitened: Mat<f64>,
    pub(crate) terms: usize,
    /// Each degree's effect on the margins, as a share of the strongest.
    effects: Vec<f64>,
}

impl Response {
    /// The last degrees, whose effect is under `negligible` times the strongest, are left out of the search, though not
    /// of its result.
    pub(crate) fn new(
        law: &Law,
        directions: Mat<f64>,
        moments: &Moments,
        cases: &[usize],
        negligible: f64,
    ) -> Result<Self, Error> {
        let (n, mean) = (law.units(), moments.mean(cases));
        let mut squares = vec![0.0; moments.width()];
        for &case in cases {
            let deviations = moments.row(case).iter().zip(&mean).map(|(moment, mean)| moment - mean);
            squares.iter_mut().zip(deviations).for_each(|(sum, deviation)| *sum += deviation * deviation);
        }
        Error::check_finite("the spread of the paths", &squares)?;
        let spread = |k: usize| squares[k..].iter().step_by(moments.terms).sum::<f64>().sqrt();
        let effects: Vec<f64> =
            (0..moments.terms).map(|k| spread(k) * law.response().subcols(k * n, n).norm_l2()).collect();
        let to_margin = directions.norm_l2() / (n as f64 * (cases.len() as f64).sqrt());
        let strongest = effects.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let terms = terms_above(&effects, (negligible * strongest).min(NOTICEABLE / to_margin));
        let whitened = product(directions.as_ref(), law.response().subcols(0, terms * n));
        let effects = effects[..terms].iter().map(|effect| effect / strongest).collect();
        Ok(Self { directions, basis: None, whitened, terms, effects })
    }

    /// The rows of u, as the search sees it.
    pub(crate) fn units(&self) -> usize {
        self.whitened.ncols() / self.terms
    }

    /// The same without the last degrees, whose effect is under `negligible` times the strongest.
    pub(crate) fn leading(&self, negligible: f64) -> Self {
        let terms = terms_above(&self.effects, negligible);
        Self {
            directions: self.directions.clone(),
            basis: self.basis.clone(),
            whitened: self.whitened.subcols(0, terms * self.units()).to_owned(),
            terms,
            effects: self.effects[..terms].to_vec(),
        }
    }

    /// The same with u confined to the `count` inputs that the network answers most strongly: the leading eigenvectors
    /// of Σₖ DₖᵀDₖ/‖Dₖ‖². No label has a part in them, so all tasks and folds may share them. O(terms · n³).
    pub(crate) fn narrowed(&self, count: usize) -> Result<Self, Error> {
        let n = self.units();
        let degree = |k: usize| self.whitened.subcols(k * n, n);
        let mut gram = Mat::zeros(n, n);
        for k in 0..self.terms {
            let size = degree(k).squared_norm_l2().max(f64::MIN_POSITIVE);
            product_into(gram.as_mut(), Accum::Add, degree(k).transpose(), degree(k), 1.0 / size);
        }
        let basis = symmetric_eigen(gram.as_ref())?.1.subcols(n - count, count).to_owned();
        let mut whitened = Mat::zeros(self.whitened.nrows(), self.terms * count);
        for k in 0..self.terms {
            product_into(whitened.subcols_mut(k * count, count), Accum::Replace, degree(k), basis.as_ref(), 1.0);
        }
        let (directions, effects) = (self.directions.clone(), self.effects.clone());
        Ok(Self { directions, basis: Some(basis), whitened, terms: self.terms, effects })
    }
}

/// How many degrees there are up to the last whose effect is over `floor`.
fn terms_above(effects: &[f64], floor: f64) -> usize {
    1 + effects.iter().rposition(|&effect| effect > floor).unwrap_or(0)
}
