//! Routes to wherever random play gets, beside a Recast navigation mesh, and what they cost.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use freerun::{Body, DVec3, Event, Input, Loadout, Rules, Scratch, Shape, State, World, step};
use freerun_files::{Level, Pilot};
use freerun_nav::{Follower, Graph, Status};
use freerun_net::Bot;

use crate::peers::recast::NavMesh;
use crate::timing::{on_this_thread, table};

const TICK_RATE: u32 = 60;
/// Random play: how many players, for how many seconds each, and the seconds between two goals.
const PLAYERS: u64 = 16;
const PLAYING_TIME: f32 = 60.0;
const GOAL_INTERVAL: f32 = 5.0;
/// A follower must end within this many metres of its goal, in twice its route's time and this many seconds.
const CLOSE_ENOUGH: f64 = 0.5;
const SPARE_TIME: f32 = 40.0;

/// A character in a copy of a level, whose doors it opens.
struct Player<'a> {
    rules: &'a Rules,
    world: World,
    state: State,
    scratch: Scratch,
}

impl<'a> Player<'a> {
    fn new(level: &Level, rules: &'a Rules, feet: DVec3) -> Self {
        Self {
            rules,
            world: level.world().clone(),
            state: State::new(feet, rules),
            scratch: Scratch::default(),
        }
    }

    fn step(&mut self, input: &Input) {
        for event in step(&mut self.state, input, &[], self.rules, &self.world, &mut self.scratch) {
            if let Event::Triggered { body, .. } = *event {
                self.world.trigger(self.rules.moment(self.state.tick()), body);
            }
        }
    }

    /// The inputs of a follower, and whether they get to the goal in time.
    fn follow(&mut self, graph: &Graph, goal: DVec3, seconds: f32) -> (Vec<Input>, bool) {
        let (mut follower, limit) =
            (Follower::to(goal), self.rules.ticks(2.0 * seconds + SPARE_TIME) as usize);
        let mut inputs = Vec::with_capacity(limit);
        while inputs.len() < limit && follower.status() != Status::Arrived {
            let input = follower.input(graph, &self.state, self.rules, &self.world);
            self.step(&input);
            inputs.push(input);
        }
        (
            inputs,
            follower.status() == Status::Arrived
                && self.state.position().distance(goal) < CLOSE_ENOUGH,
        )
    }
}

/// Where seeded players that try every move stand on still ground, every few seconds.
fn goals(level: &Level, rules: &Rules, spawn: DVec3) -> Vec<DVec3> {
    let mut goals = Vec::new();
    for seed in 0..PLAYERS {
        let (mut player, mut bot, mut due) =
            (Player::new(level, rules, spawn), Bot::new(seed), rules.ticks(GOAL_INTERVAL));
        for tick in 0..rules.ticks(PLAYING_TIME) {
            player.step(&bot.input(&player.state, rules, &player.world));
            let state = &player.state;
            if state.position().y < level.bounds().0.y - 5.0 {
                player.state = State::new(spawn, rules).with_tick(state.tick());
            } else if tick >= due && state.mode() == "walk" && state.base().is_none() {
                goals.push(state.position());
                due = tick + rules.ticks(GOAL_INTERVAL);
            }
        }
    }
    goals
}

/// Builds on one thread, and gives the time and the process's peak megabytes meanwhile, if Linux tells.
fn build(world: &World, rules: &Rules) -> Result<(Graph, Duration, f64)> {
    _ = std::fs::write("/proc/self/clear_refs", "5");
    let mut graph = None;
    let time =
        on_this_thread(|| graph = Some(Graph::builder(world, rules).with_threads(1).build()));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    Ok((graph.expect("the work has run")?, time, peak.unwrap_or(f64::NAN) * 1024.0 / 1e6))
}

pub fn heading() {
    let columns = [
        "Level",
        "Places",
        "Build s",
        "Peak MB",
        "Goals",
        "Found",
        "Completed",
        "Query µs",
        "Following, in steps",
        "Recast connects",
        "Time beside Recast",
    ];
    table("Routes from the spawn to where random play gets", &columns);
}

/// One row: the graph of a level under its own preset, or else the default one.
pub fn compare(title: &str, level: &Level) -> Result<()> {
    let rules = Rules::new(
        Pilot::of_level(title).map(|pilot| pilot.preset()).unwrap_or_default().tuning(),
        TICK_RATE,
    )?;
    let (graph, build_time, peak) = build(level.world(), &rules)?;
    let mut settling = Player::new(level, &rules, level.spawn().state(&rules).position());
    (0..TICK_RATE).for_each(|_| settling.step(&Input::default()));
    let spawn = settling.state.position();
    let (goals, mesh) =
        (goals(level, &rules, spawn), NavMesh::new(level.world(), rules.tuning(), spawn));
    let mesh = mesh.inspect_err(|cause| eprintln!("{title}: Recast built no mesh: {cause}")).ok();

    let (mut found, mut completed, mut connected, mut queries) = (0, 0, 0, Vec::new());
    let (mut following, mut stepping, mut ours, mut theirs) =
        (Duration::ZERO, Duration::ZERO, 0.0, 0.0);
    for &goal in &goals {
        let distance = mesh.as_ref().and_then(|mesh| mesh.distance(spawn, goal));
        connected += usize::from(distance.is_some());
        let mut route = None;
        queries.push(on_this_thread(|| {
            route = black_box(graph.route(spawn, goal, Loadout::ALL)).ok()
        }));
        let Some(route) = route else { continue };
        let (mut first, mut again) =
            (Player::new(level, &rules, spawn), Player::new(level, &rules, spawn));
        let (mut inputs, mut arrived) = (Vec::new(), false);
        following +=
            on_this_thread(|| (inputs, arrived) = first.follow(&graph, goal, route.seconds()));
        stepping += on_this_thread(|| inputs.iter().for_each(|input| again.step(input)));
        (found, completed) = (found + 1, completed + usize::from(arrived));
        if let Some(distance) = distance.filter(|_| arrived) {
            ours += rules.seconds(inputs.len() as u32);
            theirs += distance / rules.tuning().walk.sprint_speed;
        }
        if !arrived {
            eprintln!(
                "{title}: the follower did not get to {goal:.2?}, and ended at {:.2?}",
                first.state.position()
            );
        }
    }
    queries.sort();
    let share = |part: usize, whole: usize| format!("{:.1}%", 100.0 * part as f64 / whole as f64);
    let beside_recast = match mesh {
        Some(_) if theirs > 0.0 => {
            format!("{} | {:.2}×", share(connected, goals.len()), ours / theirs)
        }
        Some(_) => format!("{} | –", share(connected, goals.len())),
        None => "no mesh | –".into(),
    };
    println!(
        "| {title} | {} | {:.1} | {peak:.0} | {} | {} | {} | {} | {:.1} | {beside_recast} |",
        graph.places().len(),
        build_time.as_secs_f64(),
        goals.len(),
        share(found, goals.len()),
        share(completed, found),
        queries.get(queries.len() / 2).map_or(0, Duration::as_micros),
        following.div_duration_f64(stepping) - 1.0,
    );
    Ok(())
}

/// Building on squares of a town that is the same everywhere: blocks of three heights, 12 m apart.
pub fn growth() -> Result<()> {
    let rules = Rules::new(freerun::Tuning::default(), TICK_RATE)?;
    table("Building a graph, by floor area", &["Area m²", "Places", "Seconds", "ms for 100 m²"]);
    for blocks in [4u16, 8, 16] {
        let (mut world, side) = (World::new(), 12.0 * f32::from(blocks));
        let middle = f64::from(0.5 * side - 6.0);
        world.insert(
            "ground",
            Body::new(Shape::cuboid([side, 1.0, side])?).at([middle, -0.5, middle]),
        )?;
        for block in 0..blocks * blocks {
            let (x, z) = (block % blocks, block / blocks);
            let shape = Shape::cuboid([6.0, [2.0, 6.0, 14.0][usize::from((x + 2 * z) % 3)], 6.0])?;
            world.insert(
                u64::from(block),
                Body::new(shape).at([12.0 * f64::from(x), 0.0, 12.0 * f64::from(z)]),
            )?;
        }
        let (graph, time, _) = build(&world, &rules)?;
        let (area, seconds) = (f64::from(side * side), time.as_secs_f64());
        println!(
            "| {area:.0} | {} | {seconds:.2} | {:.1} |",
            graph.places().len(),
            seconds * 1e5 / area
        );
    }
    Ok(())
}
