//! What an attached rope does to the character.
//!
//! A swing is worked out in short substeps in free space, relative to the anchor, and the solver
//! then moves the character along the result. So collisions, pushes and changes of gravity need
//! nothing special.

use super::{GrappleTuning, Rope, RopeKind};
use crate::character::SAME_MOTION;
use crate::math::scalar::{max, min};
use crate::moves::substeps;
use crate::{Button, Character, DVec3, Game, Reason, Response, Tuning, Vec3, WalkPlan};

/// A rope within this of its length is taut.
const TAUT: f32 = 1e-3;
/// A character that is hauled over the ground lands only once its rope is this slack.
const SKIDDING_SLACK: f32 = 0.05;
/// How fast a rigid rope that an obstacle has held back takes up the difference.
const RECOVERY_SPEED: f32 = 4.0;
/// A rigid rope that is held back this far lets go.
const SNAGGED: f32 = 1.0;
/// A rope that pulls a walker more steeply than this, as a sine, lifts it instead of dragging it.
const LIFTING: f32 = 0.55;

/// The character relative to the anchor.
#[derive(Clone, Copy)]
struct Bob {
    offset: Vec3,
    velocity: Vec3,
}

/// One tick on the rope. `was` is where the anchor was at the start of it.
pub(super) fn swing<G: Game>(
    character: &mut Character<'_, G>,
    rope: &mut Rope,
    was: DVec3,
) -> Option<Reason> {
    let (grapple, dt) = (&character.tuning().grapple, character.dt());
    let (offset, towed) = (was.to(character.carried_centre()), was.to(rope.point));
    let reeled = if character.held(Button::Reel) {
        reel(character, rope.length, offset.length())
    } else {
        0.0
    };
    let start_length = rope.length;
    rope.length -= reeled;

    let walked =
        character.leaves_ground().is_none() && walk_within(character, rope, offset, reeled);
    if !walked {
        if character.is_grounded() {
            // Only the speed along the rope is kept, or the swing would scrape the floor at once.
            let outward = offset.normalize_or_zero();
            character.launch(outward * character.velocity().dot(outward));
        }
        let plan = character.plan_air();
        let on_curve =
            plan.is_on_curve() && (offset + plan.displacement - towed).length() <= rope.length;
        if on_curve {
            character.follow_air(&plan);
        } else {
            character.leave_curve();
            let carried = towed / dt;
            let end = hang(
                character,
                Bob { offset, velocity: character.velocity() - carried },
                start_length,
                reeled,
            );
            character.set_velocity(end.velocity + carried);
            // Hauled along the ground or over an edge, it would land and be dragged off again every few ticks.
            let is_taut = end.offset.length() >= rope.length - SKIDDING_SLACK;
            let skids = is_taut
                && end.offset.dot(character.up()) < 0.0
                && is_hauled(character, rope, carried, end.offset.distance(offset))
                || character.has_just_left_ground();
            let response = if skids { Response::Climbing } else { Response::Glancing };
            character.travel(end.offset - offset + towed, response);
        }
    }

    let stretch = rope.point.to(character.centre()).length() - rope.length;
    match grapple.rope {
        RopeKind::Rigid => (stretch > SNAGGED).then_some("snagged"),
        RopeKind::Spring => {
            grapple.break_stretch.is_some_and(|limit| stretch > limit).then_some("broke")
        }
    }
}

/// Whether the reel is working, or the anchor moves otherwise than the ground within `drop` of the feet.
fn is_hauled<G: Game>(
    character: &mut Character<'_, G>,
    rope: &Rope,
    anchor_velocity: Vec3,
    drop: f32,
) -> bool {
    let Tuning { body, grapple, .. } = character.tuning();
    character.held(Button::Reel) && rope.length > grapple.min_length || {
        let floor = character.floor_at(Vec3::ZERO, -(drop + SKIDDING_SLACK), body.radius);
        let beneath = floor.map_or(Vec3::ZERO, |floor| {
            character.velocity_of(floor.id.body) + floor.surface.conveyor
        });
        // Any tow that could lift a walker counts.
        anchor_velocity.distance(beneath) * character.dt() > 0.5 * TAUT
    }
}

/// How much rope comes in during this tick. The reel stalls before it would break the rope itself.
fn reel<G: Game>(character: &Character<'_, G>, length: f32, distance: f32) -> f32 {
    let grapple = &character.tuning().grapple;
    let wanted = grapple.reel_speed * character.dt();
    let give = match grapple.rope {
        RopeKind::Rigid => 0.05,
        RopeKind::Spring => {
            let hauling = 3.0 * character.state().gravity().length() / grapple.stiffness + 0.5;
            min(hauling, grapple.break_stretch.map_or(f32::MAX, |limit| 0.9 * limit - wanted))
        }
    };
    if distance - length > give { 0.0 } else { min(wanted, max(length - grapple.min_length, 0.0)) }
}

/// Walks within the rope's reach. Returns false, without moving, if the rope lifts the character instead.
fn walk_within<G: Game>(
    character: &mut Character<'_, G>,
    rope: &Rope,
    offset_before: Vec3,
    reeled: f32,
) -> bool {
    let centre = character.centre();
    let mut plan = character.plan_walk();
    let WalkPlan { displacement, velocity } = &mut plan;
    // A change of stance moves the centre, which is no reason to drag the feet.
    let offset_before = offset_before + centre.to(character.centre());
    let (up, offset) = (character.up(), rope.point.to(character.carried_centre()));
    // Being a little past the length, from a step or a stretch, is not undone by dragging.
    let mut reach = max(rope.length, offset_before.length() - reeled);
    let (grapple, dt) = (&character.tuning().grapple, character.dt());
    if grapple.rope == RopeKind::Spring && reeled == 0.0 {
        let resisted = grapple.stiffness * (reach - rope.length) * dt;
        reach += max(velocity.dot(offset.normalize_or_zero()) - resisted, 0.0) * dt;
    }
    let (below, distance) = (-offset.dot(up), offset.length());
    if distance > reach + TAUT && below > LIFTING * distance && has_headroom(character) {
        return false;
    }
    let wanted = character.level(offset) + *displacement;
    let allowed = wanted.clamp_length(max(reach * reach - below * below, 0.0).sqrt());
    if allowed != wanted {
        let outward = wanted.normalize_or_zero();
        // Nearly over its anchor, a little less rope would be a great deal less room.
        let hauled = 2.0 * (reeled + offset.distance(offset_before)) + RECOVERY_SPEED * dt;
        *displacement += (allowed - wanted).clamp_length(displacement.length() + hauled);
        let (leaving, speed) = (displacement.dot(outward) / dt, velocity.length());
        *velocity += outward * min(leaving - velocity.dot(outward), 0.0);
        // Being dragged round the anchor must not whip the character up to speed.
        *velocity = velocity.clamp_length(max(speed, -leaving));
    }
    character.follow_walk(&plan);
    true
}

fn has_headroom<G: Game>(character: &mut Character<'_, G>) -> bool {
    let lifted = character.up() * SKIDDING_SLACK;
    character.is_clear(lifted, lifted, character.state().height())
}

/// Swings freely through the tick, while the rope shortens by `reeled`.
fn hang<G: Game>(character: &Character<'_, G>, mut bob: Bob, length: f32, reeled: f32) -> Bob {
    let (grapple, terminal) = (&character.tuning().grapple, character.tuning().fall.terminal_speed);
    let (up, steady) = (character.up(), character.state().gravity() + character.force());
    let (pump, reel_speed) =
        (character.wish() * grapple.swing_acceleration, reeled / character.dt());
    let (count, dt) = substeps(character, 240.0);
    for done in 0..count {
        let length = length - reel_speed * dt * done as f32;
        let acceleration = steady + pumping(grapple, bob, pump);
        bob = match grapple.rope {
            RopeKind::Rigid => bob.on_rigid(acceleration, length, reel_speed, dt),
            RopeKind::Spring => {
                bob.on_spring(acceleration, length, reel_speed, grapple.stiffness, dt)
            }
        };
        bob.velocity += up * max(-terminal - bob.velocity.dot(up), 0.0);
    }
    bob
}

fn pumping(grapple: &GrappleTuning, bob: Bob, pump: Vec3) -> Vec3 {
    let (pump, speed) = (pump.reject(bob.offset.normalize_or_zero()), bob.velocity.length());
    if speed > grapple.max_pump_speed && pump.dot(bob.velocity) > 0.0 {
        pump.reject(bob.velocity / speed)
    } else {
        pump
    }
}

impl Bob {
    fn thrown(self, acceleration: Vec3, dt: f32) -> Self {
        let velocity = self.velocity + acceleration * dt;
        Self { offset: self.offset + (self.velocity + velocity) * (0.5 * dt), velocity }
    }

    /// Moves round the anchor, to end `radius` from it. Its speed follows from its energy, so none is lost.
    fn circled(self, acceleration: Vec3, radius: f32, inward_speed: f32, dt: f32) -> Self {
        let (outward, distance) = (self.offset.normalize_or_zero(), self.offset.length());
        let around = self.velocity.reject(outward);
        let inward = outward * (-around.length_squared() / max(distance, 0.1));
        let moved =
            Self { velocity: around, ..self }.thrown(acceleration.reject(outward) + inward, dt);
        let new_outward = moved.offset.normalize_or_zero();
        let heading = (around
            + (acceleration.reject(outward) + acceleration.reject(new_outward)) * (0.5 * dt)
            + inward * dt)
            .reject(new_outward);
        let work = acceleration.dot((around + heading) * (0.5 * dt));
        // Near a standstill that sum is all rounding, and the plain step is exact enough.
        let speed = if heading.length() > 0.5 {
            max(around.length_squared() + 2.0 * work, 0.0).sqrt()
        } else {
            heading.length()
        };
        Self {
            offset: new_outward * radius,
            velocity: heading.normalize_or_zero() * speed - new_outward * inward_speed,
        }
    }

    fn on_rigid(self, acceleration: Vec3, length: f32, reel_speed: f32, dt: f32) -> Self {
        let (free, distance) = (self.thrown(acceleration, dt), self.offset.length());
        let radius = max(length - reel_speed * dt, distance - (reel_speed + RECOVERY_SPEED) * dt);
        let outward = free.offset.normalize_or_zero();
        let straining = free.velocity.dot(outward) + reel_speed > 0.0;
        if distance >= length - TAUT && straining {
            return self.circled(
                acceleration,
                min(radius, max(distance, free.offset.length())),
                reel_speed,
                dt,
            );
        }
        if free.offset.length() <= radius {
            return free;
        }
        // The rope has just snapped taut, which takes the outward speed.
        let velocity = if straining {
            free.velocity.reject(outward) - outward * reel_speed
        } else {
            free.velocity
        };
        Self { offset: outward * radius, velocity }
    }

    fn on_spring(
        self,
        acceleration: Vec3,
        length: f32,
        reel_speed: f32,
        stiffness: f32,
        dt: f32,
    ) -> Self {
        let (free, distance) = (self.thrown(acceleration, dt), self.offset.length());
        let outward = free.offset.normalize_or_zero();
        let (leaving, strength) =
            (free.velocity.dot(outward) + reel_speed, stiffness * (distance - length) * dt);
        if strength <= 0.0 || leaving <= 0.0 {
            return free;
        }
        if leaving <= strength {
            // Strong enough to hold, it acts as a rigid rope of its present length, and so cannot creep.
            return self.circled(acceleration, distance - reel_speed * dt, reel_speed, dt);
        }
        Self {
            offset: free.offset - outward * (0.5 * strength * dt),
            velocity: free.velocity - outward * strength,
        }
    }
}

/// One tick of being hauled straight to the anchor.
pub(super) fn zip<G: Game>(
    character: &mut Character<'_, G>,
    rope: &mut Rope,
    was: DVec3,
) -> Option<Reason> {
    let (speed, radius) = (character.tuning().grapple.zip_speed, character.tuning().body.radius);
    let to_anchor = character.centre().to(rope.point);
    let direction = to_anchor.normalize_or_zero();
    // It stops just short of touching, so that it arrives with its speed.
    let half_axis = max(character.state().height() * 0.5 - radius, 0.0);
    let left = to_anchor.length() - 1.1 * radius - half_axis * direction.dot(character.up()).abs();
    let stretch = min(speed * character.dt(), max(left, 0.0));
    character.launch(Vec3::ZERO);
    if was.to(rope.point).length() > SAME_MOTION * character.dt() {
        character.end_drift();
    }
    character.set_velocity(direction * speed);
    let moved = character.travel(direction * stretch, Response::Climbing).moved;
    rope.length = character.centre().to(rope.point).length();
    if stretch >= left {
        return Some("arrived");
    }
    let reason = if left < character.state().height() { "arrived" } else { "blocked" };
    (moved.dot(direction) < 0.1 * stretch).then_some(reason)
}
