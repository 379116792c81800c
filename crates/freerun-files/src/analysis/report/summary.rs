//! A run in a few lines.

use std::fmt;

use freerun::{DVec3, Game, Name, Vec3};
use serde::Serialize;
use serde_json::Value;

use super::event::FlatEvent;
use crate::{Frame, plain};

/// The most events that are kept.
const KEPT: usize = 1000;
/// The most events that are displayed.
const SHOWN: usize = 100;

/// Sums up [`Frame`]s. It displays as a timeline and a few totals, and serialises as one object.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    ticks: u64,
    duration: f64,
    position: DVec3,
    velocity: Vec3,
    mode: Name,
    grounded: bool,
    distance: f64,
    top_speed: f32,
    lowest: f64,
    highest: f64,
    #[serde(serialize_with = "as_object")]
    seconds_by_mode: Vec<(Name, f64)>,
    event_count: usize,
    events: Vec<Timed>,
    /// The count of teleports in the latest frame, if there has been one.
    #[serde(skip)]
    teleports: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
struct Timed {
    tick: u64,
    time: f64,
    #[serde(flatten)]
    event: FlatEvent,
}

impl Summary {
    /// Adds the next frame. The first is the start, before any step.
    pub fn add<G: Game>(&mut self, frame: &Frame<G>) {
        let seen = &frame.appearance;
        match self.teleports.replace(seen.teleports) {
            None => (self.lowest, self.highest) = (seen.position.y, seen.position.y),
            Some(teleports) => {
                self.ticks += 1;
                self.spend(seen.mode, frame.time - self.duration);
                if teleports == seen.teleports {
                    self.distance += self.position.distance(seen.position);
                }
            }
        }
        (self.duration, self.position, self.velocity) = (frame.time, seen.position, seen.velocity);
        (self.mode, self.grounded) = (seen.mode, seen.grounded);
        (self.lowest, self.highest) =
            (self.lowest.min(seen.position.y), self.highest.max(seen.position.y));
        self.top_speed = self.top_speed.max(seen.velocity.length());
        self.event_count += frame.events.len();
        let timed = frame.events.iter().map(|event| Timed {
            tick: frame.tick,
            time: frame.time,
            event: event.into(),
        });
        self.events.extend(timed.take(KEPT - self.events.len()));
    }

    fn spend(&mut self, mode: Name, seconds: f64) {
        match self.seconds_by_mode.iter_mut().find(|(name, _)| *name == mode) {
            Some((_, total)) => *total += seconds,
            None => self.seconds_by_mode.push((mode, seconds)),
        }
    }
}

fn as_object<S: serde::Serializer>(
    pairs: &[(Name, f64)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for timed in self.events.iter().take(SHOWN) {
            writeln!(f, "{:>9.3} s    {}", timed.time, plain(&describe(&timed.event)))?;
        }
        if self.event_count > SHOWN {
            writeln!(f, "{:15}and {} more events", "", self.event_count - SHOWN)?;
        }
        let end = self.position.to_array().map(metres).join(", ");
        let modes =
            self.seconds_by_mode.iter().map(|(mode, seconds)| format!("{mode} {seconds:.2} s"));
        let rows = [
            ("ran", format!("{:.2} s, {} ticks", self.duration, self.ticks)),
            ("modes", modes.collect::<Vec<_>>().join(", ")),
            ("distance", format!("{:.2} m, at up to {:.2} m/s", self.distance, self.top_speed)),
            ("height", format!("{} to {} m", metres(self.lowest), metres(self.highest))),
            ("end", format!("{end} in {} at {:.2} m/s", self.mode, self.velocity.length())),
        ];
        rows.iter().try_for_each(|(label, text)| write!(f, "\n{label:<14} {}", plain(text)))
    }
}

/// To the millimetre, and never `-0.000`.
fn metres(length: f64) -> String {
    format!("{:.3}", (length * 1000.0).round() / 1000.0 + 0.0)
}

/// Such as `slide ended: too_slow`, or `landed at 6.86 m/s`.
fn describe(event: &FlatEvent) -> String {
    let text = |key| event.fields.get(key).and_then(Value::as_str);
    let mut words = event.kind.replace('_', "-");
    if let Some(name) = text("name") {
        words = format!("{name} {words}");
    }
    if let Some(speed) = event.fields.get("speed").and_then(Value::as_f64) {
        words += &format!(" at {speed:.2} m/s");
    }
    match text("reason")
        .map(String::from)
        .or_else(|| event.fields.get("event").map(Value::to_string))
    {
        Some(reason) => format!("{words}: {reason}"),
        None => words,
    }
}
