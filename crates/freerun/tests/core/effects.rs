//! What a game does to a character, and how each mode answers.

use crate::rig::*;
use freerun::*;

#[test]
fn an_impulse_lifts_off_or_is_braked_and_a_knockback_suspends_the_braking() {
    for rate in RATES {
        let standing = |effect| {
            let mut run = platformer().rate(rate).among([floor()]);
            run.ticks(1).apply(effect).wait(2.0);
            run
        };
        assert_near(standing(Effect::impulse([0.0, 10.0, 0.0])).peak(), 2.5, 1e-3);
        assert_near(
            standing(Effect::impulse([12.0, 0.0, 0.0])).now().position.x,
            144.0 / 120.0,
            1e-3,
        );
        assert_near(
            standing(Effect::knockback([12.0, 0.0, 0.0], 0.5)).now().position.x,
            6.0 + 144.0 / 120.0,
            1e-3,
        );
    }
}

#[test]
fn an_impulse_takes_a_jump_off_its_curve() {
    let mut run = platformer().among([floor()]);
    let apex = run.hold(Button::Jump).wait(0.35).now().position.y;
    assert_near(run.apply(Effect::impulse([0.0, 4.0, 0.0])).wait(1.0).peak(), apex + 0.4, 1e-3);
}

#[test]
fn each_mode_answers_an_impulse() {
    let push = Effect::impulse([0.0, 0.0, -8.0]);
    let mut run = every_move()
        .at([0.0, 3.0, 0.0])
        .moving([9.0, 0.0, 2.0])
        .among([wall(&[[-9.0, 0.5], [90.0, 0.5]])]);
    assert!(
        run.wait(0.1).apply(Effect::impulse([5.0, 0.0, 0.0])).ticks(1).now().velocity.x > 13.0
            && run.now().mode == "wall_run"
    );
    run.apply(push).ticks(1).assert_saw(Event::ended("wall_run", "pushed"));

    let mut run = every_move().at([1.4, 0.5, 0.0]).among([stairs(1, 2.2, 1.0)]);
    run.forward().wait(0.1).apply(push).ticks(1).assert_saw(Event::ended("mantle", "pushed"));
    assert!(run.wait(0.1).now().position.z < -0.5, "it does not catch the ledge again at once");

    let mut run = every_move().moving([5.0, 0.0, 0.0]).in_space();
    let end = run.tap(Button::Blink).apply(push).ticks(5).now();
    assert!(
        end.position.distance(DVec3::X * 7.0) < 1e-3
            && end.velocity.distance(DVec3::new(5.0, 0.0, -8.0)) < 1e-3
    );

    for preset in [Preset::Glider, Preset::Default] {
        let mut run = with_preset(preset).moving([20.0, 0.0, 0.0]).in_space();
        assert_near(
            run.hold(Button::Glide).wait(0.5).apply(push).ticks(1).now().velocity.z,
            -8.0,
            0.5,
        );
        assert!(run.wait(6.0).now().velocity.z.abs() < 0.1 && run.now().mode == "wingsuit");
    }
}

#[test]
fn a_steady_force_accelerates_in_the_air_and_drifts_on_the_ground() {
    for rate in RATES {
        let wind = Effect::force("wind", [4.0, 0.0, 0.0], 1.0);
        assert_near(
            platformer().rate(rate).in_space().apply(wind).wait(2.0).now().position.x,
            2.0 + 4.0,
            1e-3,
        );
        assert_near(
            platformer().rate(rate).among([floor()]).apply(wind).wait(0.5).now().velocity.x,
            1.0,
            1e-4,
        );
        let draught = Effect::force("draught", [0.0, 30.0, 0.0], 9.0);
        let mut run = platformer().rate(rate).among([floor()]);
        assert_near(run.apply(draught).wait(1.0).now().position.y, 5.0, 1e-3);
        assert_near(run.apply(Effect::cancel("draught")).wait(1.0).peak(), 7.5, 1e-3);
    }
}

#[test]
fn a_teleport_stops_the_character_ends_its_mode_and_sets_its_facing() {
    let mut run = every_move().among([floor()]);
    run.look(33.0, 0.0)
        .forward()
        .hold(Button::Sprint)
        .wait(0.5)
        .hold(Button::Crouch)
        .wait(0.1)
        .stick(0.0, 0.0);
    let now =
        run.apply(Effect::teleport_facing([90.0, -0.2, 40.0], [0.0, 0.5, 2.0])).ticks(1).now();
    assert!(
        now.position.distance(DVec3::new(90.0, 0.0, 40.0)) < 1e-4
            && now.velocity == DVec3::ZERO
            && now.mode == "walk"
    );
    assert!(run.state.look(&run.input).distance(Vec3::Z) < 1e-5);
    run.assert_saw(Event::ended("slide", "teleported"));
}

#[test]
fn a_freeze_holds_everything_and_then_resumes() {
    let jump = |frozen| {
        let mut run = platformer().among([floor()]);
        run.forward()
            .hold(Button::Jump)
            .wait(0.2)
            .apply(Effect::freeze(frozen))
            .wait(0.3 + f64::from(frozen));
        run
    };
    assert_eq!(jump(1.0).now().position, jump(0.0).now().position);
    assert!(jump(1.0).frames[13..72].iter().all(|frame| frame.velocity == DVec3::ZERO));
}

#[test]
fn speed_changes_multiply_replace_by_name_and_expire() {
    let mut run = platformer().among([floor()]);
    run.forward()
        .apply(Effect::speed("mud", 0.1, 9.0))
        .apply(Effect::speed("mud", 0.5, 2.0))
        .apply(Effect::speed("haste", 3.0, 1.0));
    for expected in [9.0, 3.0, 6.0] {
        assert_near(run.wait(1.0).now().velocity.x, expected, 1e-4);
    }
}

#[test]
fn root_motion_adds_or_overrides_in_any_mode() {
    for rate in RATES {
        let walker = || platformer().rate(rate).among([stairs(9, 0.2, 0.5)]);
        let flyer = || with_preset(Preset::Glider).rate(rate).in_space();
        for start in [&walker as &dyn Fn() -> Run, &flyer] {
            let plain = start().forward().wait(1.0).now().position;
            let added = start()
                .forward()
                .apply(Effect::added_motion("roll", [0.0, 0.0, 4.0], 0.5))
                .wait(1.0)
                .now()
                .position;
            assert!(added.distance(plain + DVec3::Z * 2.0) < 1e-3);
            let overridden = start()
                .forward()
                .apply(Effect::overriding_motion("roll", [0.0, 0.0, 4.0], 0.5))
                .wait(0.5)
                .now()
                .position;
            assert!(overridden.distance(DVec3::Z * 2.0) < 1e-3, "{overridden:?}");
        }
    }
    let mut run = platformer().among([floor(), wall(&[[1.0, -9.0], [1.0, 9.0]])]);
    assert_near(
        run.apply(Effect::overriding_motion("charge", [90.0, 3.0, 0.0], 1.0))
            .wait(1.0)
            .now()
            .position
            .x,
        0.65,
        1e-3,
    );
}

#[test]
fn layers_filter_for_each_character() {
    let mut run =
        platformer().among([floor(), wall(&[[1.0, -9.0], [1.0, 9.0]]).with_layers(Layers(2))]);
    run.may_overlap = true;
    assert_near(run.forward().wait(1.0).now().position.x, 0.65, 1e-3);
    assert!(run.apply(Effect::layers(Layers::DEFAULT, Layers(1))).wait(1.0).now().position.x > 5.0);
}

#[test]
fn contacts_tell_a_physics_engine_where_and_how_hard() {
    let mut run = platformer().among([
        floor(),
        wall(&[[3.0, -9.0], [3.0, 9.0]]).with_surface(Surface::default().with_tag(7)),
    ]);
    run.forward().until(|now| now.position.x > 2.649);
    let [ground, hit] = [0, 1].map(|body| {
        *run.scratch.contacts().iter().find(|contact| contact.id.body == BodyKey(body)).unwrap()
    });
    assert_eq!((ground.normal, hit.normal, hit.surface.tag), (Vec3::Y, -Vec3::X, 7));
    assert_near(hit.speed, 6.0, 1e-4);
    assert_near(hit.point.x, 3.0, 1e-4);
}

#[test]
fn overriding_motion_stores_up_no_speed_in_a_blink_or_against_a_wall() {
    let charge = Effect::overriding_motion("charge", [0.0, 0.0, 8.0], 1.0);
    for preset in [Preset::Default, Preset::Glider] {
        let mut run =
            with_preset(preset).moving([5.0, 0.0, 0.0]).among([wall(&[[-90.0, 1.0], [90.0, 1.0]])]);
        run.tap(Button::Blink).apply(charge).wait(1.1);
        assert!(run.since(0.05).iter().all(|frame| frame.level_speed() < 8.01), "{preset:?}");
    }
}
