//! Where a rope bends, in a form that is cheap to copy and to send.

use crate::Vec3;
use serde::{Deserialize, Serialize};

/// The bends of a rope that has wrapped round things, as offsets from its hook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bends([Vec3; Self::SHOWN]);

impl Bends {
    /// The most that are shown. A zero offset ends the list.
    pub(super) const SHOWN: usize = 8;

    pub(super) const NONE: Self = Self([Vec3::ZERO; Self::SHOWN]);

    /// Some of `count` bends, evenly spread, with the last among them.
    pub(crate) fn thinned(count: usize, offset: impl Fn(usize) -> Vec3) -> Self {
        let shown = count.min(Self::SHOWN);
        let nth =
            |at: usize| if at < shown { offset((at + 1) * count / shown - 1) } else { Vec3::ZERO };
        Self(std::array::from_fn(nth))
    }

    /// The offsets, from the hook toward the character.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Vec3> + use<> {
        self.0.into_iter().filter(|&offset| offset != Vec3::ZERO)
    }
}
