//! One end of a connection: frames packed into numbered packets, beside a reliable stream.
//!
//! A packet is a session, a sequence number and frames. A frame is its kind, its length unless it is
//! the last, and its bytes. This layout, [`Kind::Hello`]'s first number and [`Kind::Bye`] must never
//! change, so that different versions can tell each other so.

use super::pieces::{self, Assembler, MAX_FRAME};
use super::reliable::Reliable;
use crate::{Delivery, Error};
use std::borrow::Cow;
use std::time::Duration;

/// The bytes of a packet's session and sequence number.
const HEADER: usize = 4;
/// A frame's kind and length.
const FRAME_HEADER: usize = 3;
/// Set in the kind of a packet's last frame, which has no length.
const LAST_FRAME: u8 = 0x80;
/// Unreliable frames are dropped while this many bytes wait to be taken.
const MAX_WAITING: usize = 1 << 20;
/// How many times a goodbye is sent, since it is never acknowledged.
const BYE_COPIES: usize = 3;

/// What a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Hello,
    Bye,
    Reliable,
    Piece,
    Inputs,
    Snapshot,
    Exact,
    Message,
    Notice,
    Request,
}

impl Kind {
    fn from_byte(byte: u8) -> Option<Self> {
        use Kind::*;
        [Hello, Bye, Reliable, Piece, Inputs, Snapshot, Exact, Message, Notice, Request]
            .get(usize::from(byte))
            .copied()
    }
}

/// A frame as received, whichever way it came.
pub(crate) type Frame<'a> = (Kind, Cow<'a, [u8]>);

/// A packet as received.
#[derive(Clone, Copy)]
pub(crate) struct Packet<'a> {
    pub session: u16,
    sequence: u16,
    frames: &'a [u8],
}

impl<'a> Packet<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (&[a, b, c, d], frames) = bytes.split_first_chunk()?;
        let (session, sequence) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        (frames.len() <= MAX_FRAME).then_some(Self { session, sequence, frames })
    }

    /// The frames, up to the first that is malformed.
    pub fn frames(mut self) -> impl Iterator<Item = (Kind, &'a [u8])> {
        std::iter::from_fn(move || {
            let tag = *self.frames.split_off_first()?;
            let size = match tag & LAST_FRAME {
                0 => u16::from_le_bytes(self.frames.split_off(..2)?.try_into().ok()?).into(),
                _ => self.frames.len(),
            };
            Some((Kind::from_byte(tag & !LAST_FRAME)?, self.frames.split_off(..size)?))
        })
    }

    /// A packet outside any connection, with one small frame.
    pub fn lone(session: u16, kind: Kind, frame: &[u8]) -> Vec<u8> {
        [&session.to_le_bytes()[..], &[0, 0, kind as u8 | LAST_FRAME], frame].concat()
    }
}

/// The largest frame that fits a packet of this size.
pub(crate) const fn frame_size(packet_size: usize) -> usize {
    packet_size - HEADER - FRAME_HEADER
}

#[derive(Debug)]
pub(crate) struct Channel {
    packer: Packer,
    reliable: Reliable,
    assembler: Assembler,
    arrivals: Arrivals,
    silence: Duration,
}

impl Channel {
    pub fn new(session: u16, packet_size: usize) -> Self {
        Self {
            packer: Packer { session, packet_size, ..Packer::default() },
            reliable: Reliable::new(frame_size(packet_size)),
            assembler: Assembler::default(),
            arrivals: Arrivals::new(),
            silence: Duration::ZERO,
        }
    }

    /// Keeps packets within what a transport can carry. Reliable chunks are smaller than any such limit.
    #[cfg(feature = "login")]
    pub fn limit_packet_size(&mut self, most: usize) {
        self.packer.packet_size = self.packer.packet_size.min(most);
    }

    pub fn session(&self) -> u16 {
        self.packer.session
    }

    /// The share of the other end's packets that have been lost lately.
    pub fn loss(&self) -> f32 {
        self.arrivals.loss()
    }

    /// How long ago the other end was last heard.
    pub fn silence(&self) -> Duration {
        self.silence
    }

    pub fn reliable(&self) -> &Reliable {
        &self.reliable
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.silence += elapsed;
        self.reliable.advance(elapsed);
    }

    pub fn send(&mut self, kind: Kind, frame: &[u8]) {
        self.packer.push(kind, frame);
    }

    pub fn send_reliably(&mut self, kind: Kind, frame: &[u8]) {
        self.reliable.send(&[&[kind as u8], frame].concat());
    }

    /// Sends a message of the game's own.
    pub fn send_message(&mut self, delivery: Delivery, message: &[u8]) -> Result<(), Error> {
        delivery.check(message)?;
        match delivery {
            Delivery::Reliable => self.send_reliably(Kind::Message, message),
            Delivery::Unreliable => self.send(Kind::Message, message),
        }
        Ok(())
    }

    /// Adds what the reliable stream has to send to the open packet.
    pub fn flush_reliable(&mut self) {
        self.reliable.flush(|packet| self.packer.push(Kind::Reliable, packet));
    }

    /// Closes the open packet, so that the next frame starts another.
    pub fn seal(&mut self) {
        self.packer.seal();
    }

    /// Says goodbye a few times, since nothing will be resent.
    pub fn send_bye(&mut self, reason: &[u8]) {
        self.flush_reliable();
        for _ in 0..BYE_COPIES {
            self.send(Kind::Bye, reason);
            self.seal();
        }
    }

    pub fn take_packets(&mut self) -> impl Iterator<Item = Vec<u8>> {
        self.packer.waiting = 0;
        self.packer.sealed.drain(..)
    }

    /// The frames that a packet brings or completes. A duplicate brings none.
    pub fn receive<'a>(&mut self, packet: Packet<'a>) -> Vec<Frame<'a>> {
        let mut frames = Vec::new();
        if packet.session != self.session() || !self.arrivals.is_new(packet.sequence) {
            return frames;
        }
        self.silence = Duration::ZERO;
        for (kind, bytes) in packet.frames() {
            let whole = match kind {
                Kind::Piece => self.assembler.add(bytes).and_then(split_kind),
                _ => Some((kind, bytes.into())),
            };
            match whole {
                Some((Kind::Reliable, bytes)) => {
                    self.reliable.receive(&bytes);
                    frames.extend(
                        std::iter::from_fn(|| self.reliable.next_message()).filter_map(split_kind),
                    );
                }
                whole => frames.extend(whole),
            }
        }
        frames
    }
}

fn split_kind<'a>(mut bytes: Vec<u8>) -> Option<Frame<'a>> {
    let kind = Kind::from_byte(*bytes.first()?)?;
    bytes.remove(0);
    Some((kind, bytes.into()))
}

#[derive(Debug, Default)]
struct Packer {
    session: u16,
    packet_size: usize,
    sequence: u16,
    frames_cut: u16,
    open: Vec<u8>,
    last_frame_at: usize,
    sealed: Vec<Vec<u8>>,
    waiting: usize,
}

impl Packer {
    fn push(&mut self, kind: Kind, frame: &[u8]) {
        let room = frame_size(self.packet_size);
        if frame.len() >= MAX_FRAME || self.waiting > MAX_WAITING {
            return tracing::debug!(
                ?kind,
                size = frame.len(),
                "dropped a frame that there is no room for"
            );
        }
        if frame.len() > room {
            self.frames_cut = self.frames_cut.wrapping_add(1);
            let whole = [&[kind as u8], frame].concat();
            return pieces::cut(&whole, self.frames_cut, room)
                .for_each(|piece| self.push(Kind::Piece, &piece));
        }
        if self.open.len() + FRAME_HEADER + frame.len() > self.packet_size {
            self.seal();
        }
        if self.open.is_empty() {
            self.open.reserve(HEADER + FRAME_HEADER + frame.len());
            self.open.extend([self.session, self.sequence].map(u16::to_le_bytes).as_flattened());
            self.sequence = self.sequence.wrapping_add(1);
        }
        self.last_frame_at = self.open.len();
        self.open.push(kind as u8);
        self.open.extend((frame.len() as u16).to_le_bytes());
        self.open.extend(frame);
    }

    fn seal(&mut self) {
        if !self.open.is_empty() {
            self.open[self.last_frame_at] |= LAST_FRAME;
            self.open.drain(self.last_frame_at + 1..self.last_frame_at + FRAME_HEADER);
            self.waiting += self.open.len();
            self.sealed.push(std::mem::take(&mut self.open));
        }
    }
}

/// Which of the latest packets have come, and from that the loss.
#[derive(Debug)]
struct Arrivals {
    newest: Option<u16>,
    /// Bit n stands for the packet n before the newest.
    seen: u128,
    loss: f32,
    /// How many packets the loss is averaged over so far.
    counted: f32,
    assumed: f32,
}

impl Arrivals {
    /// A packet counts as lost once this many later ones have been sent.
    const PATIENCE: u32 = 16;
    /// About how many packets the loss is averaged over.
    const MEMORY: f32 = 512.0;

    /// A link is taken to lose this share until it has shown otherwise.
    const ASSUMED_LOSS: f32 = 0.005;

    fn new() -> Self {
        Self {
            newest: None,
            seen: u128::MAX,
            loss: 0.0,
            counted: Self::PATIENCE as f32,
            assumed: Self::ASSUMED_LOSS,
        }
    }

    fn loss(&self) -> f32 {
        self.loss.max(self.assumed)
    }

    fn is_new(&mut self, sequence: u16) -> bool {
        let newest = *self.newest.get_or_insert(sequence.wrapping_sub(1));
        let ahead = sequence.wrapping_sub(newest) as i16;
        if ahead <= 0 {
            let bit = 1u128.checked_shl(ahead.unsigned_abs().into()).unwrap_or(0) & !self.seen;
            self.seen |= bit;
            return bit != 0;
        }
        for back in (0..Self::PATIENCE).rev().take(ahead as usize) {
            let lost = f32::from(self.seen >> back & 1 == 0);
            self.counted = (self.counted + 1.0).min(Self::MEMORY);
            self.assumed -= self.assumed / Self::MEMORY;
            self.loss += (lost - self.loss) / self.counted;
        }
        self.seen = self.seen.checked_shl(ahead as u32).unwrap_or(0) | 1;
        self.newest = Some(sequence);
        true
    }
}
