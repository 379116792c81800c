//! The shapes that hang on the figure's bones.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::skeleton::{Bone, FOREARM, UPPER_ARM};
use super::stance::{ANKLE, SHIN, THIGH};

/// Which of a figure's paints a piece takes.
#[derive(Clone, Copy)]
pub enum Cloth {
    Suit,
    Dark,
    Light,
}

/// The meshes of a figure, shared by all of them.
#[derive(Resource)]
pub struct Wardrobe(pub Vec<(Bone, Cloth, Handle<Mesh>)>);

impl FromWorld for Wardrobe {
    fn from_world(world: &mut World) -> Self {
        let pieces = trunk().into_iter().chain(limbs(0)).chain(limbs(1));
        Self(pieces.map(|(bone, cloth, mesh)| (bone, cloth, world.add_asset(mesh))).collect())
    }
}

fn trunk() -> Vec<(Bone, Cloth, Mesh)> {
    let torso = taper(0.165, 0.125, 0.22).scaled_by(Vec3::new(1.25, 1.0, 0.8));
    let pack = taper(0.1, 0.075, 0.17).scaled_by(Vec3::new(1.3, 1.0, 0.65));
    // Each outline is the right half of a wing, fanned from its first corner.
    let wing = [
        [0.0, 0.1],
        [0.2, 0.5],
        [0.8, 0.42],
        [0.69, 0.12],
        [0.5, -0.16],
        [0.33, -0.72],
        [0.0, -0.55],
    ];
    let tip = [[0.8, 0.42], [1.45, 0.12], [0.98, -0.08], [0.5, -0.16], [0.69, 0.12]];
    vec![
        (Bone::Pelvis, Cloth::Dark, blob([0.175, 0.13, 0.125], [0.0, 0.02, 0.0])),
        (Bone::Chest, Cloth::Suit, torso.translated_by(Vec3::Y * 0.29)),
        (Bone::Chest, Cloth::Light, pack.translated_by(Vec3::new(0.0, 0.3, 0.135))),
        (Bone::Head, Cloth::Light, blob([0.125, 0.14, 0.14], [0.0, 0.13, 0.0])),
        (Bone::Head, Cloth::Dark, blob([0.108, 0.068, 0.1], [0.0, 0.135, -0.06])),
        (Bone::Head, Cloth::Suit, blob([0.03, 0.13, 0.135], [0.0, 0.15, 0.015])),
        (Bone::Wings, Cloth::Suit, membrane(&wing)),
        (Bone::Wings, Cloth::Light, membrane(&tip)),
    ]
}

fn limbs(side: usize) -> Vec<(Bone, Cloth, Mesh)> {
    vec![
        (Bone::UpperArm(side), Cloth::Suit, taper(0.072, 0.052, UPPER_ARM)),
        (Bone::Forearm(side), Cloth::Dark, taper(0.05, 0.04, FOREARM - 0.04)),
        (Bone::Forearm(side), Cloth::Light, blob([0.048, 0.062, 0.052], [0.0, -FOREARM, 0.0])),
        (Bone::Thigh(side), Cloth::Dark, taper(0.095, 0.068, THIGH)),
        (Bone::Shin(side), Cloth::Dark, taper(0.066, 0.048, SHIN)),
        (Bone::Shin(side), Cloth::Suit, blob([0.06, 0.085, 0.05], [0.0, -0.02, -0.04])),
        (Bone::Foot(side), Cloth::Light, blob([0.062, 0.06, 0.14], [0.0, 0.055 - ANKLE, -0.05])),
    ]
}

fn blob(radii: [f32; 3], centre: [f32; 3]) -> Mesh {
    Sphere::new(1.0).mesh().uv(16, 10).scaled_by(radii.into()).translated_by(centre.into())
}

/// A capsule with a different radius at each end, hanging from the origin.
fn taper(top: f32, bottom: f32, length: f32) -> Mesh {
    let mut mesh = Capsule3d::new(1.0, 2.0).mesh().longitudes(14).latitudes(8).build();
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|points| points.as_float3());
    let place = |&point: &[f32; 3]| match Vec3::from(point) {
        point if point.y > 0.0 => (point - Vec3::Y) * top,
        point => (point + Vec3::Y) * bottom - Vec3::Y * length,
    };
    let points: Vec<Vec3> = points.unwrap_or_default().iter().map(place).collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, points);
    mesh
}

/// A sheet and its mirror image. It billows behind the back, so that it has depth seen edge on.
fn membrane(outline: &[[f32; 2]]) -> Mesh {
    let mut corners = Vec::new();
    for side in [-1.0, 1.0] {
        let place = |[x, y]: [f32; 2]| {
            Vec3::new(side * x, y, 0.2 * x * (0.45 - y).min(0.6) + 0.25 * (x - 0.8).max(0.0))
        };
        for pair in outline[1..].windows(2) {
            corners.extend([outline[0], pair[0], pair[1]].map(place));
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![Vec2::ZERO; corners.len()])
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_computed_flat_normals()
}
