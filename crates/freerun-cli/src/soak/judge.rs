//! Steps one character, and checks every step.

use freerun::{Capsule, DVec3, Effect, Event, Geometry, Input, Rules, Scratch, State, step};

use super::escape;
use super::fault::{Finding, Kind};
use super::oracle::{INSIDE, Oracle};

/// How far under a grounded capsule the ground may be, in metres.
const GROUND_GAP: f32 = 0.01;
/// In this many seconds in the air, the height must change by this many metres.
const HOVER_TIME: f32 = 1.0;
const HOVER_HEIGHT: f32 = 0.05;
/// After this many seconds in one place, a character has to show that it can leave.
pub const LINGER_TIME: f32 = 2.0;
/// How many steps the replay keeps a cache for.
const CACHE_LIFE: u64 = 16;

/// What a character is judged against.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub rules: &'a Rules,
    pub geometry: &'a dyn Geometry,
    pub oracle: &'a Oracle<'a>,
    /// In metres per second.
    pub speed_limit: f32,
}

/// A character, and a replay of it that follows step by step.
pub struct Judge<'a> {
    terms: Terms<'a>,
    state: State,
    scratch: Scratch,
    replay: (State, Scratch),
    steps: u64,
    /// The tick until which an effect may be holding it up or in place.
    held_until: u64,
    hover: Stay,
    linger: Stay,
    was_crushed: bool,
}

/// Where a character has been, and since which tick.
#[derive(Clone, Copy)]
struct Stay(DVec3, u64);

type Verdict = Result<(), Finding>;

fn broken(kind: Kind, detail: impl Into<String>) -> Verdict {
    Err(Finding { kind, detail: detail.into() })
}

impl<'a> Judge<'a> {
    pub fn new(terms: Terms<'a>, start: &State) -> Self {
        let stay = Stay(start.position(), start.tick());
        Self {
            terms,
            state: start.clone(),
            scratch: Scratch::default(),
            replay: (start.clone(), Scratch::default()),
            steps: 0,
            held_until: 0,
            hover: stay,
            linger: stay,
            was_crushed: false,
        }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Takes a step, and returns the first promise that it broke.
    pub fn step(&mut self, input: &Input, effects: &[Effect]) -> Verdict {
        let Terms { rules, geometry, .. } = self.terms;
        let before = self.state.capsule(rules);
        let events = step(&mut self.state, input, effects, rules, geometry, &mut self.scratch);
        let crushed = events.iter().any(|event| matches!(event, Event::Crushed { .. }));
        // A character that is put inside something is taken out of it, by whatever way there is.
        let placed = self.steps == 0 || events.contains(&Event::Teleported);
        self.steps += 1;
        self.note_effects(effects);

        self.check_numbers()?;
        self.check_path((!placed).then_some(before), crushed)?;
        if crushed {
            self.held_until = self.held_until.max(self.state.tick());
        } else {
            self.check_support()?;
        }
        self.was_crushed = crushed;
        self.check_hovering()?;
        self.check_freedom()?;
        self.check_replay(input, effects)
    }

    fn note_effects(&mut self, effects: &[Effect]) {
        // A freeze also stops the timers of the others.
        self.held_until += u64::from(self.state.is_frozen());
        for effect in effects {
            let seconds = match *effect {
                Effect::Force { duration, .. }
                | Effect::RootMotion { duration, .. }
                | Effect::Speed { duration, .. }
                | Effect::Freeze { duration, .. }
                | Effect::Impulse { stagger: duration, .. } => duration,
                _ => 0.0,
            };
            let until = self.state.tick() + u64::from(self.terms.rules.ticks(seconds));
            self.held_until = self.held_until.max(until);
        }
    }

    fn check_numbers(&self) -> Verdict {
        if let Err(error) = self.state.validate() {
            return broken(Kind::NotFinite, error.to_string());
        }
        #[allow(clippy::eq_op, reason = "a NaN in any field makes it differ from itself")]
        if self.state != self.state {
            return broken(Kind::NotFinite, "the state holds a NaN");
        }
        self.check_speed(self.state.velocity().length())
    }

    fn check_speed(&self, speed: f32) -> Verdict {
        let limit = self.terms.speed_limit;
        if speed > limit {
            return broken(Kind::TooFast, format!("{speed:.0} m/s, over the limit of {limit:.0}"));
        }
        Ok(())
    }

    fn check_path(&self, before: Option<Capsule>, crushed: bool) -> Verdict {
        let Terms { rules, oracle, .. } = self.terms;
        let (capsule, all) =
            (self.state.capsule(rules), oracle.at(rules.moment(self.state.tick())));
        // A platform that leaves no room overlaps the character. Nothing else may, even then.
        let scene = |excused: bool| if excused { all.without_platforms() } else { all };
        if let Some(before) = before {
            let (from, to) = (before.centre(), capsule.centre());
            if let Some(part) = scene(crushed || self.was_crushed).crossed(from, to) {
                return broken(Kind::Through, format!("went through \"{}\"", part.name()));
            }
            // A step up, a crouch and a turn of gravity all take no time.
            let sudden = rules.tuning().body.step_height + 0.5 * capsule.height;
            self.check_speed((from.distance(to) as f32 - sudden) / rules.dt())?;
        }
        match scene(crushed).overlap(&capsule) {
            Some((depth, part)) if depth >= INSIDE => {
                broken(Kind::Inside, format!("{:.1} cm inside \"{}\"", 100.0 * depth, part.name()))
            }
            _ => Ok(()),
        }
    }

    fn check_support(&self) -> Verdict {
        let Terms { rules, oracle, .. } = self.terms;
        let scene = oracle.at(rules.moment(self.state.tick()));
        if self.state.is_grounded() && !scene.supports(&self.state.capsule(rules), GROUND_GAP) {
            return broken(Kind::Unsupported, "grounded, with nothing within 1 cm underfoot");
        }
        Ok(())
    }

    /// The stay so far, or a new one if it has ended. Returns whether it has lasted `seconds`.
    fn prolong(&self, stay: Stay, goes_on: bool, seconds: f32) -> (Stay, bool) {
        let tick = self.state.tick();
        if goes_on && tick > self.held_until {
            return (stay, tick - stay.1 == u64::from(self.terms.rules.ticks(seconds)));
        }
        (Stay(self.state.position(), tick), false)
    }

    fn check_hovering(&mut self) -> Verdict {
        let state = &self.state;
        let risen = self.hover.0.to(state.position()).dot(state.up());
        let should_fall = state.mode() == "air" && state.gravity().length() > 1.0;
        let hovered;
        (self.hover, hovered) =
            self.prolong(self.hover, should_fall && risen.abs() < HOVER_HEIGHT, HOVER_TIME);
        if hovered {
            return broken(
                Kind::Hovering,
                format!("in the air for {HOVER_TIME} s without falling"),
            );
        }
        Ok(())
    }

    fn check_freedom(&mut self) -> Verdict {
        let stays = self.linger.0.distance(self.state.position()) < escape::DISTANCE.into();
        let lingered;
        (self.linger, lingered) = self.prolong(self.linger, stays, LINGER_TIME);
        if lingered {
            self.linger = Stay(self.state.position(), self.state.tick());
            if let Some(way) = escape::denied(self.terms, &self.state) {
                return broken(
                    Kind::Stuck,
                    format!("no input gets away, though there is room {way}"),
                );
            }
        }
        Ok(())
    }

    fn check_replay(&mut self, input: &Input, effects: &[Effect]) -> Verdict {
        let (Terms { rules, geometry, .. }, (state, scratch)) = (self.terms, &mut self.replay);
        let renew = self.steps.is_multiple_of(CACHE_LIFE);
        if renew {
            *scratch = Scratch::default();
        }
        let same_events =
            step(state, input, effects, rules, geometry, scratch) == self.scratch.events();
        // Only the hash tells the two zeros apart.
        if !same_events || *state != self.state || renew && state.hash() != self.state.hash() {
            return broken(Kind::Diverged, "a replay with a fresh cache gave other bits");
        }
        Ok(())
    }
}
