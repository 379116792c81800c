//! Seeded randomness for property tests.

use std::ops::Range;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        freerun::Random::next(&mut self.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn within(&mut self, range: Range<f64>) -> f64 {
        let share = (self.bits() >> 11) as f64 / (1u64 << 53) as f64;
        range.start + share * (range.end - range.start)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Damages a file in a few places: changed bytes, lost runs, repeated runs, a lost end.
    pub fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..=self.below(3) {
            if bytes.is_empty() {
                break;
            }
            let start = self.below(bytes.len());
            let run = start..bytes.len().min(start + 1 + self.below(12));
            match self.below(8) {
                0..3 => bytes[start] = self.bits() as u8,
                3..5 => bytes[start] = *self.pick(b"0189-e./\\\n \"[{"),
                5 => drop(bytes.drain(run)),
                6 => drop(bytes.splice(start..start, bytes[run].to_vec())),
                _ => bytes.truncate(start),
            }
        }
        bytes
    }
}
