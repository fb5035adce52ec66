//! The C library, the JavaScript package and the release's files: building them, and the tests that need other tools.

mod dist;
mod header;
mod libraries;
mod suites;
mod tools;

pub use dist::dist;
pub use header::write_header;
pub use libraries::{Library, javascript_package};
pub use suites::test;
