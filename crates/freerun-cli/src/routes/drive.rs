//! A follower's run through a level, kept as a scenario that `sim` plays the same way.

use freerun::{DVec3, Event, Input, Name, Rules, Scratch, State, World, step};
use freerun_files::{Level, Scenario, Stage};
use freerun_nav::{Escape, Follower, Graph, Status};

/// A follower has this many times its route's time, and this many seconds more for lifts and cooldowns.
const TIME_ALLOWED: [f32; 2] = [3.0, 150.0];
/// A follower that has had no route for this many seconds is given up.
const LOST_TIME: f32 = 5.0;

pub struct Drive<'a> {
    graph: &'a Graph,
    rules: &'a Rules,
    world: World,
    scratch: Scratch,
    pub state: State,
    pub scenario: Scenario,
    /// The moves that it has made, in order, as a route names them.
    pub moves: Vec<Name>,
}

impl<'a> Drive<'a> {
    pub fn new(
        graph: &'a Graph,
        rules: &'a Rules,
        level: &Level,
        stage: Stage,
        start: State,
    ) -> Self {
        Self {
            graph,
            rules,
            world: level.world().clone(),
            scratch: Scratch::default(),
            scenario: Scenario::new(stage, rules, &start),
            state: start,
            moves: Vec::new(),
        }
    }

    pub fn seconds(&self) -> f32 {
        self.rules.seconds(self.scenario.steps() as u32)
    }

    /// Follows a route to a point, and says whether it got there.
    pub fn go_to(&mut self, target: DVec3) -> bool {
        let Ok(route) = self.graph.route(self.state.position(), target, self.state.loadout())
        else {
            return false;
        };
        let (mut follower, mut lost_for) = (Follower::to(target), 0);
        for _ in 0..self.rules.ticks(TIME_ALLOWED[0] * route.seconds() + TIME_ALLOWED[1]) {
            let input = follower.input(self.graph, &self.state, self.rules, &self.world);
            self.step(&input);
            match follower.status() {
                Status::Arrived => return true,
                Status::Lost(_) if lost_for > self.rules.ticks(LOST_TIME) => break,
                Status::Lost(_) => lost_for += 1,
                _ => lost_for = 0,
            }
        }
        false
    }

    /// Goes to a way out of the level and takes it, and says whether that worked.
    pub fn escape(&mut self, escape: &Escape) -> bool {
        let inputs = self
            .go_to(escape.position)
            .then(|| self.graph.escape_inputs(escape, &self.state, self.rules, &self.world));
        inputs.flatten().map(|inputs| inputs.iter().for_each(|input| self.step(input))).is_some()
    }

    fn step(&mut self, input: &Input) {
        self.scenario.push(input, &[]);
        for event in step(&mut self.state, input, &[], self.rules, &self.world, &mut self.scratch) {
            if let Event::Triggered { body, .. } = *event {
                self.world.trigger(self.rules.moment(self.state.tick()), body);
            }
            self.moves.extend(freerun_nav::move_begun(event));
        }
        let is_on_lift = self
            .state
            .ground()
            .and_then(|ground| self.world.body(ground.id.body, self.state.tick()))
            .is_some_and(|body| body.is_moving());
        match self.state.mode().as_str() {
            "walk" if is_on_lift => self.moves.push("lift".into()),
            "walk" if input.held(freerun::Button::Crouch) => self.moves.push("crouch".into()),
            "walk" => self.moves.push("walk".into()),
            _ => {}
        }
        self.moves.dedup();
    }
}
