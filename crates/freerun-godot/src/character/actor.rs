//! What lies behind a character's node. Its group, server or client shares it with the node.

use super::data::{Data, Role};
use super::input::InputReader;
use super::presence::Presence;
use super::signals;
use crate::convert::{IntoGodot, point};
use crate::errors::attempt;
use crate::scene::Scene;
use freerun::{Effect, Event, Geometry, Pose, Quat, step};
use freerun_script::Scripted;
use godot::prelude::*;
use std::cell::RefCell;

/// A node that is moved by less than this, in metres, is not teleported.
const SAME_PLACE: f32 = 1e-3;

/// Its two halves are borrowed apart, since a move may free the node in the middle of a step.
#[derive(Default)]
pub struct Actor {
    pub presence: RefCell<Option<Presence>>,
    pub data: RefCell<Data>,
}

impl Actor {
    pub fn is_in(&self, world: InstanceId) -> bool {
        self.presence.borrow().as_ref().is_some_and(|presence| presence.world == world)
    }

    pub fn can_process(&self) -> bool {
        self.presence.borrow().as_ref().is_some_and(|presence| presence.node.can_process())
    }

    pub fn read_input(&self, reader: &mut InputReader) {
        let data = &mut *self.data.borrow_mut();
        if data.use_input_map && data.role.is_local() {
            reader.drive(&mut data.mapped, &mut data.controls);
        }
    }

    /// Takes the first place and heading from the node, so that a `yaw` set in `_ready` comes after them.
    pub fn begin(&self) {
        if self.data.try_borrow().is_ok_and(|data| data.placed.is_none()) {
            self.follow_node();
        }
    }

    /// A script that has moved the node teleports the character, and one that has turned it turns the look.
    pub fn follow_node(&self) {
        let (presence, Ok(mut data)) = (self.presence.borrow(), self.data.try_borrow_mut()) else {
            return;
        };
        let Some(Presence { node, .. }) = &*presence else { return };
        let local = node.get_transform();
        if data.placed.is_some_and(|[before, _]| before == local) {
            return;
        }
        let global = node.get_global_transform();
        let before = data.placed.replace([local, global]).map(|[_, before]| before);
        if before.is_none() && data.role != Role::Offline {
            return;
        }
        let basis = before.map_or(Basis::IDENTITY, |before| before.basis);
        let (from, to, up) = (basis.col_c(), global.basis.col_c(), basis.col_b());
        let turn = from.cross(to).dot(up).atan2(from.dot(to));
        if turn.is_finite() {
            data.controls.yaw += turn.to_degrees();
        }
        // A node that was only given another parent is where it was, but for rounding.
        if before.is_some_and(|before| before.origin.distance_to(global.origin) < SAME_PLACE)
            || data.role.is_on_client()
        {
            return;
        }
        let feet = point(global.origin);
        attempt(|| {
            let teleport = Effect::teleport(feet);
            teleport.validate().map_err(|error| format!("{}: {error}", node.get_path()))?;
            match data.state {
                // A velocity that the script set in the same frame is meant to hold at the new place.
                Some(_) => data.effects.insert(0, teleport),
                None => data.start = feet,
            }
            Ok(())
        });
    }

    /// Steps an offline character.
    pub fn step(
        &self,
        geometry: &dyn Geometry,
        scene: &Scene,
        mut watch: impl FnMut(&Event<Scripted>),
    ) {
        {
            let data = &mut *self.data.borrow_mut();
            let input = data.next_input(geometry);
            let Some(state) = &mut data.state else { return };
            for event in
                step(state, &input, &data.effects, &data.rules, geometry, &mut data.scratch)
            {
                watch(event);
                self.emit(event, scene);
            }
            let seen = state.appearance(&data.rules);
            data.see(seen);
            data.effects.clear();
            data.contacts.clear();
            data.contacts.extend(data.scratch.contacts());
            scene.touch(&data.contacts, data.push_force * data.rules.dt());
        }
        self.place();
    }

    pub fn emit(&self, event: &Event<Scripted>, scene: &Scene) {
        if let Some(presence) = &*self.presence.borrow() {
            signals::emit(presence.node.instance_id(), event, scene);
        }
    }

    /// Puts the node and its hitbox where the character is.
    pub fn place(&self) {
        let (mut node, transform) = {
            let (mut presence, data) = (self.presence.borrow_mut(), self.data.borrow());
            let (Some(presence), seen) = (&mut *presence, &data.seen[1]) else { return };
            let pose = Pose::new(seen.position, seen.frame * Quat::from_look(seen.body_yaw(), 0.0));
            let (transform, jumped) = (pose.godot(), data.seen[0].teleports != seen.teleports);
            presence.place_hitbox(transform, &seen.capsule(&data.rules), data.layers[0], jumped);
            (presence.node.clone(), transform)
        };
        node.set_global_transform(transform);
        if node.is_instance_valid() {
            let mut data = self.data.borrow_mut();
            data.placed = Some([node.get_transform(), transform]);
            if data.seen[0].teleports != data.seen[1].teleports {
                drop(data);
                node.reset_physics_interpolation();
            }
        }
    }

    /// Updates the cues and the figure, `share` of the way from the tick before to the latest.
    pub fn draw(&self, share: f32, delta: f32) {
        let (figure, pose) = {
            let data = &mut *self.data.borrow_mut();
            let has_figure = !data.figure.is_empty();
            if has_figure {
                data.watch();
            }
            let Some(view) = &mut data.view else { return };
            let mut seen = data.seen[0].lerp(&data.seen[1], share);
            if data.role.is_local() {
                (seen.yaw, seen.pitch) = (data.controls.yaw, data.controls.pitch);
            }
            let cues = view.update(&seen, data.rules.for_profile(seen.profile).tuning(), delta);
            let presence = self.presence.borrow();
            let node = presence.as_ref().filter(|_| has_figure).map(|presence| &presence.node);
            (node.and_then(|node| node.try_get_node_as::<Node3D>(&data.figure)), cues.body)
        };
        if let Some(mut figure) = figure {
            let scale = figure.get_scale();
            crate::camera::place_each_frame(&mut figure, pose.godot().scaled_local(scale));
        }
    }
}
