//! The pathlearn command.
