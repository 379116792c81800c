//! Replays: recordings that can be run again to the same bits, or watched from their poses.
//!
//! [`record`] has the format.

mod export;
mod header;
mod neighbours;
mod playback;
mod player;
mod pose;
mod reader;
mod record;
mod recorder;
mod step;
mod survey;
mod version_1;
mod wire;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use freerun::{Game, Rules, SIMULATION_REVISION, Tuning};

use self::header::Header;
pub use self::playback::{Difference, Playback};
use self::reader::Reader;
use self::record::FILE_BYTES;
pub use self::recorder::Recorder;
pub use self::survey::Ending;
use self::survey::Survey;
use crate::formats::source;
use crate::{Error, Level, Result, Stage};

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
    /// Where the next header is.
    next_level: Option<usize>,
}

impl<G: Game> Replay<G> {
    /// Opens a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path, &Arc::new(source::read(path, FILE_BYTES)?), 0)
    }

    /// Opens a recording that is in memory. Its level is relative to `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        source::check_size(name.as_ref(), bytes.len() as u64, FILE_BYTES)?;
        Self::open(name.as_ref(), &Arc::new(bytes.to_vec()), 0)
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
    ///
    /// If a later release reads the level's file differently, it is read as it was at the time.
    pub fn load_level(&self) -> Result<Level> {
        let is_same = |level: &Level| level.hash() == self.level_hash;
        let today = self.stage.load();
        if today.as_ref().is_ok_and(is_same) {
            return today;
        }
        let unreadable = today.err();
        if let Some(level) = self.stage.load_as_released().ok().filter(is_same) {
            return Ok(level);
        }
        unreadable.map_or(Ok(()), Err)?;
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

    /// The recording that follows in the same file, if the level was [changed](Recorder::change_level).
    ///
    /// Every other method tells of one level alone.
    pub fn next_level(&self) -> Result<Option<Self>> {
        self.next_level.map(|offset| Self::open(&self.path, self.start.file(), offset)).transpose()
    }

    fn open(path: &Path, file: &Arc<Vec<u8>>, offset: usize) -> Result<Self> {
        let (header, start) =
            Header::read(file, offset).map_err(|cause| Error::new(path, cause))?;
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
            next_level: survey.has_next_level.then_some(survey.end),
        })
    }
}
