//! Which way the body is turned, and the cues for an animation graph.

use crate::rig::*;
use freerun::tuning::FacingMode;
use freerun::*;

fn third_person() -> Setup {
    platformer().tune(|tuning| tuning.facing.mode = FacingMode::Movement)
}

#[test]
fn by_default_the_body_follows_the_look_at_once() {
    let mut run = platformer().among([floor()]);
    assert_eq!(run.look(135.0, 0.0).stick(1.0, 0.0).ticks(1).state.facing(), 135.0);
}

#[test]
fn the_body_turns_to_the_stick_at_its_rate_and_ignores_an_orbiting_camera() {
    for rate in RATES {
        let mut run =
            third_person().rate(rate).tune(|it| it.facing.turn_rate = 180.0).among([floor()]);
        assert_eq!(run.ticks(1).look(90.0, 0.0).wait(0.5).state.facing(), 0.0);
        assert_near(run.forward().wait(0.25).state.facing(), 45.0, 0.01);
        assert_near(run.now().cues.stick[0], -(0.5_f64.sqrt()), 1e-3);
        assert_near(run.wait(1.0).state.facing(), 90.0, 0.01);
        assert!(
            (run.look(0.0, 0.0).stick(0.0, 0.0).ticks(1).now().cues.body.rotation * -Vec3::Z)
                .distance(-Vec3::Z)
                < 1e-3
        );
    }
}

#[test]
fn any_mode_has_a_weight_and_a_time() {
    let mut run = platformer().tune(|tuning| tuning.view.pose_time = 0.2).among([floor()]);
    let cues = run.wait(1.0).tap(Button::Jump).ticks(5).now().cues;
    assert_near(cues.weight("air"), 0.5, 1e-5);
    assert_near(cues.weight("walk"), 0.5, 1e-5);
    assert_near(cues.mode_time, 5.0 / 60.0, 1e-5);
    assert!(cues.mode == "air" && cues.weight("swim") == 0.0 && cues.ground_normal.is_none());
}

#[test]
fn packed_cues_come_back_and_are_zeros_when_not_in_use() {
    assert_eq!(packing::pack(&Appearance::<()>::default()), [0; packing::LEN]);
    let slope = profile(&[[-9.0, -3.0], [9.0, 3.0]]);
    let mut run =
        third_person().tune(|it| it.add_profile("größter Held", |_| {}).unwrap()).among([slope]);
    run.apply(Effect::profile("größter Held")).stick(0.6, -0.8).wait(0.5);
    let seen = run.state.appearance(&run.rules);
    let mut back = seen.clone();
    packing::unpack(&[], &mut back);
    assert!(back.profile == "" && back.facing.is_none());
    packing::unpack(&packing::pack(&seen), &mut back);
    assert_eq!(back.profile, seen.profile);
    assert_near(back.body_yaw(), seen.body_yaw().into(), 0.4);
    assert_near(back.stick[1], -0.8, 0.08);
    assert!(back.ground_normal.unwrap().distance(seen.ground_normal.unwrap()) < 0.04);
}
