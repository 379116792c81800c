//! What a walker pays for things that it does not use: moves, volumes and platforms.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use freerun::{Body, DVec3, Motion, Preset, Rules, Scratch, Shape, State, Volume, World, step};
use freerun_files::Level;
use freerun_files::walkers::{self, Walkers};

use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

/// How far above the level the volumes and platforms float, and how far apart, in metres.
const OVERHEAD: f64 = 12.0;
const SPACING: f64 = 6.0;

/// The walker workload, in any world and under any rules.
fn walk(level: &Level, workload: &Walkers, world: &World, rules: &Rules) -> Duration {
    let start = State::new(level.spawn().position, rules);
    let mut characters = [(); walkers::COUNT].map(|()| (start.clone(), Scratch::default()));
    on_this_thread(|| {
        for inputs in workload.inputs() {
            for ((state, scratch), input) in characters.iter_mut().zip(inputs) {
                black_box(step(state, input, &[], rules, world, scratch));
                if workload.is_below_level(state.position()) {
                    *state = start.clone().with_tick(state.tick());
                }
            }
        }
    })
}

/// The level, under a square grid of copies of a body that is centred on the spawn point.
fn overhung(level: &Level, body: &Body, count: u32) -> Result<World> {
    let (mut world, side) = (level.world().clone(), count.isqrt());
    let centre = DVec3 { y: level.bounds().1.y + OVERHEAD, ..level.spawn().position };
    for at in 0..count {
        let [x, z] =
            [at % side, at / side].map(|row| (f64::from(row) - f64::from(side) / 2.0) * SPACING);
        world.insert(
            format!("unused {at}").as_str(),
            body.clone().at(centre + DVec3::new(x, 0.0, z)),
        )?;
    }
    Ok(world)
}

pub fn compare(title: &str, level: &Level, timer: Timer) -> Result<()> {
    let slab = Body::new(Shape::cuboid([3.0, 0.5, 3.0])?);
    let volume = slab.clone().into_volume(Volume::new("zone")?);
    let platform = slab.with_motion(Motion::oscillate([1.0, 1.0, 0.0], 4.0));
    let (platformer, plain) = (Preset::Platformer, || level.world().clone());
    // Each case names the one that it is compared with.
    let cases = [
        ("`platformer`", 0, platformer, plain()),
        ("`default`", 0, Preset::Default, plain()),
        ("`parkour`", 0, Preset::Parkour, plain()),
        ("10,000 volumes", 0, platformer, overhung(level, &volume, 10_000)?),
        ("10 platforms", 0, platformer, overhung(level, &platform, 10)?),
        ("10,000 platforms", 4, platformer, overhung(level, &platform, 10_000)?),
    ];
    let rules = cases.each_ref().map(|case| Rules::new(case.2.tuning(), walkers::TICK_RATE));
    let rules = rules.into_iter().collect::<Result<Vec<Rules>, _>>()?;
    let workload = Walkers::new(level, 0);
    let times =
        timer.least(cases.len(), |case| walk(level, &workload, &cases[case].3, &rules[case]));

    table(
        &format!("{title}: what a walker does not use"),
        &["Case", "ns a tick", "Ratio", "Against"],
    );
    for ((name, against, ..), &time) in cases.iter().zip(&times) {
        let (each, ratio) =
            (nanoseconds_each(time, walkers::STEPS), time.div_duration_f64(times[*against]));
        println!("| {name} | {each:.0} | {ratio:.2}× | {} |", cases[*against].0);
    }
    Ok(())
}
