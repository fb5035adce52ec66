//! The projection-based functional MLP.
