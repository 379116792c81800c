//! A Recast navigation mesh from `rerecast`, and paths on it.
//!
//! The library only builds the mesh. Paths are found as Detour finds them: a search between the
//! middles of edges, and then a funnel that pulls the path straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Context, Result};
use freerun::{DVec3, Moment, Tuning, Vec3, World};
use rerecast::{AreaType, ConfigBuilder, HeightfieldBuilder, PolygonNavmesh, TriMesh};

/// A point is on the mesh if a polygon is within these metres of it, across and in height.
const NEAR: [f32; 2] = [1.0, 1.0];
/// Only this many metres each way from the origin are meshed, since one mesh has 65,535 cells a side.
const EXTENT: f32 = 320.0;

/// How many cells an outline may stray by: the default, and then others to try.
const SIMPLIFICATIONS: [f32; 6] = [1.3, 1.1, 0.9, 0.7, 0.5, 0.1];

pub struct NavMesh {
    origin: DVec3,
    polygons: Vec<Polygon>,
}

struct Polygon {
    corners: Vec<Vec3>,
    /// The polygon beyond the side from each corner to the next.
    neighbours: Vec<Option<usize>>,
}

impl NavMesh {
    /// The mesh of a world's still bodies round a point, for the tuning's capsule.
    pub fn new(world: &World, tuning: &Tuning, origin: DVec3) -> Result<Self> {
        let mut mesh = TriMesh::default();
        for (_, body) in world.bodies(0).filter(|(_, body)| !body.is_moving()) {
            let pose = body.pose(Moment::new(0, 60));
            body.shape().for_each_primitive(|_, corners, _| {
                let first = mesh.vertices.len() as u32;
                let corners = corners.map(|corner| origin.to(pose.to_world(corner.as_dvec3())));
                corners.iter().for_each(|corner| mesh.vertices.push(corner.to_array().into()));
                mesh.indices.push([first, first + 1, first + 2].into());
                mesh.area_types.push(AreaType::NOT_WALKABLE);
            });
        }
        let mut aabb = mesh.compute_aabb().context("the level is empty")?;
        aabb.min = aabb.min.max([-EXTENT; 3].into());
        aabb.max = aabb.max.min([EXTENT; 3].into());
        let config = ConfigBuilder {
            agent_height: tuning.body.height,
            agent_radius: tuning.body.radius,
            walkable_climb: tuning.body.step_height,
            walkable_slope_angle: tuning.body.max_slope.to_radians(),
            // Recast's own advice for outdoor levels, and fine enough in height for the exact step.
            cell_size_fraction: 2.0,
            cell_height_fraction: 7.01,
            aabb,
            ..ConfigBuilder::default()
        }
        .build();
        mesh.mark_walkable_triangles(config.walkable_slope_angle);
        let (cell_size, cell_height) = (config.cell_size, config.cell_height);
        let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
        field.rasterize_triangles(&mesh, config.walkable_climb)?;
        field.filter_low_hanging_walkable_obstacles(config.walkable_climb);
        field.filter_ledge_spans(config.walkable_height, config.walkable_climb);
        field.filter_walkable_low_height_spans(config.walkable_height);
        let mut field = field.into_compact(config.walkable_height, config.walkable_climb)?;
        field.erode_walkable_area(config.walkable_radius);
        field.build_distance_field();
        field.build_regions(0, config.min_region_area, config.merge_region_area)?;
        // The library refuses a whole mesh for one bad outline, which another tolerance may mend.
        let mesh = SIMPLIFICATIONS.into_iter().find_map(|error| {
            let contours = field.build_contours(error, config.max_edge_len, config.contour_flags);
            contours.into_polygon_mesh(config.max_vertices_per_polygon).ok()
        });
        Ok(Self { origin, polygons: polygons(&mesh.context("no outline could be triangulated")?) })
    }

    /// The length of the path between two points, seen from above, if the mesh joins them.
    pub fn distance(&self, from: DVec3, to: DVec3) -> Option<f32> {
        let (from, to) = (self.origin.to(from), self.origin.to(to));
        let (start, goal) = (self.locate(from)?, self.locate(to)?);
        let mut entered: Vec<Option<(usize, [Vec3; 2])>> = vec![None; self.polygons.len()];
        let mut queue = BinaryHeap::from([Reverse((0u32, start, start, 0))]);
        while let Some(Reverse((so_far, here, before, side))) = queue.pop() {
            if entered[here].is_some() {
                continue;
            }
            let portal = if here == start { [from; 2] } else { self.polygons[before].side(side) };
            entered[here] = Some((before, portal));
            for (side, next) in self.polygons[here].neighbours.iter().enumerate() {
                let middle = |[a, b]: [Vec3; 2]| a.lerp(b, 0.5);
                let length = f32::from_bits(so_far)
                    + middle(portal).distance(middle(self.polygons[here].side(side)));
                queue.extend(next.map(|next| Reverse((length.to_bits(), next, here, side))));
            }
        }
        let (mut portals, mut here) = (vec![[to; 2]], goal);
        while here != start {
            let (before, portal) = entered[here]?;
            portals.push(portal);
            here = before;
        }
        portals.reverse();
        Some(funnel(from, &portals))
    }

    fn locate(&self, point: Vec3) -> Option<usize> {
        let near = self.polygons.iter().enumerate().filter_map(|(index, polygon)| {
            let heights = || polygon.corners.iter().map(|corner| corner.y);
            let (low, high) =
                (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
            let (across, rise) =
                (polygon.distance_across(point), (point.y - point.y.clamp(low, high)).abs());
            (across <= NEAR[0] && rise <= NEAR[1]).then_some((across + rise, index))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }
}

fn polygons(mesh: &PolygonNavmesh) -> Vec<Polygon> {
    let corner = |index: u16| {
        let [x, y, z] = mesh.vertices[usize::from(index)].to_array().map(f32::from);
        Vec3::from(mesh.aabb.min.to_array())
            + Vec3::new(x * mesh.cell_size, y * mesh.cell_height, z * mesh.cell_size)
    };
    let size = usize::from(mesh.max_vertices_per_polygon);
    let polygons = mesh.polygons.chunks(size).zip(mesh.polygon_neighbors.chunks(size)).map(
        |(corners, beyond)| {
            let corners: Vec<Vec3> = corners
                .iter()
                .take_while(|&&index| index != PolygonNavmesh::NO_INDEX)
                .map(|&index| corner(index))
                .collect();
            let beyond = beyond[..corners.len()]
                .iter()
                .map(|&next| (next != PolygonNavmesh::NO_CONNECTION).then_some(usize::from(next)));
            Polygon { neighbours: beyond.collect(), corners }
        },
    );
    polygons.collect()
}

impl Polygon {
    fn side(&self, side: usize) -> [Vec3; 2] {
        [self.corners[side], self.corners[(side + 1) % self.corners.len()]]
    }

    fn distance_across(&self, point: Vec3) -> f32 {
        let sides = || (0..self.corners.len()).map(|side| self.side(side));
        if sides().all(|[a, b]| turn(a, b, point) >= 0.0) {
            return 0.0;
        }
        let distances = sides().map(|[a, b]| {
            let (side, way) = ((b - a).reject(Vec3::Y), (point - a).reject(Vec3::Y));
            way.distance(side * (way.dot(side) / side.length_squared()).clamp(0.0, 1.0))
        });
        distances.fold(f32::MAX, f32::min)
    }
}

/// Positive if `c` is to the left of the way from `a` to `b`, seen from above.
fn turn(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    (b - a).cross(c - a).y
}

/// The length of a taut string through portals, each given by its right end and its left.
fn funnel(mut apex: Vec3, portals: &[[Vec3; 2]]) -> f32 {
    let across = |a: Vec3, b: Vec3| (b - a).reject(Vec3::Y).length();
    let (mut length, mut next, mut ends) = (0.0, 0, [(apex, 0); 2]);
    while let Some(portal) = portals.get(next) {
        next += 1;
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let (own, (other, after)) = (ends[side].0, ends[1 - side]);
            if inward * turn(apex, own, portal[side]) < 0.0 {
                continue;
            }
            if own == apex || other == apex || inward * turn(apex, other, portal[side]) <= 0.0 {
                ends[side] = (portal[side], next);
            } else {
                length += across(apex, other);
                (apex, next, ends) = (other, after, [(other, after); 2]);
                break;
            }
        }
    }
    length + portals.last().map_or(0.0, |goal| across(apex, goal[0]))
}

#[test]
fn a_path_round_a_wall_is_about_as_long_as_the_taut_string() {
    use freerun::{Body, Shape};
    let mut world = World::new();
    world
        .insert("floor", Body::new(Shape::cuboid([40.0, 1.0, 40.0]).unwrap()).at([0.0, -0.5, 0.0]))
        .unwrap();
    world.insert("wall", Body::new(Shape::cuboid([0.5, 6.0, 12.0]).unwrap())).unwrap();
    let mesh = NavMesh::new(&world, &Tuning::default(), DVec3::ZERO).unwrap();
    let distance = |from: [f64; 3], to: [f64; 3]| mesh.distance(from.into(), to.into());
    // To the wall's end, which the capsule's radius lengthens, and back.
    let round = distance([-8.0, 0.0, 0.0], [8.0, 0.0, 0.0]).unwrap();
    assert!((20.0..21.5).contains(&round), "{round}");
    assert!((distance([-8.0, 0.0, -9.0], [-8.0, 0.0, 9.0]).unwrap() - 18.0).abs() < 0.5);
    assert_eq!(distance([-8.0, 0.0, 0.0], [0.0, 3.0, 0.0]), None);
}
