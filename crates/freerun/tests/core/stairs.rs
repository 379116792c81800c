//! Stairs of any size for bodies of any size, with the same outcome at every tick rate.

use crate::rig::*;
use freerun::*;

fn body(radius: f32, step_height: f32, speed: f32) -> Setup {
    platformer().tune(|tuning| {
        (tuning.body.radius, tuning.body.step_height) = (radius, step_height);
        tuning.walk.speed = speed;
    })
}

#[test]
fn stairs_that_can_be_walked_up_are_walked_down_on_the_ground() {
    let (mut random, mut climbed) = (Random::new(3), 0);
    for case in 0..240 {
        let (radius, step_height) = [(0.35, 0.4), (0.35, 0.4), (0.15, 0.4), (0.7, 0.3)][case % 4];
        let rise = f64::from(random.between(0.2, 1.0) * step_height);
        let (tread, yaw): (f64, f64) =
            (random.between(0.08, 0.6).into(), random.between(0.0, 70.0).into());
        let speed = [1.5, 6.0, 9.0, 20.0][case / 4 % 4];
        let walker = body(radius, step_height, speed).rate(RATES[case / 16 % 4]);
        let (top, end) = (8.0 * rise, 3.0 + 8.0 * tread);
        let mut up = walker.clone().at([1.0, 0.0, 0.0]).among([stairs(8, rise, tread)]);
        while up.now().time < 8.0 && up.now().position.x < end {
            up.forward().ticks(1);
        }
        if up.now().position.x < end {
            continue;
        }
        climbed += 1;
        let mut down = walker.at([end, top, 0.0]).among([stairs(8, rise, tread)]);
        down.look(180.0 + yaw, 0.0).forward().until(|now| now.position.x < 1.0);
        let airborne = down.frames[1..].iter().find(|frame| !frame.grounded);
        assert!(airborne.is_none(), "case {case}, {rise} by {tread}: {airborne:?}");
    }
    assert!(climbed > 180, "{climbed}");
}

#[test]
fn whether_a_step_a_drop_or_a_doorway_is_passed_does_not_depend_on_the_tick_rate() {
    let mut random = Random::new(5);
    for case in 0..60 {
        let (radius, step_height) = (random.between(0.15, 0.6), random.between(0.25, 0.6));
        let (speed, yaw) = (random.between(3.0, 15.0), random.between(0.0, 40.0).into());
        let passes = case % 2 == 0;
        let share = if passes { random.between(0.3, 0.97) } else { random.between(1.05, 1.6) };
        let (height, half_width) = (f64::from(share * step_height), f64::from(radius / share));
        for rate in RATES {
            let walk = |yaw: f64, bodies: Vec<Body>| {
                let mut run = body(radius, step_height, speed).rate(rate).among(bodies);
                run.look(yaw, 0.0).forward().wait(1.5);
                (run.now().position.x > 2.5, run.frames[1..].iter().all(|frame| frame.grounded))
            };
            let case = format!("case {case} at {rate} Hz: {radius}, {step_height}, {height}");
            assert_eq!(walk(yaw, vec![stairs(1, height, 1.0)]), (passes, true), "up, {case}");
            assert_eq!(walk(yaw, vec![stairs(1, -height, 1.0)]), (true, passes), "down, {case}");
            let jamb = |side: f64| wall(&[[2.0, side * half_width], [2.0, side * 9.0]]);
            let doorway = vec![floor(), jamb(1.0), jamb(-1.0)];
            assert_eq!(walk(0.0, doorway), (passes, true), "doorway, {case}");
        }
    }
}

fn mouse(step_height: f32) -> Setup {
    body(0.1, step_height, 6.0)
        .tune(|tuning| (tuning.body.height, tuning.body.crouch_height) = (0.8, 0.25))
}

#[test]
fn a_body_that_is_shorter_than_its_step_does_not_step_up_through_a_roof() {
    for rate in RATES {
        for (degrees, step_height) in [(8.0, 0.3), (25.0, 0.5), (40.0, 0.8), (60.0, 0.8)] {
            let roof = profile(&[[2.0 - 2.0 / tan(degrees), 2.0], [2.0, 0.0]]);
            let start = [1.5 - 1.0 / tan(degrees), 0.0, 0.0];
            let mut run = mouse(step_height).rate(rate).at(start).among([floor(), roof]);
            run.forward().hold(Button::Crouch).wait(3.0).assert_always_grounded();
            assert!(run.peak() < 1e-3, "{degrees}° at {rate} Hz: {:?}", run.now());
            // The upper sphere touches the roof.
            let room = 0.15 + 0.1 / degrees.to_radians().cos();
            assert_near(run.now().position.x, 2.0 - room / tan(degrees), 0.01);
        }
    }
}

#[test]
fn such_a_body_still_climbs_a_step_that_is_taller_than_it() {
    for rate in RATES {
        let mut run = mouse(0.5).rate(rate).among([stairs(2, 0.45, 0.5)]);
        run.forward().hold(Button::Crouch).wait(1.5).assert_always_grounded();
        assert_near(run.now().position.y, 0.9, 1e-3);
    }
}

/// Asks for the floor between two heights, and keeps whether there is one.
struct FloorFinder;

impl Move<Surveyor> for FloorFinder {
    fn name(&self) -> &'static str {
        "floor_finder"
    }

    fn prepare(&self, character: &mut Character<'_, Surveyor>) {
        let bands = [(8.0, 8.5), (-3.0, -2.0), (-0.1, 0.1)];
        *character.game() =
            bands.map(|(low, high)| character.floor_at(Vec3::ZERO, low, high).is_some());
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Surveyor;

impl Game for Surveyor {
    type State = [bool; 3];
    type Input = ();
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(FloorFinder);
    }
}

#[test]
fn the_ground_underfoot_is_found_only_in_a_band_that_holds_it() {
    let mut run = setup(Tuning::<Surveyor>::default()).among([floor()]);
    assert_eq!(run.ticks(3).state.game, [false, false, true]);
}
