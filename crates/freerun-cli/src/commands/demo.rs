//! `freerun demo`: the pilot runs a built-in level, and this tells what happened.

use std::io::Write;
use std::path::Path;

use freerun::{Event, Rules, Scratch, State, step};
use freerun_files::{FileGuard, Frame, Level, LevelOptions, Pilot};
use serde_json::{Value, json};

use super::demo_online::OnlineRun;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::report_args::{ReportArgs, Reports, claim_outputs};

#[derive(clap::Args)]
pub struct Args {
    /// The built-in level to run
    #[arg(default_value = Level::COURSE, value_parser = [Level::COURSE, Level::HARBOUR])]
    level: String,
    /// Ticks per second
    #[arg(long, value_name = "HZ", default_value_t = 60, value_parser = clap::value_parser!(u32).range(20..=240))]
    tick_rate: u32,
    #[command(flatten)]
    reports: ReportArgs,
}

/// One line of the timeline.
struct Entry {
    time: f32,
    state: State,
    intent: &'static str,
    what: String,
}

#[derive(Default)]
struct Story {
    timeline: Vec<Entry>,
    /// The moves used, in the order of their first use.
    moves: Vec<String>,
    seconds: f32,
    distance: f64,
    top_speed: f32,
    finished: bool,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let pilot = Pilot::of_level(&args.level).expect("clap accepts only the built-in levels");
    let rules = Rules::new(pilot.preset().tuning(), args.tick_rate)?;
    let level = Level::load(&args.level, &LevelOptions::default())?;
    claim_outputs(FileGuard::default(), args.reports.files())?;
    let mut reports = args.reports.open(Path::new("freerun demo"))?;
    let story = Story::play(pilot.clone(), &level, &rules, &mut reports)?;
    reports.finish(&level)?;
    if !args.reports.prints_trace() {
        let online = OnlineRun::play(pilot, &level, &rules)?;
        if out.wants_json() {
            let mut object = story.as_json();
            object["online"] = online.as_json();
            out.json(&object)?;
        } else {
            story.print(&args.level, out)?;
            out.row("online", online)?;
        }
    }
    if !story.finished {
        return Err(Failure::Input("the pilot did not reach the finish".into()));
    }
    Ok(())
}

impl Story {
    fn play(
        mut pilot: Pilot,
        level: &Level,
        rules: &Rules,
        reports: &mut Reports,
    ) -> Outcome<Self> {
        let (mut state, mut scratch) = (level.spawn().state(rules), Scratch::default());
        let (mut story, mut world) = (Self::default(), level.world().clone());
        reports.add(&Frame::of(&state, rules, &[]))?;
        while !pilot.is_done() && story.seconds < Pilot::TIME_LIMIT {
            let (input, from) = (pilot.input(&state, rules), state.position());
            let events = step(&mut state, &input, &[], rules, &world, &mut scratch);
            reports.add(&Frame::of(&state, rules, events))?;
            story.seconds = rules.seconds(state.tick() as u32);
            if !events.contains(&Event::Teleported) {
                story.distance += from.distance(state.position());
            }
            story.top_speed = story.top_speed.max(state.velocity().length());
            for event in events {
                if let Event::Triggered { body, .. } = *event {
                    world.trigger(rules.moment(state.tick()), body);
                }
                story.note(event, &state, pilot.intent());
            }
        }
        story.finished = pilot.is_done();
        Ok(story)
    }

    fn note(&mut self, event: &Event, state: &State, intent: &'static str) {
        if let Event::Started { name, .. } | Event::TakeOff { reason: name, .. } = event
            && *name != "air"
            && !self.moves.contains(&name.to_string())
        {
            self.moves.push(name.to_string());
        }
        // A slide jump is both the start of a move and a take-off.
        let is_new = |what: &String| {
            self.timeline.last().is_none_or(|last| last.time < self.seconds || last.what != *what)
        };
        if let Some(what) = describe(event).map(|what| what.replace('_', " ")).filter(is_new) {
            self.timeline.push(Entry { time: self.seconds, state: state.clone(), intent, what });
        }
    }

    fn print(&self, level: &str, out: &mut Output) -> Outcome {
        writeln!(out, "One run around the built-in {level}, by stick, look and buttons alone.\n")?;
        writeln!(
            out,
            "{:>7}  {:>8}  {:>8}  {:<36}  what happened",
            "time", "height", "speed", "the pilot wants to"
        )?;
        let mut previous = "";
        for entry in &self.timeline {
            let intent = if entry.intent == previous { "" } else { entry.intent };
            // The height is printed to one decimal, where anything from -0.05 to 0 would be -0.0.
            let (y, speed) = (entry.state.position().y, entry.state.velocity().length());
            let height = if y > -0.05 { y.abs() } else { y };
            writeln!(
                out,
                "{:5.2} s  {height:6.1} m  {speed:4.1} m/s  {intent:<36}  {}",
                entry.time, entry.what
            )?;
            previous = entry.intent;
        }
        writeln!(out)?;
        out.row("run", format_args!("{:.0} m in {:.1} s", self.distance, self.seconds))?;
        out.row("top speed", format_args!("{:.1} m/s", self.top_speed))?;
        Ok(out.row("moves", self.moves.join(", ").replace('_', " "))?)
    }

    fn as_json(&self) -> Value {
        let entry = |entry: &Entry| {
            json!({
                "tick": entry.state.tick(),
                "time": entry.time,
                "position": entry.state.position().to_array(),
                "speed": entry.state.velocity().length(),
                "mode": entry.state.mode().as_str(),
                "intent": entry.intent,
                "what": entry.what,
            })
        };
        json!({
            "finished": self.finished,
            "seconds": self.seconds,
            "distance": self.distance,
            "top_speed": self.top_speed,
            "moves": self.moves,
            "timeline": Value::from_iter(self.timeline.iter().map(entry)),
        })
    }
}

/// An event in words, unless the lines around it already say as much.
fn describe(event: &Event) -> Option<String> {
    Some(match event {
        Event::Started { name, .. } | Event::Ended { name, .. }
            if *name == "walk" || *name == "air" =>
        {
            return None;
        }
        Event::Started { name, .. } => name.to_string(),
        Event::Ended { name, reason, .. } => format!("{name} ends: {reason}"),
        Event::Refused { name, reason, .. } => format!("{name} refused: {reason}"),
        Event::TakeOff { reason, .. } => reason.to_string(),
        Event::Landed { speed, .. } if *speed > 0.5 => format!("lands at {speed:.1} m/s"),
        Event::Entered { name, .. } => format!("enters the {name}"),
        _ => return None,
    })
}
