//! An `[[effect]]` table.

use freerun::{Effect, Game, Layers, Name, Rules, Vec3};

use super::{keys, loadout};
use crate::Result;
use crate::formats::document::keys::names;
use crate::formats::document::{Field, Table, literal};

pub(super) fn read<G: Game>(table: &Table, rules: &Rules<G>) -> Result<Effect> {
    let actions = names(&[keys::ACTIONS]);
    let Some(action) = table.fields().iter().find(|field| actions.contains(&field.key())) else {
        return Err(table.whole().error(format_args!("needs one of `{}`", actions.join("`, `"))));
    };
    let (effect, options) = build(action, table)?;
    let belongs = |field: &&Field| {
        [action.key(), "at"].contains(&field.key()) || options.contains(&field.key())
    };
    if let Some(stranger) = table.fields().iter().find(|field| !belongs(field)) {
        return Err(stranger
            .error(format_args!("does not go with `{}`; start another [[effect]]", action.key())));
    }
    rules
        .check(&effect)
        .map_err(|error| table.get(error.subject()).unwrap_or(action).error(error.cause()))?;
    Ok(effect)
}

/// The effect, and the other keys that its action takes.
fn build(action: &Field, table: &Table) -> Result<(Effect, &'static [&'static str])> {
    let plain = |effect| Ok((effect, &[][..]));
    match action.key() {
        "impulse" => {
            let stagger = table.read("stagger", Field::number)?.unwrap_or(0.0);
            Ok((Effect::knockback(action.vector()?, stagger), &["stagger"]))
        }
        "teleport" => Ok(match table.read("facing", Field::vector)? {
            Some(facing) => (Effect::teleport_facing(action.position()?, facing), &["facing"]),
            None => (Effect::teleport(action.position()?), &[]),
        }),
        "velocity" => plain(Effect::set_velocity(action.vector()?)),
        "gravity" => plain(Effect::gravity(action.vector()?)),
        "freeze" => plain(Effect::freeze(action.number()?)),
        "cancel" => plain(Effect::cancel(name(action)?)),
        "loadout" => plain(Effect::loadout(loadout::read(action)?)),
        "profile" => plain(Effect::profile(name(action)?)),
        "withhold" => plain(Effect::withhold(name(action)?)),
        "allow" => plain(Effect::allow(name(action)?)),
        "clip" => Ok(match table.read("target", Field::position)? {
            Some(target) => (Effect::clip_to(name(action)?, target), &["target"]),
            None => (Effect::clip(name(action)?), &[]),
        }),
        "layers" => plain(layers(action)?),
        _ => Ok((timed(action, table)?, &["name", "duration"])),
    }
}

fn timed(action: &Field, table: &Table) -> Result<Effect> {
    let name = table.read("name", name)?.unwrap_or(action.key());
    let duration = table.need("duration")?.number()?;
    Ok(match action.key() {
        "force" => Effect::force(name, action.vector()?, duration),
        "speed" => Effect::speed(name, action.number()?, duration),
        "added_motion" => Effect::added_motion(name, action.vector()?, duration),
        _ => Effect::overriding_motion(name, action.vector()?, duration),
    })
}

fn name<'a>(field: &Field<'a>) -> Result<&'a str> {
    let fitting = Some(field.text()?).filter(|name| name.len() <= Name::MAX_LEN);
    fitting.ok_or_else(|| field.expected(format_args!("at most {} bytes long", Name::MAX_LEN)))
}

fn layers(field: &Field) -> Result<Effect> {
    const FORM: &str = "[member of, collides with]";
    let mask = |mask: Field| mask.whole(0..=u32::MAX.into()).map(|bits| Layers(bits as u32));
    match field.list(FORM)?.map(mask).collect::<Result<Vec<_>>>()?[..] {
        [member_of, collides_with] => Ok(Effect::layers(member_of, collides_with)),
        _ => Err(field.expected(FORM)),
    }
}

/// The keys of an effect. One that this crate does not know has none, and so does not load.
pub(super) fn toml(effect: &Effect) -> String {
    let vector = |key, vector: Vec3| literal::line(key, literal::numbers(vector.to_array()));
    let number = |key, number: f32| literal::line(key, literal::number(number));
    let text = |key, name: Name| literal::line(key, literal::text(name.as_str()));
    let timed = |action: String, name, duration| {
        action + &text("name", name) + &number("duration", duration)
    };
    match *effect {
        Effect::Impulse { velocity, stagger: 0.0, .. } => vector("impulse", velocity),
        Effect::Impulse { velocity, stagger, .. } => {
            vector("impulse", velocity) + &number("stagger", stagger)
        }
        Effect::SetVelocity { velocity, .. } => vector("velocity", velocity),
        Effect::Gravity { gravity, .. } => vector("gravity", gravity),
        Effect::Teleport { position, facing, .. } => {
            let facing = facing.map(|facing| vector("facing", facing)).unwrap_or_default();
            literal::line("teleport", literal::numbers(position.to_array())) + &facing
        }
        Effect::Freeze { duration, .. } => number("freeze", duration),
        Effect::Force { name, acceleration, duration, .. } => {
            timed(vector("force", acceleration), name, duration)
        }
        Effect::Speed { name, factor, duration, .. } => {
            timed(number("speed", factor), name, duration)
        }
        Effect::RootMotion { name, velocity, duration, overriding, .. } => timed(
            vector(if overriding { "overriding_motion" } else { "added_motion" }, velocity),
            name,
            duration,
        ),
        Effect::Cancel { name, .. } => text("cancel", name),
        Effect::Loadout { loadout, .. } => literal::line("loadout", loadout::toml(loadout)),
        Effect::Layers { member_of, collides_with, .. } => {
            literal::line("layers", literal::numbers([member_of.0, collides_with.0]))
        }
        Effect::Profile { name, .. } => text("profile", name),
        Effect::Withhold { name, withheld, .. } => {
            text(if withheld { "withhold" } else { "allow" }, name)
        }
        Effect::Clip { name, target, .. } => {
            let target = target.map(|at| literal::line("target", literal::numbers(at.to_array())));
            text("clip", name) + &target.unwrap_or_default()
        }
        _ => String::new(),
    }
}
