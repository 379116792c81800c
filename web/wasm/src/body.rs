//! A body, from a shape and the `BodyOptions` of `body.ts`.

use crate::Fields;
use crate::Result;
use freerun::{Body, BodyKey, Gravity, Layers, Line, Motion, Pose, Shape, Surface, Vec3, Volume};

pub fn read(shape: Shape, options: &str) -> Result<Body> {
    let mut fields = Fields::parse(options)?;
    let position: [f64; 3] = fields.take("position")?.unwrap_or_default();
    let rotation: [f32; 4] = fields.take("rotation")?.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let mut body = Body::new(shape)
        .at(Pose::new(position, rotation))
        .with_surface(surface(&mut fields)?)
        .with_layers(fields.take("layers")?.map_or(Layers::DEFAULT, Layers));
    if let Some(motion) = fields.within("motion", motion)?.flatten() {
        body = body.with_motion(motion);
    }
    if let Some(volume) = fields.within("volume", volume)? {
        body = body.into_volume(volume);
    }
    fields.finish().map(|()| body)
}

fn vector(fields: &mut Fields, key: &'static str) -> Result<Option<Vec3>> {
    Ok(fields.take::<[f32; 3]>(key)?.map(Vec3::from))
}

fn surface(fields: &mut Fields) -> Result<Surface> {
    let mut surface = Surface::default();
    surface.no_wall_run = fields.flag("noWallRun")?;
    surface.no_grapple = fields.flag("noGrapple")?;
    surface.no_mantle = fields.flag("noMantle")?;
    surface.ladder = fields.flag("ladder")?;
    surface.tag = fields.take("tag")?.unwrap_or_default();
    surface.conveyor = vector(fields, "conveyor")?.unwrap_or_default();
    surface.launch = vector(fields, "launch")?.unwrap_or_default();
    Ok(surface)
}

fn motion(fields: &mut Fields) -> Result<Option<Motion>> {
    let parts = [
        fields.within("oscillate", |fields| {
            Ok(Motion::oscillate(fields.need::<[f64; 3]>("amplitude")?, fields.need("period")?))
        })?,
        fields.within("spin", |fields| {
            Ok(Motion::spin(fields.need::<[f32; 3]>("axis")?, fields.need("degreesPerSecond")?))
        })?,
        fields.take::<Vec<(f64, [f64; 3])>>("path")?.map(Motion::path),
    ];
    let (phase, triggered) = (fields.take("phase")?, fields.take("whenTriggered")?);
    let motion = parts.into_iter().flatten().reduce(Motion::and);
    let motion = motion.map(|motion| phase.into_iter().fold(motion, Motion::with_phase));
    Ok(motion.map(|motion| triggered.into_iter().fold(motion, Motion::when_triggered)))
}

fn volume(fields: &mut Fields) -> Result<Volume> {
    let mut volume = Volume::new(&fields.need::<String>("name")?)?;
    let toward = fields.within("gravityToward", |fields| {
        let point = vector(fields, "point")?.unwrap_or_default();
        Ok(Gravity::Toward { point, strength: fields.need("strength")? })
    })?;
    volume.gravity = vector(fields, "gravity")?.map(Gravity::Uniform).or(toward);
    volume.force = vector(fields, "force")?.unwrap_or_default();
    volume.launch = vector(fields, "launch")?;
    volume.teleport = fields.take::<[f64; 3]>("teleport")?.map(Into::into);
    volume.facing = vector(fields, "facing")?;
    volume.water = fields.flag("water")?;
    volume.current = vector(fields, "current")?.unwrap_or_default();
    volume.ladder = fields.flag("ladder")?;
    volume.line = match fields.take::<String>("line")?.as_deref() {
        None => None,
        Some("zipline") => Some(Line::Zipline),
        Some("rail") => Some(Line::Rail),
        Some(_) => return Err(fields.error("line", "must be \"zipline\" or \"rail\"")),
    };
    volume.triggers = fields.take::<String>("triggers")?.as_deref().map(BodyKey::named);
    Ok(volume)
}
