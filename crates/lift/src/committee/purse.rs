//! The bytes that a committee may take in a blob.

/// What the readout loses when its bytes are halved: about so much log likelihood a case.
const LOSS_IN_HALF: f64 = 0.025;
/// A member that takes no more than this share of the readout's bytes need show no saving.
const NEGLIGIBLE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Purse {
    /// The most that further members may take.
    pub left: usize,
    /// The bytes of the readout and its neurons, if members take theirs from those.
    pub of_readout: Option<usize>,
}

impl Purse {
    pub const UNLIMITED: Self = Self { left: usize::MAX, of_readout: None };

    /// Takes a member's `bytes`, if there are so many and its `saving` a case is more than the readout loses with them.
    pub(super) fn pay(&mut self, bytes: usize, saving: impl FnOnce() -> f64) -> bool {
        let share = self.of_readout.map_or(0.0, |of_readout| bytes as f64 / of_readout as f64);
        let pays = bytes <= self.left && (share <= NEGLIGIBLE || saving() > -LOSS_IN_HALF * (1.0 - share).log2());
        if pays {
            self.left -= bytes;
        }
        pays
    }
}
