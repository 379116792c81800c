//! What the server sends at the snapshot rate: how the client's inputs are arriving, then bodies and
//! other players.
//!
//! Players come singly, each after a label, and then in blocks of neighbouring slots. A block has one
//! label, and its entries are whole bytes, so that the server can copy them as they are for many clients.

use super::MAX_TICK;
use super::bits::{BitReader, BitWriter};
use super::delta::{Coding, Detail};
use super::record::{BLANK, Record};
use crate::{MAX_PLAYERS, PlayerId};

/// Stamps in a second of a client's clock. They wrap after 16 seconds.
pub(crate) const STAMPS_PER_SECOND: f64 = 4000.0;
/// The orders of the codes for a snapshot's tick, for a few ticks before it, for an entry's form,
/// for the number of a common event, and for the count of blocks.
const TICK_ORDER: u32 = 20;
const RECENT_ORDER: u32 = 1;
const FORM_ORDER: u32 = 2;
const EVENT_ORDER: u32 = 4;
const BLOCK_COUNT_ORDER: u32 = 0;
/// The most entries that room is made for before they are read, since the count may be false.
const RESERVED_ENTRIES: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub tick: u64,
    /// How many ticks the client's character is behind, waiting for late inputs. None if there is none.
    pub behind: Option<u64>,
    /// How many changes to the world the client has been sent, wrapping round.
    pub world_changes: u8,
    /// Absent if nothing has come since the last snapshot.
    pub report: Option<Report>,
}

/// How a client's packets have arrived since the last snapshot. It steers the client's lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Report {
    pub latest: Arrival,
    pub slowest: Arrival,
    /// In 255ths.
    pub loss: u8,
}

/// A packet's stamp, and the first tick that it was in time for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrival {
    pub stamp: u16,
    pub tick: u64,
}

impl Header {
    pub fn write(&self, writer: &mut BitWriter) {
        writer.number(self.tick, TICK_ORDER);
        writer.number(self.behind.map_or(0, |behind| behind + 1), RECENT_ORDER);
        writer.bits(self.world_changes.into(), 8);
        writer.flag(self.report.is_some());
        if let Some(report) = self.report {
            for arrival in [report.latest, report.slowest] {
                writer.bits(arrival.stamp.into(), 16);
                writer.number(self.tick - arrival.tick, RECENT_ORDER);
            }
            writer.bits(report.loss.into(), 8);
        }
    }

    pub fn read(reader: &mut BitReader) -> Option<Self> {
        let tick = reader.number(TICK_ORDER).filter(|&tick| tick <= MAX_TICK)?;
        let behind =
            reader.number(RECENT_ORDER).filter(|&behind| behind <= tick + 1)?.checked_sub(1);
        let world_changes = reader.bits(8)? as u8;
        let report = reader.optional(|reader| {
            let mut arrival = || {
                Some(Arrival {
                    stamp: reader.bits(16)? as u16,
                    tick: tick.checked_sub(reader.number(RECENT_ORDER)?)?,
                })
            };
            Some(Report { latest: arrival()?, slowest: arrival()?, loss: reader.bits(8)? as u8 })
        })?;
        Some(Self { tick, behind, world_changes, report })
    }
}

/// Another player's event: its number among the common ones, or its bytes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CodedEvent {
    Common(usize),
    Bytes(Vec<u8>),
}

/// What an entry holds after its label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// Nothing: the slot's player is no longer shown.
    Gone,
    /// Who it is, a whole record, and events.
    Introduction(Detail),
    /// The difference from the record of this many snapshots ago, and events.
    Changes(Detail, u32),
}

/// One player in a snapshot. Players are numbered by the server's slots.
#[derive(Debug)]
pub(crate) enum Entry {
    Gone,
    Seen { introduced: Option<PlayerId>, record: Record, events: Vec<(u64, CodedEvent)> },
}

/// An estimate of the bits in a label. The true size depends on which entry comes before it.
pub(crate) const LABEL_BITS: usize = 10;
const COUNT_ORDER: u32 = 5;
/// The codes for the forms. That of `Changes` is its age plus one.
const GONE: u64 = 0;
const INTRODUCTION: u64 = 1;

/// Labels entries, which go in order of slot: each with the slots skipped, its age if that is not the last
/// one's, and its detail.
pub(crate) struct EntryWriter {
    next_slot: usize,
    /// The last number of slots that was skipped, by which the next is coded.
    skipped: u64,
    code: u64,
}

impl EntryWriter {
    pub const COUNT_BITS: usize = 8;
    const START: Self = Self { next_slot: 0, skipped: 0, code: INTRODUCTION + 1 };

    pub fn new(writer: &mut BitWriter, count: usize) -> Self {
        writer.number(count as u64, COUNT_ORDER);
        Self::START
    }

    #[inline]
    fn skip_order(&self) -> u32 {
        (self.skipped + 1).ilog2()
    }

    #[inline]
    pub fn label(&mut self, writer: &mut BitWriter, slot: usize, form: Form) {
        let skipped = (slot - self.next_slot) as u64;
        writer.number(skipped, self.skip_order());
        let (code, detail) = match form {
            Form::Gone => (GONE, None),
            Form::Introduction(detail) => (INTRODUCTION, Some(detail)),
            Form::Changes(detail, age) => (INTRODUCTION + u64::from(age), Some(detail)),
        };
        if writer.flag(code != self.code) {
            writer.number(code, FORM_ORDER);
        }
        // Most players are far away, so coarse detail takes only the flag.
        if let Some(detail) = detail.filter(|&detail| writer.flag(detail != Detail::Coarse)) {
            writer.bits(detail as u64, 1);
        }
        *self = Self { next_slot: slot + 1, skipped, code };
    }

    fn read(&mut self, reader: &mut BitReader) -> Option<(usize, Form)> {
        let skipped = reader.number(self.skip_order())?;
        let slot =
            Some(self.next_slot as u64 + skipped).filter(|&it| it < MAX_PLAYERS as u64)? as usize;
        let code = reader.optional(|reader| reader.number(FORM_ORDER))?.unwrap_or(self.code);
        *self = Self { next_slot: slot + 1, skipped, code };
        if code == GONE {
            return Some((slot, Form::Gone));
        }
        let detail = reader
            .optional(|reader| Detail::from_number(reader.bits(1)?))?
            .unwrap_or(Detail::Coarse);
        Some(match u16::try_from(code - INTRODUCTION).ok()? {
            0 => (slot, Form::Introduction(detail)),
            age => (slot, Form::Changes(detail, age.into())),
        })
    }
}

/// How many slots a block has, and a set of them with a bit for each.
pub(crate) const BLOCK: usize = Members::BITS as usize;
pub(crate) type Members = u8;

/// What goes before a block's entries. Each of those starts with a flag, set if it is an introduction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockLabel {
    pub block: usize,
    pub members: Members,
    pub detail: Detail,
    /// How many snapshots old the baselines are.
    pub age: u16,
}

impl BlockLabel {
    /// An estimate of its size in bits.
    pub const BITS: usize = 32;
    const NUMBER_BITS: u32 = (MAX_PLAYERS / BLOCK).ilog2();
    const AGE_ORDER: u32 = 5;

    pub fn write_count(writer: &mut BitWriter, count: usize) {
        writer.number(count as u64, BLOCK_COUNT_ORDER);
    }

    #[inline]
    pub fn write(self, writer: &mut BitWriter) {
        writer.bits(self.block as u64, Self::NUMBER_BITS);
        writer.bits(self.members.into(), Members::BITS);
        writer.bits(self.detail as u64, 2);
        writer.number(self.age.into(), Self::AGE_ORDER);
    }

    fn read(reader: &mut BitReader) -> Option<Self> {
        Some(Self {
            block: reader.bits(Self::NUMBER_BITS)? as usize,
            members: reader.bits(Members::BITS)? as Members,
            detail: Detail::from_number(reader.bits(2)?)?,
            age: reader.number(Self::AGE_ORDER)?.try_into().ok()?,
        })
    }
}

/// The slots that some members of a block have.
#[inline]
pub(crate) fn slots_of(block: usize, members: Members) -> impl Iterator<Item = usize> {
    let mut left = members;
    std::iter::from_fn(move || {
        let bit = (left != 0).then(|| left.trailing_zeros())?;
        left &= left - 1;
        Some(block * BLOCK + bit as usize)
    })
}

pub(crate) fn write_events<'a>(
    writer: &mut BitWriter,
    now: u64,
    events: impl Iterator<Item = &'a (u64, CodedEvent)>,
) {
    for (tick, coded) in events {
        writer.flag(true);
        writer.number(now - tick, RECENT_ORDER);
        writer.flag(matches!(coded, CodedEvent::Common(_)));
        match coded {
            CodedEvent::Common(number) => writer.number(*number as u64, EVENT_ORDER),
            CodedEvent::Bytes(bytes) => writer.blob(bytes),
        }
    }
    writer.flag(false);
}

/// Reads all entries, or none if any is malformed. One whose baseline `find` lacks is left out.
pub(crate) fn read_entries<'a>(
    reader: &mut BitReader,
    (tick, interval): (u64, u32),
    tick_rate: u32,
    find: impl Fn(usize, u64) -> Option<&'a Record>,
) -> Option<Vec<(usize, Entry)>> {
    let count = reader.number(COUNT_ORDER).filter(|&count| count <= MAX_PLAYERS as u64)?;
    let mut entries = Vec::with_capacity(count.min(RESERVED_ENTRIES) as usize);
    let mut read_entry = |reader: &mut BitReader, slot: usize, form: Form| {
        let (detail, age, introduced, baseline) = match form {
            Form::Gone => {
                entries.push((slot, Entry::Gone));
                return Some(());
            }
            Form::Introduction(detail) => {
                (detail, 0, Some(PlayerId(reader.bits(64)?)), Some(&*BLANK))
            }
            Form::Changes(detail, age) => {
                let age = u64::from(age) * u64::from(interval);
                (detail, age, None, find(slot, tick.checked_sub(age)?))
            }
        };
        let record =
            Coding::new(age, tick_rate, detail).read(reader, tick, baseline.unwrap_or(&BLANK))?;
        let events = read_events(reader, tick)?;
        if baseline.is_some() {
            entries.push((slot, Entry::Seen { introduced, record, events }));
        }
        Some(())
    };
    let mut labels = EntryWriter::START;
    for _ in 0..count {
        let (slot, form) = labels.read(reader)?;
        read_entry(reader, slot, form)?;
    }
    for _ in 0..reader
        .number(BLOCK_COUNT_ORDER)
        .filter(|&count| count <= (MAX_PLAYERS / BLOCK) as u64)?
    {
        let BlockLabel { block, members, detail, age } = BlockLabel::read(reader)?;
        reader.align();
        for slot in slots_of(block, members) {
            let form = match reader.flag()? {
                true => Form::Introduction(detail),
                false => Form::Changes(detail, age.into()),
            };
            read_entry(reader, slot, form)?;
            reader.align();
        }
    }
    Some(entries)
}

fn read_events(reader: &mut BitReader, now: u64) -> Option<Vec<(u64, CodedEvent)>> {
    let mut events = Vec::new();
    while reader.flag()? {
        let tick = now.checked_sub(reader.number(RECENT_ORDER)?)?;
        let coded = if reader.flag()? {
            CodedEvent::Common(reader.number(EVENT_ORDER)? as usize)
        } else {
            CodedEvent::Bytes(reader.blob()?)
        };
        events.push((tick, coded));
    }
    Some(events)
}
