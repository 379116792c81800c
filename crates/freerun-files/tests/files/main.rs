//! Tests of the file formats and the course, through the public API.

mod course;
mod examples;
mod fuzz;
mod generated;
mod level;
mod long_lists;
mod measure;
mod own_game;
mod play;
mod profiles;
mod random;
mod replay;
mod samples;
mod scenario;
mod tuning;
mod world;
