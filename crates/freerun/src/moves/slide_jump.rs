//! The high jump out of a slide: a modifier that answers the jump button first.

use super::{air, count_down, permits, slide, walk};
use crate::tuning::table;
use crate::{Ability, Character, Event, Game, Move, Tuning, Vec3};
use serde::{Deserialize, Serialize};

const NAME: &str = Ability::SlideJump.name();

table! {
    /// The `slide_jump` table.
    SlideJumpTuning in "slide_jump" {
        /// Whether a jump out of a slide is boosted.
        enabled: bool = true;
        /// The speed added along the normal of the floor that was slid on.
        impulse: f32 = 6.0, "m/s", 0.0..=300.0;
        /// How long after a slide it still works.
        grace: f32 = 0.2, "s", 0.0..=10.0;
        /// How long after one the next is an ordinary jump.
        cooldown: f32 = 5.0, "s", 0.0..=3600.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub cooldown: u32,
    recent: Option<RecentSlide>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct RecentSlide {
    /// Ticks for which it still counts.
    grace: u32,
    velocity: Vec3,
    normal: Vec3,
    /// A teleport since then ends the grace.
    teleports: u8,
}

pub(super) struct SlideJump;

/// The slide that a jump in this tick would be out of.
fn recent_slide<G: Game>(character: &Character<'_, G>) -> Option<RecentSlide> {
    let state = character.state();
    if let Some(ground) = state.ground().filter(|_| state.mode() == slide::NAME) {
        let grace = character.rules().ticks(character.tuning().slide_jump.grace);
        return Some(RecentSlide {
            grace,
            velocity: state.velocity().canonical(),
            normal: ground.normal,
            teleports: state.teleports,
        });
    }
    let recent = state.moves.slide_jump.recent?;
    let on_foot = state.mode() == walk::NAME || state.mode() == air::NAME;
    (on_foot && recent.teleports == state.teleports)
        .then_some(RecentSlide { grace: recent.grace.checked_sub(1)?, ..recent })
}

impl<G: Game> Move<G> for SlideJump {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.slide_jump.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        let tuning = character.tuning();
        count_down(&mut character.moves().slide_jump.cooldown);
        let (recent, jumping) = (recent_slide(character), character.wants_jump());
        character.moves().slide_jump.recent = recent.filter(|_| !jumping);
        let cooling = character.moves().slide_jump.cooldown > 0;
        if let Some(slide) = recent
            && jumping
            && permits(character, Ability::SlideJump, &[(cooling, "cooldown")])
        {
            let boost = character.up() * tuning.jump.take_off_speed()
                + slide.normal * tuning.slide_jump.impulse;
            character.take_jump();
            character.launch(slide.velocity - character.state().carried_velocity() + boost);
            character.moves().slide_jump.cooldown =
                character.rules().ticks(tuning.slide_jump.cooldown);
            character.raise(Event::started(NAME, "jump"));
            character.raise(Event::take_off(NAME));
            if character.state().mode() != air::NAME {
                character.interrupt(NAME);
            }
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }
}
