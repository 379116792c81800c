//! Mantling: climbing onto a ledge that a jump would not clear.

use super::count_down;
use crate::math::scalar::max;
use crate::tuning::table;
use crate::{Character, Climb, ClimbProgress, Game, Move, Reason, Tuning, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = "mantle";
/// After a climb fails, no other starts for this long, or a push could never knock anyone off.
const RETRY_DELAY: f32 = 0.3;

table! {
    /// The `mantle` table.
    MantleTuning in "mantle" {
        /// Whether pushing at a ledge in the air climbs it.
        enabled: bool = true;
        /// How near the capsule the ledge must be.
        reach: f32 = 0.35, "m", 0.0..=10.0;
        /// How long the climb takes.
        duration: f32 = 0.4, "s", 0.01..=10.0;
        /// The greatest height of the top above the feet.
        max_height: f32 = 2.0, "m", 0.0..=50.0;
        /// How far from square to the ledge the stick may point.
        max_angle: f32 = 45.0, "°", 0.0..=90.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    climb: Option<Climb>,
    /// Ticks until another may start.
    delay: u32,
}

pub(super) struct Mantle;

impl<G: Game> Move<G> for Mantle {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.mantle.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.moves().mantle.delay);
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if character.is_grounded() || character.moves().mantle.delay > 0 {
            return None;
        }
        let (body, mantle) = (&character.tuning().body, &character.tuning().mantle);
        let wall =
            character.faced_wall(mantle.reach, mantle.max_angle, |wall| !wall.surface.no_mantle)?;
        // What the jump will clear by itself is left to it.
        let lowest = max(body.step_height, character.rise_to_come());
        character.moves().mantle.climb =
            Some(character.find_climb(&wall, lowest, mantle.max_height)?);
        Some("ledge")
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let ticks = character.rules().ticks(character.tuning().mantle.duration);
        character
            .moves()
            .mantle
            .climb
            .is_none_or(|climb| climb.ticks() >= ticks)
            .then_some("finished")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let mut climb = character.moves().mantle.climb?;
        let progress = character.follow_climb(&mut climb, character.tuning().mantle.duration);
        character.moves().mantle.climb = Some(climb);
        match progress {
            ClimbProgress::Climbing | ClimbProgress::Finished => None,
            failed => Some(failed.reason()),
        }
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        let delay = if reason == "finished" { 0 } else { character.rules().ticks(RETRY_DELAY) };
        character.moves().mantle = Memory { climb: None, delay };
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }
}
