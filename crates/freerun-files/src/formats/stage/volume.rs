//! A scenario's `[[volume]]` and `[[line]]` tables.

use freerun::{BodyKey, DVec3, Gravity, Line, Volume};

use super::{block, keys, motion};
use crate::formats::document::{Field, Table};
use crate::formats::level::Mesh;
use crate::{Part, Purpose, Result};

pub(super) fn read_volume(table: Table, part_name: &str) -> Result<Part> {
    let table = table.declared(&[keys::SHAPE, keys::VOLUME, keys::MOTION])?;
    let mut volume = named(&table, "volume")?;
    let name = volume.name;
    let part = block::shape(&table, part_name)
        .map_err(|error| error.because(format_args!("{} (in \"{name}\")", error.cause())))?;
    let flag = |key| table.read(key, Field::flag).map(Option::unwrap_or_default);
    let vector = |key| table.read(key, Field::vector);
    volume.gravity = table.read("gravity", |field| gravity(field, part.origin))?;
    volume.force = vector("force")?.unwrap_or_default();
    volume.launch = vector("launch")?;
    volume.teleport = table.read("teleport", Field::position)?;
    volume.facing = vector("facing")?;
    volume.water = flag("water")?;
    volume.current = vector("current")?.unwrap_or_default();
    volume.ladder = flag("ladder")?;
    volume.triggers = table.read("triggers", Field::text)?.map(BodyKey::named);
    volume.tag = table.read("tag", |tag| tag.whole(0..=u32::MAX.into()))?.unwrap_or(0) as u32;
    for (key, partner) in [("facing", "teleport"), ("current", "water")] {
        if let (Some(field), None) = (table.get(key), table.get(partner)) {
            return Err(field.error(format_args!("does nothing without `{partner}`")));
        }
    }
    finish(part, volume, &table)
}

pub(super) fn read_line(table: Table, part_name: &str) -> Result<Part> {
    const FORM: &str = "two or more points [x, y, z]";
    let table = table.declared(&[keys::LINE, keys::MOTION])?;
    let kinds = [("zipline", Line::Zipline), ("rail", Line::Rail)];
    let (kind, line) = table.need("kind")?.choice("kind", &kinds, |kind| kind.0)?;
    let mut volume = named(&table, kind)?;
    volume.line = Some(line);
    let points = table.need("points")?;
    let vertices: Vec<DVec3> =
        points.list(FORM)?.map(|point| point.position()).collect::<Result<_>>()?;
    let [origin, _, ..] = vertices[..] else { return Err(points.expected(FORM)) };
    finish(Part::new(part_name, origin, Mesh { vertices, triangles: Vec::new() }), volume, &table)
}

fn named(table: &Table, default: &str) -> Result<Volume> {
    let name = table.read("name", Field::text)?.unwrap_or(default);
    Volume::new(name).map_err(|error| table.get("name").unwrap_or(table.whole()).locate(error))
}

fn gravity(field: &Field, centre: DVec3) -> Result<Gravity> {
    if !field.is_table() {
        return field.vector().map(Gravity::Uniform);
    }
    let table = field.table()?.declared(&[keys::TOWARD])?;
    let point = centre.to(table.read("toward", Field::position)?.unwrap_or(centre));
    Ok(Gravity::Toward { point, strength: table.need("strength")?.number()? })
}

fn finish(mut part: Part, volume: Volume, table: &Table) -> Result<Part> {
    (part.volume, part.motion) = (Some(volume), motion::read(table)?);
    part.purpose = if volume.water { Purpose::Water } else { Purpose::Plain };
    (part.solid, part.visible) = (false, volume.water || volume.line.is_some());
    block::checked(part, table)
}
