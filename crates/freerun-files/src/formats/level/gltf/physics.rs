//! The colliders and triggers of `KHR_physics_rigid_bodies`, and the shapes of `KHR_implicit_shapes`.
//!
//! Round shapes become triangles like every other part, so any scale suits them and they can be drawn.

use std::f64::consts::{FRAC_PI_2, TAU};

use freerun::DVec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::schema::Whole;
use crate::formats::level::bounds::Bounds;
use crate::formats::level::mesh::Mesh;

/// The sides of a round shape. Its faces then lie within 1% of the radius from the true surface.
const SIDES: u32 = 32;
/// The metres across a plane that has no size.
const ENDLESS: f64 = 20_000.0;
/// The height and the radius of a round shape that does not give them, in metres.
const DEFAULT_HEIGHT: f64 = 0.5;
const DEFAULT_RADIUS: f64 = 0.25;
/// A latitude within this many radians of a pole is the pole, whose ring must have no radius at all.
const AT_POLE: f64 = 1e-9;

/// What a node has of the extension.
#[derive(Default, Deserialize)]
pub struct Physics {
    pub collider: Option<Shaped>,
    pub trigger: Option<Shaped>,
    pub motion: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Shaped {
    geometry: Option<Geometry>,
    /// Where earlier drafts of the extension put it.
    shape: Option<Whole>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Geometry {
    pub shape: Option<Whole>,
    pub mesh: Option<Whole>,
    pub node: Option<Whole>,
    pub convex_hull: bool,
}

impl Shaped {
    pub fn geometry(&self) -> Option<Geometry> {
        self.geometry
            .or(self.shape.map(|shape| Geometry { shape: Some(shape), ..Geometry::default() }))
    }
}

#[derive(Deserialize)]
pub struct Extensions {
    #[serde(rename = "KHR_implicit_shapes", alias = "KHR_collision_shapes")]
    pub shapes: Option<Shapes>,
}

#[derive(Deserialize)]
pub struct Shapes {
    pub shapes: Vec<Shape>,
}

#[derive(Deserialize)]
pub struct Shape {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default, rename = "box", alias = "sphere", alias = "capsule")]
    #[serde(alias = "cylinder", alias = "plane")]
    sizes: Sizes,
}

/// The sizes of every kind of shape.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sizes {
    size: Option<[f64; 3]>,
    size_x: Option<f64>,
    size_z: Option<f64>,
    radius: Option<f64>,
    radius_top: Option<f64>,
    radius_bottom: Option<f64>,
    height: Option<f64>,
}

impl Shape {
    /// In its node's coordinates. `None` for a kind that is not known.
    pub fn mesh(&self) -> Option<Mesh> {
        let sizes = &self.sizes;
        let half = sizes.height.unwrap_or(DEFAULT_HEIGHT) / 2.0;
        let [bottom, top] = [sizes.radius_bottom, sizes.radius_top]
            .map(|r| r.or(sizes.radius).unwrap_or(DEFAULT_RADIUS));
        Some(match self.kind.as_str() {
            "box" => Mesh::cuboid(Bounds::centred(sizes.size.unwrap_or([1.0; 3]).into())),
            "sphere" => {
                let radius = sizes.radius.unwrap_or(0.5);
                capsule(0.0, radius, radius)
            }
            "capsule" => capsule(half, bottom, top),
            "cylinder" => lathe(&[[0.0, -half], [bottom, -half], [top, half], [0.0, half]]),
            "plane" => {
                let [x, z] = [sizes.size_x, sizes.size_z].map(|size| size.unwrap_or(ENDLESS) / 2.0);
                let vertices =
                    [[-x, -z], [-x, z], [x, z], [x, -z]].map(|[x, z]| DVec3::new(x, 0.0, z));
                Mesh { vertices: vertices.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }
            }
            _ => return None,
        })
    }
}

/// Two spheres that are `half` below and above the origin, and the cone that touches both.
fn capsule(half: f64, bottom: f64, top: f64) -> Mesh {
    let lean = if half > 0.0 { (bottom - top) / (2.0 * half) } else { 0.0 };
    let seam = libm::asin(lean.clamp(-1.0, 1.0));
    let arc = |centre: f64, radius: f64, from: f64, to: f64| {
        let steps = ((to - from) / TAU * f64::from(SIDES)).ceil().max(1.0);
        let latitudes =
            (0..=steps as u32).map(move |step| from + (to - from) * f64::from(step) / steps);
        latitudes.map(move |angle| {
            let across =
                if angle.abs() < FRAC_PI_2 - AT_POLE { radius * libm::cos(angle) } else { 0.0 };
            [across, centre + radius * libm::sin(angle)]
        })
    };
    let lower = arc(-half, bottom, -FRAC_PI_2, seam);
    let mut outline: Vec<_> = lower.chain(arc(half, top, seam, FRAC_PI_2)).collect();
    outline.dedup();
    lathe(&outline)
}

/// Turns an outline of radii and heights, from the bottom up, about Y.
fn lathe(outline: &[[f64; 2]]) -> Mesh {
    let mut mesh = Mesh::default();
    for (ring, &[radius, height]) in outline.iter().enumerate() {
        for side in 0..SIDES {
            let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
            mesh.vertices.push(DVec3::new(radius * sin, height, radius * cos));
            let Some([radius_below, _]) = ring.checked_sub(1).map(|below| outline[below]) else {
                continue;
            };
            let [here, next] = [side, (side + 1) % SIDES].map(|side| ring as u32 * SIDES + side);
            mesh.triangles.extend((radius_below != 0.0).then_some([
                here - SIDES,
                next - SIDES,
                next,
            ]));
            mesh.triangles.extend((radius != 0.0).then_some([here - SIDES, next, here]));
        }
    }
    mesh
}
