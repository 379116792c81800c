//! Places to start from, all over a level.

use fastrand::Rng;
use freerun::tuning::BodyTuning;
use freerun::{Capsule, DVec3, Geometry, Layers, Moment, Vec3};
use freerun_files::{Level, Part};

use super::oracle::Scene;

/// How many places are tried before a spawn point will do.
const ATTEMPTS: usize = 32;
/// The cosine of 45°.
const GENTLE: f64 = 0.707;
/// The shares of lives that start at a spawn point, and that start in the air above their floor.
const AT_SPAWN: f32 = 0.05;
const IN_THE_AIR: f32 = 0.2;
/// The highest such start, in metres. Most are far lower.
const HIGHEST_DROP: f32 = 30.0;

/// The triangles that face up.
pub struct Floors<'a> {
    level: &'a Level,
    floors: Vec<Floor<'a>>,
}

struct Floor<'a> {
    part: &'a Part,
    corners: [DVec3; 3],
    normal: DVec3,
    /// The chances of this floor and of all before it.
    chances: f64,
}

impl<'a> Floors<'a> {
    pub fn new(level: &'a Level) -> Self {
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
        let faces_up = |corners: &[DVec3; 3]| area(*corners).y > GENTLE * area(*corners).length();
        let solid = level.parts().iter().filter(|part| part.is_solid());
        let parts = solid.map(|part| (part, part.corners().filter(faces_up).collect::<Vec<_>>()));
        let parts: Vec<_> = parts.filter(|(_, floors)| !floors.is_empty()).collect();
        let all = || parts.iter().flat_map(|(_, floors)| floors);
        let (count, total) = (all().count(), all().map(|&c| area(c).length()).sum::<f64>());

        let (mut floors, mut chances) = (Vec::with_capacity(count), 0.0);
        for (part, own) in &parts {
            for &corners in own {
                // Area alone would spend the run on open ground, and miss detail and small platforms.
                let size = area(corners).length();
                chances +=
                    size / total + 1.0 / count as f64 + 1.0 / (parts.len() * own.len()) as f64;
                floors.push(Floor { part, corners, normal: area(corners) * (1.0 / size), chances });
            }
        }
        Self { level, floors }
    }

    /// Feet on or above a floor, with room for a body that is upright along `up`, or at times a spawn point.
    pub fn pick(
        &self,
        random: &mut Rng,
        scene: Scene,
        body: &BodyTuning,
        up: Vec3,
    ) -> Option<DVec3> {
        let attempts = if self.floors.is_empty() || random.f32() < AT_SPAWN { 0 } else { ATTEMPTS };
        for _ in 0..attempts {
            let (point, normal) = self.point(random, scene.moment);
            let drop =
                if random.f32() < IN_THE_AIR { HIGHEST_DROP * random.f32().powi(3) } else { 0.0 };
            let feet =
                point.offset(normal * (body.radius + 1e-3) + Vec3::Y * drop - up * body.radius);
            if self.has_room(scene, &Capsule::new(feet, up, body.height, body.radius)) {
                return Some(feet);
            }
        }
        let spawns = self.level.spawns();
        let feet = spawns[random.u32(..spawns.len() as u32) as usize].position;
        self.has_room(scene, &Capsule::new(feet.offset(up * 1e-3), up, body.height, body.radius))
            .then_some(feet)
    }

    /// Whether a capsule touches nothing, and is inside nothing.
    pub fn has_room(&self, scene: Scene, capsule: &Capsule) -> bool {
        scene.overlap(capsule).is_none()
            && !scene.is_in_prop(capsule.centre())
            && self.level.world().way_out(capsule.centre(), scene.moment, Layers::ALL).is_none()
    }

    fn point(&self, random: &mut Rng, moment: Moment) -> (DVec3, Vec3) {
        let last = self.floors.len() - 1;
        let draw = random.f64() * self.floors[last].chances;
        let Floor { part, corners: [a, b, c], normal, .. } =
            self.floors[self.floors.partition_point(|floor| floor.chances < draw).min(last)];
        let point = a.lerp(b.lerp(c, random.f64()), random.f64().sqrt());
        let body = self.level.world().body(part.key(), moment.tick);
        let now = body.map_or(part.pose(), |body| body.pose(moment));
        let place = |point: DVec3| now.to_world(part.pose().to_local(point));
        (place(point), place(point).to(place(point + normal)))
    }
}
