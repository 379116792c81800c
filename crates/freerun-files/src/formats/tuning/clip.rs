//! A `[clip.NAME]` table: the curves of a root motion.

use freerun::{Clip, Curve};

use crate::Result;
use crate::formats::document::{Field, curve, literal};

/// Each curve's key and help, in the order of [`Clip::curves`].
pub(crate) const CURVES: [(&str, &str); 4] = [
    ("right", "Metres to the right of where it began, against seconds."),
    ("up", "Metres up, against seconds. If it never rises or sinks, gravity decides the height."),
    ("forward", "Metres forward, against seconds."),
    ("turn", "Degrees that the body has turned to the left, against seconds."),
];

/// What stands for a curve that is not given.
fn zero() -> Curve {
    Curve::new([[0.0, 0.0]]).expect("one finite key is a curve")
}

pub(super) fn read(field: &Field) -> Result<Clip> {
    let table = field.table()?.only(&CURVES.map(|(key, _)| key))?;
    let [right, up, forward, turn] =
        CURVES.map(|(key, _)| table.read(key, curve::read).map(|curve| curve.unwrap_or_else(zero)));
    let (right, up, forward, turn) = (right?, up?, forward?, turn?);
    // A turn on the spot takes its length from the turn, which `Clip::new` does not see.
    let only_turns = [&right, &up, &forward].iter().all(|&curve| *curve == zero());
    let end = turn.keys().last().map_or(0.0, |key| key.x);
    let forward =
        Curve::new([[0.0, 0.0], [end, 0.0]]).ok().filter(|_| only_turns).unwrap_or(forward);
    let clip = Clip::new(right, up, forward).map_err(|error| field.error(error.cause()))?;
    Ok(clip.with_turn(turn))
}

pub(super) fn inline(clip: &Clip) -> String {
    let given = CURVES.iter().zip(clip.curves()).filter(|(_, curve)| **curve != zero());
    let keys = given.map(|((key, _), curve)| format!("{key} = {}", literal::curve(curve)));
    format!("{{ {} }}", keys.collect::<Vec<_>>().join(", "))
}
