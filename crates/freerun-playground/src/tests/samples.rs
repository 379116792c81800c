//! Replays and best runs of the first release still open, and so do those made now.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::Pilot;

use super::{Game, Home};
use crate::figure::Ghost;
use crate::race::Race;
use crate::replay::Theatre;
use crate::venue::Venue;

#[test]
fn a_released_replay_plays_to_its_end() {
    // Where the first release says that each ends.
    for (file, ticks, end) in
        [("course.replay", 686, [0.0, 1.737, -21.0]), ("yard.replay", 585, [0.0, 3.924, -24.8])]
    {
        let mut game = Home::with_samples().start(&format!("--replay @/{file}")).unwrap();
        game.frames(ticks);
        let rules = game.world().resource::<MovementRules>();
        let length = crate::race::clock(ticks, rules);
        let progress = game.world().resource::<Theatre>().progress();
        assert!(progress.contains(&format!("{length} of {length}")), "{file}: {progress}");
        assert!(game.hero().abs_diff_eq(end.into(), 0.01), "{file}: {}", game.hero());
    }
}

#[test]
fn a_released_replay_refuses_a_level_that_has_changed() {
    let home = Home::with_samples();
    home.write("yard.obj", &home.read("yard.obj").replace("20 5 -30", "20 6 -30"));
    assert!(home.refusal("--replay @/yard.replay").contains("another level"));
}

impl Game {
    /// Lets the demo pilot play in the player's place, until something is so.
    fn pilot_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let player = self.the::<Player>().unwrap();
        self.world_mut().entity_mut(player).remove::<Controls>();
        let mut pilot = self.world().resource::<Venue>().pilot().unwrap();
        for _ in 0..Pilot::TIME_LIMIT as u32 * crate::TICK_RATE {
            let state = self.world().get::<CharacterState>(player).unwrap();
            let input = pilot.input(state, self.world().resource::<MovementRules>());
            self.world_mut().entity_mut(player).insert(CharacterInput(input));
            self.update();
            if done(self) {
                return;
            }
        }
        panic!("the pilot ran out of time");
    }

    fn rival(&self) -> String {
        self.world().resource::<Race>().progress(self.world().resource::<MovementRules>()).unwrap()
    }
}

#[test]
fn a_released_best_run_is_the_ghost_and_passes_every_gate() {
    let mut game = Home::with_samples().start("course").unwrap();
    game.pilot_until(|game| game.the::<Ghost>().is_some());
    assert!(game.rival().ends_with("best 0:41.11"), "{}", game.rival());
    let player = game.the::<Player>().unwrap();
    game.world_mut().entity_mut(player).insert(<CharacterInput>::default());
    let gates = game.world().resource::<Venue>().level.checkpoints().to_vec();
    let mut gates = gates[1..].iter().peekable();
    for _ in 0..2467 {
        game.update();
        let feet = game.feet_of::<Ghost>().unwrap().as_dvec3().to_freerun();
        gates.next_if(|gate| gate.contains(feet));
    }
    assert_eq!(gates.count(), 0);
}

#[test]
fn a_finished_run_on_the_harbour_is_the_next_ghost_and_the_courses_best_stays() {
    let home = Home::with_samples();
    let mut game = home.start("harbour").unwrap();
    game.pilot_until(|game| game.notice().starts_with("Finished in"));
    let time = game.notice().split([' ', ',']).nth(2).unwrap().to_owned();
    for (level, time) in [("harbour", time.as_str()), ("course", "0:41.11")] {
        let mut game = home.start(level).unwrap();
        game.pilot_until(|game| game.the::<Ghost>().is_some());
        assert!(game.rival().ends_with(&format!("best {time}")), "{}", game.rival());
    }
}
