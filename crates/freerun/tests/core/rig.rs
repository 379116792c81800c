//! The vocabulary of the tests: build a scene, play in it, and read what happened.
//!
//! Characters face +X, so forward is +X and right is +Z. Every tick is checked against the oracle.

use crate::oracle;
use freerun::*;

pub const RATES: [u32; 4] = [20, 60, 144, 240];
pub const RADIUS: f64 = 0.35;
pub const GRAVITY: f64 = 20.0;

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!(
        (actual - expected).abs() <= tolerance,
        "got {actual}, expected {expected} ± {tolerance}"
    );
}

pub fn tan(degrees: f64) -> f64 {
    degrees.to_radians().tan()
}

pub fn tuned(preset: Preset, change: impl FnOnce(&mut Tuning)) -> Tuning {
    let mut tuning = preset.tuning();
    change(&mut tuning);
    tuning
}

/// A closed box of triangles between two corners.
pub fn block(min: [f64; 3], max: [f64; 3]) -> Body {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    let mut vertices = Vec::new();
    Shape::cuboid(min.to(max))
        .unwrap()
        .for_each_primitive(|_, corners, _| vertices.extend(corners.map(Vec3::to_array)));
    let triangles = (0..12).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    Body::new(Shape::mesh(vertices, triangles).unwrap()).at(min.lerp(max, 0.5))
}

/// A box between two corners that is a volume, as `change` sets it up.
pub fn volume(name: &str, min: [f64; 3], max: [f64; 3], change: impl FnOnce(&mut Volume)) -> Body {
    let (min, max, mut volume) = (DVec3::from(min), DVec3::from(max), Volume::new(name).unwrap());
    change(&mut volume);
    Body::new(Shape::cuboid(min.to(max)).unwrap()).at(min.lerp(max, 0.5)).into_volume(volume)
}

/// One sheet of triangles between two rows of points.
pub fn sheet(rows: impl IntoIterator<Item = [[f64; 3]; 2]>) -> Body {
    let vertices: Vec<[f32; 3]> =
        rows.into_iter().flatten().map(|point| point.map(|part| part as f32)).collect();
    let quads = (0..vertices.len() as u32 - 2).step_by(2);
    let triangles = quads.flat_map(|at| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]]).collect();
    Body::new(Shape::mesh(vertices, triangles).unwrap())
}

/// Ground through points `[x, y]`, the same for 100 m to either side.
pub fn profile(points: &[[f64; 2]]) -> Body {
    sheet(points.iter().map(|&[x, y]| [[x, y, -100.0], [x, y, 100.0]]))
}

/// An upright sheet through points `[x, z]`.
pub fn wall(points: &[[f64; 2]]) -> Body {
    sheet(points.iter().map(|&[x, z]| [[x, -50.0, z], [x, 50.0, z]]))
}

pub fn floor() -> Body {
    profile(&[[-300.0, 0.0], [300.0, 0.0]])
}

/// Steps that start at x = 2, with a landing at each end.
pub fn stairs(count: u32, rise: f64, run: f64) -> Body {
    let risers = (0..count)
        .map(f64::from)
        .flat_map(|n| [[2.0 + n * run, n * rise], [2.0 + n * run, (n + 1.0) * rise]]);
    let points: Vec<_> =
        [[-50.0, 0.0]].into_iter().chain(risers).chain([[90.0, f64::from(count) * rise]]).collect();
    profile(&points)
}

/// One tick, seen as if the scene were not turned or moved.
#[derive(Clone, Debug)]
pub struct Frame<G: Game = ()> {
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    pub mode: Name,
    pub grounded: bool,
    pub height: f32,
    pub cues: Cues,
    pub events: Vec<Event<G>>,
}

impl<G: Game> Frame<G> {
    pub fn level_speed(&self) -> f64 {
        self.velocity.reject(DVec3::Y).length()
    }

    /// Energy for each kilogram.
    pub fn energy(&self) -> f64 {
        0.5 * self.velocity.length_squared() + GRAVITY * self.position.y
    }
}

pub struct Run<G: Game = ()> {
    pub world: World,
    pub rules: Rules<G>,
    pub state: State<G>,
    pub input: Input<G>,
    pub frames: Vec<Frame<G>>,
    pub scratch: Scratch<G>,
    /// Whether the capsule may be inside things, as when it is crushed.
    pub may_overlap: bool,
    effects: Vec<Effect>,
    view: View,
    place: Pose,
    deck: DVec3,
}

/// How a run is set up, before its scene is given.
#[derive(Clone)]
pub struct Setup<G: Game = ()> {
    tuning: Tuning<G>,
    rate: u32,
    start: DVec3,
    velocity: Vec3,
    place: Pose,
    tilts_gravity: bool,
    deck: DVec3,
}

pub fn platformer() -> Setup {
    with_preset(Preset::Platformer)
}

pub fn with_preset(preset: Preset) -> Setup {
    setup(preset.tuning())
}

pub fn every_move() -> Setup {
    setup(Tuning::default())
}

pub fn setup<G: Game>(tuning: Tuning<G>) -> Setup<G> {
    Setup {
        tuning,
        rate: 60,
        start: DVec3::ZERO,
        velocity: Vec3::ZERO,
        place: Pose::IDENTITY,
        tilts_gravity: false,
        deck: DVec3::ZERO,
    }
}

impl<G: Game> Setup<G> {
    pub fn tune(mut self, change: impl FnOnce(&mut Tuning<G>)) -> Self {
        change(&mut self.tuning);
        self
    }

    pub fn rate(self, rate: u32) -> Self {
        Self { rate, ..self }
    }

    pub fn at(self, start: [f64; 3]) -> Self {
        Self { start: start.into(), ..self }
    }

    pub fn moving(self, velocity: [f64; 3]) -> Self {
        Self { velocity: DVec3::from(velocity).as_vec3(), ..self }
    }

    /// Moves and turns the whole scene, gravity included.
    pub fn placed(self, place: Pose) -> Self {
        Self { place, tilts_gravity: true, ..self }
    }

    /// Makes the whole scene move steadily, and the character with it. Frames are as seen from there.
    pub fn aboard(self, velocity: [f64; 3]) -> Self {
        Self { deck: velocity.into(), ..self }
    }

    pub fn among(self, bodies: impl IntoIterator<Item = Body>) -> Run<G> {
        let Self { place, deck, .. } = self;
        let mut world = World::new();
        for (key, body) in (0_u64..).zip(bodies) {
            let home = body.pose(Moment::new(0, 1));
            let body =
                if deck == DVec3::ZERO { body } else { body.with_motion(Motion::linear(deck)) };
            world
                .insert(
                    key,
                    body.at(Pose::new(
                        place.to_world(home.position),
                        place.rotation * home.rotation,
                    )),
                )
                .unwrap();
        }
        let rules = Rules::new(self.tuning, self.rate).unwrap();
        let mut state = State::new(place.to_world(self.start), &rules)
            .with_velocity(place.rotation * self.velocity);
        if self.tilts_gravity {
            state = state.with_gravity(place.rotation * rules.tuning().gravity);
        }
        let state = state.with_facing(place.rotation * Vec3::X);
        let state =
            if deck == DVec3::ZERO { state } else { come_aboard(state, &rules, &world, deck) };
        let (input, scratch, view) = Default::default();
        let mut run = Run {
            world,
            rules,
            state,
            input,
            frames: vec![],
            scratch,
            may_overlap: false,
            effects: vec![],
            view,
            place,
            deck,
        };
        run.record();
        run
    }

    pub fn in_space(self) -> Run<G> {
        self.among([])
    }
}

/// A character that starts in the air, as if it had jumped there from the deck.
fn come_aboard<G: Game>(state: State<G>, rules: &Rules<G>, world: &World, deck: DVec3) -> State<G> {
    let held = |mut state: State<G>, world: &World, effect: Effect| {
        let effects = [effect, Effect::freeze(rules.dt())];
        step(&mut state, &Input::default(), &effects, rules, world, &mut Scratch::default());
        state
    };
    let rest = Effect::impulse(Vec3::ZERO);
    if held(state.clone(), world, rest).is_grounded() {
        return state;
    }
    let (earlier, mut plank) =
        (state.position() - deck * f64::from(2.0 * rules.dt()), World::new());
    let body = Body::new(Shape::cuboid([2.0; 3]).unwrap()).at(earlier - DVec3::Y);
    plank.insert("plank", body.with_motion(Motion::linear(deck))).unwrap();
    let standing = held(State::new(earlier, rules).with_facing(Vec3::X), &plank, rest);
    held(standing, &plank, Effect::impulse(Vec3::Y)).with_tick(0).with_velocity(state.velocity())
}

impl<G: Game> Run<G> {
    /// Adds a body under a name, in the world's own coordinates.
    pub fn with(mut self, name: &str, body: Body) -> Self {
        self.world.insert(name, body).unwrap();
        self
    }

    pub fn stick(&mut self, right: f64, forward: f64) -> &mut Self {
        self.input = self.input.with_move(right as f32, forward as f32);
        self
    }

    pub fn forward(&mut self) -> &mut Self {
        self.stick(0.0, 1.0)
    }

    /// Positive yaw turns left, toward -Z.
    pub fn look(&mut self, yaw: f64, pitch: f64) -> &mut Self {
        self.input = self.input.with_look(yaw as f32, pitch as f32);
        self
    }

    pub fn look_at(&mut self, point: [f64; 3]) -> &mut Self {
        let (yaw, pitch) = self
            .state
            .angles_toward(self.state.eye(&self.rules).to(self.place.to_world(point.into())));
        self.look(yaw.into(), pitch.into())
    }

    pub fn hold(&mut self, button: Button) -> &mut Self {
        self.input = self.input.holding(button);
        self
    }

    pub fn release(&mut self, button: Button) -> &mut Self {
        self.input = self.input.with_button(button, false);
        self
    }

    /// Holds a button for one tick.
    pub fn tap(&mut self, button: Button) -> &mut Self {
        self.hold(button).ticks(1).release(button)
    }

    /// Gives an effect to the next step.
    pub fn apply(&mut self, effect: Effect) -> &mut Self {
        self.effects.push(effect);
        self
    }

    pub fn retune(&mut self, change: impl FnOnce(&mut Tuning<G>)) -> &mut Self {
        let mut tuning = self.rules.tuning().clone();
        change(&mut tuning);
        self.rules = Rules::new(tuning, self.rules.tick_rate()).unwrap();
        self
    }

    #[track_caller]
    pub fn ticks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            step(
                &mut self.state,
                &self.input,
                &std::mem::take(&mut self.effects),
                &self.rules,
                &self.world,
                &mut self.scratch,
            );
            for event in self.scratch.events() {
                if let Event::Triggered { body, .. } = *event {
                    self.world.trigger(self.rules.moment(self.state.tick()), body);
                }
            }
            self.record();
            let gap = oracle::gap(
                &self.world,
                &self.state.capsule(&self.rules),
                self.rules.moment(self.state.tick()),
            );
            assert!(self.may_overlap || gap > -0.002, "{gap} m inside: {:?}", self.now());
        }
        self
    }

    #[track_caller]
    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.ticks(self.rules.ticks(seconds as f32))
    }

    /// Steps until something is so, which must be within a minute.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Frame<G>) -> bool) -> &mut Self {
        for _ in 0..60 * self.rules.tick_rate() {
            if done(self.ticks(1).now()) {
                return self;
            }
        }
        panic!("still waiting after a minute: {:?}", self.now());
    }

    pub fn now(&self) -> &Frame<G> {
        self.frames.last().unwrap()
    }

    pub fn dt(&self) -> f64 {
        1.0 / f64::from(self.rules.tick_rate())
    }

    /// The frames from a time on.
    pub fn since(&self, time: f64) -> &[Frame<G>] {
        &self.frames[(time / self.dt()).round() as usize..]
    }

    pub fn peak(&self) -> f64 {
        self.frames.iter().map(|frame| frame.position.y).fold(f64::MIN, f64::max)
    }

    pub fn in_mode(&self, mode: &str) -> Vec<&Frame<G>> {
        self.frames.iter().filter(|frame| frame.mode == mode).collect()
    }

    /// The times of the events that are equal to this one.
    pub fn times_of(&self, event: &Event<G>) -> Vec<f64> {
        self.frames
            .iter()
            .filter(|frame| frame.events.contains(event))
            .map(|frame| frame.time)
            .collect()
    }

    pub fn events_of_kind(&self, kind: &str) -> Vec<&Event<G>> {
        self.frames
            .iter()
            .flat_map(|frame| &frame.events)
            .filter(|event| event.kind() == kind)
            .collect()
    }

    #[track_caller]
    pub fn assert_saw(&self, event: Event<G>) {
        let all: Vec<_> = self.frames.iter().flat_map(|frame| &frame.events).collect();
        assert!(all.contains(&&event), "no {event:?} among {all:#?}");
    }

    #[track_caller]
    pub fn assert_always_grounded(&self) {
        let airborne = self.frames[1..].iter().find(|frame| !frame.grounded);
        assert!(airborne.is_none(), "left the ground: {airborne:?}");
    }

    fn record(&mut self) {
        let state = &self.state;
        let time = state.tick() as f64 * self.dt();
        self.frames.push(Frame {
            time,
            position: self.place.to_local(state.position() - self.deck * time),
            velocity: (self.place.rotation.inverse() * state.velocity()).as_dvec3() - self.deck,
            mode: state.mode(),
            grounded: state.is_grounded(),
            height: state.height(),
            cues: *self.view.update(
                &state.appearance(&self.rules),
                self.rules.for_profile(state.profile()).tuning(),
                self.rules.dt(),
            ),
            events: self.scratch.events().to_vec(),
        });
    }
}

/// The level speed of each tick, from the positions.
pub fn speeds(frames: &[Frame]) -> impl Iterator<Item = f64> {
    frames.windows(2).map(|pair| {
        (pair[1].position - pair[0].position).reject(DVec3::Y).length()
            / (pair[1].time - pair[0].time)
    })
}
