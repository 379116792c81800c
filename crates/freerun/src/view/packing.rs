//! The cues of an [`Appearance`] as whole numbers, for replays and snapshots. Not a stable API.
//!
//! A new cue is one entry at the end of the list, and both codecs then carry it. Replays store
//! these numbers, so an entry never changes. A cue at its default packs to zeros.

use crate::{Appearance, Bends, Game, Name, Vec3};

const PER_STICK: f32 = 7.0;
const PER_DEGREE: f32 = 512.0 / 360.0;
const PER_NORMAL: f32 = 24.0;
const PER_BEND_METRE: f32 = 64.0;
const PER_METRE: f32 = 1000.0;

macro_rules! cues {
    ($($width:literal: |$seen:ident| $pack:expr, |$numbers:pat_param| $unpack:expr;)*) => {
        /// How many numbers each cue takes. Those of one cue tend to change together.
        pub const WIDTHS: &[usize] = &[$($width),*];
        /// How many numbers there are.
        pub const LEN: usize = 0 $(+ $width)*;

        /// The cues as numbers.
        pub fn pack<G: Game>(seen: &Appearance<G>) -> [i32; LEN] {
            let mut numbers = [0; LEN];
            let mut places = numbers.iter_mut();
            $(
                let $seen = seen;
                let packed: [i32; $width] = $pack;
                packed.into_iter().zip(&mut places).for_each(|(number, place)| *place = number);
            )*
            numbers
        }

        /// Sets the cues of an appearance that has all its other fields. Missing numbers are zeros.
        pub fn unpack<G: Game>(numbers: &[i32], seen: &mut Appearance<G>) {
            let mut numbers = numbers.iter().copied();
            $(
                let ($seen, $numbers) = (&mut *seen, [0; $width].map(|zero| numbers.next().unwrap_or(zero)));
                $unpack;
            )*
        }
    };
}

cues! {
    2: |seen| seen.stick.map(|axis| round(axis * PER_STICK)),
        |axes| seen.stick = axes.map(|axis| axis as f32 / PER_STICK);
    1: |seen| [seen.facing.map_or(0, |yaw| 1 + round((yaw + 180.0) * PER_DEGREE))],
        |[yaw]| seen.facing = (yaw > 0).then(|| (yaw - 1) as f32 / PER_DEGREE - 180.0);
    3: |seen| tilt(seen).to_array().map(|part| round(part * PER_NORMAL)),
        |parts| seen.ground_normal = ground_normal(seen, parts.map(|part| part as f32 / PER_NORMAL));
    1: |seen| [seen.radius.map_or(0, |radius| round(radius * PER_METRE))],
        |[radius]| seen.radius = (radius > 0).then(|| radius as f32 / PER_METRE);
    6: |seen| pack_name(seen.profile), |words| seen.profile = unpack_name(words);
    6: |seen| pack_name(seen.clip), |words| seen.clip = unpack_name(words);
    24: |seen| pack_bends(seen.hook.unwrap_or_default().bends),
        |parts| seen.hook.iter_mut().for_each(|hook| hook.bends = unpack_bends(parts));
}

fn round(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

/// How the ground differs from flat, so that jumping on flat ground changes no number.
fn tilt<G: Game>(seen: &Appearance<G>) -> Vec3 {
    seen.ground_normal.map_or(Vec3::ZERO, |normal| normal - seen.up())
}

fn ground_normal<G: Game>(seen: &Appearance<G>, tilt: [f32; 3]) -> Option<Vec3> {
    (seen.up() + tilt.into()).try_normalize().filter(|_| seen.grounded)
}

fn pack_name(name: Name) -> [i32; 6] {
    let mut bytes = name.bytes().iter().copied();
    [(); 6].map(|()| i32::from_le_bytes([0; 4].map(|zero| bytes.next().unwrap_or(zero))))
}

fn unpack_name(words: [i32; 6]) -> Name {
    let bytes = words.map(i32::to_le_bytes);
    Name::new(str::from_utf8(bytes.as_flattened()).unwrap_or_default().trim_end_matches('\0'))
}

fn pack_bends(bends: Bends) -> [i32; 3 * Bends::SHOWN] {
    let mut parts = bends.iter().flat_map(Vec3::to_array);
    std::array::from_fn(|_| parts.next().map_or(0, |part| round(part * PER_BEND_METRE)))
}

fn unpack_bends(parts: [i32; 3 * Bends::SHOWN]) -> Bends {
    let offset = |at: usize| [0, 1, 2].map(|axis| parts[3 * at + axis] as f32 / PER_BEND_METRE);
    Bends::thinned(Bends::SHOWN, |at| offset(at).into())
}
