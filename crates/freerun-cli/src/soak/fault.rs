//! What a soak can find.

use freerun::DVec3;

/// Which promise was broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    NotFinite,
    Through,
    Inside,
    TooFast,
    Hovering,
    Unsupported,
    Stuck,
    Diverged,
}

impl Kind {
    /// Its name in reports and in the names of files.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotFinite => "not_finite",
            Self::Through => "through",
            Self::Inside => "inside",
            Self::TooFast => "too_fast",
            Self::Hovering => "hovering",
            Self::Unsupported => "unsupported",
            Self::Stuck => "stuck",
            Self::Diverged => "diverged",
        }
    }
}

/// A broken promise, and what was seen of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub detail: String,
}

/// A finding, with where it happened and all that it takes to make it happen again.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub finding: Finding,
    pub position: DVec3,
    pub mode: String,
    /// The seed of the life that it ended, and how many steps that took.
    pub(super) life: u64,
    pub(super) steps: u64,
}
