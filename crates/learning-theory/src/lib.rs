//! Bounds, certificates and conformal sets.
