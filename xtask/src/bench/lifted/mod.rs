//! The default model beside aeon's classifiers, on a folder of archive sets.

mod contest;
pub mod race;
pub mod rivals;
pub mod robustness;
pub mod sets;
