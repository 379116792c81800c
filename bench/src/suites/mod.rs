//! One file for each kind of measurement.

pub mod crowd;
pub mod line;
pub mod routes;
pub mod size;
pub mod unused;
pub mod walk;
pub mod worst;
