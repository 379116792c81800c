//! `FreerunStep`: the character, as a move in GDScript sees it.

use crate::convert::{IntoGodot, memory_value, number, point, text, vector};
use crate::errors::{Outcome, attempt};
use freerun::{Character, Surface, Travelled, Vec3};
use freerun_script::{Scripted, ScriptedCharacter, acting, effect};
use godot::prelude::*;

/// Further than this, in metres, a search for what is near would gather a whole level.
const LONGEST_REACH: f32 = 10.0;

/// A character in the middle of a physics frame. It works only inside the methods of a `FreerunMove`.
///
/// There is no way to set its position: it moves by `travel` and `stride`, so it cannot end in a wall.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct FreerunStep {
    /// The velocity, relative to whatever it rides.
    #[var(get, set)]
    velocity: PhantomVar<Vector3>,
    /// The length of the tick, in seconds.
    #[var(get, no_set)]
    delta: PhantomVar<f32>,
    /// Where the feet are.
    #[var(get, no_set)]
    position: PhantomVar<Vector3>,
    /// The direction from the feet to the head.
    #[var(get, no_set)]
    up: PhantomVar<Vector3>,
    /// The direction that the player looks along.
    #[var(get, no_set)]
    look: PhantomVar<Vector3>,
    /// That direction, made level.
    #[var(get, no_set)]
    forward: PhantomVar<Vector3>,
    /// The stick as a level vector in the world, at most 1 long.
    #[var(get, no_set)]
    wish: PhantomVar<Vector3>,
    /// The move that is moving it.
    #[var(get, no_set)]
    mode: PhantomVar<StringName>,
}

fn change<T: Default>(action: impl FnOnce(&mut Character<'_, Scripted>) -> Outcome<T>) -> T {
    attempt(|| acting(action)?)
}

fn with<T: Default>(action: impl FnOnce(&mut Character<'_, Scripted>) -> T) -> T {
    change(|character| Ok(action(character)))
}

fn finite(name: &str, given: Vector3) -> Outcome<Vec3> {
    Ok(given.is_finite().then(|| vector(given)).ok_or_else(|| format!("{name} must be finite"))?)
}

fn wall(travelled: Travelled) -> Vector3 {
    travelled.wall.map_or(Vector3::ZERO, |wall| wall.normal.godot())
}

fn describe(position: Vector3, normal: Vec3, distance: f32, surface: Surface) -> VarDictionary {
    let mut found = VarDictionary::new();
    found.set("position", position);
    found.set("normal", normal.godot());
    found.set("distance", distance);
    found.set("surface_tag", surface.tag);
    found
}

#[godot_api]
impl FreerunStep {
    /// Whether a button is held.
    #[func]
    fn is_held(&self, button: GString) -> bool {
        change(|character| Ok(character.button_held(&button.to_string())?))
    }

    /// Whether a button went down in this tick.
    #[func]
    fn is_just_pressed(&self, button: GString) -> bool {
        change(|character| Ok(character.button_pressed(&button.to_string())?))
    }

    /// Whether it stands on anything.
    #[func]
    fn is_on_floor(&self) -> bool {
        with(|character| character.is_grounded())
    }

    /// What this character remembers under a name in a move's `memory`.
    #[func]
    fn get_memory(&self, key: GString) -> Variant {
        change(|character| Ok(character.game().get(&key.to_string())?.godot()))
    }

    /// Changes what it remembers, to a value of the same type.
    #[func]
    fn set_memory(&self, key: GString, value: Variant) {
        let key = key.to_string();
        change(|character| Ok(character.game().set(&key, memory_value(&key, &value)?)?));
    }

    /// Moves off the ground, sliding along what is hit, and may land. Returns the normal of a wall that
    /// it hit, or zero. The response is `upright`, `glancing`, `skimming` or `climbing`.
    #[func]
    fn travel(
        &self,
        displacement: Vector3,
        #[opt(default = "upright")] response: GString,
    ) -> Vector3 {
        change(|character| {
            Ok(wall(character.travel_by(vector(displacement), &response.to_string())?))
        })
    }

    /// Moves along the ground, over slopes and steps. Returns the normal of a wall that it hit, or zero.
    #[func]
    fn stride(&self, displacement: Vector3) -> Vector3 {
        change(|character| Ok(wall(character.stride_by(vector(displacement))?)))
    }

    /// Falls and steers for this tick, as the `air` mode does.
    #[func]
    fn move_in_air(&self) {
        with(|character| character.move_in_air());
    }

    /// Walks for this tick, as the `walk` mode does.
    #[func]
    fn move_on_ground(&self) {
        with(|character| character.move_on_ground());
    }

    /// Takes it off the ground, with this velocity.
    #[func]
    fn launch(&self, velocity: Vector3) {
        change(|character| finite("velocity", velocity).map(|velocity| character.launch(velocity)));
    }

    /// Jumps if the player has asked to and may. A move that sees it succeed should end.
    #[func]
    fn try_jump(&self) -> bool {
        with(|character| character.try_jump())
    }

    /// Uses up a press of jump, for a move that answers it in its own way. Returns whether there was one.
    #[func]
    fn take_jump(&self) -> bool {
        with(|character| character.take_jump())
    }

    /// Crouches, or stands if there is room.
    #[func]
    fn crouch(&self, low: bool) {
        with(|character| character.crouch(low));
    }

    /// Multiplies walking speeds for this tick. Call it from `_prepare`.
    #[func]
    fn scale_speed(&self, factor: f32) {
        with(|character| character.scale_speed(factor));
    }

    /// Applies an effect at once, such as `apply_effect("force", ["jet", up * 30, delta])`.
    #[func]
    fn apply_effect(&self, kind: GString, arguments: VarArray) {
        change(|character| {
            let (mut name, mut numbers) = (String::new(), Vec::new());
            for argument in arguments.iter_shared() {
                match (text(&argument), argument.try_to(), number(&argument)) {
                    (Some(text), ..) => name = text,
                    (_, Ok(vector), _) => numbers.extend(point(vector).to_array()),
                    (.., Some(number)) => numbers.push(number),
                    _ => return Err(format!("{kind} cannot take {argument}").into()),
                }
            }
            Ok(character.apply_checked(effect(&kind.to_string(), &name, &numbers)?)?)
        });
    }

    /// Has the character emit `move_event`. Online it does so once, however often the tick is run.
    #[func]
    fn emit_event(&self, event: GString, #[opt(default = 0.0)] value: f64) {
        change(|character| Ok(character.emit(&event.to_string(), value)?));
    }

    /// The first thing that a ray hits, or an empty dictionary. It has a `position`, a `normal`, a
    /// `distance` and a `surface_tag`. `offset` is from the feet to where the ray starts.
    #[func]
    fn cast_ray(&self, offset: Vector3, ray: Vector3) -> VarDictionary {
        change(|character| {
            let (origin, ray) = (
                character.state().position().offset(finite("offset", offset)?),
                finite("ray", ray)?,
            );
            let hit = character.cast_ray(origin, ray, ray.length());
            Ok(hit
                .map(|hit| describe(hit.point.godot(), hit.normal, hit.distance, hit.surface))
                .unwrap_or_default())
        })
    }

    /// What is within `reach` metres of the capsule, at most 10. Each has the keys of `cast_ray`.
    #[func]
    fn get_nearby(&self, reach: f32) -> Array<VarDictionary> {
        change(|character| {
            if !(0.0..=LONGEST_REACH).contains(&reach) {
                return Err(format!("reach must be from 0 to {LONGEST_REACH}, not {reach}").into());
            }
            let near = character.nearby(reach).iter();
            Ok(near
                .map(|near| describe(near.point.godot(), near.normal, near.gap, near.surface))
                .collect())
        })
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        with(|character| character.velocity().godot())
    }

    #[func]
    fn set_velocity(&self, velocity: Vector3) {
        change(|character| {
            finite("velocity", velocity).map(|velocity| character.set_velocity(velocity))
        });
    }

    #[func]
    fn get_delta(&self) -> f32 {
        with(|character| character.dt())
    }

    #[func]
    fn get_position(&self) -> Vector3 {
        with(|character| character.state().position().godot())
    }

    #[func]
    fn get_up(&self) -> Vector3 {
        with(|character| character.up().godot())
    }

    #[func]
    fn get_look(&self) -> Vector3 {
        with(|character| character.look().godot())
    }

    #[func]
    fn get_forward(&self) -> Vector3 {
        with(|character| character.forward().godot())
    }

    #[func]
    fn get_wish(&self) -> Vector3 {
        with(|character| character.wish().godot())
    }

    #[func]
    fn get_mode(&self) -> StringName {
        with(|character| character.state().mode().godot())
    }
}
