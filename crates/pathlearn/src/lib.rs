//! Classification and regression of paths.
