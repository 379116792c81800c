//! What opens a replay: all that stays the same throughout it.

use std::path::Path;
use std::sync::Arc;

use freerun::{Game, Rules, SIMULATION_REVISION};
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::record;
use super::wire::{self, Bytes, Fault};
use crate::formats::document::{Document, Split};
use crate::formats::tuning;
use crate::{Error, Result, Stage};

/// It starts with a byte that is not text, and has a line ending, so that a transfer as text shows.
const MAGIC: &[u8] = b"\x89FREERUN\r\n";
/// The version that is written. All earlier ones are read.
const VERSION: u64 = 2;
/// The longest header as text, in bytes.
const TEXT_BYTES: usize = 16 << 20;

/// Stored as deflated JSON, so that a later release can add to it.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub revision: u32,
    /// The rules' fingerprint.
    pub moves: u64,
    pub tick_rate: u32,
    pub level_hash: u64,
    /// In the keys of a scenario file.
    stage: String,
    /// A tuning file.
    pub tuning: String,
}

impl Header {
    /// The start of a recording, which is to be `file` if that is known.
    pub fn bytes<G: Game>(
        stage: &Stage,
        level_hash: u64,
        rules: &Rules<G>,
        file: Option<&Path>,
    ) -> Result<Vec<u8>, String> {
        let header = Self {
            revision: SIMULATION_REVISION,
            moves: rules.fingerprint(),
            tick_rate: rules.tick_rate(),
            level_hash,
            stage: stage.top_toml(file) + stage.tables_toml(),
            tuning: tuning::whole_file(rules.tuning()),
        };
        header.to_bytes()
    }

    fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let text = serde_json::to_string(self).unwrap_or_default();
        if text.len() > TEXT_BYTES {
            return Err(format!("its stage and tuning take more than {} MiB", TEXT_BYTES >> 20));
        }
        let mut bytes = MAGIC.to_vec();
        wire::put_number(&mut bytes, VERSION);
        wire::put_blob(&mut bytes, &wire::deflate(&text));
        bytes.extend(record::checksum(&bytes));
        Ok(bytes)
    }

    /// The header that starts at an offset, and a reader at the first record.
    pub fn read(file: &Arc<Vec<u8>>, start: usize) -> Result<(Self, Reader), Refusal> {
        let rest = &file[start..];
        let mut bytes = match rest.strip_prefix(MAGIC) {
            Some(rest) => Bytes(rest),
            None if MAGIC.starts_with(rest) => return Err(Fault::CutOff.into()),
            None => return Err(Refusal::NotAReplay),
        };
        let version = bytes.number()?;
        if !(1..=VERSION).contains(&version) {
            return Err(Refusal::Version(version));
        }
        let packed = bytes.blob()?;
        let is_sound = record::checksum(&rest[..rest.len() - bytes.0.len()]) == bytes.array()?;
        let text = is_sound.then(|| wire::inflate(packed, TEXT_BYTES)).flatten();
        let header =
            text.and_then(|text| serde_json::from_str(&text).ok()).ok_or(Fault::Damaged)?;
        Ok((header, Reader::new(Arc::clone(file), version, file.len() - bytes.0.len())))
    }

    /// The stage. A level that is not where it was is looked for beside the replay.
    pub fn stage(&self, replay: &Path) -> Result<Stage> {
        let read = |document: Document| Stage::read(&document.root()?.only(&Stage::KEYS)?);
        let split = Split::of(&self.stage, &Stage::KEYS);
        let stage = Document::parse_split(replay, &self.stage, &split).and_then(read);
        let stage = stage.map_err(|error| {
            Error::new(replay, format_args!("has an unreadable stage: {}", error.cause()))
        })?;
        let Some(path) = stage.path().map(Path::to_owned) else {
            return Ok(stage);
        };
        let beside = replay.with_file_name(path.file_name().unwrap_or_default());
        let moved = path.extension().is_some() && !path.exists() && beside.is_file();
        Ok(stage.with_path(if moved { beside } else { path }))
    }
}

/// Why a header cannot be read. It displays as the end of a sentence about the file.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("is not a Freerun replay")]
    NotAReplay,
    #[error("has version {0}, and this release of Freerun reads only up to {VERSION}")]
    Version(u64),
    #[error("ends before its first tick, within its header")]
    CutOff,
    #[error("is damaged in its header")]
    Damaged,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::CutOff => Self::CutOff,
            Fault::Damaged => Self::Damaged,
        }
    }
}

#[cfg(test)]
mod tests {
    use freerun::{Input, Scratch, State, Tuning, World, step};

    use super::*;
    use crate::{Playback, Recorder, Replay};

    /// A second's fall from 100 m, as a release with another header would have recorded it.
    fn fall(edit: impl FnOnce(&mut Header)) -> Replay {
        let rules: Rules = Rules::new(Tuning::default(), 60).unwrap();
        let (mut state, input) = (State::new([0.0, 100.0, 0.0], &rules), Input::default());
        let mut recorder = Recorder::new(Vec::new(), &Stage::default(), 0, &rules).unwrap();
        recorder.join(0, &state);
        for _ in 0..60 {
            step(&mut state, &input, &[], &rules, &World::new(), &mut Scratch::default());
            recorder.step(0, &input, &[], &state);
            recorder.end_tick().unwrap();
        }
        let file = Arc::new(recorder.finish().unwrap());
        let (mut header, reader) = Header::read(&file, 0).unwrap();
        edit(&mut header);
        let bytes = [&header.to_bytes().unwrap(), &file[reader.offset()..]].concat();
        Replay::from_bytes("fall.replay", &bytes).unwrap()
    }

    fn played(replay: &Replay) -> Playback {
        let mut playback = Playback::new(replay);
        while playback.step(&World::new()) {}
        assert!((playback.frame(0).unwrap().appearance.position.y - 90.0).abs() < 0.01);
        playback
    }

    #[test]
    fn another_revision_plays_from_its_poses_and_says_so() {
        let replay = fall(|header| {
            header.revision = 77;
            header.tuning += "a_later_move.enabled = true";
        });
        assert!(replay.cannot_rerun().unwrap().contains("revision 77"));
        played(&replay);
    }

    #[test]
    fn a_recording_from_before_a_disabled_move_was_added_is_still_verified() {
        let released = include_bytes!("../../../tests/samples/0.1.0/sim-hall.replay");
        let (released, _) = Header::read(&Arc::new(released.to_vec()), 0).unwrap();
        // The default preset, in only those keys that the first release had.
        let replay = fall(|header| header.tuning = released.tuning);
        assert_eq!((replay.cannot_rerun(), played(&replay).difference()), (None, None));
    }

    #[test]
    fn a_later_version_is_refused_by_its_number() {
        let refusal = Header::read(&Arc::new([MAGIC, &[3]].concat()), 0).map(drop).unwrap_err();
        assert!(refusal.to_string().contains("has version 3"), "{refusal}");
    }
}
