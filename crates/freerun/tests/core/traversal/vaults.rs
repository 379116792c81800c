use super::*;

fn hurdle(height: f64, depth: f64) -> Body {
    block([8.0, 0.0, -20.0], [8.0 + depth, height, 20.0])
}

fn sprint_at(setup: Setup, yaw: f64, scene: impl IntoIterator<Item = Body>) -> Run {
    let mut run = setup.among([floor()].into_iter().chain(scene));
    run.look(yaw, 0.0).forward().hold(Button::Sprint).wait(2.0);
    run
}

#[test]
fn a_sprint_passes_over_any_low_obstacle_and_keeps_its_speed() {
    for setup in everywhere() {
        for (height, depth, yaw) in
            [(0.45, 0.02, 0.0), (1.0, 0.5, 30.0), (1.3, 1.5, 0.0), (1.3, 0.1, -40.0)]
        {
            let run = sprint_at(setup.clone(), yaw, [hurdle(height, depth)]);
            assert_eq!(modes(&run), ["walk", "vault", "air", "walk"], "{height} by {depth}");
            assert!(speeds(run.since(0.3)).all(|speed| speed > 0.9 * 9.0), "{height} by {depth}");
            assert_near(run.peak(), height, 0.03);
        }
    }
}

#[test]
fn a_railing_with_nothing_under_it_is_vaulted() {
    for setup in everywhere() {
        let run = sprint_at(setup, 0.0, [block([8.0, 0.95, -9.0], [8.05, 1.0, 9.0])]);
        assert_eq!(modes(&run), ["walk", "vault", "air", "walk"]);
    }
}

#[test]
fn nothing_is_vaulted_that_is_a_step_too_high_too_deep_or_has_no_room_beyond() {
    let behind = || block([9.0, 0.0, -20.0], [10.0, 5.0, 20.0]);
    let roof = || block([7.0, 1.9, -20.0], [10.0, 2.0, 20.0]);
    for setup in everywhere() {
        for scene in [
            vec![hurdle(0.4, 0.5)],
            vec![hurdle(1.35, 0.5)],
            vec![hurdle(1.0, 1.55)],
            vec![hurdle(1.0, 0.5), behind()],
            vec![hurdle(1.0, 0.5), roof()],
            vec![stairs(3, 0.3, 0.3)],
        ] {
            assert_eq!(modes(&sprint_at(setup.clone(), 0.0, scene)), ["walk"]);
        }
        let mut run = setup.among([floor(), hurdle(1.0, 0.5)]);
        assert_eq!(modes(run.forward().wait(2.0)), ["walk"], "a walk is too slow");
    }
}
