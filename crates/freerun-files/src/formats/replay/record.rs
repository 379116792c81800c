//! The records that follow a replay's header. They are only ever appended, so any beginning of a
//! file is a replay.
//!
//! A tick is one step for each player who is present, in order of id. Between ticks stand the other
//! records: a byte with the two lowest bits clear, and then what the tag's constant says.
//!
//! A step is a byte of flags, the parts of the input that they say have changed, and the lowest byte
//! of the state's hash, which is what tells the very tick at which a re-run first differs. The look
//! is stored as the change in its rate of turn, which is mostly a byte or none.

use freerun::{Effect, Game, Input, RawInput, Rules, State};
use xxhash_rust::xxh64::xxh64;

use super::pose::PackedPose;
use super::wire::{self, Bytes, Fault, pack, unpack};
use crate::TuningFile;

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

/// The lowest four bits of a step's flags, with the bits of yaw and of pitch that then follow.
const LOOKS: [(u8, [u32; 2]); 10] = [
    (1, [0, 0]),
    (2, [4, 4]),
    (3, [8, 0]),
    (5, [0, 8]),
    (6, [8, 8]),
    (7, [10, 6]),
    (9, [16, 0]),
    (10, [12, 12]),
    (11, [16, 8]),
    (13, [16, 16]),
];
/// The rest of a step's flags.
const STICK: u8 = 1 << 4;
const BUTTONS: u8 = 1 << 5;
const GAME: u8 = 1 << 6;
const EFFECTS: u8 = 1 << 7;

/// The most players at one time.
pub(super) const PLAYERS: usize = 65_536;
/// The longest state or tuning as text, in bytes.
const TEXT_BYTES: usize = 1 << 20;

pub(super) enum Record {
    Step { player: u64, step: Step, check: u8 },
    Join { player: u64, tick: u64, state: Vec<u8> },
    Leave { player: u64 },
    Tuning(Vec<u8>),
    Pose { player: u64, packed: Box<PackedPose> },
    Hash { player: u64, hash: u64 },
    Checksum,
    End,
}

impl Record {
    /// Whether this game can read all that the record holds.
    pub fn is_readable_by<G: Game>(&self, tick_rate: u32) -> bool {
        match self {
            Self::Step { step, .. } => step.unpack::<G>().is_some(),
            Self::Join { state, .. } => unpack_state::<G>(state).is_some(),
            Self::Tuning(packed) => unpack_rules::<G>(packed, tick_rate).is_some(),
            _ => true,
        }
    }
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh64(bytes, 0) as u32).to_le_bytes()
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

/// What one step was given, in a form that any game can read. Each is stored against the one before.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub raw: RawInput,
    /// How far yaw and pitch moved since the step before.
    turn: [u16; 2],
    game: Vec<u8>,
    /// Empty if there were none.
    effects: Vec<u8>,
}

impl Step {
    pub fn unpack<G: Game>(&self) -> Option<(Input<G>, Vec<Effect>)> {
        let mut input = Input::default().with_game(unpack(&self.game)?);
        input.raw = self.raw;
        Some((input, if self.effects.is_empty() { Vec::new() } else { unpack(&self.effects)? }))
    }

    /// Becomes the next step, and writes it.
    pub fn write<G: Game>(&mut self, input: &Input<G>, effects: &[Effect], out: &mut Vec<u8>) {
        let (before, raw, game, start) = (self.raw, input.raw, pack(&input.game), out.len());
        let turn = [raw.yaw.wrapping_sub(before.yaw), raw.pitch.wrapping_sub(before.pitch) as u16];
        write_look([0, 1].map(|axis| turn[axis].wrapping_sub(self.turn[axis]) as i16), out);
        let mut part = |flag: u8, present: bool, write: &dyn Fn(&mut Vec<u8>)| {
            if present {
                out[start] |= flag;
                write(out);
            }
        };
        part(STICK, raw.stick != before.stick, &|out| out.extend(raw.stick.map(|axis| axis as u8)));
        part(BUTTONS, raw.buttons != before.buttons, &|out| {
            wire::put_number(out, raw.buttons.into())
        });
        part(GAME, game != self.game, &|out| wire::put_blob(out, &game));
        part(EFFECTS, !effects.is_empty(), &|out| wire::put_blob(out, &pack(effects)));
        (self.raw, self.turn, self.game) = (raw, turn, game);
    }

    /// Becomes the next step, whose flags have been read.
    pub fn read(&mut self, flags: u8, bytes: &mut Bytes) -> Result<(), Fault> {
        let change = read_look(flags, bytes)?;
        self.turn = [0, 1].map(|axis| self.turn[axis].wrapping_add_signed(change[axis]));
        self.raw.yaw = self.raw.yaw.wrapping_add(self.turn[0]);
        self.raw.pitch = self.raw.pitch.wrapping_add_unsigned(self.turn[1]);
        if flags & STICK != 0 {
            self.raw.stick = bytes.array()?.map(|axis| axis as i8);
        }
        if flags & BUTTONS != 0 {
            self.raw.buttons = bytes.number()?.try_into().map_err(|_| Fault::Damaged)?;
        }
        if flags & GAME != 0 {
            self.game = bytes.small_blob()?.to_vec();
        }
        self.effects = if flags & EFFECTS != 0 { bytes.blob()?.to_vec() } else { Vec::new() };
        Ok(())
    }
}

/// Starts a step: flags for the shortest way to hold the changes of yaw and pitch, and then those.
fn write_look(changes: [i16; 2], out: &mut Vec<u8>) {
    let [yaw, pitch] = changes.map(|change| wire::zigzag(change.into()));
    let fitting = LOOKS.into_iter().find(|&(_, bits)| yaw >> bits[0] == 0 && pitch >> bits[1] == 0);
    let (flags, bits) = fitting.expect("the last way holds any change");
    out.push(flags);
    out.extend(&(yaw | pitch << bits[0]).to_le_bytes()[..(bits[0] + bits[1]) as usize / 8]);
}

fn read_look(flags: u8, bytes: &mut Bytes) -> Result<[i16; 2], Fault> {
    let (_, bits) = LOOKS.into_iter().find(|look| look.0 == flags & 15).ok_or(Fault::Damaged)?;
    let mut both = 0;
    for shift in (0..bits[0] + bits[1]).step_by(8) {
        both |= u64::from(bytes.byte()?) << shift;
    }
    Ok([both & ((1 << bits[0]) - 1), both >> bits[0]].map(|change| wire::unzigzag(change) as i16))
}
