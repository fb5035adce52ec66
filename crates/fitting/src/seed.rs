//! Seeds, split so that no draw depends on the order of parallel work.

use faer::Mat;
use rand::{RngExt, SeedableRng};

/// The generator behind every draw. Its stream is the same on every platform.
pub type Rng = rand_pcg::Pcg64Dxsm;

/// The seed of a fit, or of one item of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seed(pub u64);

impl Seed {
    /// An unrelated seed for item `index`, by the SplitMix64 mixing function.
    pub fn child(self, index: u64) -> Seed {
        fn mix(mut z: u64) -> u64 {
            z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
            z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ (z >> 31)
        }
        Seed(mix(mix(self.0) ^ index))
    }

    /// A generator at the start of this seed's stream.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}

/// One standard normal draw.
#[inline]
pub fn normal(rng: &mut Rng) -> f64 {
    rng.sample(rand_distr::StandardNormal)
}

/// A matrix of standard normal draws, filled a column at a time.
pub fn normal_matrix(rows: usize, columns: usize, rng: &mut Rng) -> Mat<f64> {
    Mat::from_fn(rows, columns, |_, _| normal(rng))
}
