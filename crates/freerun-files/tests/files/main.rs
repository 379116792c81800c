//! Tests of the file formats and the course, through the public API.

mod course;
mod level;
mod random;
