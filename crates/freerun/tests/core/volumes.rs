//! Shapes that are felt and not collided with.

use crate::golden::Dice;
use crate::oracle;
use crate::rig::*;
use freerun::*;

/// Each `entered` and `left` event so far, as `+name` and `-name`.
fn crossings(run: &Run) -> Vec<String> {
    let events = run.frames.iter().flat_map(|frame| &frame.events);
    let crossings = events.filter_map(|event| match event {
        Event::Entered { name, .. } => Some(format!("+{name}")),
        Event::Left { name, .. } => Some(format!("-{name}")),
        _ => None,
    });
    crossings.collect()
}

fn gate(name: &str, x: f64) -> Body {
    volume(name, [x, -50.0, -5.0], [x + 0.001, 50.0, 5.0], |_| {})
}

#[test]
fn a_walker_is_in_a_volume_while_its_capsule_touches_it() {
    let mut run =
        platformer().among([floor(), volume("zone", [3.0, 0.0, -1.0], [5.0, 1.0, 1.0], |_| {})]);
    run.forward();
    for _ in 0..90 {
        let x = run.ticks(1).now().position.x;
        assert_eq!(run.state.volumes().count() == 1, (x - 4.0).abs() < 1.0 + RADIUS, "at {x}");
    }
    assert_eq!(crossings(&run), ["+zone", "-zone"]);
}

#[test]
fn thin_volumes_are_noticed_in_order_at_any_speed() {
    for (rate, speed) in RATES.into_iter().flat_map(|rate| [(rate, 30.0), (rate, 900.0)]) {
        let gates = [gate("second", 9.0), gate("first", 5.0)];
        let mut run = platformer().rate(rate).moving([speed, 0.0, 0.0]).among(gates);
        let entered: Vec<String> =
            crossings(run.wait(0.5)).into_iter().filter(|it| it.starts_with('+')).collect();
        assert_eq!(entered, ["+first", "+second"]);
        assert_eq!(crossings(&run).len(), 4);
    }
}

#[test]
fn a_thin_volume_that_sweeps_past_is_noticed_and_one_that_is_removed_is_left() {
    let beam = gate("beam", -7.0).with_motion(Motion::linear([300.0, 0.0, 0.0]));
    let mut run = platformer()
        .among([floor(), beam])
        .with("room", volume("room", [-2.0; 3], [2.0; 3], |_| {}));
    run.wait(0.5).world.remove("room");
    assert_eq!(crossings(run.ticks(1)), ["+room", "+beam", "-beam", "-room"]);
}

#[test]
fn every_shape_is_entered_exactly_when_parry_finds_an_overlap_or_the_capsule_within() {
    let (rules, mut dice) = (Rules::<()>::new(Tuning::default(), 60).unwrap(), Dice(3));
    let mesh = block([-0.3, -0.6, -1.0], [0.3, 0.6, 1.0]).shape().clone();
    let shapes =
        [Shape::cuboid([0.5, 2.0, 1.0]), Shape::sphere(1.0), Shape::capsule(0.4, 2.0), Ok(mesh)];
    for shape in shapes.map(Result::unwrap) {
        let mut entered = 0;
        for _ in 0..300 {
            let turn = Quat::from_axis_degrees(dice.vector(1.0), dice.between(0.0, 180.0));
            let body = Body::new(shape.clone()).at(Pose::new(DVec3::Y, turn));
            let (mut solid, mut felt) = (World::new(), World::new());
            solid.insert(0, body.clone()).unwrap();
            felt.insert(0, body.into_volume(Volume::default())).unwrap();
            let mut state = State::new(dice.vector(1.5).as_dvec3(), &rules);
            step(
                &mut state,
                &Input::default(),
                &[Effect::freeze(1.0)],
                &rules,
                &felt,
                &mut Scratch::default(),
            );
            let gap = oracle::gap(&solid, &state.capsule(&rules), rules.moment(1));
            assert!(gap.abs() < 1e-3 || (gap < 0.0) == (state.volumes().count() == 1), "gap {gap}");
            entered += state.volumes().count();
        }
        assert!((30..270).contains(&entered), "{entered}");
    }
}

#[test]
fn a_room_has_its_own_gravity_and_gives_the_old_one_back() {
    let room = volume("moon", [-9.0, -20.0, -9.0], [9.0, 9.0, 9.0], |room| {
        room.gravity = Some(Gravity::Uniform(Vec3::Y * -2.0));
    });
    let mut run = platformer().among([room]);
    assert_near(run.wait(2.0).now().position.y, -0.5 * 2.0 * 4.0, 1e-3);
    run.apply(Effect::gravity([0.0, -30.0, 0.0])).ticks(1);
    assert_eq!(run.state.gravity().y, -2.0);
    run.until(|now| now.position.y < -23.0);
    assert_eq!(run.state.gravity().y, -30.0);
}

#[test]
fn a_planet_is_walked_all_the_way_round() {
    for rate in RATES {
        let mut pull = Volume::new("planet").unwrap();
        pull.gravity = Some(Gravity::Toward { point: Vec3::ZERO, strength: 20.0 });
        let ball = |radius| Body::new(Shape::sphere(radius).unwrap()).at([0.0, -10.0, 0.0]);
        let mut run = platformer().rate(rate).among([ball(10.0), ball(15.0).into_volume(pull)]);
        run.forward().until(|now| now.position.y < -19.9).until(|now| now.position.y > -0.05);
        run.assert_always_grounded();
        assert_near(run.now().time, std::f64::consts::TAU * 10.0 / 6.0, 0.6);
    }
}

#[test]
fn sideways_gravity_takes_hold_once() {
    let room = volume("tilt", [-9.0, -30.0, -9.0], [90.0, -0.1, 9.0], |room| {
        room.gravity = Some(Gravity::Uniform(Vec3::X * 20.0));
    });
    let mut run = platformer().rate(240).among([room]);
    assert_eq!(crossings(run.wait(1.0)), ["+tilt"]);
}

#[test]
fn a_force_accelerates_only_while_inside() {
    let fan = volume("fan", [-9.0, -1.0, -9.0], [9.0, 5.0, 9.0], |fan| fan.force = Vec3::Y * 30.0);
    let mut run = platformer().among([floor(), fan]);
    assert_near(run.wait(0.5).now().velocity.y, 10.0 * 0.5, 1e-3);
    // It leaves with v² = 2 × 10 × 5, which gravity then turns into 2.5 m.
    assert_near(run.wait(1.5).peak(), 7.5, 0.3);
}

#[test]
fn a_launch_sets_the_velocity_once() {
    for rate in RATES {
        let pad = volume("pad", [2.0, 0.0, -1.0], [4.0, 1.0, 1.0], |pad| {
            pad.launch = Some(Vec3::Y * 10.0)
        });
        let mut run = platformer().rate(rate).among([floor(), pad]);
        let now = run.forward().until(|now| !now.grounded).now();
        assert!(now.mode == "air" && now.velocity.distance(DVec3::Y * 10.0) < 1e-4, "{now:?}");
        assert_near(run.stick(0.0, 0.0).wait(0.8).peak(), 2.5, 1e-3);
        assert_eq!(run.events_of_kind("take_off").len(), 1);
    }
}

#[test]
fn teleporters_that_lead_into_each_other_do_not_bounce() {
    let teleporter = |name, x: f64, to: f64| {
        volume(name, [x - 0.5, 0.0, -1.0], [x + 0.5, 2.0, 1.0], |it| {
            (it.teleport, it.facing) = (Some(DVec3::X * to), Some(Vec3::Z));
        })
    };
    let mut run =
        platformer().among([floor(), teleporter("a", 3.0, 50.0), teleporter("b", 50.0, 3.0)]);
    assert_eq!(run.forward().until(|now| now.position.x > 10.0).now().position, DVec3::X * 50.0);
    assert!(run.wait(1.0).now().position.distance([50.0, 0.0, 5.7].into()) < 0.01);
    assert_eq!(crossings(&run), ["+a", "-a", "+b", "-b"]);
}

#[test]
fn volumes_are_in_the_hash_but_stop_no_ray_and_need_a_size() {
    let world = |force: f32| {
        platformer()
            .among([volume("fan", [2.0, -9.0, -9.0], [3.0, 9.0, 9.0], |fan| fan.force.y = force)])
            .world
    };
    assert_ne!(world(1.0).fingerprint(), world(2.0).fingerprint());
    assert_eq!(Ray::new(DVec3::ZERO, Vec3::X, 9.0, Moment::new(0, 60)).cast(&world(1.0)), None);
    let flat = volume("pool", [0.0; 3], [1.0, 0.0, 1.0], |_| {});
    let error = World::new().insert(0, flat).unwrap_err();
    assert_eq!(error.to_string(), "volume \"pool\" has a shape with no size");
}
