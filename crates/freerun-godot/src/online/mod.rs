//! Online play: two nodes around `freerun-net`'s server and client.
//!
//! Both ends start from the same *base*, which is known by its hash: the level file if the scene has
//! one, or else the scene's bodies that stand still. The server sends every other body, and every
//! change, so a client's own copies of those never reach its prediction.

mod cast;
mod client;
mod hosting;
mod joining;
mod peer;
mod server;

use crate::errors::Outcome;
use crate::scene::{Change, Kind, SETTLING_TICKS, Scene, world_of};
use freerun_net::Delivery;
use godot::prelude::*;
use std::rc::Rc;

thread_local! {
    /// Each server and client holds a copy.
    static SESSIONS: Rc<()> = Rc::default();
}

pub fn is_active() -> bool {
    SESSIONS.with(|sessions| Rc::strong_count(sessions) > 1)
}

/// A scene that is about to be played in online.
struct Venue {
    scene: Rc<Scene>,
    settling: u8,
    _session: Rc<()>,
}

impl Venue {
    fn around(node: &Gd<Node>) -> Outcome<Self> {
        Ok(Self {
            scene: Scene::new(world_of(node)?),
            settling: SETTLING_TICKS,
            _session: SESSIONS.with(Rc::clone),
        })
    }

    /// Counts a tick. In the one in which the scene has settled, it fills the world with the base, and
    /// returns what is left over.
    fn settle(&mut self) -> Option<Vec<Change>> {
        self.settling = self.settling.checked_sub(1)?;
        if self.settling > 0 {
            return None;
        }
        let mut changes = self.scene.mirror.borrow_mut().changes();
        let has = |wanted| {
            changes
                .iter()
                .any(|change| matches!(change, Change::Insert(.., kind) if *kind == wanted))
        };
        let base = if has(Kind::File) { Kind::File } else { Kind::Still };
        let mut world = self.scene.world.borrow_mut();
        changes.retain(|change| match change {
            Change::Insert(key, body, kind) if *kind == base => {
                world.insert(*key, body.as_ref().clone()).is_err()
            }
            _ => true,
        });
        Some(changes)
    }
}

fn delivery(reliable: bool) -> Delivery {
    if reliable { Delivery::Reliable } else { Delivery::Unreliable }
}

fn address(host: &GString, port: i64) -> Outcome<String> {
    let port =
        u16::try_from(port).map_err(|_| format!("port must be from 0 to 65535, not {port}"))?;
    let is_bare_ipv6 = host.contains(":") && !host.begins_with("[");
    Ok(if is_bare_ipv6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
}
