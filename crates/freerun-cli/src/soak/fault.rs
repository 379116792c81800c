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
    ShutIn,
    Jolt,
    Flicker,
    MantleBackward,
    LeftStairs,
    DeckDiffers,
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
            Self::ShutIn => "shut_in",
            Self::Jolt => "jolt",
            Self::Flicker => "flicker",
            Self::MantleBackward => "mantle_backward",
            Self::LeftStairs => "left_stairs",
            Self::DeckDiffers => "deck_differs",
        }
    }
}

/// A broken promise, and what was seen of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub detail: String,
}

pub type Verdict = Result<(), Finding>;

pub fn broken(kind: Kind, detail: impl Into<String>) -> Verdict {
    Err(Finding { kind, detail: detail.into() })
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
