//! Motions that wait to be triggered, and the index of moving bodies.

use crate::rig::*;
use freerun::*;

/// Rises 3 m in half a second, waits for one, and closes again.
fn door() -> Body {
    let stops =
        [(0.0, 0.0), (0.5, 3.0), (1.5, 3.0), (2.0, 0.0)].map(|(time, y)| (time, DVec3::Y * y));
    block([6.0, 0.0, -2.0], [6.2, 3.0, 2.0]).with_motion(Motion::path(stops).when_triggered(2.0))
}

fn rise(world: &World, tick: u64) -> f64 {
    world.pose("door".into(), Moment::new(tick, 60)).unwrap().position.y - 1.5
}

#[test]
fn a_door_stays_shut_until_a_volume_sets_it_off() {
    for rate in RATES {
        let mut shut = platformer().rate(rate).among([floor()]).with("door", door());
        assert_near(shut.forward().wait(3.0).now().position.x, 6.0 - RADIUS, 1e-3);

        let mat = volume("mat", [2.0, 0.0, -2.0], [9.0, 1.0, 2.0], |mat| {
            mat.triggers = Some("door".into())
        });
        let mut run = platformer().rate(rate).among([floor(), mat]).with("door", door());
        assert_near(run.forward().wait(3.0).now().position.x, 3.0 * 6.0 - 0.3, 1e-2);
    }
}

#[test]
fn triggers_are_ignored_while_it_runs_and_can_be_undone_or_overtaken() {
    let mut world = platformer().in_space().with("door", door()).world;
    let mut trigger = |tick| world.trigger(Moment::new(tick, 60), "door");
    assert_eq!([100, 150, 220, 90].map(&mut trigger), [true, false, true, true]);
    assert_eq!(world.body("door", 0).unwrap().triggers(), [90, 220]);
    assert_eq!([90, 105, 215, 235].map(|tick| rise(&world, tick)), [0.0, 1.5, 0.0, 1.5]);
    assert!(world.cancel_trigger(220, "door"));
    assert_eq!(rise(&world, 235), 0.0);
}

#[test]
fn a_motion_that_does_not_return_runs_once_and_stays() {
    let gate = door().with_motion(Motion::linear(DVec3::Y).when_triggered(2.0));
    let mut world = platformer().in_space().with("door", gate).world;
    assert!(
        world.trigger(Moment::new(60, 60), "door") && !world.trigger(Moment::new(900, 60), "door")
    );
    world.forget_before(1000);
    assert_eq!(rise(&world, 1000), 2.0);
}

#[test]
fn every_kind_of_moving_body_is_found_wherever_it_has_got_to() {
    let slab = |x: f64| Body::new(Shape::cuboid([1.0; 3]).unwrap()).at([x, 0.0, 0.0]);
    let mut world = World::new();
    for key in 0..120_u32 {
        let body = slab(f64::from(key) * 3.0);
        let body = match key % 4 {
            0 => body.with_motion(Motion::oscillate(DVec3::Z * 40.0, 7.0)),
            1 => body.with_motion(Motion::linear(DVec3::Z * -9.0).with_phase(-3.0)),
            2 => body.with_motion(Motion::function(|time| (DVec3::Z * time * time).into())),
            _ => body,
        };
        world.insert(u64::from(key), body).unwrap();
    }
    for tick in 1..40 {
        for key in (3..120).step_by(4) {
            world.set_pose(tick, key, [key as f64 * 3.0, 0.0, (tick * key) as f64 * 0.1]).unwrap();
        }
        world.forget_before(tick.saturating_sub(5));
        for moment in [tick.saturating_sub(5), tick].map(|tick| Moment::new(tick, 2)) {
            for (key, body) in world.bodies(moment.tick) {
                let ray = Ray::new(body.pose(moment).position + DVec3::Y, -Vec3::Y, 1.0, moment);
                assert_eq!(ray.cast(&world).map(|hit| hit.id.body), Some(key));
            }
        }
    }
}
