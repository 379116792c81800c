//! Cuts a face of any number of corners into triangles.
//!
//! A convex face is a fan. Any other is projected along its normal and cut by ear clipping. Either
//! way `n` corners give `n - 2` triangles, wound as the face is.

use earcut::Earcut;
use freerun::DVec3;

/// Working memory, kept from face to face.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    cut: Vec<u32>,
}

impl Triangulator {
    /// Appends the triangles of the face whose three or more `corners` index `vertices`.
    pub fn cut(&mut self, corners: &[u32], vertices: &[DVec3], triangles: &mut Vec<[u32; 3]>) {
        if let &[a, b, c] = corners {
            return triangles.push([a, b, c]);
        }
        // Measuring from the first corner keeps the arithmetic exact far from the origin.
        let first = vertices[corners[0] as usize];
        self.points.clear();
        self.points.extend(corners.iter().map(|&i| vertices[i as usize] - first));
        let points = &self.points;
        let fan = || points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal = fan().fold(DVec3::ZERO, |sum, area| sum + area);
        if fan().all(|area| area.dot(normal) >= 0.0) {
            let pairs = corners[1..].windows(2);
            return triangles.extend(pairs.map(|pair| [corners[0], pair[0], pair[1]]));
        }

        let extent = normal.to_array().map(f64::abs);
        let across = (0..3).fold(0, |most, i| if extent[i] > extent[most] { i } else { most });
        let flat = points.iter().map(|point| {
            let point = point.to_array();
            [point[(across + 1) % 3], point[(across + 2) % 3]]
        });
        self.earcut.earcut(flat, &[], &mut self.cut);

        let end = triangles.len() + corners.len() - 2;
        for triangle in self.cut.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|i| i as usize);
            let area = (points[b] - points[a]).cross(points[c] - points[a]);
            let wound = if area.dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
            triangles.push(wound.map(|i| corners[i]));
        }
        // Ear clipping drops corners that lie on a straight edge; they count as empty triangles.
        while triangles.len() < end {
            triangles.push([corners[0]; 3]);
        }
    }
}
