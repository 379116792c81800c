//! A designer's loop: save the level, and play on in it.

use super::{Game, Home};
use crate::venue::{Scenery, Venue};

impl Game {
    /// Runs frames while another thread reads the level.
    fn until_told(&mut self, words: &str) {
        for _ in 0..60_000 {
            self.update();
            if self.notice().contains(words) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("never told {words}: {}", self.notice());
    }
}

#[test]
fn a_saved_level_is_played_from_the_same_place_and_a_broken_one_changes_nothing() {
    let home = Home::with_samples();
    let floor = |y: &str| format!("v -9 {y} 9\nv 9 {y} 9\nv 0 {y} -9\nf 1 2 3\n");
    home.write("floor.obj", &floor("0"));
    let mut game = home.start("@/floor.obj").unwrap();
    let player = game.the::<bevy_freerun::Player>().unwrap();
    let mut effects = game.world_mut().get_mut::<bevy_freerun::CharacterEffects>(player).unwrap();
    effects.push(freerun::Effect::teleport([2.0, 0.0, 3.0]));
    for (text, words) in [(floor("-2"), "Reloaded floor.obj"), (floor("oops"), "floor.obj:1")] {
        home.write("floor.obj", &text);
        game.until_told(words);
        game.frames(60);
        assert!(game.hero().abs_diff_eq([2.0, -2.0, 3.0].into(), 1e-3), "{}", game.hero());
    }
}

#[test]
fn the_menu_changes_level_and_puts_the_player_at_its_start() {
    let home = Home::with_samples();
    let mut game = home.start("@/yard.obj --spawn 15,0,15").unwrap();
    game.choose_level("course");
    game.frames(60);
    let start = Venue::course().places()[0].position;
    assert!(game.hero().abs_diff_eq(bevy_freerun::ToBevy::to_bevy(start), 0.05), "{}", game.hero());
}

#[test]
fn a_level_brings_its_preset_unless_the_player_chose_another() {
    for (line, swims) in [("course", true), ("course --tuning arena", false)] {
        let mut game = Home::with_samples().start(line).unwrap();
        game.choose_level("harbour");
        game.frames(3);
        assert_eq!(
            game.world().resource::<bevy_freerun::MovementRules>().tuning().swim.enabled,
            swims
        );
    }
}

#[test]
fn a_level_is_drawn_once_and_until_it_is_changed() {
    use bevy::prelude::*;
    let home = Home::with_samples();
    let mut game = home.start("@/yard.obj").unwrap();
    let drawn = |game: &mut Game| -> Vec<Entity> {
        game.frames(3);
        game.world_mut().query_filtered::<Entity, With<Scenery>>().iter(game.world()).collect()
    };
    let yard = drawn(&mut game);
    assert_eq!((yard.len(), &drawn(&mut game)), (2, &yard));
    game.choose_level("course");
    assert!(drawn(&mut game).iter().all(|entity| !yard.contains(entity)));
}
