//! Figures of a model's results, as SVG.

pub mod figures;
pub mod plot;
pub mod words;
