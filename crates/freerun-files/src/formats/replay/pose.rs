//! The sparse track of poses, which means the same under every simulation revision.

use freerun::{Appearance, DVec3, Game, Hook, Name, Quat, Vec3, packing};

use super::wire::{self, Bytes, Fault, pack, unpack};

/// Poses a second, apart from those at a change of mode.
pub(super) const POSE_RATE: u32 = 4;

/// Where each part starts among a packed pose's numbers. The first seven share the first byte of the mask.
const POSITION: usize = 0;
const VELOCITY: usize = 3;
const FLAGS: usize = 6;
const HEIGHT: usize = 7;
const BANK: usize = 8;
const ROPE: usize = 9;
const TELEPORTS: usize = 10;
const NAME: usize = 11;
const HOOK: usize = 12;
const WALL: usize = 15;
const CARRIED: usize = 18;
const FRAME: usize = 21;
const NUMBERS: usize = 25;
/// The bit of the mask that says that a blob of cues follows: for each number that has changed, its
/// index and the change. The core's list of cues only grows, and a reader skips what is beyond its own.
const CUES: usize = NUMBERS;

/// How many packed units make one of each quantity.
const PER_METRE: f64 = 500.0;
const PER_METRE_A_SECOND: f64 = 5.0;
const PER_NORMAL: f64 = 60.0;
const PER_QUATERNION: f64 = 4000.0;
/// The largest packed number that is accepted, so that no sum of them overflows an `f32`.
const LARGEST: i64 = 1 << 40;
/// A change of velocity in one tick, in m/s, above which poses cannot be blended across it.
const SHARP_CHANGE: f32 = 20.0;

/// An [`Appearance`] in coarse whole numbers, less the look, which every step has.
#[derive(Clone, Debug, Default)]
pub(super) struct PackedPose {
    numbers: [i64; NUMBERS],
    cues: Cues,
    mode: Name,
    game: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
struct Cues([i32; packing::LEN]);

impl Default for Cues {
    fn default() -> Self {
        Self([0; packing::LEN])
    }
}

impl Cues {
    fn changes_since(&self, before: &Self) -> Vec<u8> {
        let mut out = Vec::new();
        for index in (0..packing::LEN).filter(|&index| self.0[index] != before.0[index]) {
            wire::put_number(&mut out, index as u64);
            wire::put_signed(&mut out, self.0[index].wrapping_sub(before.0[index]).into());
        }
        out
    }

    fn change(&mut self, mut changes: Bytes) -> Result<(), Fault> {
        while !changes.0.is_empty() {
            let (index, change) = (changes.number()?, changes.signed()?);
            if let Some(cue) = usize::try_from(index).ok().and_then(|index| self.0.get_mut(index)) {
                *cue = cue.wrapping_add(change as i32);
            }
        }
        Ok(())
    }
}

impl PackedPose {
    /// Whether a reader would take what the game shows.
    pub fn fits(&self) -> bool {
        self.game.len() <= wire::SMALL_BLOB
    }

    /// Becomes the pose of `seen`, and writes a mask of what has changed, and by how much.
    pub fn write<G: Game>(&mut self, seen: &Appearance<G>, out: &mut Vec<u8>) {
        let (mut numbers, game) = (quantise(seen), pack(&seen.game));
        // The mode and the game's part follow whenever this number changes.
        let renamed = seen.mode != self.mode || game != self.game;
        numbers[NAME] = self.numbers[NAME] ^ i64::from(renamed);
        let changes =
            std::array::from_fn::<_, NUMBERS, _>(|i| numbers[i].wrapping_sub(self.numbers[i]));
        let cues = Cues(packing::pack(seen));
        let mask = changes.iter().rev().fold(0, |mask, &change| mask << 1 | u64::from(change != 0));
        wire::put_number(out, mask | u64::from(cues != self.cues) << CUES);
        changes
            .into_iter()
            .filter(|&change| change != 0)
            .for_each(|change| wire::put_signed(out, change));
        if renamed {
            wire::put_blob(out, seen.mode.as_str().as_bytes());
            wire::put_blob(out, &game);
        }
        if cues != self.cues {
            wire::put_blob(out, &cues.changes_since(&self.cues));
        }
        *self = Self { numbers, cues, mode: seen.mode, game };
    }

    /// Becomes the next pose.
    pub fn read(&mut self, bytes: &mut Bytes) -> Result<(), Fault> {
        let mask = bytes.number()?;
        for index in (0..NUMBERS).filter(|index| mask >> index & 1 != 0) {
            self.numbers[index] = self.numbers[index].wrapping_add(bytes.signed()?);
        }
        if mask >> NAME & 1 != 0 {
            self.mode = Name::new(str::from_utf8(bytes.blob()?).map_err(|_| Fault::Damaged)?);
            self.game = bytes.small_blob()?.to_vec();
        }
        if mask >> CUES & 1 != 0 {
            self.cues.change(Bytes(bytes.blob()?)).map_err(|_| Fault::Damaged)?;
        }
        Ok(())
    }

    pub fn appearance<G: Game>(&self) -> Appearance<G> {
        let number = |at: usize, per: f64| self.numbers[at].clamp(-LARGEST, LARGEST) as f64 / per;
        let vector =
            |at: usize, per: f64| DVec3::from([0, 1, 2].map(|axis| number(at + axis, per)));
        let flag = |bit: u32| self.numbers[FLAGS] >> bit & 1 != 0;
        let mut seen = Appearance::<G>::default();
        seen.position = vector(POSITION, PER_METRE);
        seen.velocity = vector(VELOCITY, PER_METRE_A_SECOND).as_vec3();
        seen.base_velocity = vector(CARRIED, PER_METRE_A_SECOND).as_vec3();
        seen.frame =
            Quat::from([0, 1, 2, 3].map(|part| number(FRAME + part, PER_QUATERNION) as f32))
                .normalize();
        (seen.mode, seen.teleports) = (self.mode, self.numbers[TELEPORTS] as u8);
        (seen.height, seen.bank) = (number(HEIGHT, PER_METRE) as f32, number(BANK, 1.0) as f32);
        (seen.grounded, seen.boosted) = (flag(0), flag(1));
        seen.wall_normal = vector(WALL, PER_NORMAL).as_vec3().try_normalize();
        seen.hook = flag(2).then(|| {
            Hook::new(vector(HOOK, PER_METRE), flag(3).then(|| number(ROPE, PER_METRE) as f32))
        });
        seen.game = unpack(&self.game).unwrap_or_default();
        packing::unpack(&self.cues.0, &mut seen);
        seen
    }
}

/// What cannot be blended, so that a change of it needs a pose on that very tick.
pub(super) fn discrete_part<G: Game>(seen: &Appearance<G>) -> ([Name; 3], i64) {
    ([seen.mode, seen.profile, seen.clip], flags(seen))
}

fn flags<G: Game>(seen: &Appearance<G>) -> i64 {
    let flags = [
        seen.grounded,
        seen.boosted,
        seen.hook.is_some(),
        seen.hook.is_some_and(|hook| hook.rope_length.is_some()),
    ];
    flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | i64::from(flag))
}

/// Whether a tick breaks the path so sharply, as a blink does, that it needs a pose on either side.
pub(super) fn breaks_path<G: Game>(before: &Appearance<G>, after: &Appearance<G>) -> bool {
    before.teleports != after.teleports || before.velocity.distance(after.velocity) > SHARP_CHANGE
}

fn quantise<G: Game>(seen: &Appearance<G>) -> [i64; NUMBERS] {
    let mut numbers = [0; NUMBERS];
    let mut put = |at: usize, per: f64, values: &[f64]| {
        numbers[at..]
            .iter_mut()
            .zip(values)
            .for_each(|(number, value)| *number = (value * per).round() as i64);
    };
    let (wide, hook) = (|vector: Vec3| vector.as_dvec3().to_array(), seen.hook.unwrap_or_default());
    put(POSITION, PER_METRE, &seen.position.to_array());
    put(VELOCITY, PER_METRE_A_SECOND, &wide(seen.velocity));
    put(CARRIED, PER_METRE_A_SECOND, &wide(seen.base_velocity));
    put(FRAME, PER_QUATERNION, &seen.frame.to_array().map(f64::from));
    put(HEIGHT, PER_METRE, &[seen.height.into()]);
    put(BANK, 1.0, &[seen.bank.into()]);
    put(WALL, PER_NORMAL, &wide(seen.wall_normal.unwrap_or_default()));
    put(HOOK, PER_METRE, &hook.position.to_array());
    put(ROPE, PER_METRE, &[hook.rope_length.unwrap_or_default().into()]);
    (numbers[FLAGS], numbers[TELEPORTS]) = (flags(seen), seen.teleports.into());
    numbers
}

/// The appearance `share` of the way between two poses that are `seconds` apart.
pub(super) fn between<G: Game>(
    from: &Appearance<G>,
    to: &Appearance<G>,
    share: f64,
    seconds: f64,
) -> Appearance<G> {
    if from.teleports != to.teleports {
        return from.clone();
    }
    // `lerp` takes what cannot be blended from its argument. That is the earlier pose here, since
    // its mode lasts until the later one.
    let mut seen = to.lerp(from, 1.0 - share as f32);
    // The parabola that leaves at the earlier velocity. The later one may be from after a landing.
    let straight = from.velocity.as_dvec3() * seconds;
    seen.position = from.position
        + straight * share
        + (to.position - from.position - straight) * (share * share);
    seen
}
