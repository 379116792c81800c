//! Plays a replay one tick at a time, by running it again or from its poses.

use std::collections::{BTreeMap, VecDeque};

use freerun::{Appearance, Crowd, Game, Geometry, Input, Rules, Scratch, State, World, step};

use super::pose::POSE_RATE;
use super::reader::Reader;
use super::record::{self, Record};
use super::step::Step;
use super::{Replay, pose};
use crate::Frame;
use crate::formats::change::Change;
use crate::formats::frame::Observer;

/// Where a re-run first parted from its recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The player's tick. Once in 256 times, the state already differed on the tick before.
    pub tick: u64,
    /// The player's id.
    pub player: u64,
}

/// A [`Replay`] under way.
#[derive(Debug)]
pub struct Playback<G: Game = ()> {
    reader: Reader,
    rules: Rules<G>,
    players: BTreeMap<u64, Player<G>>,
    /// Present when playing from poses.
    track: Option<Track<G>>,
    crowd: Crowd,
    /// What has been read of the changes before the next tick.
    changes: Vec<Change>,
    difference: Option<Difference>,
}

#[derive(Debug, Default)]
struct Player<G: Game> {
    tick: u64,
    /// Present when running again.
    state: Option<State<G>>,
    scratch: Scratch<G>,
    observer: Observer<G>,
}

/// The poses around the present tick, found by a second reader that runs ahead.
#[derive(Debug)]
struct Track<G: Game> {
    ahead: Reader,
    poses: BTreeMap<u64, VecDeque<(u64, Appearance<G>)>>,
}

impl<G: Game> Playback<G> {
    /// Runs the recording again and checks every tick, or if it [cannot](Replay::cannot_rerun),
    /// plays it from its poses.
    pub fn new(replay: &Replay<G>) -> Self {
        Self::start(replay, replay.cannot_rerun.is_some())
    }

    /// Plays the recording from its poses, which needs no level and costs almost nothing. Positions
    /// are close and not exact, and there are no events.
    pub fn from_poses(replay: &Replay<G>) -> Self {
        Self::start(replay, true)
    }

    /// Plays the next tick in a world that it changes as the recording says: doors start, and bodies
    /// come, move and go. Returns false once there is no tick.
    pub fn step_in(&mut self, world: &mut World) -> bool {
        self.read_between_ticks(true);
        self.changes.iter().for_each(|change| change.apply(world, self.rules.tick_rate()));
        self.step(world)
    }

    /// Plays the next tick in any geometry, which the caller must change as the recorder's was.
    /// Returns false once there is none.
    pub fn step(&mut self, geometry: &dyn Geometry) -> bool {
        self.read_between_ticks(true);
        self.changes.clear();
        if !self.reader.is_at_step() {
            return false;
        }
        let mut crowd = std::mem::take(&mut self.crowd);
        let states = self.players.values().filter_map(|player| player.state.as_ref());
        crowd.fill(states.map(|state| state.capsule(&self.rules)));
        let steps = self.reader.ticks() + 1;
        while self.reader.ticks() < steps
            && let Ok(Record::Step { player, step, check }) = self.reader.next()
        {
            match step.neighbours() {
                Some(met) => self.play(player, &step, check, steps, &met.within(geometry)),
                None => self.play(player, &step, check, steps, &crowd.within(geometry)),
            }
        }
        self.crowd = crowd;
        self.read_between_ticks(false);
        true
    }

    /// Everyone who is present, in order of id.
    pub fn frames(&self) -> impl Iterator<Item = (u64, &Frame<G>)> {
        self.players.iter().map(|(&id, player)| (id, player.observer.frame()))
    }

    /// One player, if present.
    pub fn frame(&self, id: u64) -> Option<&Frame<G>> {
        self.players.get(&id).map(|player| player.observer.frame())
    }

    /// The rules of the latest tick.
    pub fn rules(&self) -> &Rules<G> {
        &self.rules
    }

    /// Where the re-run has parted from the recording, if it has so far.
    pub fn difference(&self) -> Option<Difference> {
        self.difference
    }

    fn start(replay: &Replay<G>, from_poses: bool) -> Self {
        let mut playback = Self {
            reader: replay.start.clone(),
            rules: replay.rules.clone(),
            players: BTreeMap::new(),
            track: from_poses
                .then(|| Track { ahead: replay.start.clone(), poses: BTreeMap::new() }),
            crowd: Crowd::default(),
            changes: Vec::new(),
            difference: None,
        };
        playback.read_between_ticks(true);
        playback
    }

    /// Reads up to the next step. Who comes and goes waits for `next_tick`, so that the frames of
    /// this one can be seen.
    fn read_between_ticks(&mut self, next_tick: bool) {
        while !self.reader.is_at_step() && (next_tick || self.reader.is_at_tick_trailer()) {
            match self.reader.next() {
                Ok(Record::Join { player, tick, state }) => self.join(player, tick, &state),
                Ok(Record::Leave { player }) => {
                    self.players.remove(&player);
                }
                Ok(Record::Tuning(packed)) => {
                    self.rules = record::unpack_rules(&packed, self.rules.tick_rate())
                        .unwrap_or(self.rules.clone());
                }
                Ok(Record::Change(change)) => self.changes.push(change),
                Ok(Record::Hash { player, hash }) => self.compare(player, |own| own == hash),
                Ok(_) => {}
                Err(_) => return,
            }
        }
    }

    fn join(&mut self, id: u64, tick: u64, state: &[u8]) {
        let (player, steps) = (self.players.entry(id).or_default(), self.reader.ticks());
        player.tick = tick;
        player.state = self.track.is_none().then(|| record::unpack_state(state)).flatten();
        let seen = match (&player.state, &mut self.track) {
            (Some(state), _) => state.appearance(&self.rules),
            (None, Some(track)) => track.at(id, steps, &self.rules),
            (None, None) => Appearance::default(),
        };
        player.observer.see(tick, steps, seen, &[], &self.rules);
    }

    fn play(&mut self, id: u64, given: &Step, check: u8, steps: u64, geometry: &dyn Geometry) {
        let (Some(player), rules) = (self.players.get_mut(&id), &self.rules) else {
            return;
        };
        player.tick = player.tick.wrapping_add(1);
        if let Some(track) = &mut self.track {
            let (mut seen, mut look) = (track.at(id, steps, rules), Input::<()>::default());
            look.raw = given.raw;
            (seen.yaw, seen.pitch) = (look.yaw(), look.pitch());
            player.observer.see(player.tick, steps, seen, &[], rules);
        } else if let (Some(state), Some((input, effects))) = (&mut player.state, given.unpack()) {
            let events = step(state, &input, &effects, rules, geometry, &mut player.scratch);
            player.observer.see(player.tick, steps, state.appearance(rules), events, rules);
            self.compare(id, |own| own as u8 == check);
        }
    }

    fn compare(&mut self, id: u64, agrees: impl FnOnce(u64) -> bool) {
        if self.difference.is_none()
            && let Some(Player { tick, state: Some(state), .. }) = self.players.get(&id)
            && !agrees(state.hash())
        {
            self.difference = Some(Difference { tick: *tick, player: id });
        }
    }
}

impl<G: Game> Track<G> {
    /// A player's appearance, `steps` into the recording. `steps` never goes back.
    fn at(&mut self, id: u64, steps: u64, rules: &Rules<G>) -> Appearance<G> {
        while self.ahead.ticks() <= steps + u64::from(rules.tick_rate() / POSE_RATE)
            && let Ok(record) = self.ahead.next()
        {
            if let Record::Pose { player, packed } = record {
                self.note(player, packed.appearance());
            }
        }
        let poses = self.poses.entry(id).or_default();
        while poses.get(1).is_some_and(|&(at, _)| at < steps) {
            poses.pop_front();
        }
        match (poses.front(), poses.get(1)) {
            (Some((start, from)), Some((end, to))) if *start < steps && steps < *end => {
                let (share, seconds) = (
                    (steps - start) as f64 / (end - start) as f64,
                    rules.moment(end - start).seconds(),
                );
                pose::between(from, to, share, seconds)
            }
            (_, Some((end, to))) if *end == steps => to.clone(),
            (only, _) => only.map(|(_, seen)| seen.clone()).unwrap_or_default(),
        }
    }

    /// Keeps at most two poses for a tick: where the step ended, and where the player was then put.
    fn note(&mut self, id: u64, seen: Appearance<G>) {
        let (poses, now) = (self.poses.entry(id).or_default(), self.ahead.ticks());
        if poses.iter().nth_back(1).is_some_and(|&(at, _)| at == now) {
            poses.pop_back();
        }
        poses.push_back((now, seen));
    }
}
