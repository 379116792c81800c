//! A brush is the space behind all of its planes. Each face is its plane, cut by the others.

use freerun::DVec3;

use super::contents::{self, Look};
use super::parse::Side;
use crate::formats::level::affine::Affine;
use crate::formats::level::bounds::Bounds;
use crate::formats::level::limits;

/// A point this many metres from a plane is on it. Editors round their numbers by less.
pub const ON_PLANE: f64 = 1e-4;
/// How far an uncut face reaches from a point of its plane. One that stays so large is open.
const UNCUT: f64 = 2.0 * limits::TRIANGLE_EXTENT;
/// An axis is too near a normal to make a basis with if their cosine is at least this.
const NEARLY_PARALLEL: f64 = 0.9;

/// Convex, and counter-clockwise from outside.
pub type Polygon = Vec<DVec3>;

#[derive(Clone, Copy)]
pub struct Plane {
    /// Out of the brush.
    pub normal: DVec3,
    point: DVec3,
}

/// Where a polygon is, seen from a plane.
pub enum Cut {
    On,
    Front,
    Behind,
    Across { front: Polygon, behind: Polygon },
}

impl Plane {
    fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (a - b).cross(c - b);
        // Dividing, unlike multiplying by the inverse, makes a normal along an axis exact.
        let normal = DVec3::from(normal.to_array().map(|part| part / normal.length()));
        normal.is_finite().then_some(Self { normal, point: b })
    }

    fn height(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }

    pub fn cut(&self, polygon: &[DVec3]) -> Cut {
        let reaches = |side: f64| polygon.iter().any(|&p| self.height(p) * side > ON_PLANE);
        match (reaches(1.0), reaches(-1.0)) {
            (false, false) => return Cut::On,
            (true, false) => return Cut::Front,
            (false, true) => return Cut::Behind,
            (true, true) => {}
        }
        let (mut front, mut behind) = (Vec::new(), Vec::new());
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.height(from), self.height(to));
            front.extend((start >= -ON_PLANE).then_some(from));
            behind.extend((start <= ON_PLANE).then_some(from));
            if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
                let near = from + (to - from) * (start / (start - end));
                // Rounding along a long edge leaves the point off the plane, so it is moved back
                // onto it.
                let crossing = near - self.normal * self.height(near);
                front.push(crossing);
                behind.push(crossing);
            }
        }
        Cut::Across { front, behind }
    }

    fn uncut_face(&self) -> Polygon {
        // Any axis will do that is not nearly parallel to the normal.
        let aside = if self.normal.y.abs() < NEARLY_PARALLEL { DVec3::Y } else { DVec3::X };
        let u = self.normal.cross(aside).normalize_or_zero();
        let v = self.normal.cross(u);
        [u + v, v - u, -u - v, u - v].map(|corner| self.point + corner * UNCUT).into()
    }
}

#[derive(Clone)]
pub struct Face {
    pub plane: Plane,
    pub polygon: Polygon,
    pub look: Look,
}

#[derive(Clone)]
pub struct Brush {
    pub faces: Vec<Face>,
    pub bounds: Bounds,
    pub is_ladder: bool,
    /// The index of the entity whose parts it goes into.
    pub owner: usize,
}

impl Brush {
    /// `None` if the planes enclose nothing, or leave it open.
    pub fn new(sides: &[Side], to_level: &Affine, owner: usize) -> Option<Self> {
        let plane = |side: &Side| Plane::through(side.points.map(|point| to_level.point(point)));
        let planes: Vec<_> = sides.iter().filter_map(|side| Some((plane(side)?, side))).collect();
        let face = |(index, &(plane, side)): (usize, &(Plane, &Side))| {
            let mut polygon = plane.uncut_face();
            for (other, (knife, _)) in planes.iter().enumerate().filter(|&(i, _)| i != index) {
                match knife.cut(&polygon) {
                    Cut::Across { behind, .. } => polygon = behind,
                    Cut::Behind => {}
                    // Of a plane that is written twice, the first counts.
                    Cut::On if other > index && knife.normal.dot(plane.normal) > 0.0 => {}
                    Cut::On | Cut::Front => return None,
                }
            }
            Some(Face { plane, polygon, look: Look::of(side) })
        };
        let faces: Vec<Face> = planes.iter().enumerate().filter_map(face).collect();
        let bounds = Bounds::of(faces.iter().flat_map(|face| face.polygon.iter().copied()));
        let is_ladder = sides.iter().any(contents::is_ladder);
        let is_closed = faces.len() >= 4 && bounds.longest_side() < limits::TRIANGLE_EXTENT;
        is_closed.then_some(Self { faces, bounds, is_ladder, owner })
    }

    /// Whether what is within it can be seen.
    pub fn is_clear(&self) -> bool {
        self.faces.iter().all(|face| matches!(face.look, Look::Skip | Look::Clip))
    }

    pub fn shift(&mut self, by: DVec3) {
        for face in &mut self.faces {
            face.plane.point += by;
            face.polygon.iter_mut().for_each(|point| *point += by);
        }
        self.bounds = Bounds { min: self.bounds.min + by, max: self.bounds.max + by };
    }
}

/// The box around some brushes.
pub fn bounds(brushes: &[Brush]) -> Bounds {
    Bounds::of(brushes.iter().flat_map(|brush| [brush.bounds.min, brush.bounds.max]))
}
