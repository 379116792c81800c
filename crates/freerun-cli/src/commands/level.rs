//! `freerun level`: describes a level.

use std::io::Write;

use freerun::{DVec3, Vec3};
use freerun_files::{Entity, Level, Part, Place, plain};
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::level_args::LevelArgs;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// List every part, with what its name and extras were taken to mean
    #[arg(long)]
    parts: bool,
    /// List every entity of a .map, with its keys
    #[arg(long)]
    entities: bool,
}

type Trait = (&'static str, fn(&Part) -> bool);

/// What a part can be besides plain, by the names that files use.
const TRAITS: [Trait; 12] = [
    ("collision_only", |part| part.is_solid() && !part.is_visible()),
    ("visual_only", |part| !part.is_solid() && part.volume().is_none()),
    ("no_wall_run", |part| part.surface().no_wall_run),
    ("no_grapple", |part| part.surface().no_grapple),
    ("no_mantle", |part| part.surface().no_mantle),
    ("conveyor", |part| part.surface().conveyor != Vec3::ZERO),
    ("launch", |part| part.surface().launch != Vec3::ZERO),
    ("moving", Part::moves),
    ("ladder", |part| part.surface().ladder || part.volume().is_some_and(|volume| volume.ladder)),
    ("volume", |part| part.volume().is_some_and(|volume| volume.line.is_none())),
    ("water", |part| part.volume().is_some_and(|volume| volume.water)),
    ("line", |part| part.volume().is_some_and(|volume| volume.line.is_some())),
];

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let level = args.level.load()?;
    if out.wants_json() {
        return Ok(out.json(&as_json(&level, &args))?);
    }
    let (min, max) = level.bounds();
    let size = max - min;
    out.row("level", args.level.level.display())?;
    out.row("triangles", level.triangle_count())?;
    out.row("parts", count_parts(&level))?;
    out.row("min", coordinates(min))?;
    out.row("max", coordinates(max))?;
    out.row("size", format_args!("{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z))?;
    out.row("hash", format_args!("{:016x}", level.hash()))?;
    for (label, places) in [("spawn", level.spawns()), ("station", level.stations())] {
        for place in places {
            let feet = coordinates(place.position);
            out.row(label, format_args!("{feet:<24} yaw {:<4.0} {}", place.yaw, place.name))?;
        }
    }
    if args.parts {
        writeln!(out, "\n{:>9}  part", "triangles")?;
        for part in level.parts() {
            let line = format!("{}  {}", plain(part.name()), traits(part).join(" "));
            writeln!(out, "{:>9}  {}", part.triangles().len(), line.trim_end())?;
        }
    }
    if args.entities {
        writeln!(out, "\n{:>9}  entity", "line")?;
        for entity in level.entities() {
            let keys = entity.keys().filter(|&(key, _)| key != "classname");
            let keys: String = keys.map(|(key, value)| format!("  {key}={value:?}")).collect();
            writeln!(out, "{:>9}  {}{}", entity.line(), plain(entity.class()), plain(&keys))?;
        }
    }
    Ok(())
}

fn as_json(level: &Level, args: &Args) -> Value {
    let place = |place: &Place| json!({"name": place.name, "position": place.position.to_array(), "yaw": place.yaw});
    let part = |part: &Part| {
        json!({
            "name": part.name(),
            "volume": part.volume().map(|volume| volume.name.as_str()),
            "key": format!("{:016x}", part.key().0),
            "triangles": part.triangles().len(),
            "traits": traits(part),
        })
    };
    let mut object = json!({
        "triangles": level.triangle_count(),
        "min": level.bounds().0.to_array(),
        "max": level.bounds().1.to_array(),
        "hash": format!("{:016x}", level.hash()),
        "spawns": Value::from_iter(level.spawns().iter().map(place)),
        "stations": Value::from_iter(level.stations().iter().map(place)),
        "warnings": level.warnings(),
    });
    if args.parts {
        object["parts"] = level.parts().iter().map(part).collect();
    }
    if args.entities {
        object["entities"] = level.entities().iter().map(entity_json).collect();
    }
    object
}

fn entity_json(entity: &Entity) -> Value {
    json!({
        "class": entity.class(),
        "line": entity.line(),
        "position": entity.position().map(DVec3::to_array),
        "yaw": entity.yaw(),
        "keys": Value::from_iter(entity.keys()),
    })
}

fn traits(part: &Part) -> Vec<&'static str> {
    let held = TRAITS.iter().filter(|(_, holds)| holds(part));
    held.map(|&(name, _)| name).collect()
}

/// Such as `95 (3 no_grapple, 1 moving)`.
fn count_parts(level: &Level) -> String {
    let counts = TRAITS.iter().filter_map(|(name, holds)| {
        let count = level.parts().iter().filter(|part| holds(part)).count();
        (count > 0).then(|| format!("{count} {name}"))
    });
    match counts.collect::<Vec<_>>().join(", ") {
        counts if counts.is_empty() => level.parts().len().to_string(),
        counts => format!("{} ({counts})", level.parts().len()),
    }
}

/// In the form that `--spawn` takes.
fn coordinates(point: DVec3) -> String {
    format!("{:.2},{:.2},{:.2}", point.x, point.y, point.z)
}
