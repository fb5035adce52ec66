//! From the predictions of overlapping windows to labels that change seldom. Timelines and streams share it.

mod labeller;
mod rule;
mod tuning;

pub(crate) use labeller::{Labelled, Labeller, boundary};
pub(crate) use rule::{DEFAULT_COST, check_cost, lag_steps};
pub(crate) use tuning::choose_cost;
