//! Reads records in order, keeping what each is stored against.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::sync::Arc;

use super::pose::PackedPose;
use super::record::{self, Record, Step};
use super::wire::{Bytes, Fault};

#[derive(Clone)]
pub(super) struct Reader {
    file: Arc<Vec<u8>>,
    offset: usize,
    end: usize,
    /// Where the bytes start that the next checksum covers.
    unchecked: usize,
    players: BTreeMap<u64, (Step, PackedPose)>,
    /// Whose step comes next, if a tick is under way.
    turn: Option<u64>,
    ticks: u64,
}

impl Reader {
    pub fn new(file: Vec<u8>, offset: usize) -> Self {
        let end = file.len();
        Self {
            file: Arc::new(file),
            offset,
            end,
            unchecked: offset,
            players: BTreeMap::new(),
            turn: None,
            ticks: 0,
        }
    }

    /// The same reader, for which the file ends at `end`.
    pub fn until(self, end: usize) -> Self {
        Self { end, ..self }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The ticks that have been read whole.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn is_between_ticks(&self) -> bool {
        self.turn.is_none()
    }

    /// Whether the next record is a step.
    pub fn is_at_step(&self) -> bool {
        self.file[self.offset..self.end].first().is_some_and(|first| first & 3 != 0)
    }

    /// Whether the next record only tells more of the tick that has just ended.
    pub fn is_at_tick_trailer(&self) -> bool {
        let first = self.file[self.offset..self.end].first().copied();
        matches!(first, Some(record::POSE | record::HASH | record::CHECKSUM | record::END))
    }

    /// The next record. After a fault there are no more.
    pub fn next(&mut self) -> Result<Record, Fault> {
        let file = Arc::clone(&self.file);
        let mut bytes = Bytes(&file[self.offset..self.end]);
        let record = self.read(&mut bytes);
        if record.is_err() {
            self.end = self.offset;
        } else {
            self.offset = self.end - bytes.0.len();
        }
        record
    }

    fn read(&mut self, bytes: &mut Bytes) -> Result<Record, Fault> {
        Ok(match bytes.byte()? {
            // A file system may leave zeros where a crash kept it from writing.
            0 if bytes.0.iter().all(|&byte| byte == 0) => return Err(Fault::CutOff),
            flags if flags & 3 != 0 => self.read_step(flags, bytes)?,
            _ if self.turn.is_some() => return Err(Fault::Damaged),
            record::JOIN if self.players.len() <= record::PLAYERS => {
                let (player, tick, state) =
                    (bytes.number()?, bytes.number()?, bytes.blob()?.to_vec());
                self.players.entry(player).or_default();
                Record::Join { player, tick, state }
            }
            record::LEAVE => Record::Leave {
                player: self.players.remove_entry(&bytes.number()?).ok_or(Fault::Damaged)?.0,
            },
            record::TUNING => Record::Tuning(bytes.blob()?.to_vec()),
            record::POSE => {
                let player = bytes.number()?;
                let (_, packed) = self.players.get_mut(&player).ok_or(Fault::Damaged)?;
                packed.read(bytes)?;
                Record::Pose { player, packed: Box::new(packed.clone()) }
            }
            record::HASH => {
                Record::Hash { player: bytes.number()?, hash: u64::from_le_bytes(bytes.array()?) }
            }
            record::CHECKSUM => self.check(bytes).map(|()| Record::Checksum)?,
            record::END => self.check(bytes).map(|()| Record::End)?,
            _ => return Err(Fault::Damaged),
        })
    }

    fn read_step(&mut self, flags: u8, bytes: &mut Bytes) -> Result<Record, Fault> {
        let mut waiting = self
            .players
            .range_mut((self.turn.map_or(Bound::Unbounded, Bound::Included), Bound::Unbounded));
        let (&player, (step, _)) = waiting.next().ok_or(Fault::Damaged)?;
        step.read(flags, bytes)?;
        let record = Record::Step { player, step: step.clone(), check: bytes.byte()? };
        self.turn = waiting.next().map(|(&next, _)| next);
        self.ticks += u64::from(self.turn.is_none());
        Ok(record)
    }

    fn check(&mut self, bytes: &mut Bytes) -> Result<(), Fault> {
        let is_sound = bytes.array()? == record::checksum(&self.file[self.unchecked..=self.offset]);
        self.unchecked = self.end - bytes.0.len();
        if is_sound { Ok(()) } else { Err(Fault::Damaged) }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("offset", &self.offset)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}
