//! Vapour from the hands of a figure that flies or blinks, which shows the line it took.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_freerun::prelude::*;

use super::Figure;

/// Seconds for which vapour lasts.
const LIFE: f32 = 0.3;

#[derive(Component, Default)]
pub(super) struct Trail(VecDeque<Puff>);

struct Puff {
    hands: [Vec3; 2],
    density: f32,
    age: f32,
}

pub(super) fn draw(
    mut figures: Query<(&Figure, &CharacterCues, &mut Trail)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    for (figure, cues, mut trail) in &mut figures {
        let puffs = &mut trail.0;
        let density = cues.weights.fly.max(cues.weights.blink);
        puffs.iter_mut().for_each(|puff| puff.age += time.delta_secs());
        // With no weight the trail is over, which also keeps it from spanning a teleport.
        puffs.retain(|puff| puff.age < LIFE && density > 0.0);
        if density > 0.0 && time.delta_secs() > 0.0 {
            puffs.push_back(Puff {
                hands: [0, 1].map(|side| figure.hand(side, cues)),
                density,
                age: 0.0,
            });
        }
        for side in (0..2).filter(|_| !figure.inside) {
            let fading =
                |puff: &Puff| Color::WHITE.with_alpha(0.7 * puff.density * (1.0 - puff.age / LIFE));
            gizmos.linestrip_gradient(puffs.iter().map(|puff| (puff.hands[side], fading(puff))));
        }
    }
}
