//! The C interface of `pathlearn-runtime`. `include/pathlearn.h` is generated from it, and `docs/devices.md` is its manual.
//!
//! It only translates pointers and errors. Compiled to WebAssembly, it is also what `pathlearn-js` calls.
//!
//! # Safety
//!
//! Every pointer is null, or is valid for what the header says of it.

#![cfg_attr(any(target_os = "none", target_os = "unknown"), no_std)]
#![allow(clippy::missing_safety_doc, reason = "the rule is the same for all, and their docs go into the header")]

mod answer;
mod boundary;
mod case;
mod description;
mod model;
mod status;
mod stream;

pub use answer::*;
pub use case::*;
pub use description::*;
pub use model::*;
pub use status::*;
pub use stream::*;
