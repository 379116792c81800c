//! `FreerunCamera3D`: shows a character's view cues, and turns its look.

use crate::character::{Data, FreerunCharacter3D, Role, add_missing_actions};
use crate::convert::IntoGodot;
use freerun::Pose;
use godot::classes::input::MouseMode;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    Camera3D, Engine, ICamera3D, Input, InputEvent, InputEventMouseButton, InputEventMouseMotion,
};
use godot::prelude::*;

/// How far the third-person camera keeps from walls, in metres.
const WALL_CLEARANCE: f32 = 0.2;
/// How fast it backs out once a wall has passed, in 1/s. It comes in at once.
const BOOM_RATE: f32 = 8.0;

/// A first- or third-person camera for a `FreerunCharacter3D`, smooth at any frame rate.
///
/// Make it a child of the character. Online, it removes itself from the characters of other players.
#[derive(GodotClass)]
#[class(init, base = Camera3D)]
pub struct FreerunCamera3D {
    /// The character to follow. With none, the nearest above it in the tree.
    #[export(node_path = ("FreerunCharacter3D"))]
    character: NodePath,
    /// Whether it orbits the character, keeping out of walls, or looks through its eyes.
    #[export]
    third_person: bool,
    /// Whether a click captures the mouse, which then turns the look until `ui_cancel` is pressed.
    #[export]
    #[init(val = true)]
    capture_mouse: bool,
    /// Degrees for each pixel that the captured mouse moves.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    #[init(val = 0.12)]
    mouse_sensitivity: f32,
    /// Degrees per second at a full push of the `look_` actions.
    #[export(range = (0.0, 720.0, or_greater))]
    #[init(val = 180.0)]
    stick_sensitivity: f32,
    boom: Option<f32>,
    base: Base<Camera3D>,
}

/// Places a node that is set on every frame, which Godot must then not interpolate again.
pub fn place_each_frame(node: &mut Gd<Node3D>, transform: Transform3D) {
    if node.get_physics_interpolation_mode() != PhysicsInterpolationMode::OFF {
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    }
    if !node.is_set_as_top_level() {
        node.set_as_top_level(true);
    }
    node.set_global_transform(transform);
}

#[godot_api]
impl ICamera3D for FreerunCamera3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::READY => self.begin(),
            Node3DNotification::PROCESS => self.follow(),
            _ => {}
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let mut input = Input::singleton();
        if !self.base().is_current() {
            return;
        }
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            if input.get_mouse_mode() == MouseMode::CAPTURED {
                let pixels = motion.get_screen_relative();
                self.with_character(|data| turn(data, -pixels * self.mouse_sensitivity));
            }
        } else if self.capture_mouse && event.is_action_pressed("ui_cancel") {
            input.set_mouse_mode(MouseMode::VISIBLE);
        } else if self.capture_mouse
            && event.is_pressed()
            && event.try_cast::<InputEventMouseButton>().is_ok()
        {
            input.set_mouse_mode(MouseMode::CAPTURED);
        }
    }
}

impl FreerunCamera3D {
    fn with_character<T>(&self, action: impl FnOnce(&mut Data) -> T) -> Option<T> {
        let character: Gd<FreerunCharacter3D> = match self.character.is_empty() {
            true => std::iter::successors(self.base().get_parent(), |node| node.get_parent())
                .find_map(|node| node.try_cast().ok())?,
            false => self.base().try_get_node_as(&self.character)?,
        };
        let actor = character.bind().actor.clone();
        let mut data = actor.data.try_borrow_mut().ok()?;
        Some(action(&mut data))
    }

    fn begin(&mut self) {
        add_missing_actions();
        self.base_mut().set_process(true);
        match self.with_character(|data| data.role) {
            None => godot_warn!(
                "Freerun: {} has no FreerunCharacter3D to follow",
                self.base().get_path()
            ),
            Some(Role::Host | Role::Predicted) => self.base_mut().make_current(),
            Some(role) if !role.is_local() && self.character.is_empty() => {
                self.base_mut().queue_free()
            }
            Some(_) => {}
        }
    }

    fn follow(&mut self) {
        let delta = self.base().get_process_delta_time() as f32;
        let stick =
            Input::singleton().get_vector("look_right", "look_left", "look_down", "look_up");
        let is_current = self.base().is_current();
        let shot = self.with_character(|data| {
            if is_current {
                turn(data, stick * (self.stick_sensitivity * delta));
            }
            self.shot(data, delta)
        });
        if let Some((pose, boom)) = shot.flatten() {
            self.boom = boom;
            let mut node = self.to_gd().upcast();
            let _reentrant = self.base_mut();
            place_each_frame(&mut node, pose.godot());
        }
    }

    /// Where the camera is, and in third person how long its boom is.
    fn shot(&self, data: &mut Data, delta: f32) -> Option<(Pose, Option<f32>)> {
        let scene = data.scene.clone()?;
        let cues = *data.watch().cues();
        if !self.third_person {
            return Some((cues.eye, None));
        }
        let clear = cues.clear_boom(
            &*scene.world.borrow(),
            scene.moment.get(),
            data.layers[1],
            WALL_CLEARANCE,
        );
        let eased = |boom: f32| clear + (boom.min(clear) - clear) * (-BOOM_RATE * delta).exp();
        let boom = self.boom.map_or(clear, eased);
        Some((cues.chase_camera(boom), Some(boom)))
    }
}

/// Turns the look by degrees to the left and upward.
fn turn(data: &mut Data, degrees: Vector2) {
    if data.use_input_map && data.role.is_local() && degrees.is_finite() {
        let up = if data.watch().cues().invert_pitch { -degrees.y } else { degrees.y };
        data.controls.yaw = (data.controls.yaw + degrees.x) % 360.0;
        data.controls.pitch = (data.controls.pitch + up).clamp(-90.0, 90.0);
    }
}
