//! Blink: a short, very fast, horizontal dash. It is never a teleport.

use super::{count_down, permits};
use crate::math::scalar::{max, min, parts};
use crate::tuning::{choice, table};
use crate::{Ability, Button, Character, Game, Move, Reason, Response, Tuning, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = Ability::Blink.name();
/// The dash is aimed anew after each piece this long, so that a wall deflects it alike at any tick rate.
const PIECE: f32 = 0.15;
/// A speed that is as good as none, in m/s, and still has a direction.
const STANDSTILL: f32 = 1e-3;

choice! {
    /// Which way a blink goes.
    BlinkDirection {
        /// The way that the character is travelling. Standing still, it is refused.
        Travel = "travel",
        /// The way of the stick, or of the look if the stick is centred.
        Stick = "stick",
    }
}

table! {
    /// The `blink` table.
    BlinkTuning in "blink" {
        /// Whether there is a blink.
        enabled: bool = true;
        /// How far it goes, if nothing is in the way.
        distance: f32 = 7.0, "m", 0.0..=1000.0;
        /// How fast it goes.
        speed: f32 = 70.0, "m/s", 0.1..=1000.0;
        /// The share of the earlier level velocity that it ends with.
        keep_speed: f32 = 1.0, "", 0.0..=10.0;
        /// How many are in hand.
        charges: u32 = 3, "", 0.0..=1000.0;
        /// How long each charge takes to come back, one after another.
        recharge: f32 = 3.0, "s", 0.0..=3600.0;
        /// The least level speed that gives it a direction. Below this it is refused, and costs nothing.
        min_speed: f32 = 0.5, "m/s", 0.001..=100.0;
        /// Whether it goes the way of travel, or of the stick and the look.
        direction: BlinkDirection = BlinkDirection::Travel;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Charges that have yet to come back.
    pub spent: u32,
    /// Ticks until the next does.
    pub recharge: u32,
    /// Ticks of the dash so far.
    ticks: u32,
    /// The level velocity that it started with.
    entry: Vec3,
    /// What impulses during the dash will add to its end.
    pushed: Vec3,
}

pub(super) struct Blink;

/// The distance still to go.
fn remaining<G: Game>(character: &Character<'_, G>) -> f32 {
    let blink = &character.tuning().blink;
    let left = blink.distance
        - blink.speed * character.rules().seconds(character.state().moves.blink.ticks);
    if left > 1e-4 { left } else { 0.0 }
}

/// The velocity that gives the dash its direction, and that it ends with.
fn entry_velocity<G: Game>(character: &Character<'_, G>) -> Vec3 {
    let velocity = character.level(character.velocity());
    if character.tuning().blink.direction == BlinkDirection::Travel {
        return velocity;
    }
    let direction = character.wish().try_normalize().unwrap_or(character.forward());
    // A run is turned with it, but greater speeds only count for their part along it.
    let turned = min(velocity.length(), character.top_speed());
    direction * max(max(velocity.dot(direction), turned), STANDSTILL)
}

fn resume<G: Game>(character: &mut Character<'_, G>) {
    let Memory { entry, pushed, .. } = character.moves().blink;
    let velocity = character.level(entry) * character.tuning().blink.keep_speed + pushed;
    character.set_velocity(if character.is_grounded() {
        character.onto_ground(velocity, velocity)
    } else {
        velocity
    });
}

impl<G: Game> Move<G> for Blink {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.blink.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        let (rules, recharge) = (character.rules(), character.tuning().blink.recharge);
        let memory = &mut character.moves().blink;
        count_down(&mut memory.recharge);
        if memory.spent > 0 && memory.recharge == 0 {
            memory.spent -= 1;
            memory.recharge = if memory.spent > 0 { rules.ticks(recharge) } else { 0 };
        }
        if character.state().mode() == NAME
            && remaining(character) > 0.0
            && character.pressed(Button::Blink)
        {
            permits(character, Ability::Blink, &[(true, "busy")]);
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if !character.take_press(Button::Blink) {
            return None;
        }
        let blink = &character.tuning().blink;
        let is_aimless = blink.direction == BlinkDirection::Travel
            && character.level(character.velocity()).length() < blink.min_speed;
        let objections = [
            (character.moves().blink.spent >= blink.charges, "no_charges"),
            (is_aimless, "too_slow"),
        ];
        permits(character, Ability::Blink, &objections).then_some("pressed")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        let entry = entry_velocity(character).canonical();
        let full = character.rules().ticks(character.tuning().blink.recharge);
        let Memory { spent, recharge, .. } = character.moves().blink;
        let recharge = if spent == 0 { full } else { recharge };
        character.moves().blink =
            Memory { spent: spent + 1, recharge, ticks: 0, entry, pushed: Vec3::ZERO };
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        (remaining(character) == 0.0).then_some("finished")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let speed = character.tuning().blink.speed;
        let direction = character.level(character.state().moves.blink.entry).normalize_or_zero();
        let distance = min(speed * character.dt(), remaining(character));
        let pieces = parts(distance, PIECE);
        for _ in 0..pieces {
            character.set_velocity(direction * speed);
            if character.is_grounded() {
                character.stride(direction * (distance / pieces as f32));
            } else {
                character.travel(direction * (distance / pieces as f32), Response::Upright);
            }
        }
        character.moves().blink.ticks += 1;
        if remaining(character) == 0.0 {
            resume(character);
        }
        None
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        if remaining(character) > 0.0 {
            resume(character);
        }
        let Memory { spent, recharge, .. } = character.moves().blink;
        character.moves().blink = Memory { spent, recharge, ..Memory::default() };
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, character: &mut Character<'_, G>, impulse: Vec3) -> Option<Reason> {
        if character.is_velocity_dictated() {
            // With no dash left, it ends without going back to the earlier velocity.
            character.moves().blink.ticks = u32::MAX;
            return Some("pushed");
        }
        let memory = &mut character.moves().blink;
        memory.pushed =
            (memory.pushed + impulse).clamp_length(crate::limits::MAX_SPEED).canonical();
        None
    }
}
