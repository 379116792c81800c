//! The walker workload on every controller, timed and audited.

use std::time::Duration;

use anyhow::{Result, ensure};
use freerun_files::Level;
use freerun_files::walkers::{self, Sample, Walkers};

use crate::audit::{Audit, Findings};
use crate::peers::{self, Peer};
use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

/// Freerun, and then the peers.
struct Contest<'a> {
    workload: Walkers<'a>,
    peers: Vec<Peer>,
}

impl Contest<'_> {
    /// Runs the workload on one entrant, and leaves its steps in `track`.
    fn run(&mut self, entrant: usize, track: &mut Vec<Sample>) -> Duration {
        track.clear();
        track.reserve(walkers::STEPS);
        let watch = |sample| track.push(sample);
        on_this_thread(|| match entrant.checked_sub(1) {
            None => self.workload.run(watch),
            Some(peer) => self.peers[peer].run(&self.workload, watch),
        })
    }

    fn audit(&mut self, entrant: usize, audit: &Audit) -> Findings {
        let mut track = Vec::new();
        self.run(entrant, &mut track);
        audit.judge(&track)
    }
}

/// Fails if the audit finds a fault of Freerun's.
pub fn compare(title: &str, level: &Level, timer: Timer) -> Result<()> {
    let mut contest = Contest { workload: Walkers::new(level, 0), peers: peers::all(level)? };
    let peers = contest.peers.iter().map(|peer| peer.name);
    let names: Vec<_> = ["Freerun"].into_iter().chain(peers).collect();
    let mut tracks = vec![Vec::new(); names.len()];
    let times = timer.least(names.len(), |entrant| contest.run(entrant, &mut tracks[entrant]));

    let columns = [
        "Controller",
        "ns a tick",
        "Against Freerun",
        "Mean m/s",
        "Grounded",
        "Deepest mm",
        "Ticks 1 cm inside",
        "Times through",
    ];
    table(&format!("{title}, {} triangles", level.triangle_count()), &columns);
    let audit = Audit::new(level);
    let findings: Vec<_> = tracks.iter().map(|track| audit.judge(track)).collect();
    for ((name, &time), found) in names.iter().zip(&times).zip(&findings) {
        let ticks = f64::from(found.ticks);
        println!(
            "| {name} | {:.0} | {:.1}× | {:.2} | {:.0}% | {:.1} | {} | {} |",
            nanoseconds_each(time, walkers::STEPS),
            time.div_duration_f64(times[0]),
            found.distance / ticks * f64::from(walkers::TICK_RATE),
            100.0 * f64::from(found.grounded) / ticks,
            1000.0 * found.deepest,
            found.inside,
            found.through,
        );
    }
    verdict(title, &findings[0])
}

/// Audits Freerun alone, on several seeds of the workload.
pub fn audit(title: &str, level: &Level, seeds: u64) -> Result<()> {
    let audit = Audit::new(level);
    let mut deepest = 0.0f32;
    for seed in 0..seeds {
        let mut contest = Contest { workload: Walkers::new(level, seed), peers: Vec::new() };
        let findings = contest.audit(0, &audit);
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
        let mut contest =
            Contest { workload: Walkers::new(&level, 0), peers: peers::all(&level).unwrap() };
        let audit = Audit::new(&level);
        let ours = contest.audit(0, &audit);
        for entrant in 1..=contest.peers.len() {
            let theirs = contest.audit(entrant, &audit);
            let distance = theirs.distance / ours.distance;
            let grounded = f64::from(theirs.grounded) / f64::from(ours.grounded);
            let alike = [distance, grounded].iter().all(|r| (r - 1.0).abs() < 0.1);
            assert!(alike, "{theirs:?}\nagainst {ours:?}");
        }
    }
}
