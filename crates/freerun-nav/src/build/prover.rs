//! Proving one manoeuvre, with a margin, and keeping it if it saves time.

use std::sync::Arc;

use freerun::{DVec3, Game, Scratch, Vec3};

use super::Setting;
use super::patches::{Overview, Patches, Times};
use crate::manoeuvre::{Ending, Site, Stage, Trial, index, standing};
use crate::map::{Crossing, Exit, Link, Map, Way};
use crate::steering::running_speed;
use crate::{Aim, Manoeuvre};

/// A link must also work from starts that are this many radii off, forward and to either side.
const MARGIN: f32 = 0.2;
/// The seconds into the level's motion at which those other starts are made.
const LATER: [f32; 2] = [3.7, 9.1];
/// A new link is kept only if the best way so far takes longer than the link's time multiplied by
/// this, plus [`WORTHWHILE_SECONDS`].
const WORTHWHILE_FACTOR: f32 = 1.15;
const WORTHWHILE_SECONDS: f32 = 0.3;
/// A tuning counts as having at least this acceleration, in m/s², so that a run-up has an end.
const LEAST_ACCELERATION: f32 = 0.1;
/// A square of this size or more lies in open floor, so its place is far enough from any edge.
const OPEN_SIZE: u8 = 2;
/// A place must be this many metres further along a heading to count as further.
const LEAST_ADVANCE: f32 = 0.01;

/// What every job in one round of proofs reads.
pub(super) struct Round<'a, G: Game> {
    pub setting: &'a Setting<'a, G>,
    pub map: &'a Map,
    pub patches: &'a Patches,
    pub overview: Overview,
    pub manoeuvres: &'a [Arc<dyn Manoeuvre<G>>],
}

/// What one job found.
#[derive(Default)]
pub(super) struct Found {
    crossings: Vec<(Link, Crossing)>,
    exit: Option<Exit>,
}

impl Found {
    pub fn add_to(self, map: &mut Map) {
        for (link, crossing) in self.crossings {
            map.links.push(Link { way: Way::Crossing(map.crossings.len() as u32), ..link });
            map.crossings.push(crossing);
        }
        map.exits.extend(self.exit);
    }
}

/// One thread's tools for a round.
pub(super) struct Prover<'a, G: Game> {
    pub round: &'a Round<'a, G>,
    pub times: Times<'a>,
    pub found: Found,
    /// The seconds that this job has played so far.
    pub played: f32,
    scratch: Scratch<G>,
}

impl<'a, G: Game> Prover<'a, G> {
    pub fn new(round: &'a Round<'a, G>) -> Self {
        Self {
            round,
            times: Times::new(&round.overview),
            found: Found::default(),
            played: 0.0,
            scratch: Scratch::default(),
        }
    }

    /// Starts a job whose manoeuvres all leave from a patch.
    pub fn start_from(&mut self, patch: u32) {
        self.times.start_from(patch);
        self.played = 0.0;
    }

    /// The place to start from for a run along `heading` that passes `edge` at full speed.
    pub fn run_up(&self, edge: u32, heading: Vec3) -> u32 {
        let tuning = self.round.setting.rules.tuning();
        let length = running_speed(tuning) * running_speed(tuning)
            / (2.0 * tuning.walk.acceleration.max(LEAST_ACCELERATION));
        self.further(edge, -heading, length)
    }

    /// The place that is at least `length` from `first` along a heading, or as far as can be walked.
    pub fn further(&self, first: u32, heading: Vec3, length: f32) -> u32 {
        /// A place may be this far to the side for each metre along.
        const SPREAD: f32 = 0.6;
        let map = self.round.map;
        let offset = |place: u32| map.lattice.across(map.position(first), map.position(place));
        let mut here = first;
        while offset(here).dot(heading) < length && map.place(here).square.size < OPEN_SIZE {
            let walks = map
                .links_from(here)
                .iter()
                .filter(|link| link.way == Way::Walk)
                .map(|link| link.to);
            let aside =
                |place: u32| offset(place).reject(heading).length() / offset(place).dot(heading);
            let onward = walks.filter(|&to| {
                let is_mutual = || {
                    map.links_from(to).iter().any(|back| back.to == here && back.way == Way::Walk)
                };
                offset(to).dot(heading) > offset(here).dot(heading) + LEAST_ADVANCE
                    && aside(to) < SPREAD
                    && is_mutual()
            });
            match onward.min_by(|&a, &b| aside(a).total_cmp(&aside(b))) {
                Some(next) => here = next,
                None => break,
            }
        }
        here
    }

    pub fn site(&mut self, [start, edge]: [u32; 2], target: DVec3) -> Site<'_, G> {
        let Round { map, setting, .. } = self.round;
        let (start, edge, up) = (map.position(start), map.position(edge), map.lattice.up());
        Site {
            start,
            target,
            up,
            rules: setting.rules,
            edge,
            world: setting.world,
            scratch: &mut self.scratch,
        }
    }

    /// Plays a manoeuvre from a place, and keeps it if it is new and safe. Returns how it went and
    /// whether it was kept.
    pub fn prove(&mut self, from: u32, manoeuvre: u32, aim: Aim) -> (Trial, bool) {
        let Round { map, patches, manoeuvres, .. } = self.round;
        let trial = self.play(manoeuvre, &aim, aim.start, 0.0);
        let crossing = |trial: &Trial| Crossing {
            manoeuvre,
            aim,
            needs: manoeuvres[manoeuvre as usize].needs(),
            end: trial.end,
            moves: trial.moves.clone(),
            path: trial.path.clone(),
        };
        // A drop that ends in a climb up the far edge is not kept. It would keep out the jump
        // there, which is quicker and safer.
        let has_made = |name: &str| trial.moves.contains(&name.into());
        let scrambles = manoeuvre == index::DROP && (has_made("mantle") || has_made("ledge"));
        let to = match trial.ending {
            Ending::At(_) if scrambles => return (trial, false),
            Ending::At(to) if !map.place(to).is_swept || aim.deck.is_some() => to,
            Ending::Out if self.found.exit.is_none() => {
                self.found.exit = Some(Exit { from, crossing: crossing(&trial) });
                return (trial, false);
            }
            _ => return (trial, false),
        };
        if self
            .times
            .is_within(patches.of(to), trial.seconds * WORTHWHILE_FACTOR + WORTHWHILE_SECONDS)
        {
            return (trial, false);
        }
        let crossing = crossing(&trial);
        let Some(mean) = self.with_margin(&crossing, to, trial.seconds) else {
            return (trial, false);
        };
        let seconds = mean + trial.end.to(map.position(to)).length() / map.speed;
        self.times.add(patches.of(to), seconds);
        self.found.crossings.push((Link { from, to, seconds, way: Way::Walk }, crossing));
        (trial, true)
    }

    /// The mean time of a crossing, if it also lands from other starts and at other times.
    fn with_margin(&mut self, crossing: &Crossing, to: u32, seconds: f32) -> Option<f32> {
        let (Round { map, setting, .. }, aim) = (self.round, &crossing.aim);
        let ahead =
            map.lattice.across(aim.start, aim.target.unwrap_or(aim.take_off)).normalize_or_zero();
        let (side, margin) =
            (ahead.cross(map.lattice.up()), MARGIN * setting.rules.tuning().body.radius);
        let mut total = seconds;
        for (offset, later) in [side + ahead * 0.5, -side - ahead * 0.5].into_iter().zip(LATER) {
            let trial =
                self.play(crossing.manoeuvre, aim, aim.start.offset(offset * margin), later);
            let Ending::At(place) = trial.ending else { return None };
            map.lands_as(crossing, to, trial.end, place).then_some(())?;
            total += trial.seconds;
        }
        Some(total / (1 + LATER.len()) as f32)
    }

    fn play(&mut self, manoeuvre: u32, aim: &Aim, start: DVec3, later: f32) -> Trial {
        let Round { map, setting: Setting { world, rules, .. }, manoeuvres, .. } = self.round;
        let state = standing(start, rules, *world, &mut self.scratch);
        let tick = state.tick() + u64::from(rules.ticks(later));
        let mut stage = if aim.deck.is_some() {
            Stage::Live(Box::new((*world).clone()))
        } else {
            Stage::Fixed(*world)
        };
        let play = (&*manoeuvres[manoeuvre as usize], aim);
        let trial =
            Trial::play(play, state.with_tick(tick), rules, map, &mut stage, &mut self.scratch);
        self.played += trial.seconds;
        trial
    }
}
