//! A [`Record`] as its difference from one that the client has, in as much [`Detail`] as it needs.
//!
//! The velocity goes first, and the position is sent as its difference from where that leads. The codes
//! grow with the age of the baseline. Fields that seldom change are listed only when they have.

use super::bits::{BitReader, BitWriter};
use super::record::{Group, LOOK, Motion, POSITION, RARE_GROUPS, Record, Rest, VELOCITY};
use super::record::{PER_METRE, PER_METRE_PER_SECOND};
use std::sync::Arc;

/// The distances in metres beyond which the look, and then the motion too, are sent coarsely.
const COARSE_LOOK: f32 = 20.0;
const COARSE_MOTION: f32 = 48.0;
/// How many low bits each loses, which leaves 1.4°, 0.5 m/s and 1/32 m.
const LOOK_SHIFT: u32 = 4;
const VELOCITY_SHIFT: u32 = 2;
const POSITION_SHIFT: u32 = 2;
/// The orders below suit a baseline that is one snapshot old at this rate. They grow as its age
/// doubles.
const USUAL_RATE: u64 = 30;
const VELOCITY_ORDER: u32 = 2;
const LOOK_ORDERS: [u32; 2] = [3, 2];
/// The order of the code for the number of unchanged groups before a changed one.
const SKIP_ORDER: u32 = 1;
/// The most doublings of age that make a difference. Having no baseline counts as this.
const OLDEST: u32 = 6;
/// The same for a velocity, which cannot go on changing for long.
const OLDEST_VELOCITY: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Detail {
    #[default]
    Full,
    CoarseLook,
    Coarse,
}

impl Detail {
    pub fn at(distance_squared: f32) -> Self {
        match distance_squared {
            far if far > COARSE_MOTION * COARSE_MOTION => Self::Coarse,
            far if far > COARSE_LOOK * COARSE_LOOK => Self::CoarseLook,
            _ => Self::Full,
        }
    }

    pub fn from_number(number: u64) -> Option<Self> {
        [Self::Full, Self::CoarseLook, Self::Coarse].get(number as usize).copied()
    }

    /// The low bits that the velocity, the position and the look lose.
    fn shifts(self) -> [u32; 3] {
        match self {
            Self::Full => [0; 3],
            Self::CoarseLook => [0, 0, LOOK_SHIFT],
            Self::Coarse => [VELOCITY_SHIFT, POSITION_SHIFT, LOOK_SHIFT],
        }
    }

    /// The motion as a client has it once it has been sent in this detail.
    pub fn reduce(self, mut fields: Motion) -> Motion {
        for (Group(range, _), shift) in [VELOCITY, POSITION, LOOK].into_iter().zip(self.shifts()) {
            fields[range].iter_mut().for_each(|field| *field = rounded(*field, shift) << shift);
        }
        fields
    }
}

fn rounded(field: i32, shift: u32) -> i32 {
    field.wrapping_add(1 << shift >> 1) >> shift
}

/// How one record is coded against another.
pub(crate) struct Coding {
    ticks: u64,
    tick_rate: u32,
    shifts: [u32; 3],
    /// For each of the first eight fields, the order of its code.
    orders: [u32; 8],
}

impl Coding {
    /// For a baseline that is this many ticks old, or with 0, for none.
    pub fn new(ticks: u64, tick_rate: u32, detail: Detail) -> Self {
        let shifts = detail.shifts();
        let age = (ticks * USUAL_RATE / u64::from(tick_rate)).max(1).ilog2();
        let age = if ticks == 0 { OLDEST } else { age.min(OLDEST) };
        // The older the baseline, the larger the differences. Those of a position grow faster than
        // those of a velocity.
        let velocity = (VELOCITY_ORDER + age.min(OLDEST_VELOCITY)).saturating_sub(shifts[0]);
        let position = (3 * age / 2).saturating_sub(shifts[1]);
        let [yaw, pitch] = LOOK_ORDERS.map(|order| (order + age).saturating_sub(shifts[2]));
        let orders = [velocity, velocity, velocity, position, position, position, yaw, pitch];
        Self { ticks, tick_rate, shifts, orders }
    }

    /// The groups of fields that share one "has changed" flag, each with its shift: the level
    /// velocity, the vertical velocity, the position and the look.
    fn common_groups(&self) -> [(&'static [usize], u32); 4] {
        let [velocity, position, look] = self.shifts;
        [(&[0, 2], velocity), (&[1], velocity), (&[3, 4, 5], position), (&[6, 7], look)]
    }

    /// Where steady acceleration since the baseline leads, in whole numbers so that both ends agree.
    #[inline]
    fn expected(&self, field: usize, baseline: &Motion, now: &Motion) -> i32 {
        const HALF_RATIO: i64 = (PER_METRE / PER_METRE_PER_SECOND / 2.0) as i64;
        if !POSITION.0.contains(&field) {
            return baseline[field];
        }
        let velocity = field - POSITION.0.start + VELOCITY.0.start;
        let sum = i64::from(baseline[velocity]) + i64::from(now[velocity]);
        let travel = sum * HALF_RATIO * self.ticks.min(self.tick_rate.into()) as i64;
        let rate = i64::from(self.tick_rate);
        baseline[field].wrapping_add((travel + rate / 2).div_euclid(rate) as i32)
    }

    /// Both records' motion must have been [reduced](Detail::reduce).
    pub fn write(&self, writer: &mut BitWriter, now: (&Motion, &Rest), baseline: (&Motion, &Rest)) {
        let ((now, rest), (baseline, old_rest)) = (now, baseline);
        for (fields, shift) in self.common_groups() {
            let mut changes = [0; 3];
            for (change, &field) in changes.iter_mut().zip(fields) {
                let expected = rounded(self.expected(field, baseline, now), shift);
                *change = (now[field] >> shift).wrapping_sub(expected);
            }
            if writer.flag(changes != [0; 3]) {
                let pairs = changes.into_iter().zip(fields);
                pairs.for_each(|(change, &field)| writer.signed(change.into(), self.orders[field]));
            }
        }
        if !std::ptr::eq(rest, old_rest) {
            Self::write_rest(writer, rest, old_rest);
        }
        writer.flag(false);
    }

    fn write_rest(writer: &mut BitWriter, now: &Rest, baseline: &Rest) {
        let mut skipped = 0;
        for Group(range, order) in RARE_GROUPS.iter() {
            skipped += 1;
            let pairs = now.fields[range.clone()].iter().zip(&baseline.fields[range.clone()]);
            let changes = pairs.map(|(now, old)| now.wrapping_sub(*old));
            if changes.clone().fold(0, |any, change| any | change) != 0 {
                writer.flag(true);
                writer.number(std::mem::take(&mut skipped) - 1, SKIP_ORDER);
                changes.for_each(|change| writer.signed(change.into(), *order));
            }
        }
        if now.game.iter().ne(&baseline.game) {
            writer.flag(true);
            writer.number(skipped, SKIP_ORDER);
            writer.blob(&now.game);
        }
    }

    /// Reads a record. How many bits that takes does not depend on the baseline.
    pub fn read(&self, reader: &mut BitReader, tick: u64, baseline: &Record) -> Option<Record> {
        let mut record = Record { tick, ..baseline.clone() };
        for (fields, shift) in self.common_groups() {
            let has_changed = reader.flag()?;
            for &field in fields {
                let change = if has_changed { reader.signed(self.orders[field])? } else { 0 };
                let expected =
                    rounded(self.expected(field, &baseline.motion, &record.motion), shift);
                record.motion[field] = expected.wrapping_add(change as i32) << shift;
            }
        }
        let mut groups = RARE_GROUPS.iter().map(Some).chain([None]);
        while reader.flag()? {
            let rest = Arc::make_mut(&mut record.rest);
            match groups.nth(usize::try_from(reader.number(SKIP_ORDER)?).ok()?)? {
                Some(Group(range, order)) => {
                    for field in &mut rest.fields[range.clone()] {
                        *field = field.wrapping_add(reader.signed(*order)? as i32);
                    }
                }
                None => rest.game = reader.blob()?.into(),
            }
        }
        Some(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_comes_back_in_every_detail_from_a_baseline_in_any_other() {
        let mut random = freerun::Random::new(1);
        for round in 0..2000 {
            let details = [round % 3, round / 3 % 3].map(|it| Detail::from_number(it).unwrap());
            let [baseline, now] = details.map(|detail| {
                let mut field =
                    |_| if random.chance(0.5) { 0 } else { random.bits() as i32 >> (round % 32) };
                let motion = detail.reduce(std::array::from_fn(&mut field));
                let fields = std::array::from_fn(field);
                let game = vec![1; random.bits() as usize % 3].into();
                Record { tick: 9, motion, rest: Arc::new(Rest { fields, game }) }
            });
            let (coding, mut writer) =
                (Coding::new(round % 130, 60, details[1]), BitWriter::default());
            coding.write(&mut writer, (&now.motion, &now.rest), (&baseline.motion, &baseline.rest));
            assert_eq!(coding.read(&mut BitReader::new(&writer.finish()), 9, &baseline), Some(now));
        }
    }
}
