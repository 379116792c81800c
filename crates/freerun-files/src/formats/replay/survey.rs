//! One pass over a level's records, to learn how much of them can be played.

use std::collections::BTreeSet;

use freerun::Game;

use super::header::{Header, Refusal};
use super::reader::Reader;
use super::record::Record;
use super::wire::Fault;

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

pub(super) struct Survey {
    /// Where the last sound tick ends.
    pub end: usize,
    pub ticks: u64,
    pub players: BTreeSet<u64>,
    /// Whether it holds data that this game cannot read.
    pub foreign: bool,
    pub ending: Ending,
    /// Whether a sound header follows at `end`.
    pub has_next_level: bool,
}

impl Survey {
    pub fn of<G: Game>(start: Reader, tick_rate: u32) -> Self {
        let (mut reader, mut checked) = (start.clone(), start.offset());
        let mut survey = Self {
            end: start.offset(),
            ticks: 0,
            players: BTreeSet::new(),
            foreign: false,
            ending: Ending::Complete,
            has_next_level: false,
        };
        loop {
            let record = match reader.next() {
                Ok(record) => record,
                Err(Fault::CutOff) => return Self { ending: Ending::CutOff, ..survey },
                Err(Fault::Damaged) => {
                    let sound = Self::of::<G>(start.until(checked), tick_rate);
                    return Self { ending: Ending::Damaged, ..sound };
                }
            };
            survey.foreign = survey.foreign || !record.is_readable_by::<G>(tick_rate);
            if reader.is_between_ticks() {
                (survey.end, survey.ticks) = (reader.offset(), reader.ticks());
            }
            match record {
                Record::Join { player, .. } => drop(survey.players.insert(player)),
                Record::Checksum => checked = survey.end,
                Record::End => return survey,
                Record::NextLevel => {
                    return match Header::read(reader.file(), survey.end) {
                        Ok(_) => Self { has_next_level: true, ..survey },
                        Err(Refusal::CutOff) => Self { ending: Ending::CutOff, ..survey },
                        Err(_) => Self { ending: Ending::Damaged, ..survey },
                    };
                }
                _ => {}
            }
        }
    }
}
