//! A `[[change]]` table.

use base64::prelude::{BASE64_STANDARD, Engine};
use freerun::{Body, BodyKey, Pose, Quat, Shape, World};

use crate::Result;
use crate::formats::change::{Action, Change};
use crate::formats::document::{Field, Table, literal};

/// The change, for the step that leaves the tick `from`, and the name of a body that the level must have.
pub(super) fn read(table: &Table, from: u64) -> Result<(Change, Option<String>)> {
    let name = table.read("body", Field::text)?;
    let key = match (name, table.get("key")) {
        (Some(name), None) => BodyKey::named(name),
        (None, Some(key)) => {
            BodyKey(key.text()?.parse().map_err(|_| key.expected("a whole number in quotes"))?)
        }
        _ => return Err(table.whole().error("needs either `body` or `key`")),
    };
    let flag = |key| table.read(key, Field::flag).map(Option::unwrap_or_default);
    let action =
        match (flag("trigger")?, flag("remove")?, pose(table)?, table.read("insert", body)?) {
            (true, false, None, None) => Action::Trigger,
            (false, true, None, None) => Action::Remove,
            (false, false, Some(pose), None) => Action::Place(pose),
            (false, false, None, Some(bytes)) => Action::Insert(bytes),
            _ => {
                let cause = "needs one of `trigger = true`, `remove = true` and `position`";
                return Err(table.whole().error(cause));
            }
        };
    let tick = table.read("tick", |tick| tick.whole(0..=u64::MAX))?;
    let tick = tick.unwrap_or(usual_tick(&action, from));
    let needed = name.filter(|_| !matches!(action, Action::Insert(_))).map(String::from);
    Ok((Change { tick, key, action }, needed))
}

/// The tick to give an action, so that the step from tick `from` is the first that it affects.
fn usual_tick(action: &Action, from: u64) -> u64 {
    from.saturating_add((*action != Action::Trigger).into())
}

fn body(field: &Field) -> Result<Vec<u8>> {
    let bytes = BASE64_STANDARD.decode(field.text()?).map_err(|_| field.expected("Base64"))?;
    Body::from_bytes(&bytes).map(|_| bytes).map_err(|error| field.locate(error))
}

fn pose(table: &Table) -> Result<Option<Pose>> {
    let rotation = table.read("quaternion", |field| field.numbers::<f32, 4>("[x, y, z, w]"))?;
    if rotation.is_none() && table.get("position").is_none() {
        return Ok(None);
    }
    let position = table.need("position")?.position()?;
    let pose = Pose { position, rotation: rotation.map_or(Quat::IDENTITY, Quat::from) };
    let trial =
        Shape::sphere(1.0).and_then(|ball| World::new().insert(0, Body::new(ball).at(pose)));
    trial.map(|()| Some(pose)).map_err(|error| table.whole().locate(error))
}

pub(super) fn toml(change: &Change, from: u64) -> String {
    let mut text = literal::line("key", literal::text(&change.key.0.to_string()));
    if change.tick != usual_tick(&change.action, from) {
        text += &literal::line("tick", change.tick);
    }
    text + &match &change.action {
        Action::Trigger => literal::line("trigger", true),
        Action::Remove => literal::line("remove", true),
        Action::Insert(bytes) => {
            literal::line("insert", literal::text(&BASE64_STANDARD.encode(bytes)))
        }
        Action::Place(Pose { position, rotation }) => {
            literal::line("position", literal::numbers(position.to_array()))
                + &literal::line("quaternion", literal::numbers(rotation.to_array()))
        }
    }
}
