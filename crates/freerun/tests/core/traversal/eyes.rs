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
