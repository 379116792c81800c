//! Effects from a word, a name and numbers, which any language can pass.

use crate::names;
use freerun::{Ability, Effect, Error, Layers, Loadout};

/// Each of [`Effect`]'s constructors, and how many numbers it takes.
const KINDS: [(&str, usize); 19] = [
    ("impulse", 3),
    ("knockback", 4),
    ("set_velocity", 3),
    ("force", 4),
    ("speed", 2),
    ("added_motion", 4),
    ("overriding_motion", 4),
    ("cancel", 0),
    ("teleport", 3),
    ("teleport_facing", 6),
    ("freeze", 1),
    ("gravity", 3),
    ("loadout", 0),
    ("layers", 2),
    ("profile", 0),
    ("withhold", 0),
    ("allow", 0),
    ("clip", 0),
    ("clip_to", 3),
];

/// The effect that the constructor of [`Effect`] called `kind` makes, with its numbers checked.
///
/// `name` is its text argument, if it has one, and `numbers` are the others in order, three for a
/// vector. The name of a `loadout` lists abilities, with commas between them.
pub fn effect(kind: &str, name: &str, numbers: &[f64]) -> Result<Effect, Error> {
    let known = KINDS.iter().find(|(known, _)| *known == kind);
    let unknown = || names::unknown("effect", kind, KINDS.map(|(known, _)| known));
    let (_, count) = known.ok_or_else(unknown)?;
    if numbers.len() != *count {
        return Err(Error::new(kind, format!("takes {count} numbers, not {}", numbers.len())));
    }
    let point = |at: usize| [numbers[at], numbers[at + 1], numbers[at + 2]];
    let vector = |at: usize| point(at).map(|part| part as f32);
    let number = |at: usize| numbers[at] as f32;
    let named = || names::checked(kind, name).map(|_| name);
    let effect = match kind {
        "impulse" => Effect::impulse(vector(0)),
        "knockback" => Effect::knockback(vector(0), number(3)),
        "set_velocity" => Effect::set_velocity(vector(0)),
        "force" => Effect::force(named()?, vector(0), number(3)),
        "speed" => Effect::speed(named()?, number(0), number(1)),
        "added_motion" => Effect::added_motion(named()?, vector(0), number(3)),
        "overriding_motion" => Effect::overriding_motion(named()?, vector(0), number(3)),
        "cancel" => Effect::cancel(named()?),
        "teleport" => Effect::teleport(point(0)),
        "teleport_facing" => Effect::teleport_facing(point(0), vector(3)),
        "freeze" => Effect::freeze(number(0)),
        "gravity" => Effect::gravity(vector(0)),
        "loadout" => Effect::loadout(loadout(name)?),
        "layers" => Effect::layers(layers(numbers[0])?, layers(numbers[1])?),
        "profile" => Effect::profile(if name.is_empty() { name } else { named()? }),
        "withhold" => Effect::withhold(named()?),
        "allow" => Effect::allow(named()?),
        "clip" => Effect::clip(named()?),
        "clip_to" => Effect::clip_to(named()?, point(0)),
        _ => return Err(unknown()),
    };
    effect.validate().map(|()| effect)
}

fn loadout(list: &str) -> Result<Loadout, Error> {
    let known = || Ability::ALL.iter().map(|ability| ability.name());
    let listed = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    listed
        .map(|name| {
            Ability::from_name(name).ok_or_else(|| names::unknown("ability", name, known()))
        })
        .collect()
}

fn layers(mask: f64) -> Result<Layers, Error> {
    if f64::from(mask as u32) == mask {
        return Ok(Layers(mask as u32));
    }
    Err(Error::new("layers", format!("must be a whole number from 0 to {}, not {mask}", u32::MAX)))
}
