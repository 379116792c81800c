//! Characters that find their own way, on a graph that is built in the background.

mod graph;
mod navigator;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use freerun::Game;

pub use self::graph::NavGraph;
pub use self::navigator::Navigator;
use crate::FreerunSystems;

pub(crate) fn build<G: Game>(app: &mut App, schedule: InternedScheduleLabel) {
    let systems = (graph::keep_graph::<G>, navigator::follow_routes::<G>);
    app.init_resource::<NavGraph<G>>()
        .add_systems(schedule, systems.chain().in_set(FreerunSystems::Input));
}
