//! Seen from a steadily moving deck or a belt, every move is the same as at rest.

use crate::rig::*;
use freerun::*;

fn deck(velocity: [f64; 3]) -> Body {
    block([-90.0, -1.0, -90.0], [90.0, 0.0, 90.0]).with_motion(Motion::linear(velocity))
}

/// A yard with something for every move: walls, a ledge, stairs, a ramp and a roof.
fn yard() -> [Body; 7] {
    [
        block([-90.0, -1.0, -90.0], [90.0, 0.0, 90.0]),
        block([-30.0, 0.0, 1.5], [30.0, 9.0, 3.0]),
        block([6.0, 0.0, -5.0], [11.0, 1.9, 1.5]),
        block([-9.0, 0.0, -9.0], [-3.0, 0.3, -3.0]),
        block([-9.0, 0.0, -9.0], [-4.0, 0.6, -4.0]),
        profile(&[[-14.0, 0.0], [-24.0, 5.0]]),
        block([-30.0, 9.0, -30.0], [30.0, 10.0, 30.0]),
    ]
}

/// Three seconds of random play in the yard, which moves at `velocity`.
fn play(seed: u64, preset: Preset, rate: u32, velocity: DVec3) -> Run {
    let moving = |body: Body| match velocity == DVec3::ZERO {
        true => body,
        false => body.with_motion(Motion::linear(velocity)),
    };
    let mut run = with_preset(preset).rate(rate).among(yard().map(moving));
    let mut random = Random::new(seed);
    run.wait(0.1);
    for _ in 0..12 {
        let mut between = |low, high| f64::from(random.between(low, high));
        run.stick(between(-1.0, 1.0), between(-0.3, 1.5));
        run.look(between(-70.0, 110.0), between(-20.0, 60.0));
        for &button in Button::ALL {
            let eager = button == Button::Jump || button == Button::Sprint;
            run.input = run.input.with_button(button, random.chance(if eager { 0.5 } else { 0.2 }));
        }
        run.wait(0.25);
    }
    run
}

#[test]
fn random_play_on_a_moving_deck_is_the_same_as_at_rest() {
    let (mut random, mut modes) = (Random::new(11), Vec::new());
    for seed in 0..160 {
        let (preset, rate) = (Preset::ALL[seed % Preset::ALL.len()], RATES[seed / 10 % 4]);
        let velocity =
            DVec3::from([25.0, 9.0, 25.0].map(|most| random.between(-most, most).into()));
        let [still, moving] = [DVec3::ZERO, velocity].map(|it| play(seed as u64, preset, rate, it));
        for (still, moving) in still.frames.iter().zip(&moving.frames) {
            let miss = still.position.distance(moving.position - velocity * moving.time);
            assert!(
                miss < 0.02 && still.mode == moving.mode,
                "seed {seed}, {preset:?} at {rate} Hz, {velocity:?}:\n{still:?}\n{moving:?}"
            );
            modes.extend((!modes.contains(&still.mode)).then_some(still.mode));
        }
    }
    for mode in ["walk", "air", "slide", "wall_run", "blink", "mantle", "grapple", "wingsuit"] {
        assert!(modes.contains(&mode.into()), "nobody was in {mode}");
    }
}

#[test]
fn a_jump_in_a_lift_is_as_high_and_as_long_as_drawn() {
    for rate in RATES {
        for speed in [-30.0, -7.0, 3.0, 7.0, 60.0] {
            let mut run = platformer().rate(rate).among([deck([0.0, speed, 0.0])]);
            run.wait(0.5).hold(Button::Jump).ticks(1).until(|now| now.grounded);
            let heights = run.frames.iter().map(|frame| frame.position.y - speed * frame.time);
            assert_near(heights.fold(0.0, f64::max), 1.2, 2e-3);
            assert_near(run.now().time, 1.2, 1.01 * run.dt());
        }
    }
}

#[test]
fn a_jump_keeps_up_with_a_lift_that_gathers_speed_gently() {
    for (rate, acceleration) in RATES.into_iter().zip([3.0, -3.0, 6.0, 1.0]) {
        let height = move |time: f64| 0.5 * acceleration * time * time;
        let lift = Motion::function(move |time| (DVec3::Y * height(time)).into());
        let mut run = platformer().rate(rate).among([deck([0.0; 3]).with_motion(lift)]);
        run.wait(2.0).hold(Button::Jump).wait(1.0);
        let heights = run.frames.iter().map(|frame| frame.position.y - height(frame.time));
        assert_near(heights.fold(0.0, f64::max), 1.2, 3e-3);
    }
}

#[test]
fn a_running_jump_covers_the_same_stretch_of_a_train_or_a_belt() {
    for rate in RATES {
        for speed in [-10.0, 4.0, 35.0] {
            for ground in [deck([speed, 0.0, 0.0]), floor().with_conveyor([speed as f32, 0.0, 0.0])]
            {
                let mut run = platformer().rate(rate).among([ground]);
                let start = run.forward().wait(0.5).now().position.x;
                let end = run.hold(Button::Jump).wait(0.75).now().position.x;
                assert_near(end - start, (6.0 + speed) * 0.75, 0.01);
            }
        }
    }
}

#[test]
fn a_wall_that_stands_still_stops_a_jump_from_a_train() {
    for rate in RATES {
        let tunnel = block([8.0, 0.3, -9.0], [9.0, 9.0, 9.0]);
        let mut run = platformer().rate(rate).among([deck([10.0, 0.0, 0.0]), tunnel]);
        let now = run.wait(0.5).hold(Button::Jump).wait(0.5).now();
        assert_near(now.position.x, 8.0 - RADIUS, 1e-3);
        assert_near(now.velocity.x, 0.0, 1e-3);
    }
}

#[test]
fn a_lift_gives_no_lasting_updraught_to_a_glider_that_has_left_it() {
    let lift =
        block([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]).with_motion(Motion::linear([0.0, 12.0, 0.0]));
    let ground = profile(&[[-300.0, -2.0], [300.0, -2.0]]);
    let mut run = with_preset(Preset::Glider).among([lift, ground]);
    assert!(run.forward().wait(2.5).now().mode == "wingsuit" && run.now().velocity.y < 0.0);
}

#[test]
fn a_hook_fired_from_a_train_hits_what_it_was_aimed_at_beside_the_track() {
    let post = block([4.5, 0.0, -30.5], [5.5, 9.0, -29.5]);
    let mut run = every_move().among([deck([10.0, 0.0, 0.0]), post]);
    run.wait(0.5).look_at([5.0, 5.0, -29.5]).hold(Button::Grapple).wait(0.5);
    run.assert_saw(Event::ended("hook", "attached"));
}

#[test]
fn walking_at_the_edge_of_a_moving_surface_leaves_the_ground_once_at_most() {
    for rate in RATES {
        for (carry, stick) in
            [(-5.5, 1.0), (-2.5, 0.5), (-5.9, 1.0), (6.3, -1.0), (3.2, -0.5), (5.0, -1.0)]
        {
            let slab = || block([-9.0, -9.0, -9.0], [0.3, 0.0, 9.0]);
            let deck = slab().with_motion(Motion::linear([carry, 0.0, 0.0]));
            for ground in [slab().with_conveyor([carry as f32, 0.0, 0.0]), deck] {
                let mut run =
                    platformer().rate(rate).moving([6.0 * stick, 0.0, 0.0]).among([ground]);
                run.stick(0.0, stick).wait(4.0);
                let changes =
                    run.frames[1..].windows(2).filter(|it| it[0].grounded != it[1].grounded);
                assert!(changes.count() <= 1, "{carry} m/s, stick {stick}, {rate} Hz");
            }
        }
    }
}
