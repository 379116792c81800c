//! A game's own move, and the manoeuvre that teaches it to bots.

use freerun::*;
use freerun_nav::{Attempt, Follower, Graph, Manoeuvre, Range, Status};

use crate::rig::*;

/// A game whose one button throws the character 6 m up, from the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Spring;

impl Game for Spring {
    type State = ();
    type Input = bool;
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Self);
    }
}

impl Move<Self> for Spring {
    fn name(&self) -> &'static str {
        "spring"
    }

    fn prepare(&self, character: &mut Character<'_, Self>) {
        if character.input().game && character.is_grounded() {
            character.apply(Effect::impulse([0.0, 15.5, 0.0]));
            character.raise(Event::take_off("spring"));
        }
    }
}

impl Manoeuvre<Self> for Spring {
    fn name(&self) -> &'static str {
        "spring"
    }

    fn range(&self, _tuning: &Tuning<Self>) -> Option<Range> {
        Some(Range::new(6.0, 14.0, 0.5))
    }

    fn aims(&self, site: &mut freerun_nav::Site<'_, Self>) -> Vec<freerun_nav::Aim> {
        vec![site.aim()]
    }

    fn input(&self, attempt: &mut Attempt<'_, Self>) -> Input<Self> {
        match attempt.run_and_jump() {
            Some(input) => {
                input.with_game(input.held(Button::Jump)).with_button(Button::Jump, false)
            }
            None => attempt.fly(),
        }
    }
}

#[test]
fn a_manoeuvre_of_the_games_own_gets_a_bot_up_a_tower() {
    let world = world_of([deck(-8.0..0.0, 0.0), tower(0.0..4.0, 5.0)]);
    let rules: Rules<Spring> = Rules::new(Preset::Platformer.tuning(), 60).unwrap();
    let (from, to) = ([-6.0, 0.0, 0.0], [2.0, 5.0, 0.0]);
    assert!(Graph::builder(&world, &rules).build().unwrap().route(from, to, Loadout::ALL).is_err());

    let graph = Graph::builder(&world, &rules).with_manoeuvre(Spring).build().unwrap();
    assert!(graph.route(from, to, Loadout::ALL).unwrap().moves().contains(&"spring".into()));
    let (mut state, mut scratch, mut follower) =
        (State::new(from, &rules), Scratch::default(), Follower::to(to));
    for _ in 0..300 {
        let input = follower.input(&graph, &state, &rules, &world);
        step(&mut state, &input, &[], &rules, &world, &mut scratch);
    }
    assert_eq!(follower.status(), Status::Arrived);
    assert!(state.position().distance(to.into()) < 0.1);
}
