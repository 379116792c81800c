//! What one player's step was given.
//!
//! A step is a byte of flags, and the parts of the input that they say have changed. The look is
//! stored as the change in its rate of turn, which is mostly a byte or none. Whatever is rare is an
//! extra: a number with a bit for each, and a blob for each bit, so there is room for 64.

use freerun::{Effect, Game, Input, RawInput};

use super::neighbours::Neighbours;
use super::wire::{self, Bytes, Fault, pack, unpack};

/// The bits of a step's flags that say how its look is stored.
const LOOK_CODE: u8 = 0b1111;
/// Each such code, with how many bits of yaw and of pitch then follow. No code is a multiple of 4,
/// since such a byte starts another kind of record.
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
/// In version 1, the effects alone follow it, with no number before them.
const EXTRAS: u8 = 1 << 7;
/// The bit of each extra.
const EFFECTS: u64 = 1 << 0;
const NEIGHBOURS: u64 = 1 << 1;
/// Switches between meeting the other players where they were, as at first, and meeting only the
/// stored neighbours. Its blob is empty.
const SWITCH_NEIGHBOURS: u64 = 1 << 2;

/// What one step was given, in a form that any game can read. Each is stored against the one before.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub raw: RawInput,
    /// How far yaw and pitch moved since the step before.
    turn: [u16; 2],
    game: Vec<u8>,
    /// Empty if there were none.
    effects: Vec<u8>,
    /// Its packed [`Neighbours`], unless it met the other players where they were.
    neighbours: Option<Vec<u8>>,
    /// Whether it has an extra of a later release.
    has_unknown_extra: bool,
}

impl Step {
    pub fn unpack<G: Game>(&self) -> Option<(Input<G>, Vec<Effect>)> {
        if self.has_unknown_extra {
            return None;
        }
        let mut input = Input::default().with_game(unpack(&self.game)?);
        input.raw = self.raw;
        Some((input, if self.effects.is_empty() { Vec::new() } else { unpack(&self.effects)? }))
    }

    /// What it met in place of the other players, if that is stored.
    pub fn neighbours(&self) -> Option<Neighbours> {
        Some(Neighbours::unpack(self.neighbours.as_ref()?).unwrap_or_default())
    }

    /// Whether a reader would take the game's own input.
    pub fn fits(&self) -> bool {
        self.game.len() <= wire::SMALL_BLOB
    }

    /// Becomes the next step, and writes it.
    pub fn write<G: Game>(
        &mut self,
        input: &Input<G>,
        effects: &[Effect],
        neighbours: Option<Vec<u8>>,
        out: &mut Vec<u8>,
    ) {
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
        let switches = neighbours.is_some() != self.neighbours.is_some();
        let extras = [
            (EFFECTS, (!effects.is_empty()).then(|| pack(effects))),
            (NEIGHBOURS, neighbours.clone().filter(|packed| !packed.is_empty())),
            (SWITCH_NEIGHBOURS, switches.then(Vec::new)),
        ];
        let mask = extras.iter().filter(|(_, blob)| blob.is_some()).map(|(bit, _)| bit).sum();
        part(EXTRAS, mask != 0, &|out| {
            wire::put_number(out, mask);
            extras.iter().flat_map(|(_, blob)| blob).for_each(|blob| wire::put_blob(out, blob));
        });
        self.neighbours = neighbours;
        (self.raw, self.turn, self.game) = (raw, turn, game);
    }

    /// Becomes the next step, whose flags have been read.
    pub fn read(&mut self, flags: u8, version: u64, bytes: &mut Bytes) -> Result<(), Fault> {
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
        let extras = match (flags & EXTRAS, version) {
            (0, _) => 0,
            (_, 1) => EFFECTS,
            _ => bytes.number()?,
        };
        let mut extra =
            |bit| (extras & bit != 0).then(|| bytes.blob().map(<[u8]>::to_vec)).transpose();
        self.effects = extra(EFFECTS)?.unwrap_or_default();
        let neighbours = extra(NEIGHBOURS)?.unwrap_or_default();
        let are_stored = self.neighbours.is_some() != extra(SWITCH_NEIGHBOURS)?.is_some();
        self.neighbours = are_stored.then_some(neighbours);
        let unknown = (extras & !(EFFECTS | NEIGHBOURS | SWITCH_NEIGHBOURS)).count_ones();
        self.has_unknown_extra = unknown > 0;
        for _ in 0..unknown {
            bytes.blob()?;
        }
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
    let (_, bits) =
        LOOKS.into_iter().find(|look| look.0 == flags & LOOK_CODE).ok_or(Fault::Damaged)?;
    let mut both = 0;
    for shift in (0..bits[0] + bits[1]).step_by(8) {
        both |= u64::from(bytes.byte()?) << shift;
    }
    Ok([both & ((1 << bits[0]) - 1), both >> bits[0]].map(|change| wire::unzigzag(change) as i16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extra_of_a_later_release_is_skipped_and_keeps_the_step_from_being_run() {
        let mut bytes = Bytes(&[0b10000, 2, 7, 7, 99]);
        let mut step = Step::default();
        step.read(LOOKS[0].0 | EXTRAS, 2, &mut bytes).unwrap();
        assert_eq!((bytes.0, step.unpack::<()>()), (&[99][..], None));
    }
}
