//! The pose of a body that the server moves, as whole numbers.
//!
//! The server's own world takes the rounded pose, so a body at rest is the same to the bit at both ends.

use super::bits::{BitReader, BitWriter};
use freerun::{BodyKey, DVec3, Pose, Quat};

/// Units in a metre, and in 1 of a quaternion. A position is rounded to a quarter of a millimetre.
const PER_METRE: f64 = 4096.0;
const PER_QUATERNION: f64 = 65536.0;
/// No field is larger than this, which is beyond any position that a world takes.
const MAX_FIELD: i64 = 1 << 48;
/// The orders of the codes for a pose's fields and for their changes.
const POSE_ORDER: u32 = 16;
const CHANGE_ORDER: u32 = 6;
/// The order of the code for a key that fits 32 bits. A larger one is a hash, and is sent whole.
const KEY_ORDER: u32 = 6;

/// A position and then a rotation.
type Fields = [i64; 7];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyRecord {
    pub tick: u64,
    fields: Fields,
    /// Since the tick before.
    change: Fields,
}

impl BodyRecord {
    pub fn at_rest(tick: u64, pose: Pose) -> Self {
        let [x, y, z] = pose.position.to_array().map(|part| (part * PER_METRE).round() as i64);
        let [i, j, k, w] =
            pose.rotation.to_array().map(|part| (f64::from(part) * PER_QUATERNION).round() as i64);
        Self { tick, fields: [x, y, z, i, j, k, w], change: [0; 7] }
    }

    /// The record of a later tick, at a new pose or the same one.
    pub fn then(&self, tick: u64, pose: Option<Pose>) -> Self {
        let mut fields = pose.map_or(self.fields, |pose| Self::at_rest(tick, pose).fields);
        // A quaternion and its negative are the same rotation.
        if (3..7).map(|index| fields[index] * self.fields[index]).sum::<i64>() < 0 {
            fields[3..].iter_mut().for_each(|field| *field = -*field);
        }
        Self { tick, fields, change: std::array::from_fn(|at| fields[at] - self.fields[at]) }
    }

    pub fn is_moving(&self) -> bool {
        self.change != [0; 7]
    }

    /// The metres that it moved in its tick.
    pub fn travel(&self) -> f64 {
        DVec3::from([0, 1, 2].map(|axis| self.change[axis] as f64 / PER_METRE)).length()
    }

    /// Where it is this many ticks later, if it goes on as it was.
    pub fn pose_after(&self, ticks: f64) -> Pose {
        let field = |index: usize| self.fields[index] as f64 + self.change[index] as f64 * ticks;
        let rotation = Quat::from([3, 4, 5, 6].map(|at| (field(at) / PER_QUATERNION) as f32));
        Pose::new(DVec3::from([0, 1, 2].map(|at| field(at) / PER_METRE)), rotation.normalize())
    }

    /// A list of these is ended by a flag that is not set.
    pub fn write(&self, writer: &mut BitWriter, BodyKey(key): BodyKey) {
        writer.flag(true);
        match writer.flag(key > u32::MAX.into()) {
            true => writer.bits(key, 64),
            false => writer.number(key, KEY_ORDER),
        }
        self.fields.iter().for_each(|&field| writer.signed(field, POSE_ORDER));
        for changes in [&self.change[..3], &self.change[3..]] {
            if writer.flag(changes.iter().any(|&change| change != 0)) {
                changes.iter().for_each(|&change| writer.signed(change, CHANGE_ORDER));
            }
        }
    }

    pub fn read_list(reader: &mut BitReader, tick: u64) -> Option<Vec<(BodyKey, Self)>> {
        let read = |reader: &mut BitReader, fields: &mut [i64], order| {
            fields.iter_mut().try_for_each(|field| {
                *field = reader.signed(order).filter(|field| field.abs() <= MAX_FIELD)?;
                Some(())
            })
        };
        let mut list = Vec::new();
        while reader.flag()? {
            let key = if reader.flag()? { reader.bits(64)? } else { reader.number(KEY_ORDER)? };
            let mut record = Self { tick, fields: [0; 7], change: [0; 7] };
            read(reader, &mut record.fields, POSE_ORDER)?;
            for part in [0..3, 3..7] {
                reader.optional(|reader| read(reader, &mut record.change[part], CHANGE_ORDER))?;
            }
            list.push((BodyKey(key), record));
        }
        Some(list)
    }
}
