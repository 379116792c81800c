//! What a move in JavaScript does with its character. Vectors and numbers come by the exchange.

use crate::exchange::{self, Writer};
use crate::{Result, report};
use freerun_script::{ScriptedCharacter, acting};
use wasm_bindgen::prelude::*;

/// Writes what `Actor.sense` reads.
#[wasm_bindgen]
pub fn act_sense() -> Result {
    Ok(acting(|character| {
        let (state, writer) = (character.state(), &mut Writer::default());
        writer.point(state.position()).vector(character.velocity()).vector(character.up());
        writer.vector(character.forward()).vector(character.look()).vector(character.wish());
        writer.name(state.mode()).number(character.is_grounded()).number(state.height());
        writer.number(character.dt()).number(state.tick() as f64);
    })?)
}

#[wasm_bindgen]
pub fn act_held(button: &str) -> Result<bool> {
    Ok(acting(|character| character.button_held(button))??)
}

#[wasm_bindgen]
pub fn act_pressed(button: &str) -> Result<bool> {
    Ok(acting(|character| character.button_pressed(button))??)
}

#[wasm_bindgen]
pub fn act_set_velocity() -> Result {
    Ok(acting(|character| character.set_velocity(exchange::vector(0)))?)
}

#[wasm_bindgen]
pub fn act_launch() -> Result {
    Ok(acting(|character| character.launch(exchange::vector(0)))?)
}

/// Returns whether it met a wall.
#[wasm_bindgen]
pub fn act_travel(response: &str) -> Result<bool> {
    Ok(acting(|character| character.travel_by(exchange::vector(0), response))??.wall.is_some())
}

/// Returns whether it met a wall.
#[wasm_bindgen]
pub fn act_stride() -> Result<bool> {
    Ok(acting(|character| character.stride_by(exchange::vector(0)))??.wall.is_some())
}

#[wasm_bindgen]
pub fn act_move_in_air() -> Result {
    Ok(acting(|character| character.move_in_air())?)
}

#[wasm_bindgen]
pub fn act_move_on_ground() -> Result {
    Ok(acting(|character| character.move_on_ground())?)
}

#[wasm_bindgen]
pub fn act_crouch(low: bool) -> Result {
    Ok(acting(|character| character.crouch(low))?)
}

#[wasm_bindgen]
pub fn act_scale_speed() -> Result {
    Ok(acting(|character| character.scale_speed(exchange::number(0) as f32))?)
}

#[wasm_bindgen]
pub fn act_apply(kind: &str, name: &str, numbers: &[f64]) -> Result {
    let effect = freerun_script::effect(kind, name, numbers)?;
    Ok(acting(|character| character.apply_checked(effect))??)
}

#[wasm_bindgen]
pub fn act_emit(name: &str, value: f64) -> Result {
    Ok(acting(|character| character.emit(name, value))??)
}

#[wasm_bindgen]
pub fn act_recall(name: &str) -> Result {
    Writer::default().value(acting(|character| character.game().get(name))??);
    Ok(())
}

#[wasm_bindgen]
pub fn act_remember(name: &str) -> Result {
    Ok(acting(|character| character.game().set(name, exchange::value()))??)
}

/// Reads an origin, a direction and a length.
#[wasm_bindgen]
pub fn act_cast_ray() -> Result<Option<String>> {
    let (origin, direction, length) =
        (exchange::point(0), exchange::vector(3), exchange::number(6));
    let hit = acting(|character| character.cast_ray(origin, direction, length as f32))?;
    Ok(hit.map(|hit| report::hit(&hit).to_string()))
}

#[wasm_bindgen]
pub fn act_nearby(reach: f32) -> Result<String> {
    let list = |contacts: &[_]| contacts.iter().map(report::contact).collect::<serde_json::Value>();
    Ok(acting(|character| list(character.nearby(reach)))?.to_string())
}
