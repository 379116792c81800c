//! Judges where the walkers have been, with parry3d's arithmetic and none of Freerun's.

#[path = "../../crates/freerun-cli/src/soak/oracle.rs"]
#[allow(dead_code, reason = "the soak command uses the rest")]
mod oracle;

use freerun::{Capsule, DVec3, Moment, Vec3};
use freerun_files::Level;
use freerun_files::walkers::{self, Sample};

use self::oracle::{INSIDE, Oracle};
use crate::peers::CAPSULE;

/// What was seen of one run of the workload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub ticks: u32,
    pub grounded: u32,
    /// Level metres walked.
    pub distance: f64,
    /// The deepest that a capsule was in a triangle, in metres.
    pub deepest: f32,
    /// Ticks that ended 1 cm or more inside.
    pub inside: u32,
    /// Ticks in which a capsule's centre crossed a triangle.
    pub through: u32,
    pub first_fault: Option<Sample>,
}

pub struct Audit<'a> {
    oracle: Oracle<'a>,
    spawn: DVec3,
}

pub fn solid_triangles(level: &Level) -> impl Iterator<Item = [DVec3; 3]> {
    let parts = level.parts().iter().filter(|part| part.is_solid());
    // The peers' worlds stand still, and so does the audit's.
    parts.filter(|part| !part.moves()).flat_map(|part| part.corners())
}

impl<'a> Audit<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { oracle: Oracle::new(level), spawn: level.spawn().position }
    }

    pub fn judge(&self, samples: &[Sample]) -> Findings {
        let scene = self.oracle.at(Moment::new(0, walkers::TICK_RATE)).without_platforms();
        let mut findings = Findings::default();
        let mut last = [self.spawn; walkers::COUNT];
        for sample in samples {
            let capsule = |feet| Capsule::new(feet, Vec3::Y, sample.height, CAPSULE.radius);
            let (before, now) = (capsule(last[sample.walker]), capsule(sample.feet));
            let depth = scene.overlap(&now).map_or(0.0, |(depth, _)| depth);
            let crossed = scene.crossed(before.centre(), now.centre()).is_some();
            last[sample.walker] = if sample.fell { self.spawn } else { sample.feet };

            findings.ticks += 1;
            findings.grounded += u32::from(sample.grounded);
            findings.distance += (now.feet - before.feet).reject(DVec3::Y).length();
            findings.deepest = findings.deepest.max(depth);
            findings.inside += u32::from(depth >= INSIDE);
            findings.through += u32::from(crossed);
            if depth >= INSIDE || crossed {
                findings.first_fault.get_or_insert(*sample);
            }
        }
        findings
    }
}

#[cfg(test)]
mod tests {
    use freerun_files::LevelOptions;

    use super::*;

    /// Judges one tick from the origin, on a floor with a one-sheet wall at x = 1.
    fn one_tick_to(feet: [f64; 3]) -> Findings {
        let text = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n\
                    v 1 0 -5\nv 1 0 5\nv 1 9 0\nf 5 6 7\n";
        let options = LevelOptions::default().with_spawn(DVec3::ZERO);
        let level = Level::from_bytes("room.obj", text.as_bytes(), &options).unwrap();
        Audit::new(&level).judge(&[Sample {
            walker: 0,
            feet: feet.into(),
            height: CAPSULE.height,
            grounded: true,
            fell: false,
        }])
    }

    #[test]
    fn it_finds_each_kind_of_fault_and_no_other() {
        for (feet, depth, inside, through) in [
            ([0.65, 0.0, 0.0], 0.0, 0, 0),
            ([0.67, 0.0, 0.0], 0.02, 1, 0),
            ([0.0, -0.03, 0.0], 0.03, 1, 0),
            ([2.0, 0.0, 0.0], 0.0, 0, 1),
        ] {
            let found = one_tick_to(feet);
            assert!((found.deepest - depth).abs() < 1e-4, "{found:?}");
            assert_eq!((found.inside, found.through), (inside, through), "{feet:?}");
        }
    }
}
