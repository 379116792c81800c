//! A world, and the time that it is at.

use crate::exchange::{self, Writer};
use crate::{Result, body, report};
use freerun::{Body, BodyKey, Layers, Moment, Pose, Ray, Shape, World};
use freerun_files::Level;
use freerun_wasm_shared::RawLevel;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn built_in_level(name: &str) -> Result<RawLevel> {
    match name {
        Level::COURSE => Ok(RawLevel(Level::course())),
        Level::HARBOUR => Ok(RawLevel(Level::harbour())),
        _ => Err(JsError::new(&format!(
            "\"{name}\" is not a built-in level: there are \"{}\" and \"{}\"",
            Level::COURSE,
            Level::HARBOUR
        ))),
    }
}

#[wasm_bindgen]
pub struct RawWorld {
    pub(crate) world: World,
    /// The latest tick.
    pub(crate) now: Moment,
    /// The tick, with its fraction, that this frame shows.
    pub(crate) shown: f64,
    /// Where a server has put the bodies that it moves.
    pub(crate) placed: Vec<(BodyKey, Pose)>,
}

impl RawWorld {
    fn of(world: World) -> Self {
        Self { world, now: Moment::new(0, 60), shown: 0.0, placed: Vec::new() }
    }

    fn add(&mut self, name: &str, shape: Shape, options: &str) -> Result<u64> {
        let key = BodyKey::named(name);
        if self.world.body(key, self.now.tick).is_some() {
            return Err(JsError::new("the world already has a body of that name"));
        }
        self.world.insert(key, body::read(shape, options)?)?;
        Ok(key.0)
    }

    fn shown_pose(&self, key: BodyKey) -> Option<Pose> {
        if let Some(&(_, pose)) = self.placed.iter().find(|(placed, _)| *placed == key) {
            return Some(pose);
        }
        let (body, tick) = (self.world.body(key, self.now.tick)?, self.shown as u64);
        let [before, after] = [tick, tick + 1].map(|tick| Moment::new(tick, self.now.tick_rate));
        Some(body.pose(before).lerp(&body.pose(after), self.shown.fract() as f32))
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn empty() -> Self {
        Self::of(World::new())
    }

    pub fn of_built_in(level: RawLevel) -> Self {
        Self::of(level.0.into_world())
    }

    /// The world of a level in the other module, from [`RawLevel::bodies`].
    pub fn of_bodies(bytes: &[u8]) -> Result<Self> {
        let mut world = World::new();
        for (key, body) in postcard::from_bytes::<Vec<(BodyKey, &[u8])>>(bytes)? {
            world.insert(key, Body::from_bytes(body)?)?;
        }
        Ok(Self::of(world))
    }

    pub fn add_mesh(
        &mut self,
        name: &str,
        vertices: &[f32],
        indices: &[u32],
        options: &str,
    ) -> Result<u64> {
        let shape = Shape::mesh(vertices.as_chunks().0.to_vec(), indices.as_chunks().0.to_vec())?;
        self.add(name, shape, options)
    }

    pub fn add_box(&mut self, name: &str, options: &str) -> Result<u64> {
        self.add(name, Shape::cuboid(exchange::vector(0))?, options)
    }

    pub fn add_sphere(&mut self, name: &str, radius: f32, options: &str) -> Result<u64> {
        self.add(name, Shape::sphere(radius)?, options)
    }

    pub fn add_path(&mut self, name: &str, points: &[f32], options: &str) -> Result<u64> {
        self.add(name, Shape::path(points.as_chunks::<3>().0.iter().copied())?, options)
    }

    pub fn remove(&mut self, key: u64) {
        self.world.remove(key);
    }

    /// Reads the pose that the body has at the next tick.
    pub fn move_body(&mut self, key: u64) -> Result {
        let rotation = [3, 4, 5, 6].map(|at| exchange::number(at) as f32);
        let pose = Pose::new(exchange::point(0), rotation);
        Ok(self.world.set_pose(self.now.tick + 1, key, pose)?)
    }

    pub fn trigger(&mut self, key: u64) -> bool {
        self.world.trigger(self.now, key)
    }

    /// Writes where to draw a body, if it is there.
    pub fn show_body(&self, key: u64) -> bool {
        self.shown_pose(BodyKey(key)).map(|pose| _ = Writer::default().pose(pose)).is_some()
    }

    /// Reads an origin, a direction and a length.
    pub fn cast_ray(&self, layers: u32) -> Option<String> {
        let length = exchange::number(6) as f32;
        let ray = Ray::new(exchange::point(0), exchange::vector(3), length, self.now);
        ray.with_layers(Layers(layers)).cast(&self.world).map(|hit| report::hit(&hit).to_string())
    }

    pub fn hash(&self) -> u64 {
        self.world.fingerprint()
    }
}
