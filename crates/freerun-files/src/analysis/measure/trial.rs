//! One character in a bare world, and the few things that a measurement asks of it.

use freerun::{
    Body, Button, Error, Event, Game, Input, Name, Rules, Scratch, Shape, State, Tuning, Vec3,
    World, step,
};

/// High, so that rounding to whole ticks hardly shows in a figure.
const TICK_RATE: u32 = 240;
/// The most ticks that one move is followed for: a minute.
const MOST_TICKS: u32 = 60 * TICK_RATE;
/// The length of the floor and the wall, which is more than a minute's run at 100 m/s.
const LENGTH: f32 = 20_000.0;
/// The width of the floor and of an obstacle, in metres.
const WIDTH: f32 = 200.0;
/// The metres between the capsule and a wall at the start.
const WALL_GAP: f32 = 0.02;
/// The seconds that a character gets to land on the floor before it is measured.
const SETTLING: f32 = 0.1;

pub(super) struct Trial<G: Game> {
    rules: Rules<G>,
    world: World,
    state: State<G>,
    scratch: Scratch<G>,
    /// The moves that have started, and the reasons for each take-off.
    used: Vec<Name>,
}

/// The path from take-off to landing: distance and height at each tick.
pub(super) struct Flight {
    pub points: Vec<[f32; 2]>,
    landed: bool,
}

impl<G: Game> Trial<G> {
    /// At walking speed, with nothing below.
    pub fn in_sky(tuning: &Tuning<G>) -> Result<Self, Error> {
        Self::moving(tuning, -Vec3::Z * tuning.walk.speed)
    }

    /// In empty space.
    pub fn moving(tuning: &Tuning<G>, velocity: Vec3) -> Result<Self, Error> {
        Self::new(tuning, World::new(), velocity)
    }

    /// At rest on a floor.
    pub fn on_floor(tuning: &Tuning<G>) -> Result<Self, Error> {
        let mut world = World::new();
        world.insert(
            "floor",
            Body::new(Shape::cuboid([WIDTH, 2.0, LENGTH])?).at([0.0, -1.0, 0.0]),
        )?;
        let mut trial = Self::new(tuning, world, Vec3::ZERO)?;
        trial.hold(Input::default(), SETTLING);
        Ok(trial)
    }

    /// Adds a tall wall just to the right.
    pub fn beside_wall(mut self) -> Result<Self, Error> {
        /// Half the wall's thickness, plus the gap to the capsule.
        const TO_CENTRE: f64 = 1.02;
        let centre = f64::from(self.rules.tuning().body.radius) + TO_CENTRE;
        self.world.insert(
            "wall",
            Body::new(Shape::cuboid([2.0, 1000.0, LENGTH])?).at([centre, 499.0, 0.0]),
        )?;
        Ok(self)
    }

    /// A wall on the floor, across the way and just ahead of the start.
    pub fn obstacle(tuning: &Tuning<G>, height: f32, depth: f32) -> Result<Body, Error> {
        let centre = Vec3::new(0.0, height / 2.0, -(tuning.body.radius + WALL_GAP + depth / 2.0));
        Ok(Body::new(Shape::cuboid([WIDTH, height, depth])?).at(centre.as_dvec3()))
    }

    pub fn with(mut self, name: &str, body: Body) -> Result<Self, Error> {
        self.world.insert(name, body).map(|()| self)
    }

    /// Adds a body that was made for the start, some way ahead of where the character now is.
    pub fn with_ahead(self, name: &str, body: Body, metres: f32) -> Result<Self, Error> {
        let home = body.pose(self.rules.moment(0)).position;
        let ahead = Vec3::Z * (self.position().z - metres);
        self.with(name, body.at(home.offset(ahead)))
    }

    fn new(tuning: &Tuning<G>, world: World, velocity: Vec3) -> Result<Self, Error> {
        let rules = Rules::new(tuning.clone(), TICK_RATE)?;
        // Only gravity's strength matters to a measurement.
        let gravity = -Vec3::Y * tuning.gravity.length();
        let state = State::new([0.0; 3], &rules).with_gravity(-Vec3::Y).with_gravity(gravity);
        let state = state.with_facing(-Vec3::Z).with_velocity(velocity);
        Ok(Self { rules, world, state, scratch: Scratch::default(), used: Vec::new() })
    }

    pub fn step(&mut self, input: Input<G>) {
        for event in step(&mut self.state, &input, &[], &self.rules, &self.world, &mut self.scratch)
        {
            if let Event::Started { name, .. } | Event::TakeOff { reason: name, .. } = event {
                self.used.push(*name);
            }
        }
    }

    pub fn has_used(&self, name: &str) -> bool {
        self.used.contains(&name.into())
    }

    /// The figure of a move, or 0 if the move has not happened.
    pub fn if_used(&self, name: &str, figure: f32) -> f32 {
        if self.has_used(name) { figure } else { 0.0 }
    }

    pub fn position(&self) -> Vec3 {
        self.state.position().as_vec3()
    }

    pub fn velocity(&self) -> Vec3 {
        self.state.velocity()
    }

    pub fn ticks(&self, seconds: f32) -> u32 {
        self.rules.ticks(seconds)
    }

    /// Holds an input for some seconds at most, and says whether the state was reached.
    pub fn hold_until(
        &mut self,
        input: Input<G>,
        seconds: f32,
        is_reached: impl Fn(&State<G>) -> bool,
    ) -> bool {
        is_reached(&self.state)
            || (0..self.ticks(seconds)).any(|_| {
                self.step(input);
                is_reached(&self.state)
            })
    }

    /// Holds an input, and says how far that took the character.
    pub fn hold(&mut self, input: Input<G>, seconds: f32) -> Vec3 {
        let start = self.state.position();
        (0..self.rules.ticks(seconds)).for_each(|_| self.step(input));
        start.to(self.state.position())
    }

    /// Holds an input until the speed has stopped rising, for 20 s at most.
    pub fn run_up(mut self, input: Input<G>) -> Self {
        for _ in 0..MOST_TICKS / 3 {
            let speed = self.state.velocity().length();
            self.step(input);
            if self.state.velocity().length() <= speed {
                break;
            }
        }
        self
    }

    /// Follows a jump until it lands.
    pub fn fly(&mut self, mut play: impl FnMut(&State<G>) -> Input<G>) -> Flight {
        let (start, mut points) = (self.state.position(), vec![[0.0; 2]]);
        for tick in 0..MOST_TICKS {
            self.step(play(&self.state));
            if tick == 0 && self.state.is_grounded() {
                break;
            }
            let offset = start.to(self.state.position());
            points.push([libm::hypotf(offset.x, offset.z), offset.y]);
            if self.state.is_grounded() {
                break;
            }
        }
        Flight { points, landed: self.state.is_grounded() }
    }

    /// The horizontal distance covered from when a mode first starts until it ends.
    pub fn distance_in(&mut self, mode: &str, mut play: impl FnMut(&State<G>) -> Input<G>) -> f32 {
        let mut start = None;
        for _ in 0..MOST_TICKS {
            let before = self.state.position();
            self.step(play(&self.state));
            match (self.state.mode() == mode, start) {
                (true, None) => start = Some(before),
                (false, Some(start)) => {
                    return libm::hypot(before.x - start.x, before.z - start.z) as f32;
                }
                (false, None) if self.state.is_grounded() => return 0.0,
                _ => {}
            }
        }
        if start.is_some() { f32::INFINITY } else { 0.0 }
    }
}

impl Flight {
    pub fn height(&self) -> f32 {
        self.points.iter().fold(0.0, |highest, point| point[1].max(highest))
    }

    pub fn distance(&self) -> f32 {
        self.points.last().filter(|_| self.landed).map_or(f32::INFINITY, |point| point[0])
    }

    pub fn seconds(&self) -> f32 {
        if self.landed { (self.points.len() - 1) as f32 / TICK_RATE as f32 } else { f32::INFINITY }
    }
}

pub(super) fn forward<G: Game>() -> Input<G> {
    Input::default().with_move(0.0, 1.0)
}

pub(super) fn sprinting<G: Game>() -> Input<G> {
    forward().holding(Button::Sprint)
}

pub(super) fn jumping<G: Game>(input: Input<G>) -> Input<G> {
    input.holding(Button::Jump)
}

pub(super) fn crouching<G: Game>(input: Input<G>) -> Input<G> {
    input.holding(Button::Crouch)
}
