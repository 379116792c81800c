//! The fixed hash: XXH64 over postcard's bytes, neither of which depends on the machine.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

/// Hashes a value without allocating. A value that postcard cannot write hashes to 0.
pub(crate) fn hash_of(value: &impl Serialize) -> u64 {
    let hasher = Hasher { state: Xxh64::new(0), pending: [0; 256], len: 0 };
    postcard::serialize_with_flavor(value, hasher).unwrap_or_default()
}

/// Postcard writes a few bytes at a time, and XXH64 is fast only on runs.
struct Hasher {
    state: Xxh64,
    pending: [u8; 256],
    len: usize,
}

impl Flavor for Hasher {
    type Output = u64;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.len >= self.pending.len() {
            self.state.update(&self.pending);
            self.len = 0;
        }
        self.pending[self.len] = byte;
        self.len += 1;
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<u64> {
        self.state.update(&self.pending[..self.len]);
        Ok(self.state.digest())
    }
}
