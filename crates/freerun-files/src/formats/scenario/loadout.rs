//! A loadout, as a list of abilities.

use freerun::{Ability, Loadout};

use crate::Result;
use crate::formats::document::{Field, literal};

pub(super) fn read(field: &Field) -> Result<Loadout> {
    let names = field.list("a list of abilities such as [\"blink\"]")?;
    names.map(|name| name.choice("ability", Ability::ALL, Ability::name)).collect()
}

pub(super) fn toml(loadout: Loadout) -> String {
    literal::list(loadout.abilities().map(|ability| literal::text(ability.name())))
}
