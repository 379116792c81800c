//! Frames that are larger than a packet, cut up and put together again. One lost piece loses the frame.

use std::collections::{BTreeMap, VecDeque};

/// The largest frame.
pub(crate) const MAX_FRAME: usize = 64 << 10;
/// A frame's number, then the piece's index and the count of pieces.
const HEADER: usize = 6;
/// More than the largest frame needs at the smallest packet size.
const MAX_PIECES: u16 = 1024;
/// How many frames may be incomplete at once. One more drops the oldest.
const MAX_INCOMPLETE: usize = 4;

/// Cuts a frame into pieces of at most `size` bytes.
pub(crate) fn cut(frame: &[u8], number: u16, size: usize) -> impl Iterator<Item = Vec<u8>> {
    let chunks = frame.chunks(size - HEADER);
    let count = chunks.len() as u16;
    (0u16..).zip(chunks).map(move |(index, chunk)| {
        [[number, index, count].map(u16::to_le_bytes).as_flattened(), chunk].concat()
    })
}

#[derive(Debug, Default)]
pub(crate) struct Assembler {
    incomplete: VecDeque<Incomplete>,
}

#[derive(Debug, Default)]
struct Incomplete {
    number: u16,
    size: usize,
    pieces: BTreeMap<u16, Vec<u8>>,
}

impl Assembler {
    /// Takes a piece, and returns the frame if that completes it.
    pub fn add(&mut self, piece: &[u8]) -> Option<Vec<u8>> {
        let (header, chunk) = piece.split_first_chunk::<HEADER>()?;
        let [number, index, count] =
            [0, 2, 4].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        if index >= count || count > MAX_PIECES {
            return None;
        }
        let place =
            self.incomplete.iter().position(|frame| frame.number == number).unwrap_or_else(|| {
                if self.incomplete.len() == MAX_INCOMPLETE {
                    self.incomplete.pop_front();
                }
                self.incomplete.push_back(Incomplete { number, ..Incomplete::default() });
                self.incomplete.len() - 1
            });
        let frame = &mut self.incomplete[place];
        frame.size += chunk.len();
        if frame.size > MAX_FRAME {
            self.incomplete.remove(place);
            return None;
        }
        frame.pieces.insert(index, chunk.to_vec());
        if frame.pieces.len() < count.into() {
            return None;
        }
        Some(self.incomplete.remove(place)?.pieces.into_values().flatten().collect())
    }
}
