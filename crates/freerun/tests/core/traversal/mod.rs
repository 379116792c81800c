//! Swimming, ladders, ledges, vaults, wall climbs and lines, and how they hand over to each other.

mod eyes;
mod hand_overs;
mod ladders;
mod ledges;
mod lines;
mod swimming;
mod vaults;
mod wall_climbs;
mod wrapping;

use crate::rig::*;
use freerun::*;

/// The same case at every tick rate, under tilted gravity, and on a moving deck.
fn everywhere() -> impl Iterator<Item = Setup> {
    let parkour = || with_preset(Preset::Parkour);
    let tilted = Pose::new([900.0, -40.0, 7.0], Quat::from_axis_degrees([1.0, 0.3, 2.0], 115.0));
    let others = [parkour().placed(tilted), parkour().aboard([5.0, 1.0, -3.0])];
    RATES
        .map(|rate| parkour().rate(rate))
        .into_iter()
        .chain(others)
        .zip(["20 Hz", "60 Hz", "144 Hz", "240 Hz", "tilted", "aboard"])
        .map(|(setup, name)| {
            println!("{name}");
            setup
        })
}

/// The modes since the character was placed, each once for as long as it lasted.
fn modes(run: &Run) -> Vec<String> {
    let mut modes: Vec<String> =
        run.frames[2..].iter().map(|frame| frame.mode.to_string()).collect();
    modes.dedup();
    modes
}

/// Water up to height 0.
fn sea() -> Body {
    volume("sea", [-200.0, -50.0, -200.0], [200.0, 0.0, 200.0], |sea| sea.water = true)
}

/// A block from x = 1 on, that stands on the floor or reaches far down.
fn tower(height: f64) -> Body {
    block([1.0, -30.0, -3.0], [30.0, height, 3.0])
}

fn as_ladder(body: Body) -> Body {
    let mut surface = Surface::default();
    surface.ladder = true;
    body.with_surface(surface)
}

fn line(kind: Line, points: &[[f32; 3]]) -> Body {
    let mut volume = Volume::default();
    volume.line = Some(kind);
    Body::new(Shape::path(points.iter().copied()).unwrap()).into_volume(volume)
}
