//! Players who push, block and shoot each other.

use crate::harness::*;
use freerun::tuning::Others;
use freerun::{BodyKey, Character, Effect, Game, Input, Move, Moves, Rules, State, Tuning, Vec3};
use freerun_net::{Conditions, PlayerId};

fn touching(others: Others) -> Rules {
    let mut tuning = Tuning::default();
    tuning.body.others = others;
    Rules::new(tuning, 60).unwrap()
}

/// Twelve bots in a pen 6 m wide.
fn scrum(others: Others, predicted: bool, link: Conditions) -> f64 {
    let config = config().with_bounds([-3.0, -1.0, -3.0], [3.0, 9.0, 3.0]);
    let mut game = Match::with(plain(), touching(others), config.with_predicted_contact(predicted))
        .joined_by(12, link);
    game.measure(2.0);
    game.tally = Default::default();
    game.measure(15.0);
    game.tally.corrections_per_minute()
}

#[test]
fn predicted_contact_takes_the_corrections_out_of_pushing() {
    assert!(scrum(Others::Push, false, steady(150)) > 100.0);
    assert_eq!(scrum(Others::Push, true, steady(150)), 0.0);
    assert!(scrum(Others::Push, true, rough()) < 5.0);
}

#[test]
fn being_blocked_by_someone_who_has_just_left_costs_no_correction() {
    let config = config().with_predicted_contact(true);
    let mut game = Match::with(plain(), touching(Others::Block), config).joined_by(1, steady(200));
    game.server().add_local(BOB, State::new([0.0, 0.0, -9.0], &rules())).unwrap();
    while game.player(ANN).state().position().z > -7.5 {
        game.play(1.0 / 60.0, |_, _| forward());
    }
    game.server().apply(BOB, Effect::teleport([30.0, 0.0, 0.0])).unwrap();
    game.play(0.2, |_, _| forward());
    assert!((game.player(ANN).state().position().z + 8.3).abs() < 0.02, "she has stopped");
    game.play(1.0, |_, _| forward());
    assert!(game.player(ANN).state().position().z < -10.0);
    assert_eq!(game.corrections(ANN), 0);
}

#[test]
fn two_who_run_at_each_other_and_block_never_change_places() {
    for round_trip in [20, 80, 150, 220, 300, 400, 500] {
        let config = config().with_spawn([0.0, 0.0, -12.0], Vec3::Z).with_predicted_contact(true);
        let mut game =
            Match::with(plain(), touching(Others::Block), config).joined_by(2, steady(round_trip));
        let mut nearest = f64::MAX;
        for _ in 0..180 {
            game.play(1.0 / 60.0, |_, _| forward());
            let [ann, bob] = [ANN, BOB].map(|player| game.player(player).state().position().z);
            nearest = nearest.min(ann - bob);
        }
        assert!((0.3..0.71).contains(&nearest), "{nearest} m apart at {round_trip} ms");
    }
}

/// Shoots along the look in every tick, and counts its hits on players.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Sniper;

impl Move<Self> for Sniper {
    fn name(&self) -> &'static str {
        "sniper"
    }

    fn prepare(&self, character: &mut Character<'_, Self>) {
        let hit = character.cast_shot(character.centre(), character.look(), 100.0);
        if let Some(hit) = hit.filter(|hit| hit.is_character) {
            *character.game() = (character.game().0 + 1, Some((hit.id.body, hit.distance)));
        }
    }
}

impl Game for Sniper {
    type State = (u32, Option<(BodyKey, f32)>);
    type Input = ();
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Self);
    }
}

#[test]
fn a_moves_shot_hits_a_runner_where_he_is_drawn_with_no_correction() {
    let config = config().with_spawn([-20.0, 0.0, -10.0], Vec3::X);
    let mut game: Match<Sniper> = Match::with(plain(), rules(), config).joined_by(2, steady(200));
    for _ in 0..360 {
        let hits = game.client(ANN).state().unwrap().game.0;
        game.play(1.0 / 60.0, |id, _| if id == BOB { forward() } else { Input::default() });
        let off_line = game.seen(ANN, BOB).unwrap().position.x.abs();
        let has_hit = game.client(ANN).state().unwrap().game.0 > hits;
        // His radius is 0.35 m, and he runs 0.1 m in a tick.
        assert!(if has_hit { off_line < 0.46 } else { off_line > 0.24 }, "{off_line} m");
    }
    let (hits, last) = game.player(ANN).state().game;
    assert!((6..=8).contains(&hits) && PlayerId::from_key(last.unwrap().0) == BOB);
    assert_eq!(game.corrections(ANN), 0);
}

#[test]
fn a_moves_shot_at_one_who_is_sent_in_a_block_needs_no_correction() {
    let mut game: Match<Sniper> = crate::crowds::crowd(80, config(), steady(100));
    let runner = State::new([-12.0, 0.0, -95.0], &rules()).with_facing(Vec3::X);
    game.server().add_local(BOB, runner).unwrap();
    game.server().drive(BOB, forward()).unwrap();
    game.idle(3.0);
    assert!(game.player(ANN).state().game.0 >= 6);
    assert_eq!(game.corrections(ANN), 0);
}

#[test]
fn a_moves_shot_never_hits_a_later_life() {
    let config = config().with_spawn([0.0, 0.0, -10.0], Vec3::X);
    let mut game: Match<Sniper> = Match::with(plain(), rules(), config).joined_by(2, steady(200));
    let hits = game.player(ANN).state().game.0;
    game.server().spawn(BOB, State::new([20.0, 0.0, 0.0], &rules())).unwrap();
    game.idle(1.0);
    assert!(hits > 0 && game.player(ANN).state().game.0 == hits);
}
