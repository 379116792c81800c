//! The manoeuvres that are a run-up and a flight.

use freerun::{Ability, Button, Game, Input, Loadout, Rules, State, Tuning};

use super::flight::jump_peak;
use super::{Aim, Attempt, Brink, Manoeuvre, Range, Site};
use crate::steering::{across, running_speed};

/// The metres added to a range, since the places on each side of a gap lie back from its edges.
const MARGINS: f32 = 2.5;
/// A slide starts this many seconds before the take-off.
const SLIDE_LEAD: f32 = 0.05;
/// A fall of h metres takes √(2h/g) seconds. Around h = 8, each further metre adds this ÷ √g.
const FALL_TIME_SLOPE: f32 = 0.25;
/// A rough estimate of a range is multiplied by this. Too much only costs time, and too little
/// loses links.
const RANGE_FACTOR: f32 = 1.5;
/// The metres above the floor at which the way down a drop must be clear.
const SIGHT_HEIGHT: f32 = 0.5;
/// The metres of run-up for a jump from a standstill, which only give it a direction.
const SHORTEST_RUN_UP: f32 = 0.01;
/// A target that rises more than this for each metre of gap is also tried with a second take-off.
const STEEP: f32 = 0.25;
/// That is skipped if it is within this many metres of the first.
const OTHER_TAKE_OFF: f32 = 0.5;
/// Slides and wall runs count as slowing by at least these, in m/s², so that their ranges are
/// finite.
const LEAST_SLIDE_BRAKING: f32 = 2.0;
const LEAST_WALL_BRAKING: f32 = 0.2;
/// A way is low if it is clear at this share of the crouching height, and blocked at
/// [`STANDING_PROBE`] of the full one.
const CROUCHED_PROBE: f32 = 0.9;
const STANDING_PROBE: f32 = 0.95;
/// A slide waits for this many times its `min_speed`, so that it does not end at once.
const SLIDE_SPEED_MARGIN: f32 = 1.1;
/// A slide stands up this many metres before its target.
const SLIDE_END: f32 = 0.5;
/// A wall runs along the way if the sine of the angle between them is below this: 30°.
const ALONG_THE_WAY: f32 = 0.5;
/// How far the stick leans into a wall for each unit ahead: about 17°.
const WALL_LEAN: f32 = 0.3;

/// The range of a running jump with any air jumps, and of the climb that may end it.
fn jump_range<G: Game>(tuning: &Tuning<G>) -> Range {
    let (jumps, speed) = (1.0 + tuning.jump.air_jumps as f32, running_speed(tuning));
    let reach_of = |enabled: bool, height: f32| if enabled { height } else { 0.0 };
    let grab = reach_of(tuning.mantle.enabled, tuning.mantle.max_height)
        .max(reach_of(tuning.ledge.enabled, tuning.ledge.max_height));
    let up = jumps * jump_peak(tuning).0
        + grab.max(tuning.body.step_height)
        + reach_of(tuning.wall_climb.enabled, tuning.wall_climb.height);

    let per_drop = FALL_TIME_SLOPE * speed / tuning.gravity.length().max(1.0).sqrt();
    let falling_to_grab = 2.0 * grab * per_drop;
    Range::new(
        up,
        speed * jumps * tuning.jump.curve.end() + falling_to_grab + MARGINS,
        RANGE_FACTOR * per_drop,
    )
}

/// Runs off an edge, or into whatever takes over from walking, such as a vault.
pub(super) struct RunOff;

impl RunOff {
    /// The variant that steps off slowly, to go down a narrow hole.
    const SLOWLY: u32 = 1;
    /// The share of the stick that it uses.
    const SLOW_PUSH: f32 = 0.25;
}

impl<G: Game> Manoeuvre<G> for RunOff {
    fn name(&self) -> &'static str {
        "drop"
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        Some(Range::new(-tuning.body.step_height, MARGINS, jump_range(tuning).per_drop))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let past_edge =
            site.edge.offset(site.gap().clamp_length(0.5 * MARGINS) + site.up * SIGHT_HEIGHT);
        if site.cast(past_edge, site.target.offset(site.up * SIGHT_HEIGHT)).is_some() {
            return Vec::new();
        }
        match site.aim_by(site.target) {
            (aim, Brink::Edge) if site.gap().length() < 2.0 * MARGINS => {
                vec![aim, aim.with_variant(Self::SLOWLY)]
            }
            (aim, Brink::Edge) => vec![aim],
            _ => Vec::new(),
        }
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        if attempt.memory.has_left {
            return attempt.fly();
        }
        let run = attempt.run();
        if attempt.aim.variant == Self::SLOWLY { run.with_move(0.0, Self::SLOW_PUSH) } else { run }
    }
}

/// A running jump, which may end in a mantle, a wall climb or a hang from a ledge.
pub(super) struct Jump;

impl<G: Game> Manoeuvre<G> for Jump {
    fn name(&self) -> &'static str {
        "jump"
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        Some(jump_range(tuning))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        if !site.is_in_sight() {
            return Vec::new();
        }
        let (aim, brink) = site.aim_by(site.target);
        // At a wall, a jump from its foot goes highest. Elsewhere, an early one has time to rise.
        let take_off = if brink == Brink::Wall {
            site.edge
        } else {
            aim.start.offset(aim.heading * SHORTEST_RUN_UP)
        };
        let is_steep = site.rise() > STEEP * site.gap().length();
        let differs = aim.take_off.to(take_off).length() > OTHER_TAKE_OFF;
        if is_steep && differs { vec![aim, Aim { take_off, ..aim }] } else { vec![aim] }
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        attempt.run_and_jump().unwrap_or_else(|| attempt.fly())
    }
}

/// Slides under something low.
pub(super) struct Slide;

impl<G: Game> Manoeuvre<G> for Slide {
    fn name(&self) -> &'static str {
        "slide"
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        let (slide, speed) = (&tuning.slide, running_speed(tuning));
        let length = speed * speed
            / (2.0 * (slide.friction * tuning.gravity.length()).max(LEAST_SLIDE_BRAKING));
        (slide.enabled && speed >= slide.min_speed).then_some(Range::new(
            tuning.body.step_height,
            length,
            0.0,
        ))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let body = &site.tuning().body;
        let is_clear = |height: f32| {
            site.cast(site.start.offset(site.up * height), site.target.offset(site.up * height))
                .is_none()
        };
        let is_low = is_clear(CROUCHED_PROBE * body.crouch_height)
            && is_clear(body.step_height)
            && !is_clear(STANDING_PROBE * body.height);
        let heading = site.gap().normalize_or_zero();
        let aim = Aim { target: Some(site.target), ..Aim::new(site.start, site.edge, heading) };
        if is_low && site.rise().abs() < body.height { vec![aim] } else { Vec::new() }
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        let onward = attempt.onward();
        let is_fast = attempt.level_velocity().length()
            > attempt.tuning().slide.min_speed * SLIDE_SPEED_MARGIN;
        let is_there = attempt.aim.target.is_some_and(|target| {
            across(attempt.state, target).dot(attempt.aim.heading) < SLIDE_END
        });
        let slides = if attempt.memory.has_left {
            !is_there
        } else {
            is_fast && attempt.seconds_to_take_off() < 2.0 * SLIDE_LEAD
        };
        attempt.push(onward, onward).with_button(Button::Crouch, slides)
    }
}

/// Jumps at a wall beside the way, runs along it, and jumps off.
pub(super) struct WallRun;

impl WallRun {
    /// How many metres to each side a wall is looked for.
    const SIDEWAYS: f32 = 3.0;
    /// How many metres past the edge the jump should meet it.
    const MEETING: f32 = 3.0;
}

impl<G: Game> Manoeuvre<G> for WallRun {
    fn name(&self) -> &'static str {
        "wall_run"
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        let (run, jump) = (&tuning.wall_run, jump_range(tuning));
        let length = ((running_speed(tuning) - run.min_speed)
            / run.friction.max(LEAST_WALL_BRAKING))
        .max(0.0);
        let kick = run.jump_up * run.jump_up / (2.0 * tuning.gravity.length().max(1.0));
        run.enabled.then_some(Range::new(
            jump.up + kick,
            RANGE_FACTOR * jump.across + length,
            jump.per_drop,
        ))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let (along, waist) = (site.gap().normalize_or_zero(), site.up * site.tuning().body.height);
        let ahead = site.edge.offset(along * Self::MEETING + waist);
        if site.gap().length() < 2.0 * Self::MEETING || !site.is_in_sight() {
            return Vec::new();
        }
        let walls = [-1.0, 1.0].map(|side| {
            site.cast(ahead, ahead.offset(along.cross(site.up) * (side * Self::SIDEWAYS)))
        });
        let runs_along = |wall: &freerun::RayHit| {
            !wall.surface.no_wall_run && wall.normal.dot(along).abs() < ALONG_THE_WAY
        };
        let walls = walls.into_iter().flatten().filter(runs_along);
        walls.map(|wall| Aim { via: wall.point, ..site.aim_by(wall.point).0 }).collect()
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        if let Some(input) = attempt.run_and_jump() {
            return input;
        }
        if attempt.state.mode() != "air" {
            attempt.enter_phase(1);
        }
        if attempt.phase() > 0 {
            return attempt.fly();
        }
        // A run starts only at some angle to the wall, so the stick leans into it.
        let Aim { take_off, via, target, heading, .. } = *attempt.aim;
        let onward =
            take_off.to(target.unwrap_or(via)).reject(attempt.state.up()).normalize_or_zero();
        let into_wall =
            take_off.to(via).reject(attempt.state.up()).reject(onward).normalize_or_zero();
        attempt
            .push(heading, (heading + into_wall * WALL_LEAN).normalize_or_zero())
            .holding(Button::Jump)
    }
}

/// Jumps, and flies the wingsuit until a fall would do the rest.
pub(super) struct Glide;

impl<G: Game> Manoeuvre<G> for Glide {
    fn name(&self) -> &'static str {
        "glide"
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        let (wings, least_drop) = (&tuning.wingsuit, 2.0 * tuning.body.height);
        wings.enabled.then_some(Range::new(
            -least_drop,
            jump_range(tuning).across,
            wings.glide_ratio,
        ))
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        attempt.run_and_jump().unwrap_or_else(|| {
            let is_open = attempt.state.mode() == "wingsuit";
            let opens = (is_open || attempt.rising_speed() < 0.0) && attempt.falls_short();
            attempt.fly().with_button(Button::Glide, opens)
        })
    }
}

/// Jumps, and blinks from the top of the jump as many times as its variant says.
pub(super) struct Blink;

impl<G: Game> Manoeuvre<G> for Blink {
    fn name(&self) -> &'static str {
        "blink"
    }

    fn needs(&self) -> Loadout {
        Loadout::NONE.with(Ability::Blink)
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        let (blink, jump) = (&tuning.blink, jump_range(tuning));
        let across = jump.across + blink.distance * blink.charges as f32;
        (blink.enabled && blink.charges > 0).then_some(Range { across, ..jump })
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let (blink, jump) = (&site.tuning().blink, jump_range(site.tuning()));
        if site.gap().length() < blink.distance || !site.is_in_sight() {
            return Vec::new();
        }
        let beyond_jump = site.gap().length() - jump.across_at(site.rise());
        let (aim, fewest) = (site.aim(), ((beyond_jump / blink.distance).ceil() as u32).max(1));
        (fewest..=blink.charges).take(2).map(|blinks| aim.with_variant(blinks)).collect()
    }

    fn is_ready(&self, aim: &Aim, state: &State<G>, rules: &Rules<G>) -> bool {
        state.status(rules).blink_charges >= aim.variant
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        attempt.run_and_jump().unwrap_or_else(|| {
            let is_due = attempt.phase() < attempt.aim.variant
                && attempt.state.mode() == "air"
                && attempt.rising_speed() <= 0.0;
            if !is_due {
                return attempt.fly();
            }
            let input =
                attempt.press(attempt.push(attempt.onward(), attempt.onward()), Button::Blink);
            attempt.enter_phase(attempt.phase() + u32::from(input.held(Button::Blink)));
            input
        })
    }
}

/// Slides just before the take-off, for the higher jump.
pub(super) struct SlideJump;

impl<G: Game> Manoeuvre<G> for SlideJump {
    fn name(&self) -> &'static str {
        "slide_jump"
    }

    fn needs(&self) -> Loadout {
        Loadout::NONE.with(Ability::SlideJump)
    }

    fn range(&self, tuning: &Tuning<G>) -> Option<Range> {
        Slide.range(tuning).filter(|_| tuning.slide_jump.enabled)?;
        let (jump, rising) =
            (jump_range(tuning), tuning.jump.take_off_speed() + tuning.slide_jump.impulse);
        let time = rising / tuning.gravity.length().max(1.0);
        let up = jump.up - jump_peak(tuning).0 + 0.5 * rising * time;
        Some(Range::new(up, 2.0 * time * running_speed(tuning) + 2.0 * MARGINS, jump.per_drop))
    }

    fn aims(&self, site: &mut Site<'_, G>) -> Vec<Aim> {
        let over = site.up * (site.rise().max(0.0) + site.tuning().body.height);
        let has_room = site.cast(site.start.offset(over), site.target.offset(site.up)).is_none()
            && site.cast(site.start.offset(site.up), site.start.offset(over)).is_none();
        if !has_room {
            return Vec::new();
        }
        // Before a wall, too, it needs the whole run-up to gain the speed for a slide.
        let (aim, brink) = site.aim_by(site.target);
        vec![if brink == Brink::Wall { Aim { take_off: site.edge, ..aim } } else { aim }]
    }

    fn is_ready(&self, _aim: &Aim, state: &State<G>, rules: &Rules<G>) -> bool {
        state.status(rules).slide_jump_cooldown == 0.0
    }

    fn input(&self, attempt: &mut Attempt<'_, G>) -> Input<G> {
        let is_fast = attempt.level_velocity().length() >= attempt.tuning().slide.min_speed;
        let slides =
            is_fast && attempt.seconds_to_take_off() < SLIDE_LEAD + 2.0 * attempt.rules.dt();
        match attempt.run_and_jump() {
            Some(input) => input.with_button(Button::Crouch, slides && !input.held(Button::Jump)),
            None => attempt.fly(),
        }
    }
}
