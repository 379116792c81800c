//! What opens a replay: all that stays the same throughout it.

use std::path::Path;

use freerun::{Game, Rules, SIMULATION_REVISION};
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::record;
use super::wire::{self, Bytes, Fault};
use crate::formats::document::Document;
use crate::formats::{scenario, tuning};
use crate::{Error, Result, Stage};

/// It starts with a byte that is not text, and has a line ending, so that a transfer as text shows.
const MAGIC: &[u8] = b"\x89FREERUN\r\n";
const VERSION: u64 = 1;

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
    /// A tuning file that names every key.
    pub tuning: String,
}

impl Header {
    /// The start of a recording, which is to be `file` if that is known.
    pub fn bytes<G: Game>(
        stage: &Stage,
        level_hash: u64,
        rules: &Rules<G>,
        file: Option<&Path>,
    ) -> Vec<u8> {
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

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        wire::put_number(&mut bytes, VERSION);
        wire::put_blob(
            &mut bytes,
            &wire::deflate(&serde_json::to_string(self).unwrap_or_default()),
        );
        bytes.extend(record::checksum(&bytes));
        bytes
    }

    /// The header, and a reader at the first record.
    pub fn read(file: Vec<u8>) -> Result<(Self, Reader), String> {
        let cause = |fault| match fault {
            Fault::CutOff => "ends before its first tick, within its header".to_owned(),
            Fault::Damaged => "is damaged in its header".to_owned(),
        };
        let mut bytes = match file.strip_prefix(MAGIC) {
            Some(rest) => Bytes(rest),
            None if MAGIC.starts_with(&file) => return Err(cause(Fault::CutOff)),
            None => return Err("is not a Freerun replay".into()),
        };
        match bytes.number().map_err(cause)? {
            VERSION => {}
            version => {
                return Err(format!(
                    "has version {version}, and this release of Freerun reads only up to {VERSION}"
                ));
            }
        }
        let packed = bytes.blob().map_err(cause)?;
        let is_sound = record::checksum(&file[..file.len() - bytes.0.len()])
            == bytes.array().map_err(cause)?;
        let text = is_sound.then(|| wire::inflate(packed, scenario::FILE_BYTES as usize)).flatten();
        let header = text
            .and_then(|text| serde_json::from_str(&text).ok())
            .ok_or_else(|| cause(Fault::Damaged))?;
        let offset = file.len() - bytes.0.len();
        Ok((header, Reader::new(file, offset)))
    }

    /// The stage. A level that is not where it was is looked for beside the replay.
    pub fn stage(&self, replay: &Path) -> Result<Stage> {
        let read = |document: Document| Stage::read(&document.root()?.only(&Stage::KEYS)?);
        let stage = Document::parse(replay, &self.stage).and_then(read);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Playback, Replay};

    const SAMPLE: &[u8] = include_bytes!("../../../tests/samples/replay-1.replay");

    #[test]
    fn another_revision_plays_from_its_poses_and_says_so() {
        let (mut header, reader) = Header::read(SAMPLE.to_vec()).unwrap();
        header.revision += 1;
        header.tuning += "a_later_move.enabled = true";
        let bytes = [&header.to_bytes(), &SAMPLE[reader.offset()..]].concat();
        let replay: Replay = Replay::from_bytes("later.replay", &bytes).unwrap();
        assert!(replay.cannot_rerun().unwrap().contains(&format!("revision {}", header.revision)));

        let mut playback = Playback::new(&replay);
        while playback.step(&freerun::World::new()) {}
        let end = &playback.frame(0).unwrap().appearance;
        assert!(end.grounded && end.position.z == 20.0, "{end:?}");
    }

    #[test]
    fn a_later_version_is_refused_by_its_number() {
        let cause = Header::read([MAGIC, &[2]].concat()).map(drop).unwrap_err();
        assert!(cause.contains("has version 2"), "{cause}");
    }
}
