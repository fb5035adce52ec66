//! How often sets or intervals held the truth.

use fitting::metrics::mean;

/// The sets or intervals of some cases, beside their truth.
#[derive(Clone, Debug, Default)]
pub struct Covered {
    /// The coverage that they were made for.
    pub level: f64,
    /// Whether each held the truth.
    pub hits: Vec<bool>,
    /// The width of each interval, or the number of classes in each set.
    pub sizes: Vec<f64>,
}

impl Covered {
    /// The share that held the truth.
    pub fn reached(&self) -> f64 {
        mean(self.hits.iter().copied().map(f64::from))
    }

    /// The mean width or size.
    pub fn mean_size(&self) -> f64 {
        mean(self.sizes.iter().copied())
    }

    /// The share reached in the lowest, the middle and the highest third of the cases' `predicted` values.
    pub fn by_third(&self, predicted: &[f64]) -> Vec<f64> {
        fitting::metrics::reliability(&self.hits, predicted, 3).into_iter().map(|(_, reached)| reached).collect()
    }

    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        Self { level: self.level, hits: paths::pick(&self.hits, cases), sizes: paths::pick(&self.sizes, cases) }
    }

    pub(crate) fn add(&mut self, level: f64, is_hit: bool, size: f64) {
        self.level = level;
        self.hits.push(is_hit);
        self.sizes.push(size);
    }
}
