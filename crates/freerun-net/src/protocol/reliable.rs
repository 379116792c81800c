//! Messages that arrive once and in order: a byte stream over one of renet2's reliable channels.
//!
//! The stream is cut into chunks that fit the caller's packets, since renet2's own slices are
//! always 1,200 bytes.

use renet2::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use std::collections::VecDeque;
use std::time::Duration;

/// The largest message: a game's, or a state or a tuning with the game's data in it.
const MAX_MESSAGE: usize = 2 << 20;
/// The most bytes that may wait to be sent.
const MAX_BACKLOG: usize = 4 << 20;
/// The most bytes that may be on their way.
const IN_FLIGHT: usize = 32 << 10;
/// How many chunks past the next one are kept when they come early.
const WINDOW: u64 = 512;
const MAX_CHUNK: usize = 1100;
/// Room in a packet for renet2's header and acknowledgements.
const HEADROOM: usize = 40;
const PACKETS_PER_FLUSH: usize = 8;
const CHANNEL: u8 = 0;
/// renet2 1.0 disconnects if a late packet takes its acknowledgements past this many ranges.
const MAX_ACK_RANGES: u8 = 63;

pub(crate) const RESEND_AFTER: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(crate) struct Reliable {
    renet: RenetClient,
    chunk_size: usize,
    outgoing: VecDeque<u8>,
    incoming: VecDeque<u8>,
    chunks_received: u64,
    overflowed: bool,
    /// No fewer than the ranges of packets that renet2 has yet to acknowledge.
    ack_ranges: u8,
    /// While there is nothing to send or acknowledge, renet2 is left alone and owed this much time.
    resting: Option<Duration>,
}

impl Reliable {
    pub fn new(frame_size: usize) -> Self {
        let chunk_size = (frame_size - HEADROOM).min(MAX_CHUNK);
        let channel = |max_memory_usage_bytes| {
            let send_type = SendType::ReliableOrdered { resend_time: RESEND_AFTER };
            vec![ChannelConfig { channel_id: CHANNEL, max_memory_usage_bytes, send_type }]
        };
        // Both ends are renet2 clients, which receive on the first list and send on the second.
        let mut config = ConnectionConfig::from_channels(
            channel(WINDOW as usize * MAX_CHUNK),
            channel(IN_FLIGHT),
        );
        config.available_bytes_per_tick = chunk_size as u64;
        config.ack_config.ack_burst = 2;
        let mut renet = RenetClient::new(config, false);
        renet.set_connected();
        let (outgoing, incoming) = Default::default();
        Self {
            renet,
            chunk_size,
            outgoing,
            incoming,
            chunks_received: 0,
            overflowed: false,
            ack_ranges: 0,
            resting: None,
        }
    }

    /// Whether a message was lost for good, which ends the connection.
    pub fn is_broken(&self) -> bool {
        self.overflowed || self.renet.is_disconnected()
    }

    /// Whether all that was sent has been acknowledged.
    pub fn is_idle(&self) -> bool {
        self.outgoing.is_empty() && self.renet.channel_available_memory(CHANNEL) == IN_FLIGHT
    }

    pub fn advance(&mut self, elapsed: Duration) {
        match &mut self.resting {
            Some(owed) => *owed += elapsed,
            None => self.renet.update(elapsed),
        }
    }

    fn wake(&mut self) {
        if let Some(owed) = self.resting.take() {
            self.renet.update(owed);
        }
    }

    pub fn send(&mut self, message: &[u8]) {
        self.wake();
        self.overflowed |=
            message.len() > MAX_MESSAGE || self.outgoing.len() + message.len() > MAX_BACKLOG;
        if !self.overflowed {
            self.outgoing.extend(&(message.len() as u32).to_le_bytes()[..3]);
            self.outgoing.extend(message);
        }
    }

    pub fn flush(&mut self, mut emit: impl FnMut(&[u8])) {
        if self.resting.is_some() {
            return;
        }
        while !self.outgoing.is_empty() && self.renet.can_send_message(CHANNEL, self.chunk_size) {
            let size = self.outgoing.len().min(self.chunk_size);
            self.renet.send_message(CHANNEL, self.outgoing.drain(..size).collect::<Vec<u8>>());
        }
        for _ in 0..PACKETS_PER_FLUSH {
            let mut size = 0;
            for packet in self.renet.get_packets_to_send() {
                let ack_ranges = acknowledgements(packet, u64::MAX).and_then(<[u8]>::first);
                self.ack_ranges =
                    ack_ranges.map_or(self.ack_ranges, |count| count & MAX_ACK_RANGES);
                size += packet.len();
                emit(packet);
            }
            if size < self.chunk_size / 2 {
                self.resting = (size == 0 && self.is_idle()).then_some(Duration::ZERO);
                break;
            }
        }
    }

    /// Takes one of renet2's packets, which `is_late` if a later one has overtaken it.
    pub fn receive(&mut self, packet: &[u8], is_late: bool) {
        let crowded = is_late && self.ack_ranges >= MAX_ACK_RANGES;
        if self.is_broken()
            || crowded
            || acknowledgements(packet, self.chunks_received + WINDOW).is_none()
        {
            return;
        }
        self.wake();
        self.ack_ranges = self.ack_ranges.saturating_add(1);
        self.renet.process_packet(packet);
        while let Some(chunk) = self.renet.receive_message(CHANNEL) {
            self.chunks_received += 1;
            self.incoming.extend(&chunk[..]);
        }
    }

    pub fn next_message(&mut self) -> Option<Vec<u8>> {
        let byte = |index| self.incoming.get(index).map(|&byte| usize::from(byte));
        let size = byte(0)? | byte(1)? << 8 | byte(2)? << 16;
        self.overflowed |= size > MAX_MESSAGE;
        (self.incoming.len() >= 3 + size).then(|| self.incoming.drain(..3 + size).skip(3).collect())
    }
}

/// The acknowledgements that end a packet, or None if our own end could not have sent it.
///
/// renet2 1.0 indexes by a slice's number without checking it, and keeps any number of empty
/// messages that come early. So slices, and chunks from `limit` on, never reach it.
fn acknowledgements(packet: &[u8], limit: u64) -> Option<&[u8]> {
    const SMALL_RELIABLE: u8 = 0;
    const ACK: u8 = 4;
    const SEQUENCE: u8 = 5;

    let (&kind, mut rest) = packet.split_first()?;
    match kind {
        SMALL_RELIABLE => {}
        ACK => return Some(rest),
        SEQUENCE => return Some(&[]),
        _ => return None,
    }
    quic_number(&mut rest)?;
    let &[_channel, high, low] = rest.split_off(..3)? else { return None };
    for _ in 0..u16::from_be_bytes([high, low]) {
        let (chunk, size) = (quic_number(&mut rest)?, quic_number(&mut rest)?);
        if chunk >= limit || size > MAX_CHUNK as u64 {
            return None;
        }
        rest.split_off(..size as usize)?;
    }
    Some(rest)
}

/// Reads a number whose top two bits give its length.
fn quic_number(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    let rest = bytes.split_off(..(1 << (first >> 6)) - 1)?;
    Some(rest.iter().fold(u64::from(first & 0x3f), |number, &byte| number << 8 | u64::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_past_its_message_and_a_chunk_far_ahead_are_dropped() {
        let mut reliable = Reliable::new(1000);
        reliable.receive(&[2, 0, CHANNEL, 0, 9, 1, 1, 7], false);
        reliable.receive(&[0, 0, CHANNEL, 0, 1, 0x7f, 0xff, 0], false);
        let mut acknowledgements = 0;
        reliable.flush(|packet| acknowledgements += usize::from(packet[0] == 4));
        assert_eq!((reliable.is_broken(), acknowledgements), (false, 0));
    }
}
