//! What playing a recording has shown.

use std::collections::BTreeSet;

use freerun_files::{Difference, Ending, Replay};
use serde_json::json;

use crate::failure::Outcome;
use crate::output::Output;

pub const LEVEL_CHANGED: &str = "its level has changed since it was recorded: the hashes differ";

/// How a round went.
pub struct Played {
    pub level: String,
    pub ticks: u64,
    pub players: Vec<u64>,
    pub ending: Ending,
    pub reruns: bool,
    pub same_level: bool,
    pub difference: Option<Difference>,
}

pub struct Verdict {
    tick_rate: u32,
    pub rounds: Vec<Played>,
}

impl Verdict {
    pub fn new(replay: &Replay) -> Self {
        Self { tick_rate: replay.rules().tick_rate(), rounds: Vec::new() }
    }

    fn ticks(&self) -> u64 {
        self.rounds.iter().map(|round| round.ticks).sum()
    }

    fn ending(&self) -> Ending {
        self.rounds.last().map_or(Ending::Complete, |round| round.ending)
    }

    fn difference(&self) -> Option<Difference> {
        self.rounds.iter().find_map(|round| round.difference)
    }

    pub fn faults(&self) -> Vec<String> {
        let changed = self.rounds.iter().any(|round| round.reruns && !round.same_level);
        let faults = [
            changed.then(|| LEVEL_CHANGED.to_owned()),
            self.difference().map(|at| {
                format!("the re-run first differs at tick {}, for player {}", at.tick, at.player)
            }),
            (self.ending() == Ending::Damaged)
                .then(|| format!("it is damaged after its first {} ticks", self.ticks())),
        ];
        faults.into_iter().flatten().collect()
    }

    pub fn print(&self, out: &mut Output) -> Outcome {
        let Self { tick_rate, rounds } = self;
        let (ticks, difference) = (self.ticks(), self.difference());
        let seconds = ticks as f64 / f64::from(*tick_rate);
        let players: BTreeSet<&u64> = rounds.iter().flat_map(|round| &round.players).collect();
        let reruns = rounds.iter().all(|round| round.reruns);
        let verified = reruns && self.faults().is_empty();
        let (ending, ending_text) = match self.ending() {
            Ending::Complete => ("complete", "complete"),
            Ending::CutOff => ("cut_off", "cut off, and played up to where it ends"),
            _ => ("damaged", "damaged, and played up to the last sound second"),
        };
        if out.wants_json() {
            let difference = difference.map(|at| json!({ "tick": at.tick, "player": at.player }));
            return Ok(out.json(&json!({
                "ticks": ticks, "tick_rate": tick_rate, "duration": seconds, "players": players,
                "ending": ending, "from_poses": !reruns, "verified": verified, "difference": difference,
                "rounds": rounds.len(), "same_level": rounds.iter().all(|round| round.same_level),
            }))?);
        }
        let levels: Vec<&str> = rounds.iter().map(|round| round.level.as_str()).collect();
        out.row("level", levels.join(", then "))?;
        out.row("length", format_args!("{seconds:.2} s, {ticks} ticks"))?;
        out.row("players", players.len())?;
        out.row("recording", ending_text)?;
        let result = match difference {
            Some(at) => format!("first differs at tick {}", at.tick),
            None if verified => "verified: the same bits on every tick".into(),
            None if reruns => "not verified".into(),
            None => "played from its poses, not verified".into(),
        };
        Ok(out.row("result", result)?)
    }
}
