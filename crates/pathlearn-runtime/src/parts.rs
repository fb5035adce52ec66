//! What a build for a small device may leave out.

/// How much of the runtime a model needs, or a build has. Each has all of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parts {
    /// A small classifier or regressor, whose readout is rounded, of windows or of cases of various lengths.
    Lean,
    /// Also a readout in full, covariates, links, and the axis of cases that all have one length. This is the feature `medium`.
    Medium,
    /// Also detectors, sound, trees, a network, and an anchored axis as of spectra. This is the feature `full`.
    Full,
}

/// Code that is guarded by these is left out of a build that lacks their feature.
pub(crate) const MEDIUM: bool = cfg!(feature = "medium");
pub(crate) const FULL: bool = cfg!(feature = "full");

impl Parts {
    /// Those of this build. It opens no blob that needs more.
    pub const BUILT: Self = match (MEDIUM, FULL) {
        (_, true) => Self::Full,
        (true, false) => Self::Medium,
        (false, false) => Self::Lean,
    };
}
