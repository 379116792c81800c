//! The wire format, which both ends share. It is private, and [`PROTOCOL`] names its version.

pub(crate) mod bits;
pub(crate) mod body;
pub(crate) mod channel;
pub(crate) mod delta;
pub(crate) mod inputs;
mod pieces;
pub(crate) mod record;
pub(crate) mod reliable;
pub(crate) mod snapshot;

use crate::{Disconnect, PlayerId, Viewpoint};
use bits::from_bytes;
use freerun::{BodyKey, Effect, Event, Game, Loadout, Rules, SIMULATION_REVISION, State, Tuning};
use serde::{Deserialize, Serialize};

/// Raise this with any change to the wire format.
const PROTOCOL: u32 = 3;

/// What IPv4, UDP and netcode's prefix, sequence number and authentication tag add to a packet.
pub(crate) const OVERHEAD: usize = 20 + 8 + 1 + 3 + 16;

/// No tick is later than this, so that sums of ticks cannot overflow and an `f64` holds them.
pub(crate) const MAX_TICK: u64 = 1 << 40;

/// What both ends must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    protocol: u32,
    revision: u32,
    moves: u64,
    pub level: u64,
}

impl Identity {
    pub fn new<G: Game>(rules: &Rules<G>, level: u64) -> Self {
        Self {
            protocol: PROTOCOL,
            revision: SIMULATION_REVISION,
            // Modes are sent by their place in the list, which the fingerprint does not wholly cover.
            moves: rules
                .move_names()
                .iter()
                .flat_map(|name| name.to_string().into_bytes())
                .fold(rules.fingerprint(), |hash, byte| hash.wrapping_mul(31) ^ u64::from(byte)),
            level,
        }
    }

    /// Reads a client's hello, or says why it cannot play here.
    pub fn admit(&self, bytes: &[u8]) -> Result<Hello, Disconnect> {
        let hello =
            from_bytes::<Hello>(bytes).filter(|hello| hello.identity.protocol == self.protocol);
        let hello = hello.ok_or(Disconnect::OtherProtocol)?;
        let client = hello.identity;
        if client.revision != self.revision {
            Err(Disconnect::OtherRevision { server: self.revision, client: client.revision })
        } else if client.moves != self.moves {
            Err(Disconnect::OtherMoves)
        } else if client.level != self.level && !hello.any_level {
            Err(Disconnect::OtherLevel)
        } else {
            Ok(hello)
        }
    }
}

/// A client's request to join, repeated until it is answered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub identity: Identity,
    pub loadout: Loadout,
    pub ghost: bool,
    pub spectator: bool,
    /// The client has no level yet, and will load the one that it is told to.
    pub any_level: bool,
}

impl Hello {
    pub fn new(identity: Identity) -> Self {
        Self { identity, loadout: Loadout::ALL, ghost: false, spectator: false, any_level: false }
    }
}

/// What a client tells the server, beside its inputs.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Loaded { round: u32, level: u64 },
    Viewpoint(Viewpoint),
}

/// What the server tells a client reliably. A tick is the one that the affected step leads to.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Notice<G: Game> {
    Welcome(Welcome<G>),
    Tuning(u64, Box<Tuning<G>>),
    Effect(u64, Effect),
    /// An event that snapshots give by number from now on.
    CommonEvent(Event<G>),
    /// The character is gone, and with it the effects that were still to come.
    DropEffects,
    Level(LevelChange),
    World(Change),
    /// A value is set, or removed.
    Published(Option<PlayerId>, String, Option<Vec<u8>>),
}

/// Something that happens to a body of the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub tick: u64,
    pub key: BodyKey,
    pub kind: ChangeKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum ChangeKind {
    Triggered,
    Inserted(Vec<u8>),
    Removed,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LevelChange {
    /// How often the level has changed, which tells an answer to this change from one to the last.
    pub round: u32,
    /// The old level's last tick.
    pub tick: u64,
    pub level: u64,
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Welcome<G: Game> {
    pub player: PlayerId,
    pub tick_rate: u32,
    pub snapshot_interval: u32,
    pub takes_late_inputs: bool,
    /// The tuning in force and those to come, each with its first tick.
    pub tunings: Vec<(u64, Tuning<G>)>,
    pub common_events: Vec<Event<G>>,
}

/// A client's own state as the server has it, and what really happened on the way there.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Exact<G: Game> {
    pub state: State<G>,
    /// `events` holds all that came after this tick.
    pub since: u64,
    pub events: Vec<(u64, Event<G>)>,
}

#[cfg(test)]
mod tests {
    use super::bits::to_bytes;
    use super::*;

    #[test]
    fn another_protocol_or_revision_is_refused_by_name() {
        let ours = Identity::new::<()>(&Rules::new(Tuning::default(), 60).unwrap(), 7);
        let answer = |identity| ours.admit(&to_bytes(&Hello::new(identity))).err();
        assert_eq!(answer(ours), None);
        assert_eq!(answer(Identity { protocol: 99, ..ours }), Some(Disconnect::OtherProtocol));
        let refusal = Disconnect::OtherRevision { server: SIMULATION_REVISION, client: 99 };
        assert_eq!(answer(Identity { revision: 99, ..ours }), Some(refusal));
    }
}
