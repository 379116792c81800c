//! Reads records in order. Each is a difference from earlier ones, so it keeps what those left.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::sync::Arc;

use super::pose::PackedPose;
use super::record::{self, Record};
use super::step::Step;
use super::version_1;
use super::wire::{Bytes, Fault, unpack};

#[derive(Clone)]
pub(super) struct Reader {
    file: Arc<Vec<u8>>,
    version: u64,
    offset: usize,
    end: usize,
    /// Where the bytes start that the next checksum covers.
    unchecked: usize,
    /// Where the open block says that it ends.
    block_end: Option<usize>,
    players: BTreeMap<u64, (Step, PackedPose)>,
    /// Whose step comes next, if a tick is under way.
    turn: Option<u64>,
    ticks: u64,
}

impl Reader {
    pub fn new(file: Arc<Vec<u8>>, version: u64, offset: usize) -> Self {
        // A file system may leave zeros where a crash kept it from writing.
        let zeros = file[offset..].iter().rev().take_while(|&&byte| byte == 0).count();
        let end = file.len() - if zeros >= record::BLOCK_END_BYTES { zeros } else { 0 };
        Self {
            file,
            version,
            block_end: None,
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

    pub fn file(&self) -> &Arc<Vec<u8>> {
        &self.file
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
        matches!(
            first,
            Some(
                record::POSE
                    | record::HASH
                    | record::BLOCK
                    | record::CHECKSUM
                    | record::END
                    | record::NEXT_LEVEL
            )
        )
    }

    /// The next record. After a fault there are no more.
    pub fn next(&mut self) -> Result<Record, Fault> {
        let file = Arc::clone(&self.file);
        let mut bytes = Bytes(&file[self.offset..self.end]);
        let record = self.read(&mut bytes).map_err(|fault| match fault {
            // A changed length or tag can send the reader off the end of a file that is all there.
            Fault::CutOff if self.is_block_whole() => Fault::Damaged,
            fault => fault,
        });
        if record.is_err() {
            self.end = self.offset;
        } else {
            self.offset = self.end - bytes.0.len();
        }
        record
    }

    fn is_block_whole(&self) -> bool {
        match self.version {
            1 => {
                self.end == self.file.len()
                    && version_1::ends_as_finished(&self.file[self.unchecked..])
            }
            _ => self.block_end.is_some_and(|block_end| block_end <= self.end),
        }
    }

    fn read(&mut self, bytes: &mut Bytes) -> Result<Record, Fault> {
        Ok(match bytes.byte()? {
            0 if bytes.0.iter().all(|&byte| byte == 0) => return Err(Fault::CutOff),
            tag if self.version > 1 && self.block_end.is_none() => self.open_block(tag, bytes)?,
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
            _ if self.version == 1 => return Err(Fault::Damaged),
            record::NEXT_LEVEL => self.check(bytes).map(|()| Record::NextLevel)?,
            record::CHANGE => unpack(bytes.blob()?).map_or(Record::Unknown, Record::Change),
            record::FIRST_UNUSED.. => bytes.blob().map(|_| Record::Unknown)?,
            _ => return Err(Fault::Damaged),
        })
    }

    fn open_block(&mut self, tag: u8, bytes: &mut Bytes) -> Result<Record, Fault> {
        let [a, b, c, d, e, f] = bytes.array()?;
        let length = u32::from_le_bytes([a, b, c, d]);
        if record::block_start(length) != [tag, a, b, c, d, e, f] {
            return Err(Fault::Damaged);
        }
        self.block_end = Some((self.end - bytes.0.len()).saturating_add(length as usize));
        Ok(Record::Block)
    }

    fn read_step(&mut self, flags: u8, bytes: &mut Bytes) -> Result<Record, Fault> {
        let mut waiting = self
            .players
            .range_mut((self.turn.map_or(Bound::Unbounded, Bound::Included), Bound::Unbounded));
        let (&player, (step, _)) = waiting.next().ok_or(Fault::Damaged)?;
        step.read(flags, self.version, bytes)?;
        let record = Record::Step { player, step: step.clone(), check: bytes.byte()? };
        self.turn = waiting.next().map(|(&next, _)| next);
        self.ticks += u64::from(self.turn.is_none());
        Ok(record)
    }

    fn check(&mut self, bytes: &mut Bytes) -> Result<(), Fault> {
        let is_sound = bytes.array()? == record::checksum(&self.file[self.unchecked..=self.offset]);
        (self.unchecked, self.block_end) = (self.end - bytes.0.len(), None);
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
