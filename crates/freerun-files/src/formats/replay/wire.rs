//! Numbers and runs of bytes, as a replay holds them.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;

/// The most bytes in a game's own input, or in what it shows of its state.
pub(super) const SMALL_BLOB: usize = 4096;
/// zlib's default balance of size and speed.
const DEFLATE_LEVEL: u8 = 6;

/// Why bytes could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    CutOff,
    Damaged,
}

/// Seven bits to a byte, lowest first.
pub(super) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Moves the sign to the lowest bit, so that small numbers of either sign are short.
pub(super) fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

pub(super) fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

pub(super) fn put_signed(out: &mut Vec<u8>, number: i64) {
    put_number(out, zigzag(number));
}

/// A length, then the bytes.
pub(super) fn put_blob(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

pub(super) fn deflate(text: &str) -> Vec<u8> {
    compress_to_vec(text.as_bytes(), DEFLATE_LEVEL)
}

/// The text, unless it is damaged or longer than `limit`.
pub(super) fn inflate(bytes: &[u8], limit: usize) -> Option<String> {
    String::from_utf8(decompress_to_vec_with_limit(bytes, limit).ok()?).ok()
}

pub(super) fn pack(data: &(impl serde::Serialize + ?Sized)) -> Vec<u8> {
    postcard::to_stdvec(data).unwrap_or_default()
}

/// The data, if it is all that the bytes hold.
pub(super) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().and_then(|(data, rest)| rest.is_empty().then_some(data))
}

/// The bytes that are still to be read.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Fault::CutOff)?;
        self.0 = rest;
        Ok(*array)
    }

    pub fn byte(&mut self) -> Result<u8, Fault> {
        self.array().map(|[byte]| byte)
    }

    pub fn number(&mut self) -> Result<u64, Fault> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Fault::Damaged)
    }

    pub fn signed(&mut self) -> Result<i64, Fault> {
        self.number().map(unzigzag)
    }

    pub fn blob(&mut self) -> Result<&'a [u8], Fault> {
        let length = usize::try_from(self.number()?).map_err(|_| Fault::Damaged)?;
        self.0.split_off(..length).ok_or(Fault::CutOff)
    }

    /// A blob that is carried from record to record, and so must be cheap to copy.
    pub fn small_blob(&mut self) -> Result<&'a [u8], Fault> {
        Some(self.blob()?).filter(|blob| blob.len() <= SMALL_BLOB).ok_or(Fault::Damaged)
    }
}
