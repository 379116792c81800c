//! What we add to netcode's datagrams, and check before it sees them.

use crate::PlayerId;

/// The largest payload that netcode takes, with its header and tag.
#[cfg(feature = "udp")]
pub(crate) const MAX_DATAGRAM: usize = renetcode2::NETCODE_MAX_PACKET_BYTES;
/// A client that hears nothing may have a new address, so it puts this byte and its id before its
/// datagrams. None of netcode's starts with it.
const NAMED: u8 = 0xff;
pub(super) const NAME_SIZE: usize = 9;

pub(super) fn name(player: PlayerId, datagram: &[u8]) -> Vec<u8> {
    [&[NAMED][..], &player.0.to_le_bytes(), datagram].concat()
}

/// Who a datagram claims to be from, if it says, and netcode's part of it, if that is well formed.
pub(crate) fn split(datagram: &mut [u8]) -> Option<(Option<PlayerId>, &mut [u8])> {
    let (named, rest) = match datagram.first_chunk::<NAME_SIZE>() {
        Some(&[NAMED, ref id @ ..]) => {
            (Some(PlayerId(u64::from_le_bytes(*id))), &mut datagram[NAME_SIZE..])
        }
        _ => (None, datagram),
    };
    is_well_formed(rest).then_some((named, rest))
}

/// renetcode2 1.0 panics, before it authenticates, on a sequence number that is too long or too high,
/// and on one that leaves no room for the tag. The prefix is that of the published netcode 1.02 standard.
fn is_well_formed(datagram: &[u8]) -> bool {
    const TAG: usize = 16;
    let length = datagram.first().map_or(0, |prefix| usize::from(prefix >> 4));
    datagram.len() > length + TAG && (length < 8 || length == 8 && datagram[8] != u8::MAX)
}
