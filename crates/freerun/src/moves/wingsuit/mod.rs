//! The wingsuit: when it opens, what it hits, and the arcade model. The other model is in `aero`.

mod aero;

use super::shared::air_path::RISING;
use super::{mantle, substeps};
use crate::math::scalar::{self, decay, max, move_toward};
use crate::tuning::{choice, table};
use crate::{
    Appearance, Button, Character, Curve, Event, Game, Move, Name, Reason, Response, Rules, State,
    Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = "wingsuit";
/// Flight with at most this share of its speed up or down is level enough to step over a ledge.
const NEAR_LEVEL: f32 = 0.5;

choice! {
    /// What opens the wingsuit.
    Deploy {
        /// Holding glide in the air.
        Button = "button",
        /// Being in the air and not rising.
        Auto = "auto",
    }
}

choice! {
    /// How the wingsuit flies.
    WingsuitModel {
        /// An arcade glide along the look, drawn by three curves. It can gain energy.
        Curves = "curves",
        /// Lift and drag from the angle of attack. It never gains energy.
        Aero = "aero",
    }
}

table! {
    /// The `wingsuit` table.
    WingsuitTuning in "wingsuit" {
        /// Whether there is a wingsuit.
        enabled: bool = true;
        /// Whether it opens on the glide button or by itself.
        deploy: Deploy = Deploy::Button;
        /// Whether it flies by drawn curves or by lift and drag.
        model: WingsuitModel = WingsuitModel::Aero;
        /// Curves model: the airspeed it opens with.
        initial_speed: f32 = 5.0, "m/s", 0.0..=300.0;
        /// Curves model: the airspeed that each pitch tends to.
        speed_curve: Curve = Curve::from_defaults([[-45.0, 7.0], [0.0, 4.0], [45.0, -1.0]]), "m/s over °", -1000.0..=1000.0;
        /// Curves model: how fast it gets there at each pitch.
        rate_curve: Curve = Curve::from_defaults([[-45.0, 2.0], [0.0, 0.1], [45.0, 1.0]]), "m/s² over °", 0.0..=1000.0;
        /// Curves model: how fast it sinks at each airspeed.
        sink_curve: Curve = Curve::from_defaults([[0.0, 14.7], [2.25, 4.0], [7.0, 0.1225]]), "m/s over m/s", -1000.0..=1000.0;
        /// Curves model: what that sinking is multiplied by.
        sink_scale: f32 = 1.0, "", 0.0..=100.0;
        /// Curves model: how fast the effect of a push or a wind dies away.
        gust_rate: f32 = 1.5, "1/s", 0.0..=100.0;
        /// Aero model: the steady airspeed when looking level.
        trim_speed: f32 = 20.0, "m/s", 1.0..=300.0;
        /// Aero model: metres forward for each metre down when looking level.
        glide_ratio: f32 = 3.0, "", 0.5..=60.0;
        /// Aero model: the angle of attack past which a slow flyer with its nose up stalls.
        stall_angle: f32 = 35.0, "°", 1.0..=89.0;
        /// Aero model: the most lift, in multiples of the weight. More makes a flare tighter.
        max_load: f32 = 4.0, "", 1.0..=100.0;
        /// Aero model: the steepest bank in a turn.
        max_bank: f32 = 55.0, "°", 0.0..=85.0;
        /// How fast a third-person camera catches up in flight.
        camera_lag_rate: f32 = 5.0, "1/s", 0.1..=1000.0;
        /// How far behind a third-person camera is in flight.
        boom: f32 = 8.0, "m", 0.0..=100.0;
        /// Whether up and down are swapped in flight.
        invert_pitch: bool = false;
        /// How long the flying pose takes to blend in.
        pose_in_time: f32 = 1.0, "s", 0.0..=10.0;
        /// How long it takes to blend out.
        pose_out_time: f32 = 0.4, "s", 0.0..=10.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    airspeed: f32,
    /// What pushes and forces have added to the curves model's velocity.
    gust: Vec3,
    /// Degrees, positive to the left.
    bank: f32,
    /// Whether it touched a wall in the previous tick, so that one scrape is one impact.
    scraping: bool,
}

pub(super) struct Wingsuit;

impl<G: Game> Move<G> for Wingsuit {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.wingsuit.enabled
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let reason = match character.tuning().wingsuit.deploy {
            _ if character.is_grounded() => None,
            Deploy::Button => character.held(Button::Glide).then_some("held"),
            Deploy::Auto => {
                let rising = character.velocity().dot(character.up()) > RISING;
                (!rising && character.rise_to_come() < 0.01).then_some("not_rising")
            }
        };
        reason.filter(|_| !is_backing_off_an_edge(character))
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.moves().wingsuit.airspeed = character.tuning().wingsuit.initial_speed + 0.0;
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        match character.tuning().wingsuit.deploy {
            _ if character.is_grounded() => Some("landed"),
            Deploy::Button => (!character.held(Button::Glide)).then_some("released"),
            // Opening by itself must not cost the player coyote time or air jumps.
            Deploy::Auto => character.try_jump().then_some("jump"),
        }
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let model = character.tuning().wingsuit.model;
        let (start, before) = (character.state().position(), character.velocity());
        let (displacement, velocity) = match model {
            WingsuitModel::Curves => follow_curves(character),
            WingsuitModel::Aero => aero::fly(character),
        };
        let near_level = velocity.dot(character.up()).abs() <= NEAR_LEVEL * velocity.length();
        character.set_velocity(velocity);
        let response = match near_level {
            // Landing on the edge that it has just walked off, it would only walk off again.
            _ if character.has_just_left_ground() => Response::Climbing,
            true => Response::Skimming,
            false => Response::Glancing,
        };
        let wall = character.travel(displacement, response).wall;

        let was_scraping =
            std::mem::replace(&mut character.moves().wingsuit.scraping, wall.is_some());
        if let Some(wall) = wall.filter(|_| !was_scraping) {
            character.moves().wingsuit.airspeed *=
                scalar::min(character.velocity().length() / max(velocity.length(), 1e-6), 1.0);
            character.raise(Event::Impact {
                walkable: false,
                speed: wall.speed,
                normal: wall.normal,
            });
        }
        if let Some(normal) = character.state().ground().map(|ground| ground.normal) {
            character.raise(Event::Impact {
                walkable: true,
                speed: max(-velocity.dot(normal), 0.0),
                normal,
            });
            return Some("landed");
        }
        if model == WingsuitModel::Aero {
            aero::forbid_gain(
                character,
                before,
                start.to(character.state().position()),
                displacement,
            );
        }
        None
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.moves().wingsuit = Memory::default();
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        if character.tuning().wingsuit.model == WingsuitModel::Curves {
            // Not a sum of impulses, which would grow without end while a wall takes each one back.
            let airspeed = character.moves().wingsuit.airspeed;
            let calm = in_still_air(
                &character.tuning().wingsuit,
                airspeed,
                character.look(),
                character.up(),
            );
            character.moves().wingsuit.gust = (character.velocity() - calm).canonical();
        }
        None
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME
    }

    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {
        appearance.bank = state.moves.wingsuit.bank;
    }
}

/// The suit would fly such a character straight back onto the edge, to back off it again.
fn is_backing_off_an_edge<G: Game>(character: &mut Character<'_, G>) -> bool {
    let (body, forward) = (&character.tuning().body, character.forward());
    let (ahead, highest) = (forward * (2.0 * body.radius), body.radius + body.step_height);
    let Some(edge) = character.floor_at(ahead, -1e-3, highest) else { return false };
    let speed = character.velocity().dot(forward);
    // A belt may have carried it off its end, with no step of its own.
    speed < 0.0
        || speed + edge.surface.conveyor.dot(forward) < 0.0
            && character.floor_at(-ahead, -1e-3, highest).is_none()
}

/// The curves model's velocity without its gust.
fn in_still_air(suit: &WingsuitTuning, airspeed: f32, look: Vec3, up: Vec3) -> Vec3 {
    look * airspeed - up * (suit.sink_scale * suit.sink_curve.value(airspeed))
}

/// The curves model's displacement and final velocity for this tick.
fn follow_curves<G: Game>(character: &mut Character<'_, G>) -> (Vec3, Vec3) {
    let (suit, terminal) = (&character.tuning().wingsuit, character.tuning().fall.terminal_speed);
    let (up, look, pitch, force) =
        (character.up(), character.look(), character.input().pitch(), character.force());
    let (target, rate) = (max(suit.speed_curve.value(pitch), 0.0), suit.rate_curve.value(pitch));
    let velocity_at = |memory: &Memory| {
        let velocity = in_still_air(suit, memory.airspeed, look, up) + memory.gust;
        velocity + up * max(-terminal - velocity.dot(up), 0.0)
    };
    let (count, dt) = substeps(character, 60.0);
    let memory = &mut character.moves().wingsuit;
    let (mut displacement, mut velocity) = (Vec3::ZERO, velocity_at(memory));
    for _ in 0..count {
        memory.airspeed = move_toward(memory.airspeed, target, rate * dt) + 0.0;
        let gust = (memory.gust + force * dt) * decay(suit.gust_rate, dt);
        memory.gust = if gust.length() > 1e-4 {
            gust.clamp_length(crate::limits::MAX_SPEED).canonical()
        } else {
            Vec3::ZERO
        };
        let next = velocity_at(memory);
        displacement += (velocity + next) * (0.5 * dt);
        velocity = next;
    }
    (displacement, velocity)
}

pub(crate) fn curve_position<G: Game>(
    state: &State<G>,
    key: &str,
    rules: &Rules<G>,
) -> Option<f32> {
    match key {
        _ if rules.tuning().wingsuit.model != WingsuitModel::Curves => None,
        "wingsuit.speed_curve" | "wingsuit.rate_curve" => Some(state.last_input().pitch()),
        "wingsuit.sink_curve" => Some(state.moves.wingsuit.airspeed),
        _ => None,
    }
}
