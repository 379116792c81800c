//! Tells damage from a cut in a replay of version 1, whose blocks do not say how long they are.

use xxhash_rust::xxh64::Xxh64;

use super::record::{self, END, HASH, LEAVE};
use super::wire::Bytes;

/// The longest that the last record and the tag of the end can be.
const TRAILER: usize = 20;

/// Whether the bytes since the last sound checksum end as a finished recording does.
///
/// A changed byte is either before the trailer, which then looks as it should, or within it.
pub(super) fn ends_as_finished(unchecked: &[u8]) -> bool {
    let Some((body, checksum)) = unchecked.split_last_chunk() else { return false };
    let (head, trailer) = body.split_at(body.len().saturating_sub(TRAILER));
    let is_alone = trailer.ends_with(&[END]) && *checksum == record::checksum(&[END]);
    is_alone
        || (0..trailer.len()).any(|at| is_last_record(&trailer[at..]))
        || is_one_byte_from_sound(head, trailer, *checksum)
}

/// Whether the bytes are a player's hash or leaving, and then the end.
fn is_last_record(bytes: &[u8]) -> bool {
    let [tag @ (HASH | LEAVE), rest @ .., END] = bytes else { return false };
    let mut after_id = Bytes(rest);
    after_id.number().is_ok() && after_id.0.len() == if *tag == HASH { size_of::<u64>() } else { 0 }
}

fn is_one_byte_from_sound(head: &[u8], trailer: &[u8], checksum: [u8; 4]) -> bool {
    let mut hasher = Xxh64::new(0);
    hasher.update(head);
    let is_sound_with = |at: usize, byte: u8| {
        let (mut hasher, mut mended) = (hasher.clone(), trailer.to_vec());
        mended[at] = byte;
        hasher.update(&mended);
        (hasher.digest() as u32).to_le_bytes() == checksum
    };
    (0..trailer.len()).any(|at| (0..=u8::MAX).any(|byte| is_sound_with(at, byte)))
}
