//! From the predictions of overlapping windows to labels that change seldom. Timelines and streams share it.

mod cost;
mod labeller;
mod tuning;

pub(crate) use cost::check_cost;
pub(crate) use labeller::{Labelled, Labeller, boundary};
pub(crate) use tuning::choose_cost;
