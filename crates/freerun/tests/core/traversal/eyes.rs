use super::*;

#[test]
fn on_stairs_and_in_a_crouch_shots_start_at_a_camera_that_moves_smoothly() {
    for setup in everywhere() {
        let mut run = setup.among([stairs(8, 0.3, 1.5)]);
        let (mut last, mut fastest) = (1.65, 0.0_f64);
        for tick in 0..run.rules.ticks(3.0) {
            run.input = run.input.with_button(Button::Crouch, tick > run.rules.ticks(2.0));
            let now = run.forward().ticks(1).now().clone();
            assert!(now.cues.eye.position.distance(run.state.eye(&run.rules)) < 1e-4);
            let height = now.position.y + f64::from(now.cues.eye_height);
            fastest = fastest.max((height - std::mem::replace(&mut last, height)).abs() / run.dt());
        }
        // A crouch of 0.8 m, followed at 14 a second, and perhaps a stair of 0.3 m at 12.
        assert!(run.now().position.y > 2.0 && fastest < 0.8 * 14.0 + 0.3 * 12.0, "{fastest}");
    }
}

#[test]
fn the_view_eases_round_a_wall_of_flat_pieces() {
    // The inside of a drum 10 m in radius, which bends to the left by 15° at each joint.
    let joint = |at: i32| (f64::from(at * 15).to_radians() - 0.13).sin_cos();
    let drum: Vec<[f64; 2]> =
        (0..14).map(joint).map(|(sin, cos)| [10.0 * sin, 10.0 * cos - 9.5]).collect();
    for setup in everywhere() {
        let mut run = setup.at([0.0, 5.0, 0.0]).moving([10.0, 0.0, 2.0]).among([wall(&drum)]);
        run.forward().wait(1.5);
        let heading = |frame: &Frame| frame.cues.eye.rotation * -Vec3::Z;
        let turns = run
            .frames
            .windows(2)
            .map(|pair| f64::from(heading(&pair[0]).distance(heading(&pair[1]))));
        // A joint's 15°, eased at 10 a second, on top of what is left of the one before.
        assert!(turns.fold(0.0, f64::max).to_degrees() / run.dt() < 1.1 * 15.0 * 10.0);
        assert!(run.now().mode == "wall_run");
        let (look, travel) = (run.state.look(&run.input), run.state.appearance(&run.rules));
        assert!(look.dot((travel.velocity - travel.base_velocity).normalize_or_zero()) > 0.96);
    }
}
