//! For servers that run unattended: [`Agones`] keeps one in a fleet, and [`Metrics`] shows it to Prometheus.
//!
//! Both do their I/O on threads of their own, so neither can hold up a tick.

mod agones;
mod metrics;
#[cfg(test)]
mod tests;

pub use agones::Agones;
pub use metrics::Metrics;
