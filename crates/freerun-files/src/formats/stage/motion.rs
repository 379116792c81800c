//! The keys that make a platform, a volume or a line move.

use freerun::Motion;

use crate::Result;
use crate::formats::document::{Field, Table};

pub(super) const MISSING: &str =
    "needs a motion: `amplitude` and `period`, `velocity`, `path` or `spin`";

pub(super) fn read(table: &Table) -> Result<Option<Motion>> {
    let oscillation = match (table.get("amplitude"), table.get("period")) {
        (None, None) => None,
        _ => Some(Motion::oscillate(
            table.need("amplitude")?.position()?,
            table.need("period")?.number()?,
        )),
    };
    let parts = [
        oscillation,
        table.read("velocity", Field::position)?.map(Motion::linear),
        table.read("path", path)?,
        table
            .read("spin", Field::position)?
            .map(|rates| Motion::spin(rates.as_vec3(), rates.length())),
    ];
    let Some(motion) = parts.into_iter().flatten().reduce(Motion::and) else {
        let timing = table.get("phase").or(table.get("triggered"));
        return timing.map_or(Ok(None), |_| Err(table.whole().error(MISSING)));
    };
    let motion = motion.with_phase(table.read("phase", Field::number)?.unwrap_or_default());
    Ok(Some(match table.get("triggered") {
        Some(field) if field.number::<f64>()? <= 0.0 => return Err(field.expected("above 0")),
        Some(field) => motion.when_triggered(field.number()?),
        None => motion,
    }))
}

fn path(field: &Field) -> Result<Motion> {
    const FORM: &str = "made of stops [time, x, y, z]";
    let stops = field
        .list(FORM)?
        .map(|stop| stop.numbers::<f64, 4>(FORM).map(|[time, x, y, z]| (time, [x, y, z])));
    Ok(Motion::path(stops.collect::<Result<Vec<_>>>()?))
}
