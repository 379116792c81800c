//! Travelling along a line, as a bead does on a wire.
//!
//! On each straight piece the acceleration is constant, so the motion is solved exactly, piece by
//! piece. A bend turns the speed and keeps it. Energy is therefore right at any tick rate.

use crate::geometry::PlacedVolume;
use crate::geometry::distance::{share_nearest, shares_nearest};
use crate::math::scalar::{decay, max, min};
use crate::{BodyKey, Character, DVec3, Game, Line, Reason, Response, Vec3};
use serde::{Deserialize, Serialize};

/// How fast the gap to a line that has just been caught closes, in 1/s.
const SETTLING_RATE: f32 = 25.0;
/// The most pieces that are passed in one tick.
const MAX_PIECES: u32 = 1024;
/// Rounding, in metres, that is neither an obstacle nor a gap in a loop.
const TOLERANCE: f32 = 2e-3;

/// A character's hold on a [line](crate::Volume::line). A move keeps one in its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineGrip {
    bead: Option<Bead>,
    /// The line that it let go of, until it has been out of reach.
    left: Option<BodyKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Bead {
    line: BodyKey,
    piece: u32,
    /// Metres from the start of the piece, and metres a second toward its end.
    along: f32,
    speed: f32,
    /// How far the character may be from it before it loses its hold.
    reach: f32,
}

impl LineGrip {
    /// Lets go. That line is not caught again until the character has been out of its reach.
    pub fn let_go(&mut self) {
        self.left = self.bead.take().map(|bead| bead.line).or(self.left);
    }
}

impl<G: Game> Character<'_, G> {
    /// Takes hold of the nearest line that a point of the character comes within `reach` of in this tick.
    ///
    /// Returns the line's direction there, if there is one. The speed along it is kept.
    /// On the ground it catches none, but call it there too, so that it sees a line that was let go of pass out of reach.
    #[inline]
    pub fn catch_line(
        &mut self,
        grip: &mut LineGrip,
        kind: Line,
        point: DVec3,
        reach: f32,
    ) -> Option<Vec3> {
        if self.is_grounded() && grip.left.is_none() {
            grip.bead = None;
            return None;
        }
        let ahead = point.offset(self.velocity() * self.dt());
        self.cover_volumes(point, ahead, reach);
        if self.placed_volumes().next().is_none() {
            *grip = LineGrip::default();
            return None;
        }
        self.catch_nearest(grip, kind, point, reach)
    }

    #[inline(never)]
    fn catch_nearest(
        &self,
        grip: &mut LineGrip,
        kind: Line,
        point: DVec3,
        reach: f32,
    ) -> Option<Vec3> {
        let (mut nearest, mut still_near): (Option<(f32, Bead, Vec3)>, bool) = (None, false);
        for line in self.placed_volumes().filter(|placed| placed.volume.line == Some(kind)) {
            let Some((distance, bead, direction)) = self.nearest_bead(line, point, reach) else {
                continue;
            };
            if grip.left == Some(bead.line) {
                still_near = true;
            } else if nearest.is_none_or(|best| (distance, bead.line) < (best.0, best.1.line)) {
                nearest = Some((distance, bead, direction));
            }
        }
        nearest.take_if(|_| self.is_grounded());
        *grip =
            LineGrip { bead: nearest.map(|found| found.1), left: grip.left.filter(|_| still_near) };
        nearest.map(|found| found.2)
    }

    /// How near a line the point comes, the bead that it would be, and the line's direction there.
    fn nearest_bead(
        &self,
        line: &PlacedVolume,
        point: DVec3,
        reach: f32,
    ) -> Option<(f32, Bead, Vec3)> {
        let (path, pose) = (line.shape.polyline()?, line.source.end);
        let velocity =
            pose.rotation.inverse() * (self.velocity() - self.velocity_of(line.source.key));
        let start = pose.to_local(point).as_vec3();
        let sweep = [start, start + velocity * self.dt()];
        if !line.shape.may_touch(&sweep, reach) {
            return None;
        }
        let distances = path.pieces().zip(0..).map(|(piece, index)| {
            let [own, other] = shares_nearest(sweep, piece);
            (sweep[0].lerp(sweep[1], own).distance(piece[0].lerp(piece[1], other)), piece, index)
        });
        let (distance, [from, to], piece) =
            distances.reduce(|best, it| if it.0 < best.0 { it } else { best })?;
        let (direction, share) =
            ((to - from).normalize_or_zero(), share_nearest([from, to], start));
        let speed = velocity.dot(direction) + 0.0;
        let at_end = share == f32::from(speed > 0.0) && speed != 0.0;
        let leaving = at_end && neighbour(path.points(), piece, speed > 0.0).is_none();
        // Short of a piece that it is heading for, the bead starts beside it, and not ahead, or it would lurch.
        let (on_piece, beside) = (share * from.distance(to), (start - from).dot(direction) + 0.0);
        let bead = Bead {
            line: line.source.key,
            piece,
            along: if (on_piece - beside) * speed > 0.0 { beside } else { on_piece },
            speed,
            reach: start.distance(from.lerp(to, share)) + reach,
        };
        (distance <= reach && !leaving).then(|| (distance, bead, pose.rotation * direction))
    }

    /// Moves through one tick along the line, holding it at a point of the character.
    ///
    /// `friction` is the share of the weight on the line that slows it. Returns why the hold is lost,
    /// if it is: `line_ended`, `blocked` or `line_gone`. The momentum is then kept.
    pub fn follow_line(
        &mut self,
        grip: &mut LineGrip,
        point: DVec3,
        friction: f32,
    ) -> Option<Reason> {
        let Some(mut bead) = grip.bead else { return Some("line_gone") };
        self.cover_volumes(point, point, bead.reach + self.velocity().length() * self.dt());
        let line = self.placed_volumes().find(|placed| placed.source.key == bead.line).cloned();
        let points = line.as_ref().and_then(|line| line.shape.points()).unwrap_or_default();
        let (Some(line), true) = (&line, (bead.piece as usize) + 1 < points.len()) else {
            return Some("line_gone");
        };
        let (pose, dt) = (line.source.end, self.dt());
        let place = |bead: &Bead| pose.to_world(bead.place(points).0.as_dvec3());
        let (was, gap) = (place(&bead), place(&bead).to(point));
        if gap.length() > bead.reach {
            return Some("blocked");
        }

        let load = pose.rotation.inverse() * (self.state().gravity() + self.force());
        let beyond = bead.slide(points, load, friction, dt);
        let direction = pose.rotation * bead.place(points).1;
        let (velocity, progress) = (direction * bead.speed, was.to(place(&bead)));
        let wanted =
            progress + velocity * beyond.unwrap_or(0.0) - gap * (1.0 - decay(SETTLING_RATE, dt));
        self.ride(bead.line);
        self.set_velocity(velocity);
        self.lock_facing(velocity);
        let held_back = wanted - self.travel(wanted, Response::Climbing).moved;
        grip.bead = Some(bead);
        if held_back.dot(progress.normalize_or_zero()) > 0.25 * progress.length() + TOLERANCE {
            return Some("blocked");
        }
        self.set_velocity(velocity);
        beyond.map(|_| "line_ended")
    }
}

/// The piece after or before one. A path that ends where it began is a loop.
fn neighbour(points: &[Vec3], piece: u32, forward: bool) -> Option<u32> {
    let last = points.len() as u32 - 2;
    let is_loop = points[0].distance(points[points.len() - 1]) < TOLERANCE;
    match forward {
        true if piece < last => Some(piece + 1),
        false if piece > 0 => Some(piece - 1),
        _ => is_loop.then_some(if forward { 0 } else { last }),
    }
}

impl Bead {
    fn ends(&self, points: &[Vec3]) -> [Vec3; 2] {
        [0, 1].map(|end| points[self.piece as usize + end])
    }

    /// Where it is, and the direction of its piece.
    fn place(&self, points: &[Vec3]) -> (Vec3, Vec3) {
        let [from, to] = self.ends(points);
        let direction = (to - from).normalize_or_zero();
        (from + direction * self.along, direction)
    }

    /// Slides for `left` seconds under a steady load. If the line ends, returns the time that remains.
    fn slide(&mut self, points: &[Vec3], load: Vec3, friction: f32, mut left: f32) -> Option<f32> {
        for _ in 0..MAX_PIECES {
            let ([from, to], direction) = (self.ends(points), self.place(points).1);
            let (pull, drag) = (load.dot(direction), friction * load.reject(direction).length());
            if left <= 0.0 || self.speed == 0.0 && pull.abs() <= drag {
                break;
            }
            let heading = if self.speed == 0.0 { pull } else { self.speed }.signum();
            let (speed, acceleration) = (self.speed.abs(), pull * heading - drag);
            let room =
                max(if heading > 0.0 { from.distance(to) - self.along } else { self.along }, 0.0);
            let time = if acceleration < 0.0 { min(left, speed / -acceleration) } else { left };
            let distance = (speed + 0.5 * acceleration * time) * time;
            if distance < room {
                self.along += heading * distance;
                self.speed =
                    if time < left { 0.0 } else { heading * (speed + acceleration * time) + 0.0 };
                left -= time;
                continue;
            }
            let arrival = max(speed * speed + 2.0 * acceleration * room, 0.0).sqrt();
            left -= 2.0 * room / max(speed + arrival, 1e-9);
            (self.along, self.speed) = (self.along + heading * room, heading * arrival + 0.0);
            let Some(next) = neighbour(points, self.piece, heading > 0.0) else {
                return Some(max(left, 0.0));
            };
            self.piece = next;
            let [from, to] = self.ends(points);
            self.along = if heading > 0.0 { 0.0 } else { from.distance(to) };
            if arrival == 0.0 {
                // At rest in the bottom of a sag.
                break;
            }
        }
        None
    }
}
