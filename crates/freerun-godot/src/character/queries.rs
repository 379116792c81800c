//! What a script can ask about a character, as of the latest physics frame.

use super::{Data, FreerunCharacter3D, Role};
use crate::convert::IntoGodot;
use freerun::{BodyKey, Vec3};
use freerun_script::{CUES, Memory, STATUS, cue};
use godot::prelude::*;

impl Data {
    fn node_of(&self, body: BodyKey) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.scene.as_ref()?.mirror.borrow().owner(body)?).ok()
    }

    fn wall_normal(&self) -> Option<Vec3> {
        let seen = &self.seen[1];
        let floor = self.tuning_now().body.max_slope.to_radians().cos();
        let mut normals = self.contacts.iter().map(|contact| contact.normal);
        seen.wall_normal
            .or_else(|| normals.find(|normal| normal.dot(seen.up()).abs() < floor - 1e-3))
    }
}

#[godot_api(secondary)]
impl FreerunCharacter3D {
    /// Whether it stands on anything.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.with(|data| data.seen[1].grounded)
    }

    /// Whether it runs on a wall or has just moved into one. A client knows only of the first.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.with(|data| data.wall_normal().is_some())
    }

    /// The direction out of the floor, or zero.
    #[func]
    fn get_floor_normal(&self) -> Vector3 {
        self.with(|data| data.seen[1].ground_normal.unwrap_or_default().godot())
    }

    /// The direction out of the wall, or zero.
    #[func]
    fn get_wall_normal(&self) -> Vector3 {
        self.with(|data| data.wall_normal().unwrap_or_default().godot())
    }

    /// The node that it stands on, or null.
    #[func]
    fn get_floor_node(&self) -> Option<Gd<Node3D>> {
        self.with(|data| data.node_of(data.state.as_ref()?.ground()?.id.body))
    }

    /// The `surface_tag` of what it stands on, or 0.
    #[func]
    fn get_floor_tag(&self) -> u32 {
        self.with(|data| Some(data.state.as_ref()?.ground()?.surface.tag)).unwrap_or(0)
    }

    /// The velocity of the platform or the conveyor that carries it.
    #[func]
    fn get_platform_velocity(&self) -> Vector3 {
        self.with(|data| data.seen[1].base_velocity.godot())
    }

    /// The direction from its feet to its head.
    #[func]
    fn get_up_direction(&self) -> Vector3 {
        self.with(|data| data.seen[1].up().godot())
    }

    /// The direction that it looks along.
    #[func]
    fn get_look_direction(&self) -> Vector3 {
        self.with(|data| {
            let mut seen = data.seen[1].clone();
            if !matches!(data.role, Role::Guest | Role::Remote) {
                (seen.yaw, seen.pitch) = (data.controls.yaw, data.controls.pitch);
            }
            (seen.look() * -Vec3::Z).godot()
        })
    }

    /// The height of its capsule now, which is less while it crouches.
    #[func]
    fn get_height(&self) -> f32 {
        self.with(|data| data.seen[1].height)
    }

    /// What it ran into or stood on. Each has a `collider`, a `position`, a `normal` and a `speed`
    /// into it. A client has none.
    #[func]
    fn get_contacts(&self) -> Array<VarDictionary> {
        self.with(|data| {
            let describe = |contact: &freerun::Contact| {
                let mut entry = VarDictionary::new();
                entry.set("collider", &data.node_of(contact.id.body).to_variant());
                entry.set("position", contact.point.godot());
                entry.set("normal", contact.normal.godot());
                entry.set("speed", contact.speed);
                entry
            };
            data.contacts.iter().map(describe).collect()
        })
    }

    /// A number for an `AnimationTree`, smooth on every frame: one of `get_cues()`, or the weight,
    /// from 0 to 1, of the mode or the clip of this name.
    #[func]
    fn get_cue(&self, cue_name: GString) -> f32 {
        self.with(|data| cue(data.watch().cues(), &cue_name.to_string()))
    }

    /// The built-in cues by name, such as `airborne`, `crouch` and `stick_forward`.
    #[func]
    fn get_cues(&self) -> VarDictionary {
        self.with(|data| {
            let (cues, mut all) = (data.watch().cues(), VarDictionary::new());
            CUES.iter().for_each(|(name, read)| all.set(*name, read(cues)));
            all
        })
    }

    /// The points to draw the grappling rope through, from the character to the hook, or none.
    #[func]
    fn get_rope_points(&self) -> PackedVector3Array {
        self.with(|data| {
            data.watch()
                .cues()
                .rope
                .iter()
                .flat_map(|rope| rope.points())
                .map(IntoGodot::godot)
                .collect()
        })
    }

    /// The charges and timers of the abilities, such as `blink_charges`, for a HUD.
    #[func]
    fn get_status(&self) -> VarDictionary {
        self.with(|data| {
            let status =
                data.state.as_ref().map(|state| state.status(&data.rules)).unwrap_or_default();
            let mut all = VarDictionary::new();
            STATUS.iter().for_each(|(name, read)| all.set(*name, read(&status)));
            all
        })
    }

    /// What a `FreerunMove` remembers. Of another player, a client knows only what is `shown`.
    #[func]
    fn get_memory(&self, key: GString) -> Variant {
        self.change(|data| {
            let key = key.to_string();
            let waiting = data.memories.iter().rfind(|(name, _)| *name == key);
            let value = match (waiting, &data.state) {
                (Some((_, value)), _) => *value,
                (None, Some(state)) => state.game.get(&key)?,
                (None, None) if data.role == Role::Remote => data.seen[1].game.get(&key)?,
                (None, None) => Memory::default().get(&key)?,
            };
            Ok(value.godot())
        })
    }

    /// A hash of its whole state, as `freerun sim` prints it. It is empty until the first physics frame.
    #[func]
    fn get_state_hash(&self) -> GString {
        self.with(|data| {
            data.state.as_ref().map(|state| GString::from(&format!("{:016x}", state.hash())))
        })
        .unwrap_or_default()
    }

    /// Online, its player's id. Otherwise 0.
    #[func]
    fn get_player_id(&self) -> i64 {
        self.with(|data| data.player)
    }

    /// Whether it is offline, or is the character of the person who plays at this machine.
    #[func]
    fn is_local(&self) -> bool {
        self.with(|data| data.role.is_local())
    }

    /// Its body in Godot's physics, for a ray to exclude. It is valid while the node is in the tree.
    #[func]
    fn get_rid(&self) -> Rid {
        self.actor.presence.borrow().as_ref().map_or(Rid::Invalid, |presence| presence.body)
    }
}
