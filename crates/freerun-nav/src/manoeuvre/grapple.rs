//! The hook: reeling up to a ledge, and swinging from something overhead.

use freerun::{Ability, Button, DVec3, Game, Input, Loadout, Tuning};

use super::{Aim, Attempt, Manoeuvre, Range, Site};
use crate::steering::across;

/// The variants: reel in from a standstill, swing from a jump, or both swing and reel.
const HAUL: u32 = 0;
const SWING: u32 = 1;
const SWING_AND_REEL: u32 = 2;
/// The phases, after the run-up.
const FIRING: u32 = 1;
const ON_ROPE: u32 = 2;
const FREE: u32 = 3;

/// For a climb, the hook is aimed this many metres below the target's floor.
const UNDER_LIP: f32 = 0.15;
/// The edge of that floor is looked for within this many metres of the target.
const LIP_REACH: f32 = 3.0;
/// Something to swing from is looked for between these degrees above the horizon, in these steps.
const FAN_LOWEST: u8 = 24;
const FAN_HIGHEST: u8 = 80;
const FAN_STEP: u8 = 4;
/// A rope is given up this many seconds after it could have been reeled in.
const SPARE_ROPE_TIME: f32 = 1.5;
/// A hook has missed this many seconds after it could have flown its whole range.
const SPARE_HOOK_TIME: f32 = 0.1;
/// Where the best hold is, as a share of the way across: for a higher target, and for any other.
const BEST_HOLD_UPWARD: f32 = 0.9;
const BEST_HOLD: f32 = 0.55;
/// A hold outside these shares of the way is too near or too far to swing from.
const USABLE_HOLDS: std::ops::Range<f32> = 0.3..1.3;

pub(super) struct Grapple;

impl<G: Game> Manoeuvre<G> for Grapple {
    fn name(&self) -> &'static str {
        "grapple"
    }

    fn needs(&self) -> Loadout {
        Loadout::NONE.with(Ability::Grapple)
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        tuning.grapple.enabled.then_some(Range::new(
            tuning.grapple.range,
            tuning.grapple.range,
            0.0,
        ))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let heading = site.gap().normalize_or_zero();
        let standing =
            Aim { target: Some(site.target), ..Aim::new(site.start, site.start, heading) };
        // A rope ends with the feet well below the hook, so the rest must be climbed.
        let climbs = site.tuning().mantle.enabled || site.tuning().ledge.enabled;
        let mut aims: Vec<Aim> = climbs
            .then(|| lip(site))
            .flatten()
            .map(|via| Aim { via, ..standing })
            .into_iter()
            .collect();
        if let Some(via) = overhead(site) {
            let running = Aim { via, ..site.aim() };
            aims.extend((site.rise() < 0.0).then_some(running.with_variant(SWING)));
            aims.push(running.with_variant(SWING_AND_REEL));
        }
        aims
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        let is_on_rope = attempt.state.mode() == "grapple";
        if attempt.phase() == 0 {
            match (attempt.aim.variant != HAUL).then(|| attempt.run_and_jump()).flatten() {
                Some(input) => return input,
                None => attempt.enter_phase(FIRING),
            }
        }
        if attempt.phase() == FIRING && is_on_rope {
            attempt.enter_phase(ON_ROPE);
        }
        if attempt.phase() == ON_ROPE && (!is_on_rope || should_let_go(attempt)) {
            attempt.enter_phase(FREE);
        }
        let (to_hook, onward) =
            (attempt.state.eye(attempt.rules).to(attempt.aim.via), attempt.onward());
        match attempt.phase() {
            FIRING => {
                let grapple = &attempt.tuning().grapple;
                attempt.keep_waiting();
                if attempt.phase_seconds() > grapple.range / grapple.hook_speed + SPARE_HOOK_TIME {
                    attempt.give_up();
                }
                let stick = if attempt.state.is_grounded() { onward * 0.0 } else { onward };
                attempt.push(to_hook, stick).holding(Button::Grapple)
            }
            ON_ROPE => {
                let reeling = attempt.aim.start.to(attempt.aim.via).length()
                    / attempt.tuning().grapple.reel_speed.max(1.0);
                if attempt.phase_seconds() > reeling + SPARE_ROPE_TIME {
                    attempt.give_up();
                }
                let input = attempt.push(to_hook, onward).holding(Button::Grapple);
                input.with_button(Button::Reel, attempt.aim.variant != SWING)
            }
            // A rope that the button only toggles is let go by a jump.
            _ if is_on_rope && !attempt.tuning().grapple.hold => {
                attempt.press(attempt.push(onward, onward), Button::Jump)
            }
            _ => attempt.fly(),
        }
    }
}

fn should_let_go<G: Game>(attempt: &Attempt<'_, G>) -> bool {
    let (state, tuning) = (attempt.state, attempt.tuning());
    let middle = state.position().offset(state.up() * (0.5 * state.height()));
    let is_hauled_in =
        middle.to(attempt.aim.via).length() < tuning.grapple.min_length + tuning.body.radius;
    let is_past_hook = across(state, attempt.aim.via).dot(attempt.aim.heading) < 0.0;
    let swings_back = attempt.aim.variant != HAUL
        && is_past_hook
        && state.velocity().dot(attempt.aim.heading) < 0.0;
    let clears = |target: DVec3| {
        attempt
            .seconds_until_level_with(target.offset(state.up() * tuning.body.step_height))
            .is_some()
    };
    is_hauled_in
        || swings_back
        || (attempt.aim.target.is_some_and(clears) && !attempt.falls_short())
}

/// A hold for the hook just under the edge of the target's floor.
fn lip<G: Game>(site: &Site<'_, G>) -> Option<DVec3> {
    let body = &site.tuning().body;
    let back = -site.gap().normalize_or_zero() * LIP_REACH;
    let inside = site.target.offset(site.up * -UNDER_LIP);
    let face = site.cast(inside.offset(back), inside).filter(|_| site.rise() > -body.height)?.point;
    let eye = site.start.offset(site.up * body.eye_height(body.height));
    let seen = site.cast(eye, face.offset(eye.to(face).normalize_or_zero() * UNDER_LIP))?;
    let holds = !seen.surface.no_grapple && seen.distance < site.tuning().grapple.range;
    (holds && seen.point.to(face).length() < UNDER_LIP).then_some(face)
}

/// Something overhead to swing from, as near as can be to the best share of the way across.
fn overhead<G: Game>(site: &Site<'_, G>) -> Option<DVec3> {
    let (tuning, gap) = (site.tuning(), site.gap());
    let (eye, along) = (site.edge.offset(site.up * tuning.body.height), gap.try_normalize()?);
    let over_target = site.target.offset(site.up * tuning.body.height);
    let best_share = if site.rise() > tuning.body.height { BEST_HOLD_UPWARD } else { BEST_HOLD };
    let holds = (FAN_LOWEST..=FAN_HIGHEST).step_by(FAN_STEP.into()).filter_map(|degrees| {
        let (sin, cos) = libm::sincosf(f32::from(degrees).to_radians());
        let hit =
            site.cast(eye, eye.offset((along * cos + site.up * sin) * tuning.grapple.range))?;
        let share = eye.to(hit.point).dot(along) / gap.length();
        let is_high = over_target.to(hit.point).dot(site.up) > 0.0;
        (is_high && !hit.surface.no_grapple && USABLE_HOLDS.contains(&share))
            .then_some(((share - best_share).abs(), hit))
    });
    let (_, hit) = holds.min_by(|a, b| a.0.total_cmp(&b.0))?;
    site.cast(hit.point.offset(hit.normal * tuning.body.radius), over_target)
        .is_none()
        .then_some(hit.point)
}
