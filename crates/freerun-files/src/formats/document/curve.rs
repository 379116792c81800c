//! A curve, as tunings and games write it.

use freerun::{Curve, CurveKey, Interpolation};

use super::Field;
use crate::Result;

/// Reads `[[x, y], ...]`, or `{ keys = [...], interpolation = ".." }`.
pub(crate) fn read(field: &Field) -> Result<Curve> {
    let (keys, interpolation) = if field.is_table() {
        let table = field.table()?.only(&["keys", "interpolation"])?;
        let choices = [("smooth", Interpolation::Smooth), ("linear", Interpolation::Linear)];
        let choice = table
            .read("interpolation", |field| field.choice("choice", &choices, |(name, _)| name))?;
        (table.need("keys")?.clone(), choice.unwrap_or(choices[0]).1)
    } else {
        (field.clone(), Interpolation::Smooth)
    };
    let keys = keys.list("a curve such as [[0, 0], [1, 2]]")?.map(|key| read_key(&key));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    Curve::with_interpolation(keys, interpolation).map_err(|error| field.error(error.cause()))
}

fn read_key(field: &Field) -> Result<CurveKey> {
    const FORM: &str = "made of keys [x, y] or [x, y, slope in, slope out]";
    if field.list(FORM)?.len() == 4 {
        let [x, y, slope_in, slope_out] = field.numbers(FORM)?;
        return Ok(CurveKey::new(x, y).with_slopes(slope_in, slope_out));
    }
    field.numbers::<f32, 2>(FORM).map(CurveKey::from)
}
