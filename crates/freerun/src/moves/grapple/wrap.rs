//! A rope that bends round what it meets, and unwinds again.
//!
//! The swing only ever knows one straight piece, from the latest bend to the character. Wrapping
//! puts that piece's pivot on a stack and starts a shorter one, and unwinding takes it off again.
//! A bend sticks where it was made, and moves with its body.

use super::{Rope, RopeKind};
use crate::math::scalar::max;
use crate::{Anchor, Bends, Character, DVec3, Game, Hook, Reason, Vec3};
use serde::{Deserialize, Serialize};

/// A rope that would need more bends than this lets go.
const MAX_BENDS: usize = 32;
/// How far from an edge a bend is, so that the rope is never on both sides of it.
const CLEARANCE: f32 = 0.02;
/// A rope within this of its length is taut.
const TAUT: f32 = 5e-3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wrapping {
    /// The pivots before the present one, from the hook on.
    earlier: Vec<Pivot>,
    /// From the present pivot to the character, when the way between was last known to be free.
    line: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pivot {
    anchor: Anchor,
    point: DVec3,
    /// The length of the piece that starts here, and the axis about which the rope bends at its end.
    length: f32,
    axis: Vec3,
}

impl Wrapping {
    /// Starts with the line along which the hook flew. Buffers are kept, so that ticks do not allocate.
    #[inline]
    pub fn reset(&mut self, line: Vec3) {
        self.earlier.clear();
        self.line = line.canonical();
    }

    /// Where the hook is, if that is not the present pivot.
    pub fn hook_anchor(&self) -> Option<Anchor> {
        self.earlier.first().map(|pivot| pivot.anchor)
    }

    /// The whole rope as it is seen.
    pub fn hook(&self, rope: &Rope) -> Hook {
        let Some(first) = self.earlier.first() else {
            return Hook::new(rope.point, Some(rope.length));
        };
        let length = self.earlier.iter().fold(rope.length, |sum, pivot| sum + pivot.length);
        let bend = |at: usize| self.earlier.get(at + 1).map_or(rope.point, |pivot| pivot.point);
        let bends = Bends::thinned(self.earlier.len(), |at| first.point.to(bend(at)));
        Hook { bends, ..Hook::new(first.point, Some(length)) }
    }
}

/// Brings the bends up to date with where the character is. Returns why the rope lets go, if it does.
pub(super) fn follow<G: Game>(character: &mut Character<'_, G>, rope: &mut Rope) -> Option<Reason> {
    let mut wrapping = std::mem::take(&mut character.later().wrapping);
    let (centre, pivot) = (character.centre(), rope.point);
    let taut = (pivot.to(centre).length() - rope.length).abs() < TAUT;
    let ending = rewrap(character, rope, &mut wrapping);
    character.later().wrapping = wrapping;
    if rope.point != pivot && taut && character.tuning().grapple.rope == RopeKind::Rigid {
        // It changed pivot some time within the tick, when the two circles touched. So no speed is lost.
        let [before, after] = [pivot, rope.point].map(|pivot| pivot.to(centre).normalize_or_zero());
        rope.length = rope.point.to(centre).length();
        if !character.is_grounded() {
            character.set_velocity(crate::Quat::from_arc(before, after) * character.velocity());
        }
    }
    ending
}

fn rewrap<G: Game>(
    character: &Character<'_, G>,
    rope: &mut Rope,
    wrapping: &mut Wrapping,
) -> Option<Reason> {
    let (centre, Wrapping { earlier, line }) = (character.centre(), wrapping);
    let mut next = rope.point;
    for pivot in earlier.iter_mut().rev() {
        let Some(point) = character.anchor_point(&pivot.anchor) else { return Some("anchor_gone") };
        let length = point.to(next).length();
        rope.length = max(rope.length + pivot.length - length, 0.0);
        (pivot.point, pivot.length, next) = (point, length, point);
    }
    for _ in 0..2 * MAX_BENDS {
        let to = rope.point.to(centre);
        if let Some(snag) = character.sweep_line(rope.point, *line, to) {
            let point = snag.point.offset(snag.normal * CLEARANCE).canonical();
            let (piece, axis) =
                (rope.point.to(point), line.cross(to - *line).normalize_or_zero().canonical());
            if earlier.len() >= MAX_BENDS {
                break;
            }
            earlier.push(Pivot {
                anchor: rope.anchor,
                point: rope.point,
                length: piece.length(),
                axis,
            });
            *line = piece.normalize_or_zero() * point.to(centre).length();
            (rope.anchor, rope.point) = (character.anchor(snag.id, point), point);
            rope.length = max(rope.length - piece.length(), 0.0);
            continue;
        }
        *line = to.canonical();
        let straightened =
            |pivot: &mut Pivot| pivot.point.to(rope.point).cross(to).dot(pivot.axis) < 0.0;
        let Some(pivot) = earlier.pop_if(straightened) else {
            // Only a moving body can have got in the way without being swept over.
            let cut = character.cast_ray(centre, -to, to.length() - 2.0 * CLEARANCE);
            return cut.map(|_| "snagged");
        };
        *line = pivot.point.to(rope.point);
        (rope.anchor, rope.point, rope.length) =
            (pivot.anchor, pivot.point, rope.length + pivot.length);
    }
    Some("snagged")
}
