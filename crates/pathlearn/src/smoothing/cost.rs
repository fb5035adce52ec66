//! The check of what a change of label costs.

use pathlearn_runtime::labeller::is_cost;

use crate::Error;

pub(crate) fn check_cost(cost: f64) -> Result<(), Error> {
    if is_cost(cost) { Ok(()) } else { Err(Error::setting("change_cost", cost, "give a number from 0 to a million")) }
}
