//! The levels that are made in code, and the pilots that run them.

pub(crate) mod course;
