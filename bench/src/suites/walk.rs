//! The walker workload on every controller, timed and audited.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use freerun::Preset;
use freerun_files::Level;
use freerun_files::walkers::{self, Sample, Walkers};

use crate::audit::{Audit, Findings};
use crate::peers::{self, Peer};
use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

/// The fewest moves, what most games start from, and every move.
const PRESETS: [Preset; 3] = [Preset::Platformer, Preset::Default, Preset::Parkour];

/// Freerun on each preset, and then the peers.
struct Contest<'a> {
    workloads: [Walkers<'a>; PRESETS.len()],
    peers: Vec<Peer>,
}

impl<'a> Contest<'a> {
    fn new(level: &'a Level, seed: u64, peers: Vec<Peer>) -> Self {
        Self { workloads: PRESETS.map(|preset| Walkers::new(level, seed).on(preset)), peers }
    }

    fn names(&self) -> Vec<String> {
        let ours = PRESETS.map(|preset| format!("Freerun, `{}`", preset.name()));
        ours.into_iter().chain(self.peers.iter().map(|peer| peer.name.into())).collect()
    }

    fn play(&mut self, entrant: usize, watch: impl FnMut(Sample)) {
        match entrant.checked_sub(PRESETS.len()) {
            None => self.workloads[entrant].run(watch),
            Some(peer) => self.peers[peer].run(&self.workloads[0], watch),
        }
    }

    /// The slowest tick. Each counts at its fastest of two runs, so that an interrupt is not blamed on it.
    fn worst_tick(&mut self, entrant: usize) -> Duration {
        let mut ticks = vec![Duration::MAX; walkers::STEPS];
        for _ in 0..2 {
            let (mut ticks, mut since) = (ticks.iter_mut(), Instant::now());
            self.play(entrant, |_| {
                let (tick, now) = (ticks.next().expect("one for each step"), Instant::now());
                (*tick, since) = ((now - since).min(*tick), now);
            });
        }
        // The first tick of each walker fills a cold cache, and builds the level's index.
        ticks.into_iter().skip(walkers::COUNT).max().unwrap_or_default()
    }

    /// Runs the workload on one entrant, and leaves its steps in `track`.
    fn run(&mut self, entrant: usize, track: &mut Vec<Sample>) -> Duration {
        track.clear();
        track.reserve(walkers::STEPS);
        on_this_thread(|| self.play(entrant, |sample| track.push(sample)))
    }

    fn audit(&mut self, entrant: usize, audit: &Audit) -> Findings {
        let mut track = Vec::new();
        self.run(entrant, &mut track);
        audit.judge(&track)
    }
}

/// Fails if the audit finds a fault of Freerun's.
pub fn compare(title: &str, level: &Level, timer: Timer, with_rapier: bool) -> Result<()> {
    let mut contest = Contest::new(level, 0, peers::all(level, with_rapier)?);
    let names = contest.names();
    let mut tracks = vec![Vec::new(); names.len()];
    let times = timer.least(names.len(), |entrant| contest.run(entrant, &mut tracks[entrant]));

    let columns = [
        "Controller",
        "ns a tick",
        "Against the first",
        "Worst µs",
        "Mean m/s",
        "Grounded",
        "Deepest mm",
        "Ticks 1 cm inside",
        "Times through",
    ];
    table(&format!("{title}, {} triangles", level.triangle_count()), &columns);
    let audit = Audit::new(level);
    let findings: Vec<_> = tracks.iter().map(|track| audit.judge(track)).collect();
    for (entrant, (name, found)) in names.iter().zip(&findings).enumerate() {
        let (time, ticks) = (times[entrant], f64::from(found.ticks));
        println!(
            "| {name} | {:.0} | {:.2}× | {:.0} | {:.2} | {:.0}% | {:.1} | {} | {} |",
            nanoseconds_each(time, walkers::STEPS),
            time.div_duration_f64(times[0]),
            contest.worst_tick(entrant).as_secs_f64() * 1e6,
            found.distance / ticks * f64::from(walkers::TICK_RATE),
            100.0 * f64::from(found.grounded) / ticks,
            1000.0 * found.deepest,
            found.inside,
            found.through,
        );
    }
    findings[..PRESETS.len()].iter().try_for_each(|found| verdict(title, found))
}

/// Audits Freerun alone, on several seeds of the workload.
pub fn audit(title: &str, level: &Level, seeds: u64) -> Result<()> {
    let audit = Audit::new(level);
    let mut deepest = 0.0f32;
    for seed in 0..seeds {
        let findings = Contest::new(level, seed, Vec::new()).audit(0, &audit);
        verdict(&format!("{title}, seed {seed}"), &findings)?;
        deepest = deepest.max(findings.deepest);
    }
    let (ticks, deepest) = (seeds * walkers::STEPS as u64, 1000.0 * deepest);
    println!("{title}: no fault in {ticks} ticks; at most {deepest:.2} mm deep");
    Ok(())
}

fn verdict(title: &str, findings: &Findings) -> Result<()> {
    ensure!(findings.first_fault.is_none(), "{title}: {findings:?}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A driver that left a peer stuck or falling would make the comparison meaningless.
    #[test]
    fn on_an_open_floor_every_controller_does_the_same_work() {
        let level = crate::scenes::level(&crate::scenes::room(400.0));
        let mut contest = Contest::new(&level, 0, peers::all(&level, true).unwrap());
        let audit = Audit::new(&level);
        let ours = contest.audit(0, &audit);
        for entrant in 1..contest.names().len() {
            let theirs = contest.audit(entrant, &audit);
            let distance = theirs.distance / ours.distance;
            let grounded = f64::from(theirs.grounded) / f64::from(ours.grounded);
            let alike = [distance, grounded].iter().all(|r| (r - 1.0).abs() < 0.1);
            assert!(alike, "{theirs:?}\nagainst {ours:?}");
        }
    }
}
