//! The exact law against reference values and identities, and the simulations against the exact law.

mod law;
#[path = "../../../../tests/reference/read.rs"]
mod read;
mod simulation;
