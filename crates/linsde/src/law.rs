//! The final state as a linear function of a path's Legendre moments, plus Gaussian noise.

use faer::{Accum, Mat, MatMut, MatRef};
use fitting::linalg::{add_scaled, norm, product_into};
use paths::{Clock, Legendre, Paths, gauss_legendre};
use rayon::prelude::*;

use crate::exponential::{finite, halvings};
use crate::limits::MAX_TERMS;
use crate::{Error, Network};

/// Terms this much smaller than the largest are dropped from the end.
const TOLERANCE: f64 = 1e-13;
/// The largest rate · time over which the Taylor series is summed. It cancels little there.
const TAYLOR_REACH: f64 = 4.0;

/// y(T) ~ N(Σₖ Cₖ u ℓₖ(x), A), where exp(W₀(T − s)) = Σₖ Cₖ φₖ(s) on the orthonormal Legendre basis of [0, T].
#[derive(Clone, Debug)]
pub struct Law {
    legendre: Legendre,
    response: Series,
    covariance: Mat<f64>,
}

impl Network {
    /// The law of the final state, with as many terms as rounding can tell apart. O(terms · n³).
    pub fn law(&self) -> Result<Law, Error> {
        let doublings = halvings(self.rate() * self.clock().horizon() / TAYLOR_REACH)?;
        let mut span = self.clock().horizon() * 0.5f64.powi(doublings);
        let mut response = Series::taylor(self.drift(), span, None)?;
        for _ in 0..doublings {
            response = response.doubled(self.flow(span)?.as_ref())?;
            span *= 2.0;
        }
        self.law_of(response)
    }

    /// The law whose mean is cut to Σₖ W₀ᵏ u Ŝₖ(x) over k ≤ `order`, as in Theorem 4.8.
    pub fn truncated_law(&self, order: usize) -> Result<Law, Error> {
        if order >= MAX_TERMS {
            return Err(Error::Order { order });
        }
        self.law_of(Series::taylor(self.drift(), self.clock().horizon(), Some(order))?)
    }

    fn law_of(&self, response: Series) -> Result<Law, Error> {
        Ok(Law { legendre: Legendre::new(response.terms(), self.clock())?, response, covariance: self.covariance()? })
    }
}

impl Law {
    /// n.
    pub fn units(&self) -> usize {
        self.response.units
    }

    /// The moments that the mean reads.
    pub fn legendre(&self) -> &Legendre {
        &self.legendre
    }

    /// C₀, C₁, … side by side: n rows, and n columns a degree.
    pub fn response(&self) -> MatRef<'_, f64> {
        self.response.side_by_side()
    }

    /// A.
    pub fn covariance(&self) -> MatRef<'_, f64> {
        self.covariance.as_ref()
    }

    /// The matrix that takes one case's moments to ν, for the input map u (n × channels).
    pub fn mean_map(&self, input_map: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        let (n, terms, channels) = (self.units(), self.legendre.terms(), input_map.ncols());
        Error::check_matrix("the input map", input_map, n, None)?;
        let mut by_degree = Mat::zeros(n, terms * channels);
        for k in 0..terms {
            let columns = by_degree.subcols_mut(k * channels, channels);
            product_into(columns, Accum::Replace, self.response().subcols(k * n, n), input_map, 1.0);
        }
        finite(Mat::from_fn(n, channels * terms, |i, j| by_degree[(i, j % terms * channels + j / terms)]))
    }

    /// ν of each case, as rows.
    pub fn means(&self, input_map: MatRef<'_, f64>, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        Error::check_matrix("the input map", input_map, self.units(), Some(paths.channel_count()))?;
        let (map, moments) = (self.mean_map(input_map)?, self.legendre.moments(paths)?);
        let mut means = vec![0.0; paths.len() * self.units()];
        means.par_chunks_mut(self.units()).zip(moments.par_chunks(map.ncols().max(1))).for_each(|(mean, moments)| {
            moments.iter().enumerate().for_each(|(j, &moment)| add_scaled(mean, moment, map.col_as_slice(j)));
        });
        finite(MatRef::from_row_major_slice(&means, paths.len(), self.units()).to_owned())
    }
}

/// A list of n × n matrices, each stored by columns.
#[derive(Clone, Debug)]
struct Series {
    units: usize,
    entries: Vec<f64>,
}

impl Series {
    fn zeros(units: usize, terms: usize) -> Self {
        Self { units, entries: vec![0.0; units * units * terms] }
    }

    fn terms(&self) -> usize {
        self.entries.len() / self.units.pow(2)
    }

    fn side_by_side(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.entries, self.units, self.units * self.terms())
    }

    /// Adds Σⱼ `weights`ⱼₖ `others`ⱼ to term k, for every k.
    fn add_combinations(&mut self, others: &Self, weights: MatRef<'_, f64>) {
        let size = self.units.pow(2);
        let out = MatMut::from_column_major_slice_mut(&mut self.entries, size, weights.ncols());
        let others = MatRef::from_column_major_slice(&others.entries, size, others.terms());
        product_into(out, Accum::Add, others, weights, 1.0);
    }

    /// Drops the negligible terms from the end.
    fn trimmed(mut self) -> Result<Self, Error> {
        let norms: Vec<f64> = self.entries.chunks_exact(self.units.pow(2)).map(norm).collect();
        if !norms.iter().all(|norm| norm.is_finite()) {
            return Err(Error::Overflow);
        }
        let floor = TOLERANCE * norms.iter().copied().fold(0.0, f64::max);
        self.entries.truncate(self.units.pow(2) * (1 + norms.iter().rposition(|&norm| norm > floor).unwrap_or(0)));
        Ok(self)
    }

    /// The Legendre coefficients on [0, h] of Σⱼ W₀ʲ (h − s)ʲ/j!, up to j = `order` or else to rounding.
    fn taylor(drift: MatRef<'_, f64>, span: f64, order: Option<usize>) -> Result<Self, Error> {
        let (n, size) = (drift.nrows(), drift.nrows().pow(2));
        let mut powers = Self::zeros(n, 1);
        powers.entries.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal = 1.0);
        for j in 1..=order.unwrap_or(MAX_TERMS - 1) {
            powers.entries.resize((j + 1) * size, 0.0);
            let (last, next) = powers.entries[(j - 1) * size..].split_at_mut(size);
            let out = MatMut::from_column_major_slice_mut(next, n, n);
            product_into(out, Accum::Replace, drift, MatRef::from_column_major_slice(last, n, n), span / j as f64);
            if norm(next) < 1e-16 {
                break;
            }
        }
        // ∫₀ʰ φₖ(s) (1 − s/h)ʲ ds = (−1)ᵏ √((2k+1)h) j!²/((j−k)! (j+k+1)!)
        let terms = powers.terms();
        let mut weights = Mat::zeros(terms, terms);
        for j in 0..terms {
            let mut ratio = 1.0 / (j + 1) as f64;
            for k in 0..=j {
                weights[(j, k)] = ratio * ((2 * k + 1) as f64 * span).sqrt();
                ratio *= -((j - k) as f64) / (j + k + 2) as f64;
            }
        }
        let mut series = Self::zeros(n, terms);
        series.add_combinations(&powers, weights.as_ref());
        series.trimmed()
    }

    /// From the response on [0, h] to that on [0, 2h]. Its later half is the same function, and its earlier half is
    /// that times `flow` = exp(W₀h).
    fn doubled(&self, flow: MatRef<'_, f64>) -> Result<Self, Error> {
        let (n, terms) = (self.units, self.terms());
        let mut earlier = Self::zeros(n, terms);
        let out = MatMut::from_column_major_slice_mut(&mut earlier.entries, n, n * terms);
        product_into(out, Accum::Replace, flow, self.side_by_side(), 1.0);
        for width in [terms + terms / 3 + 4, 2 * terms + 16, MAX_TERMS].map(|width| width.min(MAX_TERMS)) {
            let overlaps = later_half_overlaps(terms, width)?;
            let mirrored = Mat::from_fn(terms, width, |j, k| overlaps[(j, k)] * [1.0, -1.0][(j + k) % 2]);
            let mut series = Self::zeros(n, width);
            series.add_combinations(self, overlaps.as_ref());
            series.add_combinations(&earlier, mirrored.as_ref());
            let series = series.trimmed()?;
            // Two terms must vanish, since a symmetric function lacks every other one.
            if series.terms() + 2 <= width {
                return Ok(series);
            }
        }
        Err(Error::Stiff)
    }
}

/// Entry (j, k) is the inner product of φⱼ of the later half of an interval with φₖ of the whole.
fn later_half_overlaps(terms: usize, width: usize) -> Result<Mat<f64>, Error> {
    let (half, whole) = (Legendre::new(terms, Clock::UNIT)?, Legendre::new(width, Clock::stretched(2.0)?)?);
    let mut overlaps = Mat::zeros(terms, width);
    for (node, weight) in gauss_legendre((terms + width).div_ceil(2), 0.0, 1.0) {
        let values = half.basis_at(node);
        for (k, value) in whole.basis_at(1.0 + node).into_iter().enumerate() {
            // The others vanish by orthogonality, and would only gather rounding.
            let rows = terms.min(k + 1);
            add_scaled(&mut overlaps.col_as_slice_mut(k)[..rows], weight * value, &values[..rows]);
        }
    }
    Ok(overlaps)
}
