//! The tick that the simulation is at, and how it follows Bevy's fixed time.

use bevy::prelude::*;
use freerun::{Game, Moment, Rules};

use crate::MovementRules;

/// Where the simulation is in time.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FreerunClock {
    /// The tick that characters are at, and that the next step leaves.
    pub tick: u64,
    /// How far this frame is shown from the tick before to that one, from 0 to 1.
    ///
    /// In one of Bevy's fixed schedules the plugin sets it. In any other it stays at 1, which
    /// shows the latest tick, unless the game sets it.
    pub overstep: f32,
}

impl Default for FreerunClock {
    fn default() -> Self {
        Self { tick: 0, overstep: 1.0 }
    }
}

impl FreerunClock {
    /// The present tick, for rays and other queries of the world.
    pub fn moment<G: Game>(&self, rules: &Rules<G>) -> Moment {
        rules.moment(self.tick)
    }
}

pub(crate) fn advance_clock(mut clock: ResMut<FreerunClock>) {
    clock.tick += 1;
}

pub(crate) fn set_timestep<G: Game>(rules: Res<MovementRules<G>>, mut time: ResMut<Time<Fixed>>) {
    time.set_timestep_hz(rules.tick_rate().into());
}

pub(crate) fn read_overstep(time: Res<Time<Fixed>>, mut clock: ResMut<FreerunClock>) {
    clock.overstep = time.overstep_fraction().min(1.0);
}
