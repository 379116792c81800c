//! The scout: a bot that finds its own way to the far end of its lane, and so into the lava.

use crate::Result;
use crate::game::{self, Arena};
use freerun::{Input, Rules, State, World};
use freerun_nav::{Follower, Graph};

const FAR_END: [f64; 3] = [0.0, 0.0, -95.0];

pub struct Bot {
    world: World,
    graph: Graph<Arena>,
    follower: Follower<Arena>,
}

impl Bot {
    pub fn new(map: &str) -> Result<Self> {
        let (world, rules) = (game::map(map)?.0, Rules::new(game::tuning()?, 60)?);
        let graph = Graph::builder(&world, rules.for_profile("scout".into())).build()?;
        Ok(Self { world, graph, follower: Follower::to(FAR_END) })
    }

    pub fn input(&mut self, state: &State<Arena>, rules: &Rules<Arena>) -> Input<Arena> {
        self.follower.input(&self.graph, state, rules, &self.world)
    }
}
