//! The seeded numbers behind the project's bots, simulated links and property tests. No step uses them.

/// SplitMix64, which gives the same numbers for a seed on every machine. Not a stable API.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// A generator whose numbers have nothing in common with those of nearby seeds.
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    /// Advances a generator whose state the caller keeps, and returns its next 64 bits.
    pub fn next(state: &mut u64) -> u64 {
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        Self::next(&mut self.0)
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }
}
