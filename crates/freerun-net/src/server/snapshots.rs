//! Sends each tick's share of the snapshots. Clients take turns, so that every tick has a like share of the work.

use super::threads::in_parallel;
use super::{Connection, Player, Server};
use crate::Viewpoint;
use crate::protocol::OVERHEAD;
use crate::protocol::channel::frame_size;
use crate::replication::draft::Workspace;
use crate::replication::scene::Scene;
use crate::replication::tree::{Bounds, Tree};
use freerun::{DVec3, Game};

/// The fewest bytes that a snapshot is allowed.
const MIN_BUDGET: usize = 32;

/// What is kept from one tick's snapshots to the next.
#[derive(Debug, Default)]
pub(super) struct Snapshots {
    /// By slot, and packed together since every snapshot reads many.
    positions: Vec<Option<DVec3>>,
    tree: Tree,
    /// The slots that have lately gained or lost a character, each with the tick.
    changed: Vec<(u64, u16)>,
    /// One for each thread.
    workspaces: Vec<Workspace>,
}

impl Snapshots {
    /// Notes that a slot's player has gone, in case another takes it before the next step.
    pub fn vacate(&mut self, slot: usize) {
        self.positions.get_mut(slot).and_then(Option::take);
    }

    fn follow<G: Game>(&mut self, players: &[Option<Player<G>>], tick: u64, interval: u32) {
        self.positions.resize(players.len(), None);
        self.changed.retain(|&(at, _)| at + u64::from(interval) > tick);
        for ((known, player), slot) in self.positions.iter_mut().zip(players).zip(0..) {
            let position = player.as_ref().map(|player| player.state.position());
            if std::mem::replace(known, position).is_some() != position.is_some() {
                self.changed.push((tick, slot));
            }
        }
        self.tree.update(self.positions.iter().map(|it| it.map(|it| Bounds::around(it, 0.0))));
    }
}

impl<G: Game> Server<G> {
    pub(super) fn send_snapshots(&mut self) {
        let (tick, interval, rules) = (self.tick, self.interval, self.rules.at(self.tick));
        self.snapshots.follow(&self.players, tick, interval);
        let Snapshots { positions, tree, changed, workspaces } = &mut self.snapshots;
        let bandwidth = self.config.bandwidth(self.slots.len());
        let on_the_wire = bandwidth * interval as usize / rules.tick_rate() as usize;
        let size = on_the_wire.saturating_sub(OVERHEAD).clamp(MIN_BUDGET, self.config.packet_size);
        let scene = Scene {
            tick,
            interval,
            budget: frame_size(size),
            rules,
            bodies: &self.world.moved,
            ids: &self.ids,
            histories: &self.histories,
            archive: &self.archive,
            positions,
            tree,
            changed,
            event_log: &self.event_log,
        };
        let (players, slots) = (&self.players, &self.slots);
        let send = |slot: usize, connection: &mut Connection<G>, work: &mut Workspace| {
            let watched = || match connection.viewpoint? {
                Viewpoint::At(position) => Some(position).filter(|position| position.is_finite()),
                Viewpoint::Following(player) => scene.positions[*slots.get(&player)?],
            };
            connection.position =
                scene.positions[slot].or_else(watched).unwrap_or(connection.position);
            connection.send_snapshot(players[slot].as_ref(), &scene, work);
        };
        let share = self.config.share_of(players.len());
        workspaces.resize_with(self.config.threads, Workspace::default);
        let shares = self.connections.chunks_mut(share).zip(workspaces).enumerate();
        in_parallel(shares, |(index, (connections, work))| {
            work.cache.reset(players.len());
            for (connection, slot) in connections.iter_mut().zip(index * share..) {
                if slot as u64 % u64::from(interval) == tick % u64::from(interval)
                    && let Some(connection) = connection
                {
                    send(slot, connection, work);
                }
            }
        });
    }
}
