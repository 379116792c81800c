//! Messages that arrive once and in order: a byte stream, cut into numbered chunks that are sent again
//! until they are acknowledged.
//!
//! A frame is the next chunk that its sender awaits, a mask of the later ones that it has, and then
//! perhaps one chunk with its number. A window bounds what either end can be made to hold.

use std::collections::VecDeque;
use std::time::Duration;

/// The largest message: a game's, or a state or a tuning with the game's data in it.
const MAX_MESSAGE: usize = 2 << 20;
/// The most bytes that may wait to be sent.
const MAX_BACKLOG: usize = 4 << 20;
/// The most bytes that may be on their way.
const IN_FLIGHT: usize = 32 << 10;
/// How many chunks, from the first that is missing, may be sent or kept. The mask has a bit for each.
const WINDOW: usize = u64::BITS as usize;
/// Fits the smallest packet that a transport limits a channel to, which is a browser's.
const MAX_CHUNK: usize = 960;
/// The bytes of an acknowledgement and a chunk's number.
const HEADER: usize = 2 + 8 + 2;
/// The bytes in which a message's length goes before it.
const LENGTH: usize = 3;
/// The most chunks that one flush sends, so that a large message does not leave as one burst.
const CHUNKS_PER_FLUSH: usize = 8;
/// How many flushes acknowledge a chunk, so that one loss does not have it sent again.
const ACK_REPEATS: u8 = 2;

/// How long a chunk waits to be acknowledged before it is sent again.
pub(crate) const RESEND_AFTER: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(crate) struct Reliable {
    chunk_size: usize,
    now: Duration,
    outgoing: VecDeque<u8>,
    /// The chunks from `first_sent` on, each with when it is next due. One that has arrived is None.
    sent: VecDeque<Option<(Duration, Vec<u8>)>>,
    first_sent: u16,
    /// The chunks from `awaited` on that have come early.
    early: VecDeque<Option<Vec<u8>>>,
    awaited: u16,
    incoming: VecDeque<u8>,
    acks_owed: u8,
    overflowed: bool,
}

impl Reliable {
    pub fn new(frame_size: usize) -> Self {
        Self { chunk_size: (frame_size - HEADER).min(MAX_CHUNK), ..Self::default() }
    }

    /// Whether a message was lost for good, which ends the connection.
    pub fn is_broken(&self) -> bool {
        self.overflowed
    }

    /// Whether all that was sent has been acknowledged.
    pub fn is_idle(&self) -> bool {
        self.outgoing.is_empty() && self.sent.is_empty()
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.now += elapsed;
    }

    pub fn send(&mut self, message: &[u8]) {
        self.overflowed |=
            message.len() > MAX_MESSAGE || self.outgoing.len() + message.len() > MAX_BACKLOG;
        if !self.overflowed {
            self.outgoing.extend(&(message.len() as u32).to_le_bytes()[..LENGTH]);
            self.outgoing.extend(message);
        }
    }

    pub fn flush(&mut self, mut emit: impl FnMut(&[u8])) {
        if self.acks_owed == 0 && self.is_idle() {
            return;
        }
        self.cut_chunks();
        let mask = self.early.iter().rev().fold(0, |mask, it| mask << 1 | u64::from(it.is_some()));
        let ack = [&self.awaited.to_le_bytes()[..], &mask.to_le_bytes()].concat();
        let mut count = 0;
        for (chunk, index) in self.sent.iter_mut().zip(0..) {
            let Some((due, bytes)) = chunk.as_mut().filter(|(due, _)| *due <= self.now) else {
                continue;
            };
            *due = self.now + RESEND_AFTER;
            emit(&[&ack[..], &self.first_sent.wrapping_add(index).to_le_bytes(), bytes].concat());
            count += 1;
            if count == CHUNKS_PER_FLUSH {
                break;
            }
        }
        if count == 0 && self.acks_owed > 0 {
            emit(&ack);
        }
        self.acks_owed = self.acks_owed.saturating_sub(1);
    }

    /// Takes a frame, and ignores as much of it as makes no sense.
    pub fn receive(&mut self, frame: &[u8]) -> Option<()> {
        let (awaited, rest) = frame.split_first_chunk().filter(|_| !self.overflowed)?;
        let (mask, rest) = rest.split_first_chunk()?;
        self.acknowledge(u16::from_le_bytes(*awaited), u64::from_le_bytes(*mask));

        let (number, bytes) =
            rest.split_first_chunk().filter(|_| frame.len() <= HEADER + MAX_CHUNK)?;
        self.acks_owed = ACK_REPEATS;
        let index = usize::from(u16::from_le_bytes(*number).wrapping_sub(self.awaited));
        if index < WINDOW {
            self.early.resize(self.early.len().max(index + 1), None);
            self.early[index].get_or_insert_with(|| bytes.to_vec());
        }
        while let Some(Some(chunk)) = self.early.pop_front_if(|chunk| chunk.is_some()) {
            self.awaited = self.awaited.wrapping_add(1);
            self.incoming.extend(chunk);
        }
        Some(())
    }

    pub fn next_message(&mut self) -> Option<Vec<u8>> {
        let byte = |index| self.incoming.get(index).map(|&byte| usize::from(byte));
        let size = byte(0)? | byte(1)? << 8 | byte(2)? << 16;
        self.overflowed |= size > MAX_MESSAGE;
        (self.incoming.len() >= LENGTH + size)
            .then(|| self.incoming.drain(..LENGTH + size).skip(LENGTH).collect())
    }

    fn cut_chunks(&mut self) {
        let mut in_flight: usize = self.sent.iter().flatten().map(|(_, bytes)| bytes.len()).sum();
        while !self.outgoing.is_empty() && self.sent.len() < WINDOW && in_flight < IN_FLIGHT {
            let size = self.outgoing.len().min(self.chunk_size);
            self.sent.push_back(Some((self.now, self.outgoing.drain(..size).collect())));
            in_flight += size;
        }
        if self.outgoing.is_empty() {
            self.outgoing.shrink_to(MAX_CHUNK);
        }
    }

    fn acknowledge(&mut self, awaited: u16, mask: u64) {
        // An acknowledgement that has been overtaken wraps round to far past the end.
        let arrived = usize::from(awaited.wrapping_sub(self.first_sent));
        if arrived <= self.sent.len() {
            self.sent.drain(..arrived);
            self.first_sent = awaited;
            let early = self.sent.iter_mut().enumerate().skip(1);
            early.filter(|(bit, _)| mask >> bit & 1 == 1).for_each(|(_, chunk)| *chunk = None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunk_numbers_wrap_round_through_loss() {
        let (mut sender, mut receiver) = (Reliable::new(100), Reliable::new(100));
        let (mut random, mut received) = (freerun::Random::new(1), 0u32);
        for number in 0..80_000u32 {
            sender.send(&number.to_le_bytes());
            sender.advance(RESEND_AFTER);
            sender.flush(|frame| _ = random.chance(0.8).then(|| receiver.receive(frame)));
            receiver.flush(|frame| _ = random.chance(0.8).then(|| sender.receive(frame)));
            while let Some(message) = receiver.next_message() {
                assert_eq!(message, received.to_le_bytes());
                received += 1;
            }
        }
        assert!(received > 79_900, "{received}");
    }

    #[test]
    fn chunks_past_the_window_are_not_kept() {
        let mut reliable = Reliable::new(1000);
        for number in 1..=u16::MAX {
            reliable.receive(&[&[0; 10][..], &number.to_le_bytes(), &[7; 100]].concat());
        }
        assert_eq!((reliable.early.len(), reliable.incoming.len()), (WINDOW, 0));
    }
}
