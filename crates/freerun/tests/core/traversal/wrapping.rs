use super::*;
use freerun::tuning::HookKind;

/// Let go level with a hook at (0, 30), on a rope 10 m long, so that the centre starts at that height less a drop.
fn pendulum(setup: Setup, drop: f64, scene: impl IntoIterator<Item = Body>) -> Run {
    let start = [-(100.0 - drop * drop).sqrt(), 30.0 - drop - 0.9, 0.0];
    let setup = setup.tune(|tuning| tuning.grapple.hook = HookKind::Instant).at(start);
    let mut run =
        setup.among([block([-40.0, 30.0, -9.0], [40.0, 31.0, 9.0])].into_iter().chain(scene));
    run.look_at([0.0, 30.0, 0.0]).hold(Button::Grapple);
    run
}

/// Pegs across the swing, 5 m under the hook: a wire, a beam and a round bar.
fn pegs() -> [Body; 3] {
    let bar = Pose::new([0.0, 25.0, 0.0], Quat::from_axis_degrees(Vec3::X, 90.0));
    [
        block([0.0, 25.0, -3.0], [0.002, 25.002, 3.0]),
        block([0.0, 24.8, -3.0], [0.5, 25.3, 3.0]),
        Body::new(Shape::capsule(0.3, 6.0).unwrap()).at(bar),
    ]
}

fn bends(frame: &Frame) -> usize {
    frame.cues.rope.unwrap().points().count() - 2
}

/// Steps for some seconds, and checks on each tick that no piece of the rope passes through anything.
fn swing(run: &mut Run, seconds: f32) {
    for _ in 0..run.rules.ticks(seconds) {
        let rope = run.ticks(1).now().cues.rope.expect("the rope holds");
        for (from, to) in rope.points().zip(rope.points().skip(1)) {
            let ray = Ray::new(
                from,
                from.to(to),
                from.to(to).length() - 0.01,
                run.rules.moment(run.state.tick()),
            );
            assert_eq!(ray.cast(&run.world), None, "at {} s", run.now().time);
        }
    }
}

#[test]
fn a_pendulum_caught_by_a_peg_rises_to_the_height_it_started_from_and_unwinds() {
    for (setup, peg) in everywhere().flat_map(|setup| pegs().map(|peg| (setup.clone(), peg))) {
        let mut run = pendulum(setup, 6.0, [peg]);
        swing(&mut run, 4.4);
        let highest = |side: f64| {
            let frames = run.since(0.5).iter().filter(|frame| frame.position.x * side > 0.0);
            frames.max_by(|a, b| a.position.y.total_cmp(&b.position.y)).unwrap()
        };
        let (beyond, back) = (highest(1.0), highest(-1.0));
        assert!(bends(beyond) > 0 && beyond.position.x < 5.5 && bends(back) == 0, "{beyond:?}");
        assert_near(beyond.position.y, 23.1, 0.04);
        assert_near(back.position.y, 23.1, 0.04);
    }
}

#[test]
fn a_walker_winds_the_rope_round_a_pillar_and_off_it_again() {
    for setup in everywhere() {
        let scene = [
            floor(),
            block([-0.5, 0.0, -0.5], [0.5, 9.0, 0.5]),
            block([-9.0, 0.0, 20.0], [9.0, 9.0, 21.0]),
        ];
        let mut run = setup.at([2.0, 0.0, -2.0]).among(scene);
        run.look(-90.0, 0.0).hold(Button::Grapple).wait(0.6).forward().wait(0.1);
        for (side, yaws) in [(1, [180.0, -90.0]), (0, [90.0, 0.0])] {
            for yaw in yaws {
                run.look(yaw, 0.0);
                swing(&mut run, if yaw.abs() == 90.0 { 0.3 } else { 0.8 });
            }
            assert_eq!(bends(run.now()).min(1), side);
        }
    }
}

#[test]
fn without_the_key_the_rope_passes_through() {
    let mut run = pendulum(every_move(), 6.0, pegs());
    assert!(
        run.wait(2.0).frames[1..].iter().all(|frame| bends(frame) == 0)
            && run.now().position.x > 6.0
    );
}
