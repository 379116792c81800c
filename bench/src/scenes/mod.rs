//! Levels made for one measurement each. All have a spawn point at the origin.

mod inn;
mod mesh;

use std::f32::consts::TAU;

use freerun::DVec3;
use freerun_files::{Level, LevelOptions};

pub use inn::inn;
pub use mesh::Mesh;

pub fn level(mesh: &Mesh) -> Level {
    let options = LevelOptions::default().with_spawn(DVec3::new(0.0, 0.05, 0.0));
    Level::from_bytes("scene.glb", &mesh.glb(), &options).expect("a made scene is valid")
}

/// A walled square that reaches `half` metres from the origin, with floor tiles of about 8 m.
pub fn room(half: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let across = |share: f32| half * (2.0 * share - 1.0);
    mesh.sheet((half / 4.0).ceil() as u32, |u, v| [across(u), 0.0, across(v)]);
    for side in [-half, half] {
        mesh.sheet(1, |u, v| [side, 6.0 * v, across(u)]);
        mesh.sheet(1, |u, v| [across(u), 6.0 * v, side]);
    }
    mesh
}

/// Rolling hills of at least this many triangles, on a 1 m grid. Larger ones only reach further.
pub fn hills(triangles: u32) -> Mesh {
    let cells = (f64::from(triangles / 2).sqrt().ceil() as u32).next_multiple_of(2);
    let mut mesh = Mesh::default();
    mesh.sheet(cells, |u, v| {
        let [x, z] = [u, v].map(|share| ((share - 0.5) * cells as f32).round());
        let y = 1.5 * (0.21 * x).sin() * (0.17 * z).sin() + 0.1 * (1.3 * x + 0.9 * z).sin();
        [x, y, z]
    });
    mesh
}

/// A walled room 12 m square, strewn with balls of 72 triangles each that overlap the floor and one
/// another. A character has about 500 triangles within a metre.
pub fn cluttered_room() -> Mesh {
    let mut mesh = room(6.0);
    for ball in 1..=320 {
        // Multiples of irrational numbers scatter evenly.
        let [x, z, size] = [0.754_877_7, 0.569_840_3, 0.618_034].map(|k| (k * ball as f32).fract());
        let (x, z, radius) = (12.0 * x - 6.0, 12.0 * z - 6.0, 0.08 + 0.25 * size * size);
        if x.hypot(z) > 0.8 {
            mesh.sheet(6, |u, v| {
                let ((sin, cos), (ring, down)) = ((TAU * u).sin_cos(), (TAU / 2.0 * v).sin_cos());
                [x + radius * ring * sin, radius * (0.5 - down), z + radius * ring * cos]
            });
        }
    }
    mesh
}
