//! Both wingsuit models.

use crate::golden::Dice;
use crate::rig::*;
use freerun::*;

fn glider() -> Setup {
    with_preset(Preset::Glider)
}

fn aero(rate: u32, velocity: [f64; 3]) -> Run {
    let mut run = every_move().rate(rate).moving(velocity).in_space();
    run.hold(Button::Glide);
    run
}

fn impacts(run: &Run) -> Vec<bool> {
    let walkable = |event: &Event| matches!(event, Event::Impact { walkable: true, .. });
    run.events_of_kind("impact").into_iter().map(walkable).collect()
}

#[test]
fn the_curves_model_settles_where_its_curves_say() {
    let half = 0.5_f64.sqrt();
    for rate in RATES {
        let mut run = glider().rate(rate).in_space();
        assert_near(run.look(0.0, -45.0).wait(0.5).now().velocity.x, 6.0 * half, 1e-3);
        let dive = run.wait(2.0).now().velocity;
        assert!(
            dive.distance(DVec3::new(7.0 * half, -7.0 * half - 0.1225, 0.0)) < 1e-3,
            "{dive:?}"
        );
        assert_near(run.look(0.0, 0.0).wait(10.0).now().velocity.x, 6.0, 5e-3);
        assert_near(run.wait(25.0).now().velocity.x, 4.0, 1e-3);
        assert_near(run.look(0.0, 45.0).wait(1.75).now().velocity.y, 2.25 * half - 4.0, 5e-3);
        assert!(run.wait(5.0).now().velocity.distance(DVec3::new(0.0, -14.7, 0.0)) < 1e-3);
    }
}

#[test]
fn it_opens_by_itself_at_the_apex_and_off_a_ledge() {
    let mut run = glider().among([floor()]);
    assert_near(run.hold(Button::Jump).until(|now| now.mode == "wingsuit").now().time, 0.35, 0.02);
    run.until(|now| now.grounded).assert_saw(Event::ended("wingsuit", "landed"));
    assert_eq!(impacts(&run), [true]);

    let mut run = glider().among([profile(&[[-9.0, 0.0], [2.0, 0.0]])]);
    assert!(run.forward().until(|now| !now.grounded).now().mode == "wingsuit");
}

#[test]
fn the_aero_model_trims_to_its_glide_from_any_start() {
    for (rate, velocity) in RATES.into_iter().flat_map(|rate| {
        [[0.0; 3], [50.0, 0.0, 0.0], [-20.0, 5.0, 3.0], [0.0, -50.0, 0.0]].map(|v| (rate, v))
    }) {
        let steady = aero(rate, velocity).wait(20.0).now().velocity;
        assert_near(steady.length(), 20.0, 0.15);
        assert_near(steady.x / -steady.y, 3.0, 0.06);
    }
}

#[test]
fn it_keeps_the_velocity_it_opens_and_folds_with() {
    let mut run = aero(240, [15.0, -4.0, 0.0]);
    assert!(run.ticks(1).now().velocity.distance(DVec3::new(15.0, -4.0, 0.0)) < 0.1);
    let folding = run.wait(1.0).now().velocity;
    assert!(
        run.release(Button::Glide).wait(0.5).now().velocity.distance(folding - DVec3::Y * 10.0)
            < 1e-2
    );
}

#[test]
fn a_dive_buys_a_climb_and_a_raised_nose_then_stalls() {
    let mut ends = Vec::new();
    for rate in RATES {
        let mut run = aero(rate, [20.0, 0.0, 0.0]);
        assert!(run.look(0.0, -50.0).wait(6.0).now().velocity.length() > 45.0);
        let bottom = run.look(0.0, 35.0).until(|now| now.velocity.y > 0.0).now().position.y;
        let climbed = run.until(|now| now.velocity.y < 0.0).now().position.y - bottom;
        assert!(climbed > 5.0, "{climbed}");
        let stalled = run.look(0.0, 50.0).wait(5.0).now().velocity;
        assert!(stalled.x / -stalled.y < 1.3 && stalled.y < -10.0, "{stalled:?}");
        ends.push(run.since(12.0)[0].position);
    }
    ends.iter().for_each(|end| assert!(end.distance(ends[3]) < 2.0, "{ends:?}"));
}

#[test]
fn it_banks_into_turns() {
    let mut run = aero(60, [19.0, -6.3, 0.0]);
    run.wait(1.0).look(90.0, 0.0).wait(0.5);
    let top = run.now().cues.body.rotation * Vec3::Y;
    assert!(top.dot(run.state.look(&run.input).cross(Vec3::Y)) < -0.4, "it leans left: {top:?}");
    let velocity = run.wait(4.0).now().velocity;
    assert!(velocity.z < -16.0 && velocity.x.abs() < 0.5, "{velocity:?}");
}

#[test]
fn the_aero_model_never_gains_energy() {
    for (rate, style) in RATES.into_iter().flat_map(|rate| [0, 1, 2].map(|style| (rate, style))) {
        let (mut run, mut dice) = (aero(rate, [20.0, 0.0, 0.0]), Dice(rate.into()));
        for tick in 0..60 * rate {
            match style {
                0 => run.look(0.0, if tick / (2 * rate) % 2 == 0 { -60.0 } else { 45.0 }),
                1 if tick % 2 == 0 => run.hold(Button::Glide).look(0.0, 20.0),
                1 => run.release(Button::Glide),
                _ if dice.below(u64::from(rate / 4)) == 0 => run
                    .forward()
                    .look(dice.between(-180.0, 180.0).into(), dice.between(-90.0, 90.0).into()),
                _ => &mut run,
            }
            .ticks(1);
        }
        let gain = run
            .frames
            .windows(2)
            .map(|pair| pair[1].energy() - pair[0].energy())
            .fold(f64::MIN, f64::max);
        assert!(gain < 1e-3, "{gain} J/kg in style {style} at {rate} Hz");
    }
}

#[test]
fn a_wall_is_slid_along_and_takes_the_speed_that_went_into_it() {
    let mut run =
        every_move().moving([20.0, 0.0, 0.0]).among([wall(&[[-10.0, -20.0], [40.0, 30.0]])]);
    run.hold(Button::Glide).until(|now| !now.events.is_empty() && now.time > 0.1);
    let [before, after] = [2, 1].map(|back| run.frames[run.frames.len() - back].level_speed());
    assert_near(after / before, 0.5_f64.sqrt(), 0.01);
    assert!(run.wait(0.5).now().mode == "wingsuit");
    assert_eq!(impacts(&run), [false]);

    let mut run = glider().among([wall(&[[3.0, -9.0], [3.0, 9.0]])]);
    assert!(run.wait(2.0).now().velocity.y < -8.0, "the airspeed is lost, and it drops");
}

#[test]
fn grazing_a_low_ledge_steps_over_it_but_never_mantles() {
    for (top, over) in [(0.3, true), (0.9, false)] {
        let mut run = every_move()
            .moving([20.0, 0.0, 0.0])
            .among([block([1.0, -50.0, -9.0], [40.0, top, 9.0])]);
        assert_eq!(run.forward().hold(Button::Glide).wait(0.3).now().position.x > 3.0, over);
        assert!(run.in_mode("mantle").is_empty());
    }
}

#[test]
fn the_camera_lags_and_the_pose_blends_only_for_flight() {
    let mut run = every_move()
        .tune(|tuning| tuning.wingsuit.invert_pitch = true)
        .moving([19.0, -6.3, 0.0])
        .in_space();
    let cues = run.ticks(3).now().cues;
    assert_eq!(cues.pivot, cues.eye);
    assert_near(run.hold(Button::Glide).wait(0.5).now().cues.weights.fly, 0.5, 1e-3);
    let cues = run.wait(9.0).now().cues;
    assert_near(cues.pivot.position.distance(cues.eye.position), 20.0 / 5.0, 0.2);
    assert!(cues.boom == 8.0 && cues.invert_pitch);
    assert_near(run.release(Button::Glide).wait(0.2).now().cues.weights.fly, 0.5, 1e-3);
    let cues = run.wait(0.25).now().cues;
    assert_eq!(cues.pivot, cues.eye);
}

#[test]
fn a_low_wall_costs_a_level_flyer_no_speed_at_any_tick_rate() {
    for (rate, top) in RATES.into_iter().flat_map(|rate| [0.03, 0.2, 0.3].map(|top| (rate, top))) {
        let fly = |bodies: Vec<Body>| {
            let level = glider().rate(rate).tune(|tuning| tuning.wingsuit.sink_scale = 0.1);
            level.among(bodies).wait(1.0).now().clone()
        };
        let (over, free) = (fly(vec![block([1.0, -9.0, -9.0], [1.5, top, 9.0])]), fly(vec![]));
        assert!(
            over.mode == "wingsuit" && over.velocity == free.velocity,
            "{top} at {rate} Hz: {over:?}"
        );
    }
}

#[test]
fn a_wingsuit_that_opens_by_itself_leaves_a_ledge_once() {
    for rate in RATES {
        let mut run = with_preset(Preset::Glider)
            .rate(rate)
            .among([block([-9.0, -9.0, -9.0], [2.0, 0.0, 9.0])]);
        assert!(run.forward().wait(1.0).now().mode == "wingsuit");
        assert_eq!(run.events_of_kind("landed").len(), 0, "{rate} Hz");
    }
}
