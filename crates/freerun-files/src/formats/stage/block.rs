//! A scenario's `[[box]]` and `[[platform]]` tables.

use freerun::limits::{MAX_COORDINATE, MAX_SHAPE_SIZE};
use freerun::{DVec3, Motion, Pose, Quat, Surface, Vec3, World};

use super::{keys, motion};
use crate::formats::document::{Field, Table};
use crate::formats::level::Mesh;
use crate::{Part, Purpose, Result};

/// Corner `i` of a box is at the high end of axis `a` if bit `a` of `i` is set.
const FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const TOP: u32 = 2;

pub(super) fn read_box(table: Table, name: &str) -> Result<Part> {
    solid(&table.declared(&[keys::SHAPE, keys::SOLID])?, name, None)
}

pub(super) fn read_platform(table: Table, name: &str) -> Result<Part> {
    let table = table.declared(&[keys::SHAPE, keys::SOLID, keys::MOTION])?;
    let mut part = solid(&table, name, motion::read(&table)?)?;
    part.purpose = Purpose::Platform;
    if part.moves() { Ok(part) } else { Err(table.whole().error(motion::MISSING)) }
}

fn solid(table: &Table, name: &str, motion: Option<Motion>) -> Result<Part> {
    let mut part = shape(table, table.read("name", Field::text)?.unwrap_or(name))?;
    (part.surface, part.motion) = (surface(table)?, motion);
    checked(part, table)
}

/// A plain part with the table's shape, about its centre.
pub(super) fn shape(table: &Table, name: &str) -> Result<Part> {
    let (centre, size) = extent(table)?;
    Ok(Part::new(name, centre, mesh(table, centre, size)?))
}

/// The part, if a world would take it.
pub(super) fn checked(part: Part, table: &Table) -> Result<Part> {
    let body = part.body().and_then(|body| World::new().insert(part.key(), body));
    body.map_err(|error| table.get(error.subject()).unwrap_or(table.whole()).locate(error))?;
    Ok(part)
}

/// The centre and the size.
fn extent(table: &Table) -> Result<(DVec3, DVec3)> {
    let has = |key| table.get(key).is_some();
    let (centre, size, blamed) = match (has("min") || has("max"), has("position") || has("size")) {
        (true, false) => {
            let (min, max) = (table.need("min")?.position()?, table.need("max")?);
            ((min + max.position()?) * 0.5, max.position()? - min, max)
        }
        (false, true) => {
            let size = table.need("size")?;
            (table.read("position", Field::position)?.unwrap_or_default(), size.position()?, size)
        }
        _ => {
            return Err(table
                .whole()
                .error("needs either `min` and `max`, or `position` and `size`"));
        }
    };
    if !size.to_array().iter().all(|&side| side > 0.0 && side <= MAX_SHAPE_SIZE.into()) {
        return Err(blamed.error(format_args!(
            "must make every side longer than 0 and at most {MAX_SHAPE_SIZE} m"
        )));
    }
    if centre.to_array().iter().any(|coordinate| coordinate.abs() > MAX_COORDINATE) {
        return Err(table
            .whole()
            .error(format_args!("must be within {MAX_COORDINATE} m of the origin")));
    }
    Ok((centre, size))
}

fn mesh(table: &Table, centre: DVec3, size: DVec3) -> Result<Mesh> {
    // Each way to rise, with the bit of its axis and that bit's value at the low end.
    let ways = [("+x", 1, 0), ("-x", 1, 1), ("+z", 4, 0), ("-z", 4, 4)];
    let ramp = table.read("rises", |field| field.choice("direction", &ways, |way| way.0))?;
    let lowered = |corner: u32| match ramp {
        Some((_, axis, low)) if corner & axis == low => corner & !TOP,
        _ => corner,
    };
    let [x, y, z] = table.read("rotation", Field::vector)?.unwrap_or_default().to_array();
    let pose = Pose::new(centre, Quat::from_look(y, x) * Quat::from_axis_degrees(Vec3::Z, z));
    let vertex = |corner: u32| {
        let side = |axis: u32| f64::from(corner >> axis & 1) - 0.5;
        pose.to_world(DVec3::new(side(0) * size.x, side(1) * size.y, side(2) * size.z))
    };
    let triangles = FACES
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|corners| corners.map(lowered));
    Ok(Mesh {
        vertices: (0..8).map(lowered).map(vertex).collect(),
        triangles: triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect(),
    })
}

fn surface(table: &Table) -> Result<Surface> {
    let flag = |key| table.read(key, Field::flag).map(Option::unwrap_or_default);
    let vector = |key| table.read(key, Field::vector).map(Option::unwrap_or_default);
    let mut surface = Surface::default();
    surface.no_wall_run = flag("no_wall_run")?;
    surface.no_grapple = flag("no_grapple")?;
    surface.no_mantle = flag("no_mantle")?;
    surface.ladder = flag("ladder")?;
    surface.conveyor = vector("conveyor")?;
    surface.launch = vector("launch")?;
    Ok(surface)
}
