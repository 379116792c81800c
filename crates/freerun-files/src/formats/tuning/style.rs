//! The jump styles that ship as small tuning files.

use std::path::Path;

use freerun::{Game, Tuning};

use super::{apply, no_files};
use crate::formats::document::Document;

/// A ready-made feel for jumping and falling.
///
/// Every style sets the same keys, so applying one undoes another. As a `preset`, a style's name
/// stands for that style on top of the default preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JumpStyle {
    /// Up at once and down at once, with strong steering, and lower if jump is let go early.
    Snappy,
    /// High and slow, with a long hang at the top and a gentle fall.
    Floaty,
    /// Low, with a hard fall and little steering.
    Heavy,
}

impl JumpStyle {
    /// Every style.
    pub const ALL: &[Self] = &[Self::Snappy, Self::Floaty, Self::Heavy];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        ["snappy", "floaty", "heavy"][self as usize]
    }

    /// The style with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|style| style.name() == name)
    }

    /// Sets the style's keys, and leaves the others as they are.
    pub fn apply<G: Game>(self, tuning: &mut Tuning<G>) {
        let text = match self {
            Self::Snappy => include_str!("../../../styles/snappy.toml"),
            Self::Floaty => include_str!("../../../styles/floaty.toml"),
            Self::Heavy => include_str!("../../../styles/heavy.toml"),
        };
        let styled = Document::parse(Path::new(self.name()), text)
            .and_then(|document| {
                apply(Tuning::<()>::default(), &document.root()?, &["version"], &mut no_files)
            })
            .expect("the styles are valid, and the tests read each");
        let jump = &mut tuning.jump;
        (jump.curve, jump.cut) = (styled.jump.curve, styled.jump.cut);
        (tuning.fall.after_jump, tuning.fall.ledge) = (styled.fall.after_jump, styled.fall.ledge);
        tuning.air.acceleration = styled.air.acceleration;
    }
}
