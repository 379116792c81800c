//! The graph of the level, and the thread that builds it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;
use freerun::{Error, Game, Rules};
use freerun_nav::Graph;

use super::Navigator;
use crate::{CollisionWorld, MovementRules};

/// The graph on which every [`Navigator`] finds its routes.
///
/// The plugin builds it on other threads when the first navigator appears, from the
/// [`CollisionWorld`] and the [`MovementRules`]. To use a saved graph, or one with manoeuvres of
/// your own, insert [`NavGraph::new`] before that.
#[derive(Resource)]
pub struct NavGraph<G: Game = ()> {
    graph: Option<Arc<Graph<G>>>,
    build: Option<Build<G>>,
    demand: Demand,
}

/// When the next build starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    WithFirstNavigator,
    Now,
    Met,
}

struct Build<G: Game> {
    thread: JoinHandle<Result<Graph<G>, Error>>,
    /// The bits of the share that is done.
    progress: Arc<AtomicU32>,
}

impl<G: Game> Default for NavGraph<G> {
    fn default() -> Self {
        Self { graph: None, build: None, demand: Demand::WithFirstNavigator }
    }
}

impl<G: Game> NavGraph<G> {
    /// Holds a graph that is ready.
    pub fn new(graph: Graph<G>) -> Self {
        Self { graph: Some(Arc::new(graph)), build: None, demand: Demand::Met }
    }

    /// The graph, once there is one. Ask it for routes, and for what can be reached.
    pub fn get(&self) -> Option<&Arc<Graph<G>>> {
        self.graph.as_ref()
    }

    /// The share of a build that is done, from 0 to 1, while one runs.
    pub fn progress(&self) -> Option<f32> {
        self.build.as_ref().map(|build| f32::from_bits(build.progress.load(Ordering::Relaxed)))
    }

    /// Builds it again, as is needed when the level or the tuning has changed. The old graph serves until then.
    pub fn rebuild(&mut self) {
        self.demand = Demand::Now;
    }
}

impl<G: Game> Build<G> {
    fn start(world: freerun::World, rules: Rules<G>) -> std::io::Result<Self> {
        let progress = Arc::new(AtomicU32::new(0));
        let done = Arc::clone(&progress);
        let thread = thread::Builder::new().name("nav graph".into()).spawn(move || {
            // One core is left to the game.
            let spare = thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            Graph::builder(&world, &rules)
                .with_threads(spare.max(1))
                .with_progress(|share| done.store(share.to_bits(), Ordering::Relaxed))
                .build()
        })?;
        Ok(Self { thread, progress })
    }
}

/// Takes a finished graph, and starts a build that is wanted. Only one runs at a time.
pub(super) fn keep_graph<G: Game>(
    mut nav: ResMut<NavGraph<G>>,
    (world, rules): (Res<CollisionWorld>, Res<MovementRules<G>>),
    navigators: Query<(), With<Navigator<G>>>,
) {
    let quiet = nav.bypass_change_detection();
    if let Some(build) = quiet.build.take_if(|build| build.thread.is_finished()) {
        match build.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(graph) => nav.graph = Some(Arc::new(graph)),
            Err(error) => error!("no graph for routes could be built: {error}"),
        }
    }
    let is_wanted = nav.demand == Demand::Now
        || nav.demand == Demand::WithFirstNavigator && !navigators.is_empty();
    if is_wanted && nav.build.is_none() && !world.is_loading() {
        let quiet = nav.bypass_change_detection();
        quiet.demand = Demand::Met;
        quiet.build = Build::start(world.lasting(), rules.0.clone())
            .inspect_err(|error| error!("no thread could be started to build the graph: {error}"))
            .ok();
    }
}
