//! A `[clip.NAME]` table: the curves of a root motion.

use freerun::{Clip, Curve};

use crate::formats::document::{Field, Table, curve, literal};
use crate::formats::source::{self, Fetch};
use crate::{Result, clip_from_bytes};

/// Each curve's key and help, in the order of [`Clip::curves`].
pub(crate) const CURVES: [(&str, &str); 4] = [
    ("right", "Metres to the right of where it began, against seconds."),
    ("up", "Metres up, against seconds. If it never rises or sinks, gravity decides the height."),
    ("forward", "Metres forward, against seconds."),
    ("turn", "Degrees that the body has turned to the left, against seconds."),
];

/// The keys that stand in place of the curves.
pub(crate) const SOURCE: [(&str, &str); 2] = [
    ("file", "A .glb or .gltf file relative to this one, to read the curves from."),
    ("animation", "The animation in that file. If absent, the one with the clip's name."),
];

/// What stands for a curve that is not given.
fn zero() -> Curve {
    Curve::new([[0.0, 0.0]]).expect("one finite key is a curve")
}

pub(super) fn read(field: &Field, fetch: &mut Fetch) -> Result<Clip> {
    let known: Vec<&str> = CURVES.iter().chain(&SOURCE).map(|(key, _)| *key).collect();
    let table = field.table()?.only(&known)?;
    if SOURCE.iter().any(|(key, _)| table.get(key).is_some()) {
        return from_file(&table, fetch);
    }
    let [right, up, forward, turn] =
        CURVES.map(|(key, _)| table.read(key, curve::read).map(|curve| curve.unwrap_or_else(zero)));
    let (right, up, forward, turn) = (right?, up?, forward?, turn?);
    // `Clip::new` takes the duration from the three curves of travel. A turn on the spot has none,
    // so its duration must come from the turn.
    let only_turns = [&right, &up, &forward].iter().all(|&curve| *curve == zero());
    let end = turn.keys().last().map_or(0.0, |key| key.x);
    let forward =
        Curve::new([[0.0, 0.0], [end, 0.0]]).ok().filter(|_| only_turns).unwrap_or(forward);
    let clip = Clip::new(right, up, forward).map_err(|error| field.error(error.cause()))?;
    Ok(clip.with_turn(turn))
}

fn from_file(table: &Table, fetch: &mut Fetch) -> Result<Clip> {
    let file = table.need("file")?;
    if let Some(curve) = CURVES.iter().find_map(|(key, _)| table.get(key)) {
        return Err(curve.error("does not go with `file`, which gives all the curves"));
    }
    let animation = table.read("animation", Field::text)?.unwrap_or(table.whole().key());
    let (name, path) = (file.text()?, source::beside(file.file(), file.text()?));
    let bytes = fetch(&path)
        .map_err(|cause| file.error(format_args!("`{name}` cannot be read: {cause}")))?;
    clip_from_bytes(&path, &bytes, animation, |buffer| fetch(&source::beside(&path, buffer)))
        .map_err(|error| file.error(error))
}

pub(super) fn inline(clip: &Clip) -> String {
    let given = CURVES.iter().zip(clip.curves()).filter(|(_, curve)| **curve != zero());
    let keys = given.map(|((key, _), curve)| format!("{key} = {}", literal::curve(curve)));
    format!("{{ {} }}", keys.collect::<Vec<_>>().join(", "))
}
