//! The largest networks and expansions.

/// The most units of a network. Its [`Law`](crate::Law) takes some hundred bytes times their square.
pub const MAX_UNITS: usize = 2000;
/// The most Legendre terms of the response.
pub(crate) const MAX_TERMS: usize = 256;
