use super::*;

/// A tower 6 m high whose face at x = 1 is a ladder: by its surface, by a thin strip, and by a volume.
fn ladders() -> [Vec<Body>; 3] {
    let mut sheer = Surface::default();
    sheer.no_mantle = true;
    let marked = volume("rungs", [0.7, 0.0, -0.4], [1.0, 6.0, 0.4], |it| it.ladder = true);
    [
        vec![floor(), as_ladder(tower(6.0))],
        vec![floor(), tower(6.0), as_ladder(block([0.95, 0.0, -0.3], [1.0, 6.0, 0.3]))],
        vec![floor(), tower(6.0).with_surface(sheer), marked],
    ]
}

fn every_ladder() -> impl Iterator<Item = (Setup, Vec<Body>)> {
    everywhere().flat_map(|setup| ladders().map(|scene| (setup.clone(), scene)))
}

#[test]
fn one_push_climbs_at_its_speed_and_ends_standing_on_top() {
    for (setup, scene) in every_ladder() {
        let mut run = setup.among(scene);
        let grabbed = run.forward().until(|now| now.mode == "ladder").now().position.y;
        assert_near(run.wait(1.0).now().position.y - grabbed, 3.0, 2e-3);
        assert_near(run.wait(2.0).now().position.y, 6.0, 1e-3);
        assert_eq!(modes(&run), ["walk", "ladder", "walk"]);
    }
}

#[test]
fn it_is_taken_from_above_without_a_fall_and_left_at_its_foot() {
    for ((setup, scene), yaw) in every_ladder().zip([0.0, 180.0].into_iter().cycle()) {
        let mut run = setup.at([4.0, 6.0, 0.0]).among(scene);
        run.look(yaw, 0.0).stick(0.0, if yaw == 0.0 { -1.0 } else { 1.0 }).wait(3.5);
        assert!(run.frames.iter().all(|frame| frame.velocity.y > -3.01), "{:?}", modes(&run));
        assert!(run.now().position.x < -1.0 && run.now().position.y.abs() < 1e-3);
        let modes: Vec<String> = modes(&run).into_iter().filter(|mode| mode != "air").collect();
        assert_eq!(modes, ["walk", "ladder", "walk"]);
    }
}

#[test]
fn it_is_caught_from_the_air_held_still_and_left_by_a_jump() {
    for (setup, scene) in every_ladder() {
        let mut run = setup.at([-0.5, 3.0, 0.0]).moving([5.0, 0.0, 0.0]).among(scene);
        let held = run
            .forward()
            .until(|now| now.mode == "ladder")
            .stick(0.0, 0.0)
            .wait(1.0)
            .now()
            .position;
        assert!(run.wait(1.0).now().position.distance(held) < 1e-3);
        assert_near(run.tap(Button::Jump).now().velocity.x, -4.0, 1e-2);
        run.wait(2.0).assert_saw(Event::take_off("ladder_jump"));
        assert_eq!(modes(&run), ["air", "ladder", "air", "walk"]);
    }
}

#[test]
fn a_ladder_that_stops_short_holds_the_climber_at_its_top() {
    for setup in everywhere() {
        let mut run = setup.among([
            floor(),
            tower(20.0),
            as_ladder(block([0.9, 0.0, -0.3], [1.0, 4.0, 0.3])),
        ]);
        assert_eq!(modes(run.forward().wait(4.0)), ["walk", "ladder"]);
        assert_near(run.now().position.y, 3.8, 0.3);
    }
}

#[test]
fn a_volume_in_the_open_is_climbed_and_one_on_a_wall_is_walked_past() {
    let rope = || volume("rope", [1.0, 0.0, -0.3], [1.1, 8.0, 0.3], |it| it.ladder = true);
    let mut run = with_preset(Preset::Parkour).among([floor(), rope()]);
    assert_eq!(modes(run.forward().wait(5.0)), ["walk", "ladder"]);
    assert_near(run.now().position.y, 8.0 - RADIUS, 0.1);
    let mut run =
        with_preset(Preset::Parkour).among([floor(), rope(), wall(&[[-9.0, 0.4], [9.0, 0.4]])]);
    assert_eq!(modes(run.forward().wait(1.0)), ["walk"]);
}

#[test]
fn a_swimmer_who_lifts_off_the_top_of_a_sunken_ladder_does_not_take_it() {
    for setup in everywhere() {
        let shelf = as_ladder(block([-9.0, -30.0, -3.0], [0.1, -5.0, 3.0]));
        let mut run = setup.at([0.0, -5.0, 0.0]).among([sea(), shelf]);
        run.stick(0.0, 0.3).hold(Button::Crouch).wait(1.0);
        assert!(run.events_of_kind("started").len() <= 2, "{:?}", modes(&run));
        assert_eq!(modes(&run), ["swim"]);
    }
}

#[test]
fn a_climber_who_comes_down_inside_a_wide_volume_can_walk_out_of_it() {
    for setup in everywhere() {
        let net = volume("net", [-0.2, 0.0, -3.0], [3.0, 8.0, 3.0], |it| it.ladder = true);
        let mut run = setup.among([floor(), net]);
        run.forward().wait(0.5).stick(0.0, -1.0).wait(2.0);
        assert_eq!(run.now().mode, "walk");
        assert!(run.now().position.x < -3.0, "{:?}", modes(&run));
    }
}

#[test]
fn from_the_top_a_push_takes_no_ladder_at_once_but_a_step_back_does() {
    for setup in everywhere() {
        let topped = || {
            let next = as_ladder(block([1.75, 2.0, -3.0], [9.0, 9.0, 3.0]));
            let mut run = setup.clone().among([floor(), as_ladder(tower(2.0)), next]);
            run.forward().until(|now| now.grounded && now.position.y > 1.9);
            run
        };
        assert_eq!(topped().wait(0.2).now().mode, "walk");
        assert_eq!(topped().wait(0.4).now().mode, "ladder");
        assert_eq!(topped().stick(0.0, -1.0).wait(0.5).now().mode, "ladder");
    }
}

#[test]
fn a_step_off_the_ledge_at_the_foot_of_a_ladder_does_not_take_it_again_at_once() {
    for setup in everywhere() {
        let ledge = block([0.6, -9.0, -9.0], [1.0, 0.0, 9.0]);
        let mut run = setup.at([0.65, 0.0, 0.0]).among([ledge, as_ladder(tower(6.0))]);
        run.forward().wait(0.3).stick(0.0, -1.0).wait(1.5);
        assert_eq!(modes(&run).iter().filter(|mode| **mode == "ladder").count(), 1);
    }
}
