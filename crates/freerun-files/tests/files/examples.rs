//! Every example scenario does what its comment says.

use std::fs;

use freerun::{Appearance, Name};
use freerun_files::{Run, Scenario};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/scenarios");

/// The appearance at each tick, of which there are 60 a second.
struct Ticks(Vec<Appearance>);

impl Ticks {
    fn of(name: &str) -> Self {
        let scenario: Scenario = Scenario::load(format!("{FOLDER}/{name}.toml")).unwrap();
        let level = scenario.stage().load().unwrap();
        let mut run = Run::new(&scenario, &level).unwrap();
        let mut ticks = vec![run.frame().appearance.clone()];
        let mut world = level.into_world();
        while run.step_in(&mut world) {
            ticks.push(run.frame().appearance.clone());
        }
        Self(ticks)
    }

    fn modes(&self) -> String {
        let mut modes: Vec<&Name> = self.0[1..].iter().map(|seen| &seen.mode).collect();
        modes.dedup();
        modes.into_iter().map(Name::as_str).collect::<Vec<_>>().join(" ")
    }

    fn at(&self, seconds: f64) -> &Appearance {
        &self.0[(seconds * 60.0).round() as usize]
    }

    fn speed(&self, seconds: f64) -> f64 {
        self.at(seconds).velocity.length().into()
    }

    fn travel(&self, from: f64, to: f64) -> f64 {
        self.at(from).position.distance(self.at(to).position)
    }

    fn peak(&self) -> f64 {
        self.0.iter().map(|seen| seen.position.y).fold(f64::MIN, f64::max)
    }
}

/// A file's name, the modes that it goes through, and a figure with what arithmetic makes it.
type Example = (&'static str, &'static str, fn(&Ticks) -> (f64, f64));

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    ("blink", "walk blink walk blink walk blink walk", |run| (run.travel(0.5, 0.6), 7.0)),
    ("chain", "walk slide air wall_run air grapple wingsuit slide", |run| (run.at(11.0).position.y, -30.0)),
    ("clip", "walk", |run| (run.travel(0.5, 1.4), 4.0)),
    ("crouch", "walk", |run| (run.at(1.5).height.into(), 1.0)),
    ("door", "walk", |run| (run.travel(1.0, 3.0), 12.0)),
    ("effects", "walk air walk", |run| (run.peak(), 8.0 * 8.0 / 40.0)),
    ("fall", "walk air walk", |run| (run.at(0.0).position.y - run.at(3.0).position.y, 20.0)),
    ("grapple-reel", "grapple", |run| (run.travel(0.0, 3.0), 8.0)),
    // The eyes are 8.35 m below the roof, and the swing is about the point that they aimed at.
    ("grapple-spring", "grapple", |run| (run.at(2.4).hook.unwrap().position.z, -8.35 / 3f64.sqrt())),
    ("grapple-swing", "air grapple air", |run| (run.speed(1.5).powi(2) / 40.0, 20.0 - run.at(1.5).position.y)),
    ("grapple-wrap", "air grapple", |run| (run.at(2.22).position.y - run.at(1.25).position.y, run.speed(1.25).powi(2) / 40.0)),
    ("grapple-zip", "walk grapple air", |run| (run.speed(1.0), 25.0)),
    ("facing", "walk", |run| (run.at(1.1).body_yaw().into(), -720.0 * 0.1)),
    ("gravity", "walk air walk", |run| (run.at(4.0).position.x, 6.0)),
    ("jump", "walk air walk air walk", |run| (run.peak(), 1.2)),
    ("jump-cut-and-air", "walk air walk air walk", |run| (run.peak(), run.at(1.4).position.y + 1.2)),
    ("ladder", "walk ladder walk", |run| (run.travel(1.0, 2.0), 3.0)),
    ("ledge", "walk air ledge walk", |run| (run.travel(1.2, 3.2), 2.0 * 1.5)),
    ("mantle", "walk air mantle walk", |run| (run.at(2.0).position.y, 2.2)),
    ("platforms", "walk air walk", |run| (run.at(8.0).position.y, 4.0)),
    ("profiles", "walk", |run| (run.speed(0.9) / run.speed(1.9), 4.0 / 8.0)),
    ("rail", "air rail air", |run| (run.speed(2.1).powi(2), 8.0 * 8.0 + 40.0 * 3.0)),
    ("slide", "walk slide walk", |run| (run.travel(1.0, 3.0), (81.0 - 4.0) / 12.0)),
    ("slide-jump", "walk slide air walk slide air walk", |run| (run.peak(), 12.857f64.powi(2) / 40.0)),
    ("slide-slope", "walk slide walk", |run| (run.speed(2.0) - run.speed(1.0), 20.0 * (1.0 - 0.3 * 2.0) / 5f64.sqrt())),
    ("stairs", "walk", |run| (run.travel(0.2, 2.2), 12.0)),
    ("stim", "walk", |run| (run.travel(2.0, 10.0), 8.0 * 6.0 * 1.15)),
    ("strafe", "air", |run| (f64::from(run.at(1.0).velocity.x.hypot(run.at(1.0).velocity.z)).powi(2), 4.0 * 4.0 + 5.0 * 0.76 * 0.76)),
    ("surf", "air", |run| (run.peak() - run.at(0.1).position.y, (run.speed(0.1).powi(2) - 15.0 * 15.0) / 40.0)),
    ("swim", "air swim walk", |run| (run.speed(6.0), 3.5f64.hypot(1.0))),
    ("vault", "walk vault air walk", |run| (run.travel(0.5, 2.0), 1.5 * 9.0)),
    ("volumes", "walk air walk", |run| (run.peak(), 10.0 * 10.0 / (2.0 * 10.0))),
    ("walk", "walk", |run| (run.speed(0.9) + run.speed(1.9) + run.speed(2.9) + run.speed(5.0), 6.0 + 9.0 + 3.0)),
    ("wall-climb", "walk air wall_climb mantle walk", |run| (run.at(2.5).position.y, 4.2)),
    ("wall-run", "walk air wall_run air walk", |run| (run.speed(1.0) / run.speed(1.5), 1.008f64.powi(30))),
    ("wall-run-hold-jump", "walk air wall_run air walk", |run| (run.speed(1.9), 9.0)),
    ("wingsuit-aero", "wingsuit", |run| (run.at(20.0).velocity.x.atan2(run.at(20.0).velocity.z).to_degrees().into(), -120.0)),
    ("wingsuit-curves", "walk air wingsuit", |run| (run.at(2.5).velocity.z.into(), -(4.92 + 2.0) / 2f64.sqrt())),
    ("zipline", "zipline air", |run| (run.speed(3.0).powi(2), 40.0 * (20.0 - run.at(3.0).position.y))),
];

#[test]
fn every_example_does_what_it_says() {
    assert_eq!(fs::read_dir(FOLDER).unwrap().count(), EXAMPLES.len(), "each example has a row");
    for (name, modes, figure) in EXAMPLES {
        let run = Ticks::of(name);
        assert_eq!(run.modes(), *modes, "{name}");
        let (measured, expected) = figure(&run);
        assert!((measured / expected - 1.0).abs() < 0.02, "{name}: {measured}, not {expected}");
    }
}
