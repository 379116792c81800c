//! A character that follows routes in place of its controls.

use super::{Data, FreerunCharacter3D, Role};
use crate::convert::point;
use crate::driver;
use crate::routes::FreerunRoutes;
use freerun::{Geometry, Input};
use freerun_nav::{Follower, Graph, Status};
use freerun_script::Scripted;
use godot::prelude::*;
use std::sync::Arc;

pub struct Journey {
    node: InstanceId,
    graph: Arc<Graph<Scripted>>,
    follower: Follower<Scripted>,
    /// Whether the follower has yet to be asked about its latest target.
    is_new: bool,
}

impl Journey {
    fn status(&self) -> Status {
        if self.is_new { Status::Travelling } else { self.follower.status() }
    }
}

impl Data {
    /// The input for the next tick.
    pub fn next_input(&mut self, geometry: &dyn Geometry) -> Input<Scripted> {
        let own = self.controls.take();
        let (Some(journey), Some(state)) = (&mut self.journey, &self.state) else { return own };
        let before = journey.status();
        let input = journey.follower.input(&journey.graph, state, &self.rules, geometry);
        journey.is_new = false;
        if journey.status() == Status::Arrived && before != Status::Arrived {
            driver::emit(journey.node, "arrived", Vec::new());
        }
        (self.controls.yaw, self.controls.pitch) = (input.yaw(), input.pitch());
        input
    }
}

#[godot_api(secondary)]
impl FreerunCharacter3D {
    /// Has it find its own way to a place for its feet, in place of `move` and the buttons. Call it in
    /// every frame to chase something. Online, it is for the server's bots.
    #[func]
    fn travel_to(&self, routes: Gd<FreerunRoutes>, target: Vector3) {
        self.change(|data| {
            if data.role == Role::Guest || data.role.is_on_client() {
                return Err("online, only a server's own characters can follow routes".into());
            }
            target.is_finite().then_some(()).ok_or("target must be finite")?;
            let (graph, target) = (routes.bind().graph()?, Some(point(target)));
            let (mut follower, was_new) =
                data.journey.take().map(|old| (old.follower, old.is_new)).unwrap_or_default();
            let is_new = was_new || follower.target() != target;
            follower.set_target(target);
            data.journey = Some(Box::new(Journey {
                node: self.base().instance_id(),
                graph,
                follower,
                is_new,
            }));
            Ok(())
        });
    }

    /// Gives it back to `move` and the buttons.
    #[func]
    fn stop_travel(&self) {
        self.with(|data| data.journey = None);
    }

    /// `idle`, `travelling`, `arrived`, or `lost` while it has no route.
    #[func]
    fn get_travel_status(&self) -> StringName {
        match self.with(|data| data.journey.as_ref().map(|journey| journey.status())) {
            Some(Status::Travelling) => "travelling",
            Some(Status::Arrived) => "arrived",
            Some(Status::Lost(_)) => "lost",
            _ => "idle",
        }
        .into()
    }
}
