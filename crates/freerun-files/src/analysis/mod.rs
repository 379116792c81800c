//! What is learned from a run or a tuning: measurements, reports, plots and benchmark walkers.

pub(crate) mod measure;
pub(crate) mod report;
pub mod walkers;
