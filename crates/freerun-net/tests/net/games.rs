//! A game's own moves and data, which take no networking code.

use crate::harness::*;
use crate::{jetpack, ladder};
use freerun::{Character, Event, Game, Input, Move, Moves, Rules, Surface, Tuning};
use freerun_net::{ClientEvent, Disconnect, Server};
use serde::{Deserialize, Serialize};

/// Running tires a character over ten seconds, down to half speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stamina;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Condition {
    fatigue: f32,
    rucksack: Vec<u8>,
}

impl Game for Stamina {
    type State = Condition;
    type Input = [[u64; 32]; 2];
    type Tuning = Vec<u8>;
    type Event = ();
    type Visible = Vec<u8>;

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Self);
    }

    fn visible(state: &Condition) -> Vec<u8> {
        state.rucksack.iter().copied().take(2000).collect()
    }
}

impl Move<Self> for Stamina {
    fn name(&self) -> &'static str {
        "stamina"
    }

    fn prepare(&self, character: &mut Character<'_, Self>) {
        let fatigue =
            (character.game().fatigue + character.wish().length() * character.dt() / 10.0).min(1.0);
        character.game().fatigue = fatigue;
        character.scale_speed(1.0 - fatigue / 2.0);
    }
}

#[test]
fn stamina_is_predicted_and_a_change_only_the_server_knows_costs_one_correction() {
    let mut game: Match<Stamina> = Match::of(1, plain(), steady(200));
    game.play(11.0, |_, _| forward());
    assert!((game.player(ANN).state().velocity().length() - 3.0).abs() < 0.01);
    game.server().game_state_mut(ANN).unwrap();
    game.play(1.0, |_, _| forward());
    assert_eq!(game.corrections(ANN), 0);

    game.server().game_state_mut(ANN).unwrap().fatigue = 0.0;
    game.play(3.0, |_, _| forward());
    assert!(game.client(ANN).state().unwrap().velocity().length() > 5.0);
    assert_eq!(game.corrections(ANN), 1);
    game.assert_agreement(2.5);
}

#[test]
fn state_tuning_input_and_appearance_may_each_be_larger_than_a_packet() {
    let mut tuning = Tuning::<Stamina>::default();
    tuning.game = vec![3; 50_000];
    let link = steady(100).with_loss(0.02);
    let mut game =
        Match::with(plain(), Rules::new(tuning, 60).unwrap(), config()).joined_by(2, link);
    game.idle(1.0);
    let input: Input<Stamina> = forward().with_game([[u64::MAX; 32]; 2]);
    game.server().game_state_mut(ANN).unwrap().rucksack = vec![9; 40_000];
    game.play(3.0, |_, _| input);
    assert_eq!(game.client(ANN).rules().unwrap().tuning().game.len(), 50_000);
    assert_eq!(game.client(ANN).state().unwrap().game.rucksack.len(), 40_000);
    assert_eq!(game.client(BOB).others(&game.world).next().unwrap().1.game, [9; 2000]);
    assert_eq!((game.corrections(ANN), *game.player(ANN).input()), (1, input));
    game.assert_agreement(2.0);
}

#[test]
fn another_set_of_moves_is_refused_with_the_reason() {
    let (mut server, mut client) =
        (Server::<()>::new(rules(), config()).unwrap(), client::<Stamina>());
    client.update(TICK, Input::default(), &plain());
    client.packets().for_each(|packet| server.receive(ANN, &packet));
    server.packets().for_each(|(_, packet)| client.receive(&packet));
    client.update(TICK, Input::default(), &plain());
    assert_eq!(client.disconnected(), Some(&Disconnect::OtherMoves));
}

#[test]
fn the_ladder_example_needs_no_correction() {
    for round_trip in [0, 150, 300] {
        let mut world = arena();
        let tower = block([12.0, 6.0, 4.0], [0.0, 3.0, -4.0]);
        world
            .insert("tower", tower.with_surface(Surface::default().with_tag(ladder::LADDER)))
            .unwrap();
        let mut game: Match<ladder::LadderGame> = Match::of(3, world, steady(round_trip));
        game.measure(30.0);
        assert!(
            game.net.server().players().map(|player| player.state().game).sum::<f32>() > 5.0,
            "they climbed"
        );
        assert_eq!(game.tally.corrections(), 0, "at {round_trip} ms");
        game.assert_agreement(30.0);
    }
}

#[test]
fn the_jetpack_example_needs_no_correction_and_others_see_its_flame() {
    for round_trip in [0, 150, 300] {
        let mut game: Match<jetpack::JetpackGame> = Match::of(3, arena(), steady(round_trip));
        game.measure_with(30.0, |input, state| input.with_game(state.tick() % 400 < 130));
        assert_eq!(game.tally.corrections(), 0, "at {round_trip} ms");
        game.assert_agreement(30.0);

        game.idle(5.0);
        let flames = |game: &Match<jetpack::JetpackGame>| {
            game.client(ANN).others(&game.world).filter(|(_, seen)| seen.game).count()
        };
        game.play(0.8, |player, _| Input::default().with_game(player == BOB));
        assert_eq!(flames(&game), 1);
        game.play(2.0, |player, _| Input::default().with_game(player == BOB));
        assert_eq!(flames(&game), 0);
        assert!(
            game.heard(ANN).contains(&ClientEvent::Other(BOB, Event::Game(jetpack::OutOfFuel)))
        );
    }
}
