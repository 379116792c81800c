//! Up is the opposite of gravity, whichever way that points, and whenever it changes.

use crate::rig::*;
use freerun::*;

type Script = fn(&mut Run);

/// For each move: a preset, the mode that shows it happened, and how to play it on the proving ground.
const MOVES: [(Preset, &str, Script); 12] = [
    (Preset::Platformer, "walk", |run| _ = run.look(180.0, 0.0).forward().wait(2.0)),
    (Preset::Platformer, "air", |run| _ = run.forward().hold(Button::Jump).wait(1.0)),
    (Preset::Default, "slide", |run| {
        _ = run
            .forward()
            .hold(Button::Sprint)
            .wait(0.3)
            .hold(Button::Crouch)
            .stick(-0.4, 0.5)
            .wait(0.8)
    }),
    (Preset::Default, "slide", |run| {
        _ = run
            .forward()
            .hold(Button::Sprint)
            .wait(0.3)
            .hold(Button::Crouch)
            .wait(0.1)
            .tap(Button::Jump)
            .wait(1.0)
    }),
    (Preset::Default, "blink", |run| _ = run.forward().wait(0.2).tap(Button::Blink).wait(0.5)),
    (Preset::Default, "walk", |run| _ = run.forward().tap(Button::Stim).wait(1.0)),
    (Preset::Default, "wall_run", |run| {
        _ = run
            .stick(0.4, 1.0)
            .hold(Button::Sprint)
            .wait(0.3)
            .tap(Button::Jump)
            .wait(0.8)
            .tap(Button::Jump)
            .wait(0.3)
    }),
    (Preset::Default, "mantle", |run| {
        _ = run.look(90.0, 0.0).forward().wait(0.55).hold(Button::Jump).wait(1.0)
    }),
    (Preset::Default, "grapple", reel_and_swing),
    (Preset::Swinger, "grapple", reel_and_swing),
    (Preset::Glider, "wingsuit", |run| _ = run.look(10.0, 10.0).hold(Button::Jump).wait(1.0)),
    (Preset::Default, "wingsuit", |run| {
        _ = run
            .forward()
            .hold(Button::Sprint)
            .wait(0.3)
            .hold(Button::Jump)
            .hold(Button::Glide)
            .look(15.0, 20.0)
            .wait(1.0)
    }),
];

fn reel_and_swing(run: &mut Run) {
    run.look(0.0, 60.0).hold(Button::Grapple).hold(Button::Reel).wait(1.2);
    run.release(Button::Reel).wait(1.0);
}

fn proving_ground() -> [Body; 4] {
    let steps = profile(&[
        [-40.0, 1.0],
        [-6.0, 1.0],
        [-4.05, 0.3],
        [-2.03, 0.3],
        [-2.03, 0.0],
        [40.0, 0.0],
    ]);
    [
        steps,
        block([-40.0, 0.0, 1.5], [40.0, 9.0, 3.0]),
        block([-1.0, 0.0, -20.0], [1.0, 2.5, -4.0]),
        profile(&[[-40.0, 20.0], [40.0, 20.0]]),
    ]
}

#[test]
fn every_move_gives_the_same_path_turned_under_a_tilted_gravity() {
    let tilts = [([1.0, 0.3, -0.6], 73.0), ([0.0, 0.0, 1.0], 90.0), ([1.0, 0.0, 0.0], 180.0)];
    for (preset, mode, script) in MOVES {
        let mut upright = with_preset(preset).among(proving_ground());
        script(&mut upright);
        assert!(!upright.in_mode(mode).is_empty(), "the script for {mode} does not reach it");
        for (axis, degrees) in tilts {
            let mut tilted = with_preset(preset)
                .placed(Pose::new([7.0, -3.0, 11.0], Quat::from_axis_degrees(axis, degrees)))
                .among(proving_ground());
            script(&mut tilted);
            for (expected, actual) in upright.frames.iter().zip(&tilted.frames) {
                assert!(
                    expected.position.distance(actual.position) < 2e-3
                        && expected.mode == actual.mode,
                    "{mode}: {expected:?}\n{actual:?}"
                );
            }
        }
    }
}

#[test]
fn a_small_planet_is_walked_round_with_no_jump_in_the_look() {
    let mut run = platformer().at([0.0, 5.0, 0.0]).among([Body::new(Shape::sphere(5.0).unwrap())]);
    run.forward();
    let mut look = run.state.look(&run.input);
    for _ in 0..700 {
        let down = -run.state.position().as_vec3().normalize_or_zero();
        run.apply(Effect::gravity(down * 20.0)).ticks(1);
        let before = std::mem::replace(&mut look, run.state.look(&run.input));
        assert!(before.distance(look) < 0.1 / 5.0 + 2e-3 && look.z.abs() < 1e-3);
        assert_near(run.now().position.length(), 5.0, 2e-3);
    }
    run.assert_always_grounded();
    let laps = run
        .frames
        .windows(2)
        .filter(|pair| pair[0].position.x < 0.0 && pair[1].position.x >= 0.0)
        .count();
    assert_eq!(laps, 2, "70 m round a path of 33.6 m");
}

#[test]
fn a_rope_swings_to_hang_along_a_gravity_that_turns() {
    let mut run = with_preset(Preset::Swinger).among([block([-0.1, 10.9, -0.1], [0.1, 11.0, 0.1])]);
    run.look(0.0, 90.0).hold(Button::Grapple).ticks(1);
    let mut look = run.state.look(&run.input);
    for tick in 1..=3600 {
        run.apply(Effect::gravity(
            Quat::from_axis_degrees(Vec3::Z, tick as f32 / 40.0) * Vec3::Y * -20.0,
        ))
        .ticks(1);
        assert!(std::mem::replace(&mut look, run.state.look(&run.input)).distance(look) < 1e-3);
    }
    let rope = run.now().cues.rope.unwrap();
    assert!(rope.hook.to(rope.start).normalize_or_zero().distance(Vec3::X) < 0.05);
}

#[test]
fn gravity_can_flip_in_a_corridor() {
    for height in [3.0, 1.85] {
        let mut run = platformer().among([
            floor(),
            profile(&[[-9.0, height], [9.0, height]]),
            wall(&[[0.4, -9.0], [0.4, 9.0]]),
        ]);
        assert_near(
            run.ticks(5).apply(Effect::gravity([0.0, 20.0, 0.0])).wait(1.0).now().position.y,
            height,
            1e-3,
        );
        assert_near(
            run.apply(Effect::gravity([20.0, 0.0, 0.0])).wait(1.0).now().position.x,
            0.4,
            1e-3,
        );
        assert!(run.now().grounded && run.now().height == 1.8);
    }
}

#[test]
fn a_capsule_that_gives_way_as_it_turns_is_no_longer_on_the_ground_that_it_left() {
    // Leaning 40° toward the wall, the head pushes the feet back off the narrow ledge.
    let ledge = [block([-0.1, -9.0, -9.0], [0.4, 0.0, 9.0]), wall(&[[0.4, -9.0], [0.4, 9.0]])];
    let mut run = platformer().among(ledge);
    assert!(run.wait(0.1).now().grounded);
    let tilted = Quat::from_axis_degrees(Vec3::Z, -40.0) * Vec3::new(0.0, -20.0, 0.0);
    let now = run.apply(Effect::freeze(1.0)).apply(Effect::gravity(tilted)).ticks(1).now();
    assert!(now.position.x < -0.5 && !now.grounded, "{now:?}");
}

#[test]
fn a_jump_that_follows_gravity_keeps_its_take_off_speed_and_is_stretched() {
    for rate in RATES {
        for (follows, gravity, stretch) in
            [(true, 10.0, 2.0), (true, 20.0, 1.0), (true, 35.0, 4.0 / 7.0), (false, 10.0, 1.0)]
        {
            let jumper =
                platformer().rate(rate).tune(|tuning| tuning.jump.follows_gravity = follows);
            let pull = Effect::gravity([0.0, -gravity, 0.0]);
            let mut run = jumper.clone().among([floor()]);
            run.apply(pull).wait(0.5).hold(Button::Jump).ticks(1).until(|now| now.grounded);
            assert_near(run.peak(), 1.2 * stretch, 2e-3);
            assert_near(run.now().time - 0.5, 0.7 * stretch, 1.01 * run.dt());

            // One second along `fall.ledge`, the speed is 18 m/s.
            let mut run = jumper.among([profile(&[[-9.0, 0.0], [1.0, 0.0]])]);
            run.apply(pull).forward().until(|now| !now.grounded).wait(stretch);
            assert_near(run.now().velocity.y, -18.0, 25.0 * run.dt());
        }
    }
}

#[test]
fn a_turn_of_gravity_on_a_moving_deck_is_the_same_as_at_rest() {
    for rate in RATES {
        let [at_rest, aboard] = [[0.0; 3], [6.0, 2.0, -3.0]].map(|deck| {
            let mut run = platformer().rate(rate).aboard(deck).among([floor()]);
            run.wait(0.2).apply(Effect::freeze(1.0)).ticks(1);
            run.apply(Effect::gravity([3.0, -18.0, 2.0])).ticks(2).now().position
        });
        assert!(at_rest.distance(aboard) < 1e-3, "{rate} Hz: {aboard:?}, not {at_rest:?}");
    }
}
