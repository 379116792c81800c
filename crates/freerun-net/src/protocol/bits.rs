//! Whole numbers packed into bits.
//!
//! Numbers of unknown size use an exponential Golomb code. With `order` k, those below 2^k take
//! k + 1 bits, and each doubling takes two more. Every read returns `None` past the end.

use serde::{Serialize, de::DeserializeOwned};

/// The order of the code for a blob's length.
const BLOB_ORDER: u32 = 3;
/// Numbers go up to 2 to this power, so that their codes cannot overflow a `u64`.
const MAX_WIDTH: u32 = 62;

#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl BitWriter {
    /// A writer that carries on from some bytes.
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Writes the low `count` bits of `value`.
    #[inline]
    pub fn bits(&mut self, value: u64, count: u32) {
        if count > 32 {
            self.word(value, 32);
            self.word(value >> 32, count - 32);
        } else {
            self.word(value, count);
        }
    }

    #[inline]
    fn word(&mut self, value: u64, count: u32) {
        self.pending |= (value & ((1 << count) - 1)) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes a flag and returns it, to be used as the condition of what follows.
    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.word(flag.into(), 1);
        flag
    }

    /// Writes a number. Those above 2^62 saturate.
    #[inline]
    pub fn number(&mut self, value: u64, order: u32) {
        let shifted = value.min(1 << MAX_WIDTH) + (1 << order);
        let width = shifted.ilog2();
        let prefix = width - order + 1;
        if prefix + width <= 32 {
            self.word((shifted << 1 | 1) << (prefix - 1), prefix + width);
        } else {
            self.bits(1 << (prefix - 1), prefix);
            self.bits(shifted, width);
        }
    }

    #[inline]
    pub fn signed(&mut self, value: i64, order: u32) {
        self.number((value << 1 ^ value >> 63) as u64, order);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64, BLOB_ORDER);
        bytes.iter().for_each(|&byte| self.word(byte.into(), 8));
    }

    /// Writes the first `count` bits of what another writer made.
    #[inline]
    pub fn append(&mut self, bytes: &[u8], count: usize) {
        let mut reader = BitReader::new(bytes);
        while count - reader.position > 32 {
            self.word(reader.peek(), 32);
            reader.position += 32;
        }
        self.word(reader.peek(), (count - reader.position) as u32);
    }

    /// Pads to a whole byte, and gives the bytes so far, for more to be added at no cost in shifting.
    #[inline]
    pub fn align(&mut self) -> &mut Vec<u8> {
        let len = self.bit_count().div_ceil(8);
        self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
        self.bytes.truncate(len);
        (self.pending, self.pending_bits) = (0, 0);
        &mut self.bytes
    }

    /// What has been written, up to the last [alignment](Self::align) at least.
    #[inline]
    pub fn whole_bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn bit_count(&self) -> usize {
        self.bytes.len() * 8 + self.pending_bits as usize
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// How many bits have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Skips to the start of a byte.
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(8);
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    #[inline]
    fn word(&mut self, count: u32) -> Option<u64> {
        let (value, end) = (self.peek() & ((1 << count) - 1), self.position + count as usize);
        (end <= self.bytes.len() * 8).then(|| {
            self.position = end;
            value
        })
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Option<u64> {
        if count > 32 {
            Some(self.word(32)? | self.word(count - 32)? << 32)
        } else {
            self.word(count)
        }
    }

    #[inline]
    pub fn flag(&mut self) -> Option<bool> {
        Some(self.word(1)? == 1)
    }

    #[inline]
    pub fn number(&mut self, order: u32) -> Option<u64> {
        let mut zeros = self.peek().trailing_zeros();
        if zeros >= 32 {
            self.word(32)?;
            zeros = self.peek().trailing_zeros().min(31);
            self.word(zeros + 1)?;
            zeros += 32;
        } else {
            self.word(zeros + 1)?;
        }
        let width = Some(zeros + order).filter(|&width| width <= MAX_WIDTH)?;
        Some((self.bits(width)? | 1 << width) - (1 << order))
    }

    #[inline]
    pub fn signed(&mut self, order: u32) -> Option<i64> {
        self.number(order).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    pub fn blob(&mut self) -> Option<Vec<u8>> {
        (0..self.number(BLOB_ORDER)?).map(|_| self.word(8).map(|byte| byte as u8)).collect()
    }

    /// Reads a flag, and if it is set, what follows it.
    #[inline]
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.flag()? { read(self).map(Some) } else { Some(None) }
    }
}

/// The bytes of plain data. What cannot be serialised gives none, which the other end refuses.
pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_else(|error| {
        tracing::error!(%error, "the game's data cannot be serialised; see freerun::Data");
        Vec::new()
    })
}

pub(crate) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use freerun::Random;

    #[test]
    fn numbers_of_every_size_come_back() {
        let mut random = Random::new(1);
        let numbers: Vec<(i64, u32)> =
            (0..5000).map(|index| (random.bits() as i64 >> (3 + index % 61), index % 13)).collect();
        let mut writer = BitWriter::default();
        for &(number, order) in &numbers {
            writer.signed(number, order);
            writer.bits(number as u64, 64);
        }
        let bytes = writer.finish();
        let mut reader = BitReader::new(&bytes);
        for (number, order) in numbers {
            assert_eq!(
                (reader.signed(order), reader.bits(64)),
                (Some(number), Some(number as u64))
            );
        }
        assert_eq!(reader.bits(8), None);
    }
}
