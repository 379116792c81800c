//! Replays: recordings that can be run again to the same bits, or watched from their poses.
//!
//! [`record`] has the format.

mod export;
mod header;
mod playback;
mod pose;
mod reader;
mod record;
mod recorder;
mod wire;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use freerun::{Game, Rules, SIMULATION_REVISION, Tuning};

use self::header::Header;
pub use self::playback::{Difference, Playback};
use self::reader::Reader;
use self::record::Record;
pub use self::recorder::Recorder;
use self::wire::Fault;
use crate::formats::source;
use crate::{Error, Level, Result, Stage};

/// The largest replay, in bytes: a month of one player, or three hours of 256.
const FILE_BYTES: u64 = 1 << 30;

/// How a recording ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Its recorder finished it.
    Complete,
    /// It stops short, as after a crash. All that is there can be played.
    CutOff,
    /// Some of its bytes have changed. It can be played up to about a second before them.
    Damaged,
}

/// A recording that has been opened and looked through. Cloning is cheap.
///
/// ```
/// use freerun::{Input, Rules, Scratch, State, Tuning, step};
/// use freerun_files::{Playback, Recorder, Replay, Stage};
///
/// let (stage, rules): (Stage, Rules) = (Stage::default(), Rules::new(Tuning::default(), 60)?);
/// let (level, mut state) = (stage.load()?, State::new([0.0, 9.0, 0.0], &rules));
/// let mut recorder = Recorder::new(Vec::new(), &stage, level.hash(), &rules)?;
/// recorder.join(0, &state);
/// for _ in 0..30 {
///     let input = Input::default().with_move(1.0, 0.0);
///     step(&mut state, &input, &[], &rules, level.world(), &mut Scratch::default());
///     recorder.step(0, &input, &[], &state);
///     recorder.end_tick()?;
/// }
///
/// let replay: Replay = Replay::from_bytes("fall.replay", &recorder.finish()?)?;
/// let mut playback = Playback::new(&replay);
/// while playback.step(level.world()) {}
/// assert_eq!(playback.difference(), None);
/// assert_eq!(playback.frame(0).unwrap().appearance.position, state.position());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay<G: Game = ()> {
    path: PathBuf,
    /// At the first record, and limited to the ticks that are sound.
    start: Reader,
    stage: Stage,
    level_hash: u64,
    rules: Rules<G>,
    cannot_rerun: Option<String>,
    ticks: u64,
    players: Arc<[u64]>,
    ending: Ending,
}

impl<G: Game> Replay<G> {
    /// Opens a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path, source::read(path, FILE_BYTES)?)
    }

    /// Opens a recording that is in memory. Its level is relative to `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        source::check_size(name.as_ref(), bytes.len() as u64, FILE_BYTES)?;
        Self::open(name.as_ref(), bytes.to_vec())
    }

    /// How to find its world.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The same recording, with its level file in another place.
    #[must_use]
    pub fn with_level_path(self, path: impl AsRef<Path>) -> Self {
        Self { stage: self.stage.with_path(path), ..self }
    }

    /// Loads its world, and refuses one that has changed since.
    pub fn load_level(&self) -> Result<Level> {
        let level = self.stage.load()?;
        if level.hash() == self.level_hash {
            return Ok(level);
        }
        let name = self.stage.path().unwrap_or(Path::new("empty space")).display();
        Err(Error::new(
            &self.path,
            format_args!("was recorded on another level than `{name}` is now: their hashes differ"),
        ))
    }

    /// The [hash](Level::hash) that its level had.
    pub fn level_hash(&self) -> u64 {
        self.level_hash
    }

    /// The rules that it starts with.
    pub fn rules(&self) -> &Rules<G> {
        &self.rules
    }

    /// How many ticks can be played.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Everyone who is ever in it, in order of id.
    pub fn players(&self) -> &[u64] {
        &self.players
    }

    /// Whether it is all there.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Why this build can only play it from its poses, if that is so. It continues "it was ...".
    pub fn cannot_rerun(&self) -> Option<&str> {
        self.cannot_rerun.as_deref()
    }

    fn open(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let (header, start) = Header::read(bytes).map_err(|cause| Error::new(path, cause))?;
        let own = record::rules(&header.tuning, header.tick_rate);
        let rules = own.clone().map_or_else(|| Rules::new(Tuning::default(), header.tick_rate), Ok);
        let rules =
            rules.map_err(|cause| Error::new(path, format_args!("is damaged: its {cause}")))?;
        let survey = Survey::of::<G>(start.clone(), header.tick_rate);
        let cannot_rerun = if header.revision != SIMULATION_REVISION {
            Some(format!(
                "recorded under simulation revision {}, and this is {SIMULATION_REVISION}",
                header.revision
            ))
        } else if header.moves != rules.fingerprint() || own.is_none() || survey.foreign {
            Some("recorded by a game with other moves or data".into())
        } else {
            None
        };
        Ok(Self {
            path: path.to_owned(),
            start: start.until(survey.end),
            stage: header.stage(path)?,
            level_hash: header.level_hash,
            rules,
            cannot_rerun,
            ticks: survey.ticks,
            players: survey.players.into_iter().collect(),
            ending: survey.ending,
        })
    }
}

/// What one pass over the records finds.
struct Survey {
    /// Where the last sound tick ends.
    end: usize,
    ticks: u64,
    players: BTreeSet<u64>,
    /// Whether it holds data that this game cannot read.
    foreign: bool,
    ending: Ending,
}

impl Survey {
    fn of<G: Game>(start: Reader, tick_rate: u32) -> Self {
        let (mut reader, mut players, mut foreign) = (start.clone(), BTreeSet::new(), false);
        let (mut whole, mut checked) = ((reader.offset(), 0), reader.offset());
        let fault = loop {
            let record = match reader.next() {
                Ok(record) => record,
                Err(fault) => break Some(fault),
            };
            foreign = foreign || !record.is_readable_by::<G>(tick_rate);
            if reader.is_between_ticks() {
                whole = (reader.offset(), reader.ticks());
            }
            match record {
                Record::Join { player, .. } => drop(players.insert(player)),
                Record::Checksum => checked = whole.0,
                Record::End => break None,
                _ => {}
            }
        };
        let ending = match fault {
            None => Ending::Complete,
            Some(Fault::CutOff) => Ending::CutOff,
            Some(Fault::Damaged) => {
                return Self {
                    ending: Ending::Damaged,
                    ..Self::of::<G>(start.until(checked), tick_rate)
                };
            }
        };
        Self { end: whole.0, ticks: whole.1, players, foreign, ending }
    }
}
