//! `FreerunCharacter3D`: its properties, signals and controls. Its other methods are in the files beside this.

mod actor;
mod data;
mod effects;
mod input;
mod presence;
mod queries;
mod signals;
mod travel;

pub use actor::Actor;
pub use data::{Data, Role};
pub use input::{InputReader, add_missing_actions};

use crate::convert::{IntoGodot, vector};
use crate::errors::{Outcome, attempt, busy};
use crate::offline;
use crate::tuning::FreerunTuning;
use freerun::{Effect, Layers};
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use presence::Presence;
use std::rc::Rc;

/// A character that walks, jumps, slides, wall-runs, swings and flies.
///
/// It moves by itself in each physics frame, among the scene's bodies. Its origin is at its feet, and
/// its capsule is set by its tuning, so it needs no collision shape. Setting its position teleports it.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct FreerunCharacter3D {
    /// How it moves. With none, the default preset. Online, the server's tuning is used.
    #[export]
    #[var(get, set)]
    tuning: PhantomVar<Option<Gd<FreerunTuning>>>,
    /// Whether the Input Map drives it. Turn this off for characters that only a script drives.
    #[export]
    #[var(get = is_using_input_map, set)]
    use_input_map: PhantomVar<bool>,
    /// A node to place smoothly on every frame, with its origin at the feet and facing -Z.
    #[export(node_path = ("Node3D"))]
    #[var(get, set)]
    figure: PhantomVar<NodePath>,
    /// The greatest force with which it pushes rigid bodies, in newtons.
    #[export(range = (0.0, 10000.0, or_greater, suffix = "N"))]
    #[var(get, set)]
    push_force: PhantomVar<f32>,
    /// The layers on which areas, rays, rigid bodies and other characters find it.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_layer: PhantomVar<u32>,
    /// The layers of the bodies that it collides with, and of the areas that it feels.
    #[export(flags_3d_physics)]
    #[var(get, set)]
    collision_mask: PhantomVar<u32>,
    /// The stick: x is right and y is forward, relative to the look. Longer than 1 counts as 1.
    #[var(rename = move, get = get_move, set = set_move)]
    stick: PhantomVar<Vector2>,
    /// The look, in radians to the left. Turning the node adds to it.
    #[var(get, set)]
    yaw: PhantomVar<f64>,
    /// The look, in radians upward. It stops at straight up and straight down.
    #[var(get, set)]
    pitch: PhantomVar<f64>,
    /// Metres per second. Setting it takes effect in the next physics frame.
    #[var(get, set)]
    velocity: PhantomVar<Vector3>,
    /// The move that is moving it, such as `walk`, `air` or `wall_run`.
    #[var(get, no_set)]
    mode: PhantomVar<StringName>,
    pub(crate) actor: Rc<Actor>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunCharacter3D {
    // Notifications still come when a script defines `_enter_tree`.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                let Some(presence) = Presence::new(self.to_gd().upcast()) else { return };
                let world = presence.world;
                self.actor.presence.replace(Some(presence));
                self.actor.begin();
                if self.actor.data.try_borrow().is_ok_and(|data| data.role == Role::Offline) {
                    offline::add(world, self.actor.clone());
                }
            }
            Node3DNotification::EXIT_TREE => drop(self.actor.presence.take()),
            _ => {}
        }
    }
}

impl FreerunCharacter3D {
    fn change<T: Default>(&self, action: impl FnOnce(&mut Data) -> Outcome<T>) -> T {
        attempt(|| action(&mut *self.actor.data.try_borrow_mut().map_err(busy)?))
    }

    fn with<T: Default>(&self, action: impl FnOnce(&mut Data) -> T) -> T {
        self.change(|data| Ok(action(data)))
    }

    fn set_layers(&self, which: usize, layers: u32) {
        self.with(|data| {
            data.layers[which] = Layers(layers);
            if data.state.is_some() && !data.role.is_on_client() {
                data.effects.push(Effect::layers(data.layers[0], data.layers[1]));
            }
        });
    }
}

fn degrees(name: &str, radians: f64) -> Outcome<f64> {
    if radians.is_finite() {
        Ok(radians.to_degrees())
    } else {
        Err(format!("{name} must be finite").into())
    }
}

#[godot_api]
impl FreerunCharacter3D {
    /// A move began, such as `wall_run`.
    #[signal]
    fn move_started(move_name: StringName, reason: StringName);
    /// A move ended. The reason may be the name of the move that took over.
    #[signal]
    fn move_ended(move_name: StringName, reason: StringName);
    /// A move was asked for and did not happen.
    #[signal]
    fn move_refused(move_name: StringName, reason: StringName);
    /// A `FreerunMove` called `emit_event`.
    #[signal]
    fn move_event(event: StringName, value: f64);
    /// It jumped or was launched.
    #[signal]
    fn took_off(reason: StringName);
    /// It stopped rising.
    #[signal]
    fn apex_reached();
    /// It reached the ground, at this speed into it.
    #[signal]
    fn landed(speed: f64);
    /// It flew into something.
    #[signal]
    fn impacted(speed: f64, normal: Vector3);
    /// A moving body left it no room. This repeats in every physics frame that it lasts.
    #[signal]
    fn crushed(body: Option<Gd<Node3D>>);
    /// It was teleported.
    #[signal]
    fn teleported();
    /// It came into an area, even if only for part of a physics frame.
    #[signal]
    fn volume_entered(volume: StringName, area: Option<Gd<Node3D>>);
    /// It left an area. The area is null if it is gone.
    #[signal]
    fn volume_exited(volume: StringName, area: Option<Gd<Node3D>>);

    /// It has reached the target of `travel_to`.
    #[signal]
    fn arrived();

    /// Holds a button or lets it go: `jump`, `sprint`, `crouch`, `glide`, `grapple`, `reel`, `blink`,
    /// `stim`, or one of a `FreerunMove`.
    #[func]
    fn set_button(&self, button: GString, held: bool) {
        self.change(|data| Ok(data.controls.set_button(&button.to_string(), held)?));
    }

    /// Presses a button for one physics frame.
    #[func]
    fn tap_button(&self, button: GString) {
        let button = button.to_string();
        self.change(|data| {
            Ok([false, true, false]
                .into_iter()
                .try_for_each(|held| data.controls.set_button(&button, held))?)
        });
    }

    /// Sets `yaw` and `pitch` so that it looks along a direction in the world.
    #[func]
    fn look_along(&self, direction: Vector3) {
        self.change(|data| {
            let unit =
                vector(direction).try_normalize().ok_or("direction must be finite and not zero")?;
            let local = data.seen[1].frame.inverse() * unit;
            data.controls.yaw = (-local.x).atan2(-local.z).to_degrees();
            data.controls.pitch = local.y.clamp(-1.0, 1.0).asin().to_degrees();
            Ok(())
        });
    }

    #[func]
    fn get_move(&self) -> Vector2 {
        self.with(|data| Vector2::from_array(data.controls.movement))
    }

    #[func]
    fn set_move(&self, stick: Vector2) {
        self.change(|data| {
            stick.is_finite().then_some(()).ok_or("move must be finite")?;
            data.controls.movement = stick.to_array();
            Ok(())
        });
    }

    #[func]
    fn get_yaw(&self) -> f64 {
        self.with(|data| f64::from(data.controls.yaw).to_radians())
    }

    #[func]
    fn set_yaw(&self, yaw: f64) {
        self.change(|data| degrees("yaw", yaw).map(|yaw| data.controls.yaw = (yaw % 360.0) as f32));
    }

    #[func]
    fn get_pitch(&self) -> f64 {
        self.with(|data| f64::from(data.controls.pitch).to_radians())
    }

    #[func]
    fn set_pitch(&self, pitch: f64) {
        self.change(|data| {
            degrees("pitch", pitch)
                .map(|pitch| data.controls.pitch = pitch.clamp(-90.0, 90.0) as f32)
        });
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.with(|data| data.velocity().godot())
    }

    #[func]
    fn set_velocity(&self, velocity: Vector3) {
        self.change(|data| data.apply(Effect::set_velocity(vector(velocity))));
    }

    #[func]
    fn get_mode(&self) -> StringName {
        self.with(|data| data.seen[1].mode.godot())
    }

    #[func]
    fn get_tuning(&self) -> Option<Gd<FreerunTuning>> {
        self.with(|data| data.tuning.clone())
    }

    #[func]
    fn set_tuning(&self, tuning: Option<Gd<FreerunTuning>>) {
        self.with(|data| (data.tuning, data.epoch) = (tuning, None));
    }

    #[func]
    fn is_using_input_map(&self) -> bool {
        self.with(|data| data.use_input_map)
    }

    #[func]
    fn set_use_input_map(&self, enabled: bool) {
        self.with(|data| data.follow_input_map(enabled));
    }

    #[func]
    fn get_figure(&self) -> NodePath {
        self.with(|data| data.figure.clone())
    }

    #[func]
    fn set_figure(&self, figure: NodePath) {
        self.with(|data| data.figure = figure);
    }

    #[func]
    fn get_push_force(&self) -> f32 {
        self.with(|data| data.push_force)
    }

    #[func]
    fn set_push_force(&self, force: f32) {
        self.change(|data| {
            (force >= 0.0).then_some(()).ok_or("push_force must be 0 or more")?;
            data.push_force = force;
            Ok(())
        });
    }

    #[func]
    fn get_collision_layer(&self) -> u32 {
        self.with(|data| data.layers[0].0)
    }

    #[func]
    fn set_collision_layer(&self, layers: u32) {
        self.set_layers(0, layers);
    }

    #[func]
    fn get_collision_mask(&self) -> u32 {
        self.with(|data| data.layers[1].0)
    }

    #[func]
    fn set_collision_mask(&self, layers: u32) {
        self.set_layers(1, layers);
    }
}
