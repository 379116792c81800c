//! The vocabulary of these tests: a yard of blocks, and a bot in it.

use std::ops::Range;

use freerun::*;
use freerun_nav::{Follower, Graph, Status};

/// A box between these coordinates.
pub fn block(x: Range<f64>, y: Range<f64>, z: Range<f64>) -> Body {
    let (min, max) = (DVec3::new(x.start, y.start, z.start), DVec3::new(x.end, y.end, z.end));
    Body::new(Shape::cuboid((max - min).as_vec3()).unwrap()).at((min + max) * 0.5)
}

/// A slab 4 m wide along the X axis, with its top at a height.
pub fn deck(x: Range<f64>, top: f64) -> Body {
    block(x, top - 1.0..top, -2.0..2.0)
}

/// The same, but solid from under the ground up.
pub fn tower(x: Range<f64>, top: f64) -> Body {
    block(x, -1.0..top, -2.0..2.0)
}

pub fn volume(body: Body, set: impl FnOnce(&mut Volume)) -> Body {
    let mut volume = Volume::new("volume").unwrap();
    set(&mut volume);
    body.into_volume(volume)
}

/// The bodies have the keys 0, 1, 2 and so on.
pub fn world_of(bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::new();
    bodies.into_iter().zip(0u64..).for_each(|(body, key)| world.insert(key, body).unwrap());
    world
}

/// The platformer, with some more turned on.
pub fn platformer_with(change: impl FnOnce(&mut Tuning)) -> Tuning {
    let mut tuning = Preset::Platformer.tuning();
    change(&mut tuning);
    tuning
}

pub struct Yard {
    pub world: World,
    pub rules: Rules,
    pub graph: Graph,
}

impl Yard {
    pub fn new(tuning: Tuning, bodies: impl IntoIterator<Item = Body>) -> Self {
        Self::at_rate(60, tuning, bodies)
    }

    pub fn at_rate(rate: u32, tuning: Tuning, bodies: impl IntoIterator<Item = Body>) -> Self {
        let (world, rules) = (world_of(bodies), Rules::new(tuning, rate).unwrap());
        let graph = Graph::builder(&world, &rules).build().unwrap();
        Self { world, rules, graph }
    }

    pub fn bot(&self, from: [f64; 3], to: [f64; 3]) -> Bot<'_> {
        let (state, follower) = (State::new(from, &self.rules), Follower::to(to));
        Bot {
            yard: self,
            world: self.world.clone(),
            state,
            follower,
            scratch: Scratch::default(),
            started: Vec::new(),
        }
    }

    /// The route has this move, and a bot that follows it ends at its goal. Gives the seconds taken.
    #[track_caller]
    pub fn assert_crosses(&self, from: [f64; 3], to: [f64; 3], by: &str) -> f32 {
        let route =
            self.graph.route(from, to, Loadout::ALL).unwrap_or_else(|why| panic!("by {by}: {why}"));
        assert!(route.moves().contains(&by.into()), "no {by} in {:?}", route.moves());
        self.bot(from, to).arrive()
    }

    pub fn joins(&self, from: [f64; 3], to: [f64; 3], loadout: Loadout) -> bool {
        match self.graph.route(from, to, loadout) {
            Err(why) if why != freerun_nav::NoRoute::NotFound => panic!("{why}"),
            route => route.is_ok(),
        }
    }
}

pub struct Bot<'a> {
    yard: &'a Yard,
    pub world: World,
    pub state: State,
    pub follower: Follower,
    scratch: Scratch,
    /// The moves that have started, in order.
    pub started: Vec<Name>,
}

impl Bot<'_> {
    pub fn tick(&mut self, effects: &[Effect]) {
        let Yard { graph, rules, .. } = self.yard;
        let input = self.follower.input(graph, &self.state, rules, &self.world);
        for event in step(&mut self.state, &input, effects, rules, &self.world, &mut self.scratch) {
            match *event {
                Event::Triggered { body, .. } => {
                    _ = self.world.trigger(rules.moment(self.state.tick()), body)
                }
                Event::Started { name, .. } => self.started.push(name),
                _ => {}
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..self.yard.rules.ticks(seconds)).for_each(|_| self.tick(&[]));
    }

    /// Runs until it stands at its target, which must be within a minute. Gives the seconds since tick 0.
    #[track_caller]
    pub fn arrive(&mut self) -> f32 {
        for _ in 0..self.yard.rules.ticks(60.0) {
            self.tick(&[]);
            if self.follower.status() == Status::Arrived {
                break;
            }
        }
        let (feet, status) = (self.state.position(), self.follower.status());
        assert_eq!(status, Status::Arrived, "at {feet:?} after {:?}", self.started);
        assert!(feet.distance(self.follower.target().unwrap()) < 0.5, "at {feet:?}");
        assert!(self.state.is_grounded() || self.state.mode() == "swim");
        self.yard.rules.seconds(self.state.tick() as u32)
    }
}
