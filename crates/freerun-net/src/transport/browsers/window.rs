//! QUIC's congestion control, replaced by a fixed window.
//!
//! The server already keeps each client within its bandwidth, as over UDP. QUIC's own control reads
//! loss as a sign to slow down, so on lossy Wi-Fi snapshots would queue behind it until they were stale.

use quinn::congestion::{Controller, ControllerFactory};
use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

/// The most bytes that may be sent and not yet acknowledged: 160 kB/s at a round trip of 400 ms.
const WINDOW: u64 = 64_000;

pub(super) struct FixedWindow;

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        WINDOW
    }

    fn initial_window(&self) -> u64 {
        WINDOW
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
