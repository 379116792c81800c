//! Tests of the file formats and the built-in levels, through the public API.

mod built_in;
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
