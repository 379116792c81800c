//! The traversal moves, volumes and profiles are predicted as the first moves are.

use crate::golden;
use crate::harness::*;
use freerun::{Preset, Rules, World};
use freerun_net::PlayerId;

#[test]
fn bots_play_every_traversal_move_with_no_correction() {
    let mut world = World::new();
    let bodies = [golden::yard().unwrap(), golden::fixtures().unwrap()].concat();
    bodies.into_iter().for_each(|(key, body)| world.insert(key, body).unwrap());
    let rules = Rules::new(Preset::Parkour.tuning(), 60).unwrap();
    let mut game: Match = Match::with(world, rules, config()).joined_by(6, steady(150));
    game.measure(90.0);
    assert_eq!((1..=6).map(|id| game.corrections(PlayerId(id))).sum::<u64>(), 0);
    for name in ["swim", "ladder", "ledge", "vault", "wall_climb", "zipline", "rail"] {
        assert!(game.tally.moves().any(|(used, _)| used == name), "no {name}");
    }
}
