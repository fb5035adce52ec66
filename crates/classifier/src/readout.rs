//! The hyperplane classifier, its loss (3) and its margins.

use faer::{Mat, MatRef};
use fitting::linalg::{add_scaled, dot, norm, product};
use linsde::Law;

use crate::sample::{Labels, Moments};
use crate::{Error, Sample, normal, whitening};

/// The classifier x ↦ sign(⟨y(T), ω⟩ + b) of Notation 2.1, with sign(0) = +1.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    /// u, with a row a unit and a column a channel.
    pub input_map: Mat<f64>,
    /// ω.
    pub direction: Vec<f64>,
    /// b.
    pub bias: f64,
}

/// A readout as a function of a path's Legendre moments: ⟨y(T), ω⟩ + b ~ N(⟨`weights`, ℓ(x)⟩ + `intercept`, `deviation`²).
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// uᵀCₖᵀω, laid out as (channel, degree).
    pub weights: Vec<f64>,
    /// b.
    pub intercept: f64,
    /// √(ωᵀAω), which is 0 in the accurate regime.
    pub deviation: f64,
}

/// The margins of section 4.1: distances of the whitened means from the hyperplane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// m₀/m, the weighted share of the means that lie on their own side.
    pub correct: f64,
    /// ρ₀, the distance of the nearest of those. Infinite if there is none.
    pub nearest_correct: f64,
    /// ρ₁, the distance of the furthest of the others. Zero if there is none.
    pub furthest_wrong: f64,
}

impl Filter {
    /// The noiseless score ⟨ν, ω⟩ + b of one case, whose moments must be as many as the weights.
    #[inline]
    pub fn score(&self, moments: &[f64]) -> f64 {
        dot(&self.weights, moments) + self.intercept
    }

    /// v (⟨ν, ω⟩ + b)/√(ωᵀAω), whose loss is Φ(−margin). With no noise it is ±∞, which gives the loss of Remark 3.6.
    fn margin(&self, moments: &[f64], sign: f64) -> f64 {
        let score = self.score(moments);
        let noiseless = if score >= 0.0 { f64::INFINITY } else { f64::NEG_INFINITY };
        sign * if self.deviation > 0.0 { score / self.deviation } else { noiseless }
    }

    pub(crate) fn risk(&self, moments: &Moments, labels: &Labels) -> f64 {
        labels.mean(labels.signs.iter().enumerate().map(|(at, &sign)| normal::cdf(-self.margin(moments.row(at), sign))))
    }
}

impl Readout {
    /// The same classifier with ‖ω‖ = 1, the form in which the paper bounds b.
    pub fn normalised(&self) -> Self {
        self.clone().scaled(1.0 / norm(&self.direction).max(f64::MIN_POSITIVE))
    }

    /// The same classifier, with its scores multiplied by a positive `factor`.
    pub(crate) fn scaled(mut self, factor: f64) -> Self {
        self.direction.iter_mut().chain([&mut self.bias]).for_each(|entry| *entry *= factor);
        self
    }

    /// Checks that it is finite, and fits a network of this size.
    pub fn check(&self, units: usize) -> Result<(), Error> {
        linsde::Error::check_matrix("the input map", self.input_map.as_ref(), units, None)?;
        Error::check_count("entries of the direction", units, self.direction.len())?;
        Error::check_finite("the direction", &self.direction)?;
        Error::check_finite("the bias", &[self.bias])
    }

    /// What the readout computes on this network. O(terms · n²).
    pub fn filter(&self, law: &Law) -> Result<Filter, Error> {
        self.check(law.units())?;
        let rows = apply(law.response().transpose(), &self.direction);
        let channels = (0..self.input_map.ncols()).map(|channel| self.input_map.col_as_slice(channel));
        let weights = channels.flat_map(|input| rows.chunks_exact(law.units()).map(|row| dot(row, input))).collect();
        let variance = dot(&self.direction, &apply(law.covariance(), &self.direction));
        let noisy = variance > whitening::silence(law.covariance()) * dot(&self.direction, &self.direction);
        Ok(Filter { weights, intercept: self.bias, deviation: if noisy { variance.sqrt() } else { 0.0 } })
    }

    /// The signed margin v (⟨ν, ω⟩ + b)/√(ωᵀAω) of each case, which is ±∞ for ω in Ker A. Its loss (3) is Φ(−margin).
    pub fn signed_margins(&self, law: &Law, sample: &Sample) -> Result<Vec<f64>, Error> {
        let filter = self.filter_for(law, sample)?;
        Ok(sample
            .signs()
            .iter()
            .enumerate()
            .map(|(case, &sign)| filter.margin(sample.moments.row(case), sign))
            .collect())
    }

    /// The empirical risk: the weighted mean of the loss (3), which is the expected error of the stochastic network.
    pub fn risk(&self, law: &Law, sample: &Sample) -> Result<f64, Error> {
        Ok(self.filter_for(law, sample)?.risk(&sample.moments, &sample.labels))
    }

    /// The margins of section 4.1.
    pub fn margins(&self, law: &Law, sample: &Sample) -> Result<Margins, Error> {
        let margins = self.signed_margins(law, sample)?;
        let correct = margins.iter().zip(sample.signs()).map(|(&z, &sign)| z > 0.0 || (z == 0.0 && sign > 0.0));
        let pairs = margins.iter().zip(correct.clone());
        Ok(Margins {
            correct: sample.labels.mean(correct.map(f64::from)),
            nearest_correct: pairs.clone().filter(|pair| pair.1).fold(f64::INFINITY, |least, (&z, _)| least.min(z)),
            furthest_wrong: pairs.fold(0.0, |most, (&z, _)| most.max(-z)),
        })
    }

    /// The gradient of [`Self::risk`] in u, ω and b (section 5), in the shape of a readout. It is 0 for ω in Ker A.
    pub fn gradient(&self, law: &Law, sample: &Sample) -> Result<Self, Error> {
        let filter = self.filter_for(law, sample)?;
        let (Labels { signs, weights }, moments) = (&sample.labels, &sample.moments);
        let total: f64 = weights.iter().sum();
        let (mut by_weights, mut bias, mut by_variance) = (vec![0.0; moments.width()], 0.0, 0.0);
        for case in (0..signs.len()).filter(|_| filter.deviation > 0.0) {
            let z = filter.score(moments.row(case)) / filter.deviation;
            let slope = -signs[case] * weights[case] / total * normal::density(z) / filter.deviation;
            add_scaled(&mut by_weights, slope, moments.row(case));
            bias += slope;
            by_variance -= slope * z / filter.deviation;
        }
        let mut direction = apply(law.mean_map(self.input_map.as_ref())?.as_ref(), &by_weights);
        add_scaled(&mut direction, by_variance, &apply(law.covariance(), &self.direction));
        let rows = apply(law.response().transpose(), &self.direction);
        let input_map = product(columns(&rows, law.units()), columns(&by_weights, moments.terms));
        Ok(Self { input_map, direction, bias })
    }

    fn filter_for(&self, law: &Law, sample: &Sample) -> Result<Filter, Error> {
        Error::check_count("channels", self.input_map.ncols(), sample.moments.channels)?;
        Error::check_count("moments a channel", law.legendre().terms(), sample.moments.terms)?;
        self.filter(law)
    }
}

/// `entries` as a matrix of this many rows, stored by columns.
pub(crate) fn columns(entries: &[f64], rows: usize) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(entries, rows, entries.len() / rows.max(1))
}

/// `out` ← a b, stored by columns.
pub(crate) fn multiply(out: &mut [f64], a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    let out = faer::MatMut::from_column_major_slice_mut(out, a.nrows(), b.ncols());
    fitting::linalg::product_into(out, faer::Accum::Replace, a, b, 1.0);
}

/// `matrix` · `vector`.
pub(crate) fn apply(matrix: MatRef<'_, f64>, vector: &[f64]) -> Vec<f64> {
    let mut out = vec![0.0; matrix.nrows()];
    multiply(&mut out, matrix, MatRef::from_column_major_slice(vector, vector.len(), 1));
    out
}
