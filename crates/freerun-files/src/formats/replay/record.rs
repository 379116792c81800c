//! The records that follow a replay's header. They are only ever appended, so any beginning of a
//! file is a replay.
//!
//! A tick is one step for each player who is present, in order of id. Between ticks stand the other
//! records: a byte with the two lowest bits clear, and then what the tag's constant says.
//!
//! After each [`Step`] comes the lowest byte of the state's hash, which is what tells the very tick
//! at which a re-run first differs.
//!
//! Records are written a second at a time, as a block that ends in a checksum. From version 2 it
//! also starts with its length, which tells a block that is cut off from one that is damaged.

use freerun::{Game, Rules, State};
use xxhash_rust::xxh64::xxh64;

use super::pose::PackedPose;
use super::step::Step;
use super::wire;
use crate::TuningFile;
use crate::formats::change::Change;

/// A player's id, tick and state, as deflated JSON. It replaces any state that the player had.
pub(super) const JOIN: u8 = 1 << 2;
/// A player's id.
pub(super) const LEAVE: u8 = 2 << 2;
/// A whole tuning file, deflated.
pub(super) const TUNING: u8 = 3 << 2;
/// A player's id, and what has changed in their [`PackedPose`].
pub(super) const POSE: u8 = 4 << 2;
/// A player's id, and the hash of their state.
pub(super) const HASH: u8 = 5 << 2;
/// The [`checksum`] of all since the last one, this tag included.
pub(super) const CHECKSUM: u8 = 6 << 2;
/// As [`CHECKSUM`], and the recording is complete.
pub(super) const END: u8 = 7 << 2;
/// Opens a block: see [`block_start`].
pub(super) const BLOCK: u8 = 8 << 2;
/// As [`END`], and another header follows, with the recording of the next level.
pub(super) const NEXT_LEVEL: u8 = 9 << 2;
/// A [`Change`] of the world, before the steps that follow.
pub(super) const CHANGE: u8 = 10 << 2;
/// This tag and all above it are for later releases. One blob follows each, so a reader can skip it.
pub(super) const FIRST_UNUSED: u8 = 11 << 2;

/// The size of a [`BLOCK`] record, and of a record that closes a block.
pub(super) const BLOCK_START_BYTES: usize = 7;
pub(super) const BLOCK_END_BYTES: usize = 5;
/// The largest replay, in bytes: a month of one player, or three hours of 256.
pub(super) const FILE_BYTES: u64 = 1 << 30;

/// The most players at one time.
pub(super) const PLAYERS: usize = 65_536;
/// The longest state or tuning as text, in bytes.
const TEXT_BYTES: usize = 1 << 20;

pub(super) enum Record {
    Step {
        player: u64,
        step: Step,
        check: u8,
    },
    Join {
        player: u64,
        tick: u64,
        state: Vec<u8>,
    },
    Leave {
        player: u64,
    },
    Tuning(Vec<u8>),
    Pose {
        player: u64,
        packed: Box<PackedPose>,
    },
    Hash {
        player: u64,
        hash: u64,
    },
    Change(Change),
    Block,
    Checksum,
    End,
    NextLevel,
    /// A record of a later release.
    Unknown,
}

impl Record {
    /// Whether this game can read all that the record holds.
    pub fn is_readable_by<G: Game>(&self, tick_rate: u32) -> bool {
        match self {
            Self::Step { step, .. } => step.unpack::<G>().is_some(),
            Self::Join { state, .. } => unpack_state::<G>(state).is_some(),
            Self::Tuning(packed) => unpack_rules::<G>(packed, tick_rate).is_some(),
            Self::Unknown => false,
            _ => true,
        }
    }
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh64(bytes, 0) as u32).to_le_bytes()
}

/// The tag, the length of the rest of the block, and two bytes that change with any byte of that.
pub(super) fn block_start(length: u32) -> [u8; BLOCK_START_BYTES] {
    let [a, b, c, d] = length.to_le_bytes();
    [BLOCK, a, b, c, d, !(a ^ c), !(b ^ d)]
}

pub(super) fn unpack_state<G: Game>(packed: &[u8]) -> Option<State<G>> {
    serde_json::from_str(&wire::inflate(packed, TEXT_BYTES)?).ok()
}

pub(super) fn unpack_rules<G: Game>(packed: &[u8], tick_rate: u32) -> Option<Rules<G>> {
    rules(&wire::inflate(packed, TEXT_BYTES)?, tick_rate)
}

pub(super) fn rules<G: Game>(tuning: &str, tick_rate: u32) -> Option<Rules<G>> {
    Rules::new(TuningFile::from_bytes("replay", tuning.as_bytes()).ok()?.into_tuning(), tick_rate)
        .ok()
}
