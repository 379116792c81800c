//! `FreerunRoutes`: a graph of routes through the scene, built on a thread of its own.

use crate::convert::{IntoGodot, point};
use crate::driver::{self, Runner};
use crate::errors::{Outcome, attempt, attempt_with_code};
use crate::files;
use crate::scene::{Change, Kind, Mirror, SETTLING_TICKS, world_of};
use crate::tuning::{self, FreerunTuning};
use freerun::{Loadout, Rules, World};
use freerun_nav::Graph;
use freerun_script::Scripted;
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

/// Finds routes through the scene that use jumps, climbs and every other built-in move.
///
/// Call `bake`, wait for `baked`, and pass it to `FreerunCharacter3D.travel_to`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct FreerunRoutes {
    /// The tuning of the characters that will follow the routes.
    #[export]
    tuning: Option<Gd<FreerunTuning>>,
    /// A file to keep the result in. It is used for as long as the level and the tuning stay the same.
    #[export]
    cache_path: GString,
    /// The layers of the bodies that those characters collide with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    baking: Option<Rc<RefCell<Baking>>>,
    base: Base<Node>,
}

#[godot_api]
impl FreerunRoutes {
    /// A bake has ended. If it failed, there has been an error, and `is_baked` is false.
    #[signal]
    fn baked();

    /// Starts to work out the routes, in the background, among the bodies that stand still now.
    #[func]
    fn bake(&mut self) -> godot::global::Error {
        attempt_with_code(|| {
            let node = self.to_gd().upcast::<Node>();
            let baking = Baking {
                node: node.instance_id(),
                mirror: Some(Mirror::new(world_of(&node)?)),
                settling: SETTLING_TICKS,
                rules: tuning::rules(self.tuning.as_ref())?,
                mask: self.collision_mask,
                cache: self.cache_path.clone(),
                is_cancelled: Arc::default(),
                worker: None,
                graph: None,
            };
            self.baking = Some(driver::run(baking));
            Ok(())
        })
    }

    /// Whether routes can be asked for.
    #[func]
    fn is_baked(&self) -> bool {
        self.graph().is_ok()
    }

    /// The quickest way between two places for the feet, or an empty dictionary if none was found. It
    /// has the `points` to draw it through, the `moves` that it takes, and about how many `seconds`.
    #[func]
    fn get_route(&self, from: Vector3, to: Vector3) -> VarDictionary {
        attempt(|| {
            let mut found = VarDictionary::new();
            if let Ok(route) = self.graph()?.route(point(from), point(to), Loadout::ALL) {
                let points: PackedVector3Array =
                    route.points().iter().map(|point| point.godot()).collect();
                let moves: PackedStringArray =
                    route.moves().iter().map(|name| GString::from(name.as_str())).collect();
                found.set("points", &points);
                found.set("moves", &moves);
                found.set("seconds", route.seconds());
            }
            Ok(found)
        })
    }

    /// Every place where a character can stand or swim, as for choosing where a bot wanders.
    #[func]
    fn get_places(&self) -> PackedVector3Array {
        attempt(|| Ok(self.graph()?.places().map(IntoGodot::godot).collect()))
    }
}

impl FreerunRoutes {
    pub fn graph(&self) -> Outcome<Arc<Graph<Scripted>>> {
        let graph = self.baking.as_ref().and_then(|baking| baking.borrow().graph.clone());
        Ok(graph.ok_or("the routes are not baked: call bake(), and await baked")?)
    }
}

/// A graph, and whether it is newer than the cache.
type Baked = Result<(Graph<Scripted>, bool), freerun::Error>;

struct Baking {
    node: InstanceId,
    mirror: Option<Mirror>,
    settling: u8,
    rules: Rules<Scripted>,
    mask: u32,
    cache: GString,
    is_cancelled: Arc<AtomicBool>,
    worker: Option<JoinHandle<Baked>>,
    graph: Option<Arc<Graph<Scripted>>>,
}

impl Baking {
    fn start(&self, mut mirror: Mirror) -> JoinHandle<Baked> {
        let mut world = World::new();
        for change in mirror.changes() {
            if let Change::Insert(key, body, Kind::File | Kind::Still) = change
                && body.layers().0 & self.mask != 0
            {
                _ = world.insert(key, *body);
            }
        }
        let cached = files::read(&self.cache.to_string()).unwrap_or_default();
        let (rules, is_cancelled) = (self.rules.clone(), self.is_cancelled.clone());
        thread::spawn(move || {
            // GDScript cannot run here. Rules that are made on this thread have only the built-in moves.
            let rules = Rules::new(rules.tuning().clone(), rules.tick_rate())?;
            // Unwinding is the only way out of a build, and this way it prints nothing.
            let stop_if_cancelled = |_| {
                if is_cancelled.load(Relaxed) {
                    std::panic::resume_unwind(Box::new(()));
                }
            };
            let builder =
                Graph::builder(&world, &rules).with_threads(1).with_progress(stop_if_cancelled);
            builder
                .load(&cached)
                .map(|graph| (graph, false))
                .or_else(|_| Ok((builder.build()?, true)))
        })
    }

    fn finish(&mut self, worker: JoinHandle<Baked>) -> Outcome {
        let (graph, is_new) = worker.join().map_err(|_| "baking the routes failed")??;
        let graph = self.graph.insert(Arc::new(graph));
        if is_new && !self.cache.is_empty() {
            let file = FileAccess::open(&self.cache, ModeFlags::WRITE);
            if !file
                .is_some_and(|mut file| file.store_buffer(&PackedByteArray::from(graph.to_bytes())))
            {
                return Err(format!("{} cannot be written", self.cache).into());
            }
        }
        Ok(())
    }
}

impl Runner for Baking {
    fn tick(&mut self) {
        self.settling = self.settling.saturating_sub(1);
        if let Some(mirror) = self.mirror.take_if(|_| self.settling == 0) {
            self.worker = Some(self.start(mirror));
        } else if let Some(worker) = self.worker.take_if(|worker| worker.is_finished()) {
            attempt(|| self.finish(worker));
            driver::emit(self.node, "baked", Vec::new());
        }
    }

    fn frame(&mut self, _delta: f64) {}
}

/// The thread must not outlive the library.
impl Drop for Baking {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Relaxed);
        _ = self.worker.take().map(JoinHandle::join);
    }
}
