//! The character nodes that a server or a client makes, one for each player.

use crate::character::{Actor, FreerunCharacter3D, Role};
use crate::convert::IntoGodot;
use crate::driver;
use crate::errors::Outcome;
use crate::scene::Scene;
use freerun::Appearance;
use freerun_net::PlayerId;
use freerun_script::Scripted;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Cast {
    /// The server's or the client's node.
    pub parent: InstanceId,
    template: Option<Gd<PackedScene>>,
    scene: Rc<Scene>,
    members: BTreeMap<PlayerId, (InstanceId, Rc<Actor>)>,
}

/// GDScript's integers are signed.
pub fn id_of(player: PlayerId) -> i64 {
    player.0 as i64
}

impl Cast {
    pub fn new(
        parent: InstanceId,
        template: Option<Gd<PackedScene>>,
        scene: Rc<Scene>,
    ) -> Outcome<Self> {
        if let Some(template) = &template {
            instantiate(template)
                .ok_or("the root of character_scene must be a FreerunCharacter3D")?
                .free();
        }
        Ok(Self { parent, template, scene, members: BTreeMap::new() })
    }

    pub fn actors(&self) -> impl Iterator<Item = (PlayerId, &Rc<Actor>)> {
        self.members.iter().map(|(player, (_, actor))| (*player, actor))
    }

    pub fn actor(&self, player: PlayerId) -> Option<&Rc<Actor>> {
        self.members.get(&player).map(|(_, actor)| actor)
    }

    pub fn node(&self, player: PlayerId) -> Option<Gd<FreerunCharacter3D>> {
        Gd::try_from_instance_id(self.members.get(&player)?.0).ok()
    }

    pub fn nodes(&self) -> Array<Gd<FreerunCharacter3D>> {
        self.members.keys().filter_map(|player| self.node(*player)).collect()
    }

    /// Shows a player's next appearance, with a new node if it has none.
    pub fn show(&mut self, player: PlayerId, role: Role, seen: Appearance<Scripted>) -> Rc<Actor> {
        let actor = self.actor(player).cloned().unwrap_or_else(|| self.add(player, role, &seen));
        actor.data.borrow_mut().see(seen);
        actor
    }

    fn add(&mut self, player: PlayerId, role: Role, seen: &Appearance<Scripted>) -> Rc<Actor> {
        let mut node = self
            .template
            .as_ref()
            .and_then(instantiate)
            .unwrap_or_else(FreerunCharacter3D::new_alloc);
        node.set_name(&id_of(player).to_string());
        node.set_position(seen.position.godot());
        if role.is_on_client() {
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        let actor = node.bind().actor.clone();
        {
            let mut data = actor.data.borrow_mut();
            (data.role, data.player, data.scene) = (role, id_of(player), Some(self.scene.clone()));
            data.seen[1] = seen.clone();
        }
        self.members.insert(player, (node.instance_id(), actor.clone()));
        let parent = self.parent;
        driver::later(move || {
            let Ok(mut parent) = Gd::<Node>::try_from_instance_id(parent) else {
                return node.queue_free();
            };
            if node.is_instance_valid() {
                parent.add_child(&node);
            }
            if node.is_instance_valid() && parent.is_instance_valid() {
                parent.emit_signal("character_added", vslice![node]);
            }
        });
        actor
    }

    /// Frees the nodes of the players who no longer have a character.
    pub fn retain(&mut self, mut keep: impl FnMut(PlayerId) -> bool) {
        let parent = self.parent;
        for (_, (node, _)) in self.members.extract_if(.., |player, _| !keep(*player)) {
            driver::later(move || {
                let Ok(mut node) = Gd::<Node>::try_from_instance_id(node) else { return };
                node.queue_free();
                // Its player may be back before it is gone, and needs the name.
                node.set_name("Leaving");
                if let Ok(mut parent) = Gd::<Node>::try_from_instance_id(parent) {
                    parent.emit_signal("character_removed", vslice![node]);
                }
            });
        }
    }
}

impl Drop for Cast {
    fn drop(&mut self) {
        self.retain(|_| false);
    }
}

fn instantiate(template: &Gd<PackedScene>) -> Option<Gd<FreerunCharacter3D>> {
    template.instantiate()?.try_cast().map_err(Gd::free).ok()
}
