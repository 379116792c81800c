//! A move's rays against other characters, and blending what a game shows.

use crate::rig::*;
use freerun::*;

/// Shoots along the look in every tick, and remembers whom it hit and how far away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Sniper;

impl Move<Sniper> for Sniper {
    fn name(&self) -> &'static str {
        "sniper"
    }

    fn prepare(&self, character: &mut Character<'_, Sniper>) {
        let hit = character.cast_shot(character.centre(), character.look(), 100.0);
        *character.game() = hit.map(|hit| (hit.is_character.then_some(hit.id.body), hit.distance));
    }
}

impl Game for Sniper {
    type State = Option<(Option<BodyKey>, f32)>;
    type Input = ();
    type Tuning = ();
    type Event = ();
    type Visible = f32;

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Sniper);
    }

    fn blend(earlier: &f32, later: &f32, share: f32) -> f32 {
        earlier + (later - earlier) * share
    }
}

#[test]
fn a_shot_hits_the_nearest_character_or_wall_but_never_the_shooter() {
    let run =
        setup(Tuning::<Sniper>::default()).among([floor(), wall(&[[30.0, -9.0], [30.0, 9.0]])]);
    let shoot = |others: &[f64]| {
        let mut crowd = Crowd::default();
        let other =
            |&x: &f64| State::new([x, 0.0, 0.0], &run.rules).with_key(BodyKey(100 + x as u64));
        crowd.fill(
            others.iter().map(other).chain([run.state.clone()]).map(|it| it.capsule(&run.rules)),
        );
        let mut state = run.state.clone();
        step(
            &mut state,
            &run.input,
            &[],
            &run.rules,
            &crowd.within(&run.world),
            &mut Scratch::default(),
        );
        state.game.unwrap()
    };
    for (others, victim, distance) in [
        (&[20.0, 10.0][..], Some(BodyKey(110)), 10.0 - RADIUS),
        (&[40.0], None, 30.0),
        (&[0.2], Some(BodyKey(100)), 0.0),
    ] {
        assert_eq!(shoot(others).0, victim);
        assert_near(shoot(others).1, distance, 1e-4);
    }
}

#[test]
fn what_a_game_shows_is_blended_between_ticks() {
    let (mut earlier, mut later) = (Appearance::<Sniper>::default(), Appearance::default());
    (earlier.game, later.game) = (2.0, 6.0);
    assert_eq!(earlier.lerp(&later, 0.25).game, 3.0);
}
