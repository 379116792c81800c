//! A game's own moves and collision, through the examples, which use only the public API.

use crate::jetpack::{JetpackGame, OutOfFuel};
use crate::ladder::{LADDER, LadderGame};
use crate::rig::*;
use crate::voxels::Voxels;
use freerun::*;

#[test]
fn the_ladder_is_climbed_at_its_own_tuned_speed_and_left_at_the_top() {
    let tower = || {
        block([1.0, 0.0, -2.0], [30.0, 6.0, 2.0]).with_surface(Surface::default().with_tag(LADDER))
    };
    let mut run = setup(Tuning::<LadderGame>::default())
        .tune(|tuning| tuning.game.speed = 2.0)
        .among([floor(), tower()]);
    let grabbed = run.forward().until(|now| now.mode == "ladder").now().position.y;
    assert_near(run.wait(1.0).now().position.y - grabbed, 2.0, 1e-3);
    assert_near(run.state.game, run.now().position.y, 1e-3);
    assert_near(run.wait(3.0).now().position.y, 6.0, 1e-3);
    assert!(run.now().mode == "walk");
}

#[test]
fn the_jetpack_burns_its_fuel_and_its_state_is_hashed_and_shown() {
    let mut run = setup(Tuning::<JetpackGame>::default()).among([floor()]);
    run.input.game = true;
    assert_near(run.wait(1.5).now().position.y, 0.5 * 12.0 * 1.5 * 1.5, 1e-3);
    assert!(run.state.appearance(&run.rules).game);
    assert_eq!(run.wait(1.0).times_of(&Event::Game(OutOfFuel)), [1.5]);
    let mut refuelled = run.state.clone();
    refuelled.game.burnt = 0;
    assert_ne!(refuelled.hash(), run.state.hash());
    assert_ne!(
        run.rules.fingerprint(),
        Rules::<()>::new(Tuning::default(), 60).unwrap().fingerprint()
    );
}

#[test]
fn voxels_are_walked_hooked_dug_and_climbed_out_of() {
    let mut voxels = Voxels::default();
    (-3..3)
        .flat_map(|x| (-30..3).map(move |z| [x, -1, z]))
        .chain([[0, 1, -25], [0, 0, 0]])
        .for_each(|cell| voxels.set(cell, true));
    let rules: Rules = Rules::new(Tuning::default(), 60).unwrap();
    let (mut state, mut scratch) = (State::new([0.5, 0.0, 0.5], &rules), Scratch::default());
    let mut play = |voxels: &Voxels, input: Input, ticks| {
        (0..ticks).for_each(|_| _ = step(&mut state, &input, &[], &rules, voxels, &mut scratch));
        state.clone()
    };
    assert_near(play(&voxels, Input::default(), 1).position().y, 1.0, 1e-3);
    assert_near(play(&voxels, Input::default().with_move(0.0, 1.0), 120).velocity().z, -6.0, 1e-3);
    let hooking = Input::default().holding(Button::Grapple);
    assert!(play(&voxels, hooking, 30).mode() == "grapple");
    voxels.set([0, 1, -25], false);
    assert!(play(&voxels, hooking, 1).mode() == "walk");
}

/// A game whose shots kick, and which edits the list of moves in the way that `EDIT` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Shooter<const EDIT: u8>;

struct Recoil(&'static str);

impl<const EDIT: u8> Move<Shooter<EDIT>> for Recoil {
    fn name(&self) -> &'static str {
        self.0
    }

    fn prepare(&self, character: &mut Character<'_, Shooter<EDIT>>) {
        if character.input().game && !character.state().last_input().game {
            character.apply(Effect::impulse(character.look() * -10.0));
        }
    }
}

impl<const EDIT: u8> Game for Shooter<EDIT> {
    type State = ();
    type Input = bool;
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        match EDIT {
            0 => moves.replace("stim", Recoil("recoil")).remove("blink"),
            1 => moves.remove("blnk"),
            _ => moves.insert_first(Recoil("walk")),
        };
    }
}

#[test]
fn moves_can_be_replaced_and_removed_and_can_raise_effects() {
    let mut run = setup(Tuning::<Shooter<0>>::default()).among([floor()]);
    run.forward().wait(0.5).tap(Button::Blink).tap(Button::Stim).look(0.0, -90.0).input.game = true;
    assert_near(run.wait(1.0).peak(), 2.5, 1e-3);
    assert!(run.frames.iter().all(|frame| frame.level_speed() < 6.001));
    assert!(
        Rules::<Shooter<1>>::new(Tuning::default(), 60)
            .unwrap_err()
            .to_string()
            .contains("\"blnk\" is not in the list")
    );
    assert!(
        Rules::<Shooter<2>>::new(Tuning::default(), 60)
            .unwrap_err()
            .to_string()
            .contains("\"walk\" is in the list twice")
    );
}

#[test]
fn a_mode_that_new_tuning_disables_ends() {
    let mut run = every_move().in_space();
    run.hold(Button::Glide).wait(0.5).retune(|tuning| tuning.wingsuit.enabled = false).ticks(1);
    run.assert_saw(Event::ended("wingsuit", "disabled"));
    assert!(run.now().mode == "air");
}
