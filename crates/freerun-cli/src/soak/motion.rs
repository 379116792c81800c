//! Judges how a character moves, from what can be seen of each tick: flicker, jolts and mantles.

use std::collections::VecDeque;

use freerun::{DVec3, Name, Vec3};

use super::fault::{Kind, Verdict, broken};

/// A mode, or a time on or off the ground, is brief if it lasts no longer than this many seconds.
const BRIEF: f32 = 0.11;
/// So many brief spells, within so many seconds and metres, are flicker.
const FLICKER_CHANGES: usize = 10;
const FLICKER_TIME: f32 = 0.8;
const FLICKER_DISTANCE: f64 = 1.0;
/// A mantle may end this fast away from its ledge, in m/s, plus this share of its speed along the ledge.
const BACKWARD_SPEED: f32 = 0.5;
const BACKWARD_SHARE: f32 = 0.3;

/// One tick, as it was seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// In seconds.
    pub time: f32,
    pub feet: DVec3,
    /// The feet in the space of what it last stood on.
    pub feet_on_ground: DVec3,
    pub up: Vec3,
    /// In the world, and relative to what it rides.
    pub velocity: Vec3,
    pub own_velocity: Vec3,
    pub mode: Name,
    pub grounded: bool,
    /// Whether it landed in this tick. It may have left the ground in the same one.
    pub landed: bool,
    /// Whether the input is as in the tick before, and it did not take off.
    pub is_steady: bool,
    /// Whether the game moved it: an effect, a teleport, a volume or a spawn.
    pub is_disturbed: bool,
    /// Whether a move began or ended, or a volume acted: either may set the speed for part of a tick.
    pub changed_move: bool,
    pub finished_mantle: bool,
    /// Whether something that moves otherwise than what it rides came against it.
    pub is_shoved: bool,
    /// The most speed that anything touched in this tick could have given or taken.
    pub touched_speed: f32,
    /// How far the solver may move it with no speed: horizontally, and up or down.
    pub leeway: [f32; 2],
}

#[derive(Default)]
pub struct Watch {
    last: Option<Sample>,
    /// When the mode or the ground last changed.
    changed: f32,
    /// The ends of the latest brief spells, under steady input.
    changes: VecDeque<Sample>,
    /// The sum of a mantle's horizontal velocities, which points at its ledge. `None` once it was knocked aside.
    advance: Option<Vec3>,
}

impl Watch {
    pub fn check(&mut self, now: Sample) -> Verdict {
        let Some(last) = self.last.replace(now) else { return Ok(()) };
        check_jolt(&last, &now)?;
        self.check_flicker(&last, &now)?;
        self.check_mantle(&last, &now)
    }

    fn check_flicker(&mut self, last: &Sample, now: &Sample) -> Verdict {
        if !now.is_steady || now.is_disturbed {
            self.changes.clear();
        } else if (last.mode, last.grounded) != (now.mode, now.grounded) || now.landed {
            self.changes.retain(|change| {
                let moved = change.feet.distance(now.feet);
                let moved = moved.min(change.feet_on_ground.distance(now.feet_on_ground));
                now.time - change.time <= FLICKER_TIME && moved <= FLICKER_DISTANCE
            });
            let lasted = now.time - std::mem::replace(&mut self.changed, now.time);
            self.changes.extend((lasted <= BRIEF).then_some(*now));
        }
        if self.changes.len() >= FLICKER_CHANGES {
            let (from, to) = (last.mode, now.mode);
            let detail =
                format!("{FLICKER_CHANGES} changes in {FLICKER_TIME} s, as from {from} to {to}");
            return broken(Kind::Flicker, detail);
        }
        Ok(())
    }

    fn check_mantle(&mut self, last: &Sample, now: &Sample) -> Verdict {
        let exit = last.own_velocity.reject(last.up);
        if let Some(advance) = self.advance.filter(|_| now.finished_mantle) {
            self.advance = None;
            let away = -exit.dot(advance.normalize_or_zero());
            if away > BACKWARD_SPEED + BACKWARD_SHARE * exit.length() {
                return broken(Kind::MantleBackward, format!("left its ledge at {away:.1} m/s"));
            }
        }
        self.advance = match self.advance {
            _ if now.mode != "mantle" || now.is_disturbed || now.is_shoved => None,
            _ if last.mode != "mantle" || now.finished_mantle => Some(Vec3::ZERO),
            advance => advance.map(|sum| sum + exit),
        };
        Ok(())
    }
}

fn check_jolt(last: &Sample, now: &Sample) -> Verdict {
    // These may end a tick with another speed than they moved at, as may a walker that a rope drags.
    let sets_its_pace =
        ["blink", "mantle", "vault", "ledge", "ladder"].iter().any(|mode| now.mode == *mode)
            || now.mode == "grapple" && now.grounded;
    if now.is_disturbed || now.changed_move || sets_its_pace {
        return Ok(());
    }
    let speed = last.velocity.length().max(now.velocity.length()) + now.touched_speed;
    let (explained, moved) = (speed * (now.time - last.time), last.feet.to(now.feet));
    let parts = [moved.reject(now.up).length(), moved.dot(now.up).abs()];
    if parts.iter().zip(now.leeway).any(|(&part, leeway)| part > explained + leeway) {
        let detail = format!("moved {:.2} m, where speeds explain {explained:.2}", moved.length());
        return broken(Kind::Jolt, detail);
    }
    Ok(())
}
