//! Writes a replay as it happens.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use freerun::{Body, BodyKey, Capsule, Effect, Game, Input, Pose, Rules, State};

use super::header::Header;
use super::neighbours::Neighbours;
use super::player::Player;
use super::pose::POSE_RATE;
use super::record;
use super::wire;
use super::writer::{BlockWriter, block};
use crate::formats::change::{Action, Change};
use crate::formats::{sink, tuning};
use crate::{Result, Stage};

/// Seconds between whole hashes.
const HASH_PERIOD: u64 = 5;
const GAME_DATA_TOO_LARGE: &str = "the game's input or visible data takes more than 4 KiB";

/// Records any number of players, who may come and go.
///
/// On each tick, call [`step`](Self::step) for every player and then [`end_tick`](Self::end_tick).
/// It writes once a second, so a crash loses at most that much. See [`Replay`](crate::Replay) for
/// an example.
///
/// It writes nothing that a reader would refuse. At 1 GiB, the file ends as a complete recording, and
/// every later call that can fail does.
#[derive(Debug)]
pub struct Recorder<W: Write = File, G: Game = ()> {
    writer: BlockWriter<W>,
    rules: Rules<G>,
    players: BTreeMap<u64, Player<G>>,
    /// Players who were stepped before they had joined, and who join where that step left them.
    late: Vec<(u64, State<G>)>,
    /// The records since the last checksum.
    pending: Vec<u8>,
    ticks: u64,
}

impl<G: Game> Recorder<File, G> {
    /// Starts a file, which names its level relative to itself. `level_hash` is
    /// [`Level::hash`](crate::Level::hash).
    pub fn create(
        path: impl AsRef<Path>,
        stage: &Stage,
        level_hash: u64,
        rules: &Rules<G>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let header = Header::bytes(stage, level_hash, rules, Some(path));
        let header = header.map_err(|cause| sink::unwritable(path, cause))?;
        let file = File::create(path).map_err(|cause| sink::unwritable(path, cause))?;
        Self::start(BlockWriter::new(file, Some(path.to_owned())), &header, rules)
    }

    /// As [`create`](Self::create), but it never replaces a file. If `match.replay` is taken it
    /// starts `match-2.replay`, and so on. [`path`](Self::path) tells which.
    pub fn create_new(
        path: impl AsRef<Path>,
        stage: &Stage,
        level_hash: u64,
        rules: &Rules<G>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let header = Header::bytes(stage, level_hash, rules, Some(path));
        let header = header.map_err(|cause| sink::unwritable(path, cause))?;
        let (file, path) = sink::create_new(path)?;
        Self::start(BlockWriter::new(file, Some(path)), &header, rules)
    }
}

impl<W: Write, G: Game> Recorder<W, G> {
    /// Starts a recording to any writer, which need not be buffered.
    pub fn new(writer: W, stage: &Stage, level_hash: u64, rules: &Rules<G>) -> Result<Self> {
        let header = Header::bytes(stage, level_hash, rules, None);
        let header = header.map_err(|cause| sink::unwritable(Path::new("replay"), cause))?;
        Self::start(BlockWriter::new(writer, None), &header, rules)
    }

    /// Lowers the size in bytes at which the recording ends.
    #[must_use]
    #[doc(hidden)]
    pub fn with_size_limit(mut self, bytes: u64) -> Self {
        self.writer.limit = bytes.min(record::FILE_BYTES);
        self
    }

    /// Whether under a sixteenth of the size limit is left. To lose no tick, finish this recording
    /// now and start another.
    pub fn is_nearly_full(&self) -> bool {
        self.writer.written + self.pending.len() as u64 >= self.writer.limit / 16 * 15
    }

    /// The file that it writes, unless it was given a writer.
    pub fn path(&self) -> Option<&Path> {
        self.writer.path.as_deref()
    }

    /// Adds a player before a tick. Call it again whenever the player's state is assigned.
    pub fn join(&mut self, id: u64, state: &State<G>) {
        let player = self.players.entry(id).or_default();
        player.flush_pose(id, &mut self.pending);
        self.pending.push(record::JOIN);
        wire::put_number(&mut self.pending, id);
        wire::put_number(&mut self.pending, state.tick());
        wire::put_blob(
            &mut self.pending,
            &wire::deflate(&serde_json::to_string(state).unwrap_or_default()),
        );
        (player.seen, player.hash) = (state.appearance(&self.rules), state.hash());
        player.pose(id, &mut self.pending);
        if !player.fits() {
            self.writer.stop(GAME_DATA_TOO_LARGE);
        } else if self.players.len() > record::PLAYERS {
            self.writer.stop(format_args!("it has more than {} players", record::PLAYERS));
        }
    }

    /// Notes the rules of the next tick, which must have the same tick rate. It writes nothing
    /// unless the tuning has changed.
    pub fn retune(&mut self, rules: &Rules<G>) {
        if !std::ptr::eq(rules.tuning(), self.rules.tuning())
            && rules.tuning() != self.rules.tuning()
        {
            self.pending.push(record::TUNING);
            wire::put_blob(&mut self.pending, &wire::deflate(&tuning::whole_file(rules.tuning())));
        }
        self.rules = rules.clone();
    }

    /// Notes what a player's step of this tick was given, and the `state` that it led to.
    ///
    /// A player who has not [joined](Self::join), or has been stepped already, joins with that state.
    pub fn step(&mut self, id: u64, input: &Input<G>, effects: &[Effect], state: &State<G>) {
        self.note_step(id, input, effects, state, None);
    }

    /// As [`step`](Self::step), for a character that did not meet the others where they were, as on
    /// a server. `obstacles` are the capsules that its body met, and `targets` those that its shots did.
    pub fn step_among(
        &mut self,
        id: u64,
        input: &Input<G>,
        effects: &[Effect],
        state: &State<G>,
        obstacles: &[Capsule],
        targets: &[Capsule],
    ) {
        self.note_step(id, input, effects, state, Some(Neighbours::pack(obstacles, targets)));
    }

    fn note_step(
        &mut self,
        id: u64,
        input: &Input<G>,
        effects: &[Effect],
        state: &State<G>,
        neighbours: Option<Vec<u8>>,
    ) {
        let Some(player) = self.players.get_mut(&id).filter(|player| player.outcome.is_none())
        else {
            return self.late.push((id, state.clone()));
        };
        let hash = state.hash();
        player.step.write(input, effects, neighbours, &mut player.record);
        player.record.push(hash as u8);
        player.outcome = Some((state.appearance(&self.rules), hash));
    }

    /// Notes a call of [`World::trigger`](freerun::World::trigger). A re-run sets off no door by
    /// itself, since a server may have refused to.
    ///
    /// Note a change of the world that followed a tick's steps after that tick's
    /// [`end_tick`](Self::end_tick), and one that preceded them before it.
    pub fn trigger(&mut self, tick: u64, key: impl Into<BodyKey>) {
        self.change(&Change { tick, key: key.into(), action: Action::Trigger });
    }

    /// Notes a call of [`World::set_pose`](freerun::World::set_pose), as for a [trigger](Self::trigger).
    pub fn set_pose(&mut self, tick: u64, key: impl Into<BodyKey>, pose: impl Into<Pose>) {
        self.change(&Change { tick, key: key.into(), action: Action::Place(pose.into()) });
    }

    /// Notes a call of [`World::remove_at`](freerun::World::remove_at), as for a [trigger](Self::trigger).
    pub fn remove_at(&mut self, tick: u64, key: impl Into<BodyKey>) {
        self.change(&Change { tick, key: key.into(), action: Action::Remove });
    }

    /// Notes a call of [`World::insert_at`](freerun::World::insert_at), as for a [trigger](Self::trigger).
    ///
    /// It fails for a body whose motion is a function of the game's own, which no file can hold.
    pub fn insert_at(&mut self, tick: u64, key: impl Into<BodyKey>, body: &Body) -> Result<()> {
        let bytes = body.to_bytes().map_err(|cause| self.writer.error(cause))?;
        self.change(&Change { tick, key: key.into(), action: Action::Insert(bytes) });
        Ok(())
    }

    pub(crate) fn change(&mut self, change: &Change) {
        self.pending.push(record::CHANGE);
        wire::put_blob(&mut self.pending, &wire::pack(change));
    }

    /// Ends the tick. Whoever was not stepped in it has left.
    pub fn end_tick(&mut self) -> Result<()> {
        let out = &mut self.pending;
        self.players.retain(|&id, player| player.before_tick(id, out));
        self.players.values_mut().for_each(|player| out.append(&mut player.record));
        let tick_rate = self.rules.tick_rate();
        self.players
            .iter_mut()
            .for_each(|(&id, player)| player.after_tick(id, tick_rate / POSE_RATE, out));
        if !self.players.values().all(Player::fits) {
            self.writer.stop(GAME_DATA_TOO_LARGE);
        }
        for (id, state) in std::mem::take(&mut self.late) {
            self.join(id, &state);
        }
        self.ticks += 1;
        if self.ticks.is_multiple_of(tick_rate.into()) && !self.pending.is_empty() {
            let block = self.seal(record::CHECKSUM);
            self.writer.write(&block)?;
        }
        self.writer.check()
    }

    /// Goes on in another level, between two ticks. Everyone has left, and must [join](Self::join)
    /// again. [`Replay::next_level`](crate::Replay::next_level) reads what follows.
    pub fn change_level(&mut self, stage: &Stage, level_hash: u64) -> Result<()> {
        let header = Header::bytes(stage, level_hash, &self.rules, self.path());
        let header = header.map_err(|cause| self.writer.stop(cause))?;
        let block = self.seal(record::NEXT_LEVEL);
        self.players.clear();
        self.writer.write(&[block, header].concat())
    }

    /// Marks the recording complete, and gives the writer back.
    pub fn finish(mut self) -> Result<W> {
        let block = self.seal(record::END);
        self.writer.write(&block).map(|()| self.writer.out)
    }

    fn start(mut writer: BlockWriter<W>, header: &[u8], rules: &Rules<G>) -> Result<Self> {
        writer.write(header)?;
        Ok(Self {
            writer,
            rules: rules.clone(),
            players: BTreeMap::new(),
            late: Vec::new(),
            pending: Vec::new(),
            ticks: 0,
        })
    }

    /// What is pending as a block, now and then with everyone's hash.
    fn seal(&mut self, tag: u8) -> Vec<u8> {
        let is_last = tag != record::CHECKSUM;
        if is_last {
            self.players
                .iter_mut()
                .for_each(|(&id, player)| player.flush_pose(id, &mut self.pending));
        }
        let period = HASH_PERIOD * u64::from(self.rules.tick_rate());
        let is_due = is_last || self.ticks.is_multiple_of(period);
        for (&id, player) in self.players.iter().filter(|_| is_due) {
            self.pending.push(record::HASH);
            wire::put_number(&mut self.pending, id);
            self.pending.extend(player.hash.to_le_bytes());
        }
        let block = block(&self.pending, tag);
        self.pending.clear();
        block
    }
}
