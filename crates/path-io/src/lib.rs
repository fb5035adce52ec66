//! Data sets of paths, and their file formats.
