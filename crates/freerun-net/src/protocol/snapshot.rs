//! What the server sends at the snapshot rate: how the client's inputs are arriving, then bodies and
//! other players.

use super::MAX_TICK;
use super::bits::{BitReader, BitWriter};
use super::record::Record;
use crate::{MAX_PLAYERS, PlayerId};

/// Stamps in a second of a client's clock. They wrap after 16 seconds.
pub(crate) const STAMPS_PER_SECOND: f64 = 4000.0;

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
        writer.number(self.tick, 20);
        writer.number(self.behind.map_or(0, |behind| behind + 1), 1);
        writer.bits(self.world_changes.into(), 8);
        writer.flag(self.report.is_some());
        if let Some(report) = self.report {
            for arrival in [report.latest, report.slowest] {
                writer.bits(arrival.stamp.into(), 16);
                writer.number(self.tick - arrival.tick, 1);
            }
            writer.bits(report.loss.into(), 8);
        }
    }

    pub fn read(reader: &mut BitReader) -> Option<Self> {
        let tick = reader.number(20).filter(|&tick| tick <= MAX_TICK)?;
        let behind = reader.number(1).filter(|&behind| behind <= tick + 1)?.checked_sub(1);
        let world_changes = reader.bits(8)? as u8;
        let report = reader.optional(|reader| {
            let mut arrival = || {
                Some(Arrival {
                    stamp: reader.bits(16)? as u16,
                    tick: tick.checked_sub(reader.number(1)?)?,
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

/// What an entry's record is a difference from.
pub(crate) enum Baseline<'a> {
    /// Nothing, so the entry says who this is.
    None(PlayerId),
    Acknowledged(&'a Record),
}

/// One player in a snapshot. Players are numbered by the server's slots.
#[derive(Debug)]
pub(crate) enum Entry {
    Gone,
    Seen { introduced: Option<PlayerId>, record: Record, events: Vec<(u64, CodedEvent)> },
}

pub(crate) fn write_gone(writer: &mut BitWriter, slot: usize) {
    write_slot(writer, slot);
    writer.flag(false);
}

pub(crate) fn write_seen<'a>(
    writer: &mut BitWriter,
    slot: usize,
    (record, baseline): (&Record, Baseline),
    events: impl Iterator<Item = &'a (u64, CodedEvent)>,
    tick_rate: u32,
) {
    write_slot(writer, slot);
    writer.flag(true);
    writer.flag(matches!(baseline, Baseline::None(_)));
    match baseline {
        Baseline::None(player) => {
            writer.bits(player.0, 64);
            record.write(writer, &Record::default(), tick_rate);
        }
        Baseline::Acknowledged(baseline) => {
            writer.number(record.tick - baseline.tick, 4);
            record.write(writer, baseline, tick_rate);
        }
    }
    for (tick, coded) in events {
        writer.flag(true);
        writer.number(record.tick - tick, 3);
        writer.flag(matches!(coded, CodedEvent::Common(_)));
        match coded {
            CodedEvent::Common(number) => writer.number(*number as u64, 4),
            CodedEvent::Bytes(bytes) => writer.blob(bytes),
        }
    }
    writer.flag(false);
}

/// The zeros that pad the last byte end the list of entries.
fn write_slot(writer: &mut BitWriter, slot: usize) {
    writer.flag(true);
    writer.number(slot as u64, 6);
}

/// Reads all entries, or none if any is malformed or has a baseline that `find` lacks.
pub(crate) fn read_entries<'a>(
    reader: &mut BitReader,
    tick: u64,
    tick_rate: u32,
    find: impl Fn(usize, u64) -> Option<&'a Record>,
) -> Option<Vec<(usize, Entry)>> {
    let mut entries = Vec::with_capacity(48);
    while reader.flag() == Some(true) {
        let slot = reader.number(6).filter(|&slot| slot < MAX_PLAYERS as u64)? as usize;
        if !reader.flag()? {
            entries.push((slot, Entry::Gone));
            continue;
        }
        let introduced = reader.optional(|reader| reader.bits(64).map(PlayerId))?;
        let baseline = match introduced {
            Some(_) => &Record::default(),
            None => find(slot, tick.checked_sub(reader.number(4)?)?)?,
        };
        let record = Record::read(reader, tick, baseline, tick_rate)?;
        entries
            .push((slot, Entry::Seen { introduced, record, events: read_events(reader, tick)? }));
    }
    Some(entries)
}

fn read_events(reader: &mut BitReader, now: u64) -> Option<Vec<(u64, CodedEvent)>> {
    let mut events = Vec::new();
    while reader.flag()? {
        let tick = now.checked_sub(reader.number(3)?)?;
        let coded = if reader.flag()? {
            CodedEvent::Common(reader.number(4)? as usize)
        } else {
            CodedEvent::Bytes(reader.blob()?)
        };
        events.push((tick, coded));
    }
    Some(events)
}
