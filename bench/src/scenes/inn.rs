//! A furnished inn, modelled as an artist would and with no simpler collision mesh.

use std::f32::consts::PI;

use super::Mesh;

const HALF_WIDTH: f32 = 8.0;
const HALF_DEPTH: f32 = 6.0;
const CEILING: f32 = 4.6;
const GALLERY: f32 = 2.4;

/// A hall of 16 by 12 m with tables, chairs, crockery, barrels, a bar and stairs to a gallery.
pub fn inn() -> Mesh {
    let mut mesh = Mesh::default();
    hall(&mut mesh);
    stairs(&mut mesh);
    bar(&mut mesh);
    for [x, z] in [[-5.5, -3.5], [-2.2, -3.0], [1.8, -3.4], [-5.0, 0.4], [3.0, 0.6], [-1.5, 2.6]] {
        table(&mut mesh, x, z);
    }
    for at in 0..10_u8 {
        let (x, z) = (-7.4 + 0.85 * f32::from(at % 5), 5.4 - 0.85 * f32::from(at / 5));
        mesh.turned([x, 0.0, z], 0.9, 16, |up| 0.3 + 0.08 * (PI * up).sin());
    }
    mesh
}

fn hall(mesh: &mut Mesh) {
    for plank in 0..48_u8 {
        let z = 0.25 * f32::from(plank) - HALF_DEPTH;
        mesh.block([-HALF_WIDTH, -0.05, z], [HALF_WIDTH, 0.0, z + 0.25]);
    }
    mesh.block([-HALF_WIDTH, CEILING, -HALF_DEPTH], [HALF_WIDTH, CEILING + 0.2, HALF_DEPTH]);
    for side in [-1.0, 1.0] {
        let (x, z) = (side * (HALF_WIDTH + 0.1), side * (HALF_DEPTH + 0.1));
        mesh.block([x - 0.1, 0.0, -HALF_DEPTH], [x + 0.1, CEILING, HALF_DEPTH]);
        mesh.block([-HALF_WIDTH, 0.0, z - 0.1], [HALF_WIDTH, CEILING, z + 0.1]);
    }
    for x in [-4.0, 0.8, 4.4] {
        mesh.block([x - 0.12, CEILING - 0.3, -HALF_DEPTH], [x + 0.12, CEILING, HALF_DEPTH]);
        for z in [-1.6, 3.9] {
            mesh.turned([x, 0.0, z], CEILING, 12, |up| 0.16 - 0.03 * up);
        }
    }
}

fn stairs(mesh: &mut Mesh) {
    const STEPS: u8 = 12;
    for step in 1..=STEPS {
        let (top, z) = (GALLERY * f32::from(step) / f32::from(STEPS), 1.0 - 0.3 * f32::from(step));
        mesh.block([6.6, top - 0.05, z - 0.33], [HALF_WIDTH, top, z]);
        spindle(mesh, [6.65, top, z - 0.15], 0.9);
    }
    mesh.block([3.6, GALLERY - 0.15, -HALF_DEPTH], [HALF_WIDTH, GALLERY, -2.9]);
    mesh.block([3.6, GALLERY + 0.9, -3.0], [6.6, GALLERY + 0.96, -2.9]);
    for at in 0..15_u8 {
        spindle(mesh, [3.7 + 0.2 * f32::from(at), GALLERY, -2.95], 0.9);
    }
}

fn bar(mesh: &mut Mesh) {
    mesh.block([1.5, 0.0, 4.3], [7.0, 1.05, 4.9]);
    mesh.block([1.4, 1.05, 4.2], [7.1, 1.1, 5.0]);
    for at in 0..6_u8 {
        let x = 2.0 + 0.9 * f32::from(at);
        mesh.turned([x, 0.7, 3.6], 0.05, 12, |_| 0.18);
        legs(mesh, x, 3.6, [0.1, 0.1], 0.7);
        bottle(mesh, [x, 1.1, 4.6]);
    }
}

fn table(mesh: &mut Mesh, x: f32, z: f32) {
    mesh.block([x - 0.8, 0.72, z - 0.45], [x + 0.8, 0.78, z + 0.45]);
    legs(mesh, x, z, [0.7, 0.35], 0.72);
    bottle(mesh, [x, 0.78, z]);
    for [across, side] in [[-0.4, -1.0], [0.4, -1.0], [-0.4, 1.0], [0.4, 1.0]] {
        mesh.turned([x + across, 0.78, z + 0.25 * side], 0.02, 10, |up| 0.08 + 0.04 * up);
        chair(mesh, x + across, z + 0.75 * side, side);
    }
}

/// A chair with its back toward +z or -z.
fn chair(mesh: &mut Mesh, x: f32, z: f32, back: f32) {
    mesh.block([x - 0.22, 0.43, z - 0.22], [x + 0.22, 0.47, z + 0.22]);
    legs(mesh, x, z, [0.18, 0.18], 0.43);
    let z = z + 0.2 * back;
    mesh.block([x - 0.22, 0.92, z - 0.02], [x + 0.22, 1.0, z + 0.02]);
    for across in [-0.17, 0.0, 0.17] {
        spindle(mesh, [x + across, 0.47, z], 0.45);
    }
}

fn legs(mesh: &mut Mesh, x: f32, z: f32, [half_x, half_z]: [f32; 2], height: f32) {
    for [across, along] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        spindle(mesh, [x + across * half_x, 0.0, z + along * half_z], height);
    }
}

fn spindle(mesh: &mut Mesh, foot: [f32; 3], height: f32) {
    mesh.turned(foot, height, 6, |up| 0.022 + 0.008 * (3.0 * PI * up).sin());
}

fn bottle(mesh: &mut Mesh, foot: [f32; 3]) {
    mesh.turned(foot, 0.3, 8, |up| if up < 0.6 { 0.04 } else { 0.015 });
}
