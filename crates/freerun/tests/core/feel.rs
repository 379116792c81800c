//! What `parkour` does otherwise than the first presets, in wall runs and blinks.

use crate::rig::*;
use freerun::*;

fn parkour() -> Setup {
    with_preset(Preset::Parkour)
}

/// A tall wall along X.
fn side(z: f64) -> Body {
    sheet([-50.0, 900.0].map(|x| [[x, -300.0, z], [x, 300.0, z]]))
}

/// Half a minute of sprinting at the nearest wall or the far one, and mashing jump.
fn mash(setup: Setup, walls: &[f64]) -> Run {
    let mut run = setup.moving([9.0, 0.0, 0.0]).among(walls.iter().map(|&z| side(z)));
    let mut toward = 1.0;
    run.hold(Button::Sprint);
    while run.now().time < 30.0 && run.now().position.y > -200.0 {
        if run.now().mode == "wall_run" && walls.len() == 2 {
            toward = -run.now().position.z.signum();
            run.tap(Button::Jump);
        } else if run.now().mode == "wall_run" || run.now().velocity.y < 0.0 {
            run.tap(Button::Jump);
        }
        run.stick(0.6 * toward, 0.8).ticks(1);
    }
    run
}

#[test]
fn no_chain_of_wall_jumps_gains_speed_or_height_without_limit() {
    let fastest = |run: &Run| run.frames.iter().map(Frame::level_speed).fold(0.0, f64::max);
    for rate in RATES {
        for (walls, air_jumps) in
            [(&[0.4][..], 0), (&[0.4], 1), (&[0.4, -3.0], 0), (&[0.4, -3.0], 1)]
        {
            let run = mash(parkour().rate(rate).tune(|it| it.jump.air_jumps = air_jumps), walls);
            // The highest run, its jump and an air jump.
            assert!(run.peak() < 4.0 + 0.7 + 0.9 + 1.2, "{} m at {rate} Hz", run.peak());
            assert!(
                fastest(&run) < 11.001 && !run.times_of(&Event::take_off("wall_jump")).is_empty()
            );
        }
    }
    let unlimited = mash(every_move().tune(|tuning| tuning.jump.air_jumps = 1), &[0.4]);
    assert!(unlimited.peak() > 20.0 && fastest(&unlimited) > 15.0);
}

#[test]
fn steering_away_or_crouching_leaves_a_wall_run() {
    for rate in RATES {
        for (preset, leaves) in [(Preset::Parkour, true), (Preset::Default, false)] {
            let running = || {
                let mut run =
                    with_preset(preset).rate(rate).moving([9.0, 0.0, 0.0]).among([side(0.4)]);
                assert!(
                    run.stick(0.5, 1.0).wait(0.2).stick(-0.3, 1.0).wait(0.2).now().mode
                        == "wall_run"
                );
                run
            };
            assert_eq!(running().stick(-1.0, 1.0).ticks(1).now().mode == "air", leaves);
            let mut run = running();
            assert_eq!(
                run.stick(0.5, 1.0).hold(Button::Crouch).wait(1.0).now().mode == "air",
                leaves
            );
        }
    }
}

#[test]
fn a_wall_run_slows_a_fast_fall_and_does_not_erase_it() {
    for rate in RATES {
        let mut run = parkour().rate(rate).moving([9.0, -50.0, 0.0]).among([side(0.4)]);
        let now = run.stick(0.5, 1.0).wait(0.5).now();
        assert!(now.mode == "wall_run");
        assert_near(now.velocity.y, -50.0 + 30.0 * 0.5, 1e-2);
    }
}

#[test]
fn a_blink_follows_the_stick_or_else_the_look() {
    for rate in RATES {
        let mut run = parkour().rate(rate).among([floor()]);
        assert_near(run.look(90.0, 30.0).tap(Button::Blink).wait(0.5).now().position.z, -7.0, 1e-2);
        let start = run.look(0.0, 0.0).forward().wait(1.0).now().position.x;
        run.stick(0.0, -1.0).tap(Button::Blink).until(|now| now.mode == "walk");
        assert_near(run.now().position.x, start - 7.0 - 6.0 * run.dt(), 1e-2);
    }
}
