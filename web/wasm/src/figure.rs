//! What is drawn of a character, whether it is simulated here or comes from a server.

use crate::Result;
use crate::exchange::{self, Writer};
use crate::world::RawWorld;
use freerun::{Appearance, Layers, Moment, Rules, State, View};
use freerun_script::Scripted;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawFigure {
    view: View,
    seen: Appearance<Scripted>,
    layers: Option<Layers>,
}

/// Writes what `Figure.readMotion` reads.
pub fn write_motion(state: &State<Scripted>, writer: &mut Writer) {
    writer.point(state.position()).vector(state.velocity());
    writer.name(state.mode()).number(state.is_grounded()).number(state.height());
}

impl RawFigure {
    /// Advances the cues, and writes what `Figure.readFrame` reads. Only a character of one's own has a `state`.
    pub(crate) fn show(
        &mut self,
        seen: Appearance<Scripted>,
        state: Option<&State<Scripted>>,
        rules: &Rules<Scripted>,
        seconds: f32,
    ) {
        let writer = &mut Writer::default();
        match state {
            Some(state) => write_motion(state, writer),
            None => {
                writer.point(seen.position).vector(seen.velocity);
                writer.name(seen.mode).number(seen.grounded).number(seen.height);
            }
        }
        let status = state.map(|state| state.status(rules)).unwrap_or_default();
        writer.number(status.blink_charges).numbers(&[
            status.blink_recharge,
            status.stim_remaining,
            status.stim_cooldown,
            status.slide_jump_cooldown,
        ]);

        let cues = self.view.update(&seen, rules.for_profile(seen.profile).tuning(), seconds);
        let weights = cues.weights;
        writer.pose(cues.eye).pose(cues.body).pose(cues.pivot);
        writer.numbers(&[cues.eye_height, cues.roll, cues.boom, cues.mode_time, cues.clip_time]);
        writer.numbers(&cues.stick).number(cues.invert_pitch).name(cues.clip);
        writer.number((seen.velocity - seen.base_velocity).length());
        writer.numbers(&[
            weights.airborne,
            weights.crouch,
            weights.slide,
            weights.wall_left,
            weights.wall_right,
            weights.swing,
            weights.fly,
            weights.mantle,
            weights.blink,
        ]);
        let points = || cues.rope.iter().flat_map(|rope| rope.points());
        writer.number(cues.rope.is_some_and(|rope| rope.attached));
        writer.number(cues.rope.map_or(0.0, |rope| rope.slack)).number(points().count() as u32);
        points().fold(writer, Writer::point);
        (self.seen, self.layers) = (seen, state.map(State::collides_with));
    }
}

#[wasm_bindgen]
impl RawFigure {
    pub fn empty() -> Self {
        Self::default()
    }

    /// Writes the weight of a mode or a clip.
    pub fn weight(&self, name: &str) {
        Writer::default().number(self.view.cues().weight(name));
    }

    /// Reads a camera's radius, and writes its pose.
    pub fn chase_camera(&self, world: &RawWorld) {
        let (cues, layers) = (self.view.cues(), self.layers.unwrap_or(Layers::ALL));
        let moment = Moment::new(world.shown.round() as u64, world.now.tick_rate);
        let boom = cues.clear_boom(&world.world, moment, layers, exchange::number(0) as f32);
        Writer::default().pose(cues.chase_camera(boom));
    }

    /// Writes a value of the memory that other players see.
    pub fn recall(&self, name: &str) -> Result {
        Writer::default().value(self.seen.game.get(name)?);
        Ok(())
    }
}
