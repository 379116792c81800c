//! Times and records one character's runs through a level's checkpoints.

use freerun::{Effect, Event, Rules, Scratch, World, step};
use freerun_files::{Pilot, Recorder, Result};

use crate::replay::{Step, join_hero};
use crate::venue::Venue;

/// Seconds without a checkpoint after which a run is taken to have been given up.
const PATIENCE: f32 = 45.0;

#[derive(Debug, PartialEq)]
pub enum Progress {
    Started,
    GivenUp,
    /// With the bytes of the run's replay.
    Finished(Vec<u8>),
}

/// The clock starts as the character leaves the first gate by its far side.
#[derive(Default)]
pub enum Lap {
    #[default]
    Idle,
    AtStart,
    Running(Box<Running>),
}

pub struct Running {
    pub ticks: u32,
    /// The index of the checkpoint to reach.
    pub next: usize,
    last_gate_at: u32,
    recorder: Recorder<Vec<u8>>,
}

impl Lap {
    pub fn running(&self) -> Option<&Running> {
        if let Self::Running(running) = self { Some(running) } else { None }
    }

    pub fn advance(
        &mut self,
        step: &Step,
        (venue, world): (&Venue, &World),
        rules: &Rules,
    ) -> Result<Option<Progress>> {
        let gates = venue.level.checkpoints();
        let [start, _, ..] = gates else { return Ok(None) };
        let feet = step.after.position();
        // The level's own teleporters are part of the line, and raise no effect.
        let teleported =
            step.effects.iter().any(|effect| matches!(effect, Effect::Teleport { .. }));
        let resting = if start.contains(feet) { Self::AtStart } else { Self::Idle };
        let was = std::mem::replace(self, resting);
        let may_run = matches!(self, Self::Idle) && !teleported;
        match was {
            Self::AtStart
                if may_run
                    && start.position.to(feet).dot(freerun::Vec3::from_yaw(start.yaw)) > 0.0 =>
            {
                let mut recorder =
                    Recorder::new(Vec::new(), &venue.stage, venue.level.hash(), rules)?;
                join_hero(&mut recorder, step.after, world);
                *self = Self::Running(Box::new(Running {
                    ticks: 0,
                    next: 1,
                    last_gate_at: 0,
                    recorder,
                }));
                Ok(Some(Progress::Started))
            }
            Self::Running(mut run)
                if may_run && rules.seconds(run.ticks - run.last_gate_at) < PATIENCE =>
            {
                run.ticks += 1;
                step.record(&mut run.recorder)?;
                if gates[run.next].contains(feet) {
                    (run.next, run.last_gate_at) = (run.next + 1, run.ticks);
                }
                if run.next == gates.len() {
                    return Ok(Some(Progress::Finished(run.recorder.finish()?)));
                }
                *self = Self::Running(run);
                Ok(None)
            }
            Self::Running(_) => Ok(Some(Progress::GivenUp)),
            _ => Ok(None),
        }
    }
}

/// The replay of the demo pilot's run, if it gets round under these rules.
pub fn pilots_run(venue: &Venue, rules: &Rules) -> Result<Option<Vec<u8>>> {
    let Some(mut pilot) = venue.pilot() else { return Ok(None) };
    let (mut lap, mut scratch) = (Lap::default(), Scratch::default());
    let mut state = venue.level.spawn().state(rules);
    let mut world = venue.level.world().clone();
    for _ in 0..rules.ticks(Pilot::TIME_LIMIT) {
        let input = pilot.input(&state, rules);
        let events = step(&mut state, &input, &[], rules, &world, &mut scratch);
        for event in events {
            if let Event::Triggered { body, .. } = *event {
                world.trigger(rules.moment(state.tick()), body);
            }
        }
        let step = Step { input: &input, effects: &[], events, after: &state };
        if let Some(Progress::Finished(replay)) = lap.advance(&step, (venue, &world), rules)? {
            return Ok(Some(replay));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use freerun::{DVec3, Input, State, Tuning};

    use super::*;

    /// What happens to a character that is at each of these places in turn.
    fn progress_through(places: &[DVec3], effects: &[Effect]) -> Vec<Progress> {
        let (venue, rules) = (Venue::course(), Rules::new(Tuning::default(), 60).unwrap());
        let mut lap = Lap::default();
        let mut visit = |(index, &feet): (usize, &DVec3)| {
            let effects = if index + 1 == places.len() { effects } else { &[] };
            let after = &State::new(feet, &rules).with_tick(index as u64);
            lap.advance(
                &Step { input: &Input::default(), effects, events: &[], after },
                (&venue, venue.level.world()),
                &rules,
            )
            .unwrap()
        };
        places.iter().enumerate().filter_map(&mut visit).collect()
    }

    /// The first gate, a point beyond it, and the other gates.
    fn route() -> Vec<DVec3> {
        let mut route: Vec<_> =
            Venue::course().level.checkpoints().iter().map(|gate| gate.position).collect();
        route.insert(1, route[0].lerp(route[1], 0.5));
        route
    }

    #[test]
    fn every_gate_in_order_finishes_and_a_skipped_one_does_not() {
        let mut route = route();
        assert!(matches!(
            progress_through(&route, &[])[..],
            [Progress::Started, Progress::Finished(_)]
        ));
        route.remove(3);
        assert_eq!(progress_through(&route, &[]), [Progress::Started]);
    }

    #[test]
    fn a_teleport_gives_up_the_run() {
        assert_eq!(
            progress_through(&route(), &[Effect::teleport(DVec3::ZERO)]),
            [Progress::Started, Progress::GivenUp]
        );
    }

    #[test]
    fn backing_out_of_the_start_starts_nothing() {
        let route = route();
        assert_eq!(progress_through(&[route[0], route[0].lerp(route[1], -1.0)], &[]), []);
    }

    #[test]
    fn the_pilot_sets_a_time() {
        let rules = Rules::new(Tuning::default(), 60).unwrap();
        assert!(pilots_run(&Venue::course(), &rules).unwrap().is_some());
    }
}
