//! Steps one character, and checks every step.

use freerun::tuning::AirModel;
use freerun::{
    BodyKey, Capsule, Contact, DVec3, Effect, Event, Geometry, Input, Name, Rules, Scratch, State,
    step,
};

use super::escape;
use super::fault::{Kind, Verdict, broken};
use super::motion::{Sample, Watch};
use super::oracle::{INSIDE, Oracle, Scene};

/// How far under a grounded capsule the ground may be: in metres, or as a share of a wide one's radius.
const GROUND_GAP: f32 = 0.01;
const GROUND_GAP_SHARE: f32 = 0.03;
/// In this many seconds in the air, the height must change by this many metres.
const HOVER_TIME: f32 = 1.0;
const HOVER_HEIGHT: f32 = 0.05;
/// After this many seconds in one place, a character has to show that it can leave.
pub const LINGER_TIME: f32 = 2.0;
/// A walker must be this much faster than a belt, in metres per second, to get away against it.
const LEAST_GAIN: f32 = 0.5;
/// How far a tick may move a character by speed that it gains and loses again, in metres.
const SLIP: f32 = 0.2;
/// How many times as fast as a platform moves it may push a character along a slope.
const SQUEEZE: f32 = 3.0;
/// The most speed that a volume is believed to have given, in metres per second.
const VOLUME_SPEED: f32 = 500.0;
/// How many steps the replay keeps a cache for.
const CACHE_LIFE: u64 = 16;

/// What a character is judged against.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub rules: &'a Rules,
    pub geometry: &'a dyn Geometry,
    pub oracle: &'a Oracle<'a>,
    pub props: &'a Oracle<'a>,
    /// In metres per second.
    pub speed_limit: f32,
}

/// A character, and perhaps a replay of it that follows step by step.
pub struct Judge<'a> {
    terms: Terms<'a>,
    state: State,
    scratch: Scratch,
    replay: Option<(State, Scratch)>,
    steps: u64,
    /// The tick until which an effect may be holding it up or in place.
    held_until: u64,
    hover: Stay,
    linger: Stay,
    /// What crushed it in the latest tick, and whether that was round it before.
    crusher: Option<(BodyKey, bool)>,
    watch: Watch,
    /// The most speed that a volume has given it.
    given_speed: f32,
    /// The latest tick at which it was in one.
    in_volume_at: u64,
    /// What it last stood on.
    ground: Option<BodyKey>,
}

/// Where a character has been, and since which tick.
#[derive(Clone, Copy)]
struct Stay(DVec3, u64);

impl<'a> Terms<'a> {
    pub fn scene(&self, tick: u64) -> Scene<'a, 'a> {
        self.oracle.at(self.rules.moment(tick)).with(self.props)
    }
}

impl<'a> Judge<'a> {
    pub fn new(terms: Terms<'a>, start: &State, replays: bool) -> Self {
        let stay = Stay(start.position(), start.tick());
        Self {
            terms,
            state: start.clone(),
            scratch: Scratch::default(),
            replay: replays.then(|| (start.clone(), Scratch::default())),
            steps: 0,
            held_until: 0,
            hover: stay,
            linger: stay,
            crusher: None,
            watch: Watch::default(),
            ground: None,
            given_speed: 0.0,
            in_volume_at: 0,
        }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Takes a step, and returns the first promise that it broke.
    pub fn step(&mut self, input: &Input, effects: &[Effect]) -> Verdict {
        let Terms { rules, geometry, .. } = self.terms;
        let (before, is_steady) = (self.state.capsule(rules), input == self.state.last_input());
        let mode_before = self.state.mode();
        let events = step(&mut self.state, input, effects, rules, geometry, &mut self.scratch);
        let crusher = events.iter().find_map(|event| match event {
            Event::Crushed { body, .. } => Some(*body),
            _ => None,
        });
        let crushed = crusher.is_some();
        // A character that is put inside something is taken out of it, by whatever way there is.
        let placed = self.steps == 0 || events.contains(&Event::Teleported);
        let crossed = events.iter().any(|event| matches!(event.kind(), "entered" | "left"));
        let is_wet = |mode: Name| mode == "swim" || mode == "ladder";
        // Any volume may push or turn it. Only at the edge of water or a ladder must the mode hold.
        let is_steady = is_steady && (!crossed || is_wet(mode_before) || is_wet(self.state.mode()));
        if crossed || self.state.volumes().next().is_some() {
            self.given_speed =
                self.given_speed.max(self.state.velocity().length().min(VOLUME_SPEED));
            self.in_volume_at = self.state.tick();
        }
        let reshaped =
            (self.state.capsule(rules).radius, self.state.up()) != (before.radius, before.up);
        self.steps += 1;
        self.note_effects(effects);

        self.check_numbers()?;
        self.check_path((!placed).then_some(before), crushed)?;
        if !crushed {
            self.check_support()?;
        }
        self.check_release(crusher, (!placed).then_some(before))?;
        let sample = self.sample(&before, is_steady, placed || reshaped || !effects.is_empty());
        self.watch.check(sample)?;
        self.check_hovering()?;
        self.check_freedom()?;
        self.check_replay(input, effects)
    }

    fn note_effects(&mut self, effects: &[Effect]) {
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
        // A freeze also stops the timers of the others. Its last tick leaves the state thawed, so is counted first.
        let freezes = effects.iter().any(|effect| matches!(effect, Effect::Freeze { .. }));
        self.held_until += u64::from(freezes) + u64::from(self.state.is_frozen());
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
        let limit = self.terms.speed_limit + self.given_speed;
        if speed > limit {
            return broken(Kind::TooFast, format!("{speed:.0} m/s, over the limit of {limit:.0}"));
        }
        Ok(())
    }

    fn check_path(&self, before: Option<Capsule>, crushed: bool) -> Verdict {
        let rules = self.terms.rules;
        let (capsule, all) = (self.state.capsule(rules), self.terms.scene(self.state.tick()));
        // A platform that leaves no room overlaps the character. Nothing else may, even then.
        let scene = |excused: bool| if excused { all.without_platforms() } else { all };
        if let Some(before) = before {
            let (from, to) = (before.centre(), capsule.centre());
            if let Some(part) = scene(crushed || self.crusher.is_some()).crossed(from, to) {
                return broken(Kind::Through, format!("went through \"{}\"", part.name()));
            }
            // Stairs and a turn of gravity take no time.
            let moved = from.to(to).reject(capsule.up).length();
            self.check_speed((moved - rules.tuning().body.height) / rules.dt())?;
        }
        match scene(crushed).overlap(&capsule) {
            Some((depth, part)) if depth >= INSIDE => {
                broken(Kind::Inside, format!("{:.1} cm inside \"{}\"", 100.0 * depth, part.name()))
            }
            _ => Ok(()),
        }
    }

    fn check_support(&self) -> Verdict {
        let (rules, scene) = (self.terms.rules, self.terms.scene(self.state.tick()));
        let capsule = self.state.capsule(rules);
        let gap = GROUND_GAP.max(GROUND_GAP_SHARE * capsule.radius);
        if self.state.is_grounded() && !scene.supports(&capsule, gap) {
            return broken(
                Kind::Unsupported,
                format!("grounded, with nothing within {:.0} cm underfoot", 100.0 * gap),
            );
        }
        Ok(())
    }

    /// Checks that a platform which stops crushing the character has not closed round it.
    fn check_release(&mut self, crusher: Option<BodyKey>, before: Option<Capsule>) -> Verdict {
        let (tick, known) = (self.state.tick(), self.crusher.filter(|_| before.is_some()));
        self.crusher = crusher.map(|body| {
            known.filter(|(known, _)| *known == body).unwrap_or_else(|| {
                let scene = self.terms.scene(tick - 1);
                (body, before.is_none_or(|it| scene.shutting_in(body, it.centre()).is_some()))
            })
        });
        if let (Some((body, false)), None) = (known, crusher)
            && let centre = self.state.capsule(self.terms.rules).centre()
            && let Some(part) = self.terms.scene(tick).shutting_in(body, centre)
        {
            return broken(Kind::ShutIn, format!("inside \"{}\", and not crushed", part.name()));
        }
        Ok(())
    }

    fn sample(&mut self, before: &Capsule, is_steady: bool, is_disturbed: bool) -> Sample {
        let (Terms { rules, geometry, .. }, state) = (self.terms, &self.state);
        let (capsule, body) = (state.capsule(rules), &rules.tuning().body);
        let saw = |kind: &str| self.scratch.events().iter().any(|event| event.kind() == kind);
        self.ground = state.ground().map(|ground| ground.id.body).or(self.ground);
        let pose = self.ground.and_then(|body| geometry.pose(body, rules.moment(state.tick())));
        let scene = self.terms.scene(state.tick());
        // It may have ducked only after a press had pushed it.
        let mut tallest = capsule;
        tallest.height = capsule.height.max(before.height);
        let pushed = scene.platform_travel(&tallest, capsule.radius, None);
        // To a rider, the level itself is what moves.
        let is_other = |contact: &Contact| state.base().is_some_and(|base| base != contact.id.body);
        let is_shoved = pushed > 0.0 && scene.platform_travel(&capsule, 0.0, state.base()) > 0.0
            || self.scratch.contacts().iter().any(is_other);
        let hit = self.scratch.contacts().iter().map(|contact| contact.speed).fold(0.0, f32::max);
        // A platform can squeeze a capsule out sideways, and a walker may take several stairs in a tick.
        let sideways = SLIP + capsule.radius * if pushed > 0.0 { 1.0 } else { 0.5 };
        let on_foot = state.is_grounded() && self.crusher.is_none() && pushed == 0.0;
        let tucked = if rules.tuning().air.crouch_lifts_feet { tallest.height } else { 0.0 };
        // A character in the air may be caught by a stair for each half radius that it goes.
        let across = capsule.velocity.reject(capsule.up).length() * rules.dt();
        let stairs = body.step_height * (1.0 + (2.0 * across / capsule.radius).floor());
        Sample {
            time: rules.seconds(self.steps as u32),
            feet: capsule.feet,
            feet_on_ground: pose.unwrap_or_default().to_local(capsule.feet),
            up: capsule.up,
            velocity: capsule.velocity,
            own_velocity: capsule.velocity - capsule.carried,
            mode: state.mode(),
            grounded: state.is_grounded(),
            landed: saw("landed"),
            is_steady: is_steady && !saw("take_off"),
            is_disturbed: is_disturbed || state.tick() <= self.held_until,
            changed_move: saw("started") || saw("ended") || self.in_volume_at == state.tick(),
            finished_mantle: self.scratch.events().contains(&Event::ended("mantle", "finished")),
            is_shoved,
            touched_speed: hit + SQUEEZE * pushed / rules.dt(),
            leeway: [sideways, if on_foot { f32::INFINITY } else { sideways + stairs + tucked }],
        }
    }

    /// The stay so far, or a new one if it has ended. Returns whether it has lasted `seconds`.
    fn prolong(&self, stay: Stay, goes_on: bool, seconds: f32) -> (Stay, bool) {
        let tick = self.state.tick();
        if goes_on && tick > self.held_until && self.crusher.is_none() {
            return (stay, tick - stay.1 == u64::from(self.terms.rules.ticks(seconds)));
        }
        (Stay(self.state.position(), tick), false)
    }

    fn check_hovering(&mut self) -> Verdict {
        let state = &self.state;
        let risen = self.hover.0.to(state.position()).dot(state.up());
        // A surfer may hold its height, and so may a character in an updraught.
        let may_surf = self.terms.rules.tuning().air.model == AirModel::Quake;
        let is_held_up = may_surf || self.in_volume_at == state.tick();
        let should_fall = state.mode() == "air" && state.gravity().length() > 1.0 && !is_held_up;
        // A character slides down any gully steeper than half its slope limit. With a low limit that
        // slide is slow, so less of a fall is asked for.
        let crease = (0.5 * self.terms.rules.tuning().body.max_slope).to_radians().sin();
        let least_fall = HOVER_HEIGHT.min(0.1 * state.gravity().length() * crease * crease);
        let hovered;
        (self.hover, hovered) =
            self.prolong(self.hover, should_fall && risen.abs() < least_fall, HOVER_TIME);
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
        (self.linger, lingered) =
            self.prolong(self.linger, stays && !self.may_be_pinned(), LINGER_TIME);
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

    /// Whether a wind, or a belt that runs as fast as it walks, may be holding it in a corner.
    fn may_be_pinned(&self) -> bool {
        let is_flying = ["air", "wingsuit"].iter().any(|mode| self.state.mode() == *mode);
        let belt = self.state.ground().map_or(0.0, |ground| ground.surface.conveyor.length());
        let gain = self.terms.rules.tuning().walk.speed - belt;
        is_flying && self.in_volume_at == self.state.tick() || belt > 0.0 && gain < LEAST_GAIN
    }

    fn check_replay(&mut self, input: &Input, effects: &[Effect]) -> Verdict {
        let (Terms { rules, geometry, .. }, Some((state, scratch))) =
            (self.terms, &mut self.replay)
        else {
            return Ok(());
        };
        let renew = self.steps.is_multiple_of(CACHE_LIFE);
        if renew {
            *scratch = Scratch::default();
        }
        let same_events =
            step(state, input, effects, rules, geometry, scratch) == self.scratch.events();
        // `==` takes 0.0 and -0.0 for equal, and the hash does not.
        if !same_events || *state != self.state || renew && state.hash() != self.state.hash() {
            return broken(Kind::Diverged, "a replay with a fresh cache gave other bits");
        }
        Ok(())
    }
}
