//! Lists the shapes of each kind of node.

use crate::level::FreerunLevel3D;
use freerun::Body;
use freerun_files::Level;
use godot::classes::{CollisionObject3D, CsgShape3D, GridMap, Path3D, PhysicalBone3D, Shape3D};
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

/// A `GridMap` can only be compared cell by cell, so a large one is compared less often.
const CELLS_PER_TICK: usize = 512;

/// A body of a level file. Each loading of the file makes others.
#[derive(Clone)]
pub struct Ready(pub Rc<Body>);

impl PartialEq for Ready {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, PartialEq)]
pub enum Solid {
    Shape(Gd<Shape3D>),
    Path(PackedVector3Array),
    Ready(Ready),
}

/// One shape of a node.
#[derive(Clone, PartialEq)]
pub struct Piece {
    /// Tells it from the node's other pieces, in the same way on every machine.
    pub id: u64,
    pub solid: Solid,
    /// Relative to the node.
    pub transform: Transform3D,
    /// The `CollisionShape3D`, if it has one.
    holder: Option<InstanceId>,
}

impl Piece {
    fn new(id: u64, solid: Solid, transform: Transform3D) -> Self {
        Self { id, solid, transform, holder: None }
    }

    pub fn describe(&self) -> String {
        let what = match &self.solid {
            Solid::Shape(shape) => format!("the {}", shape.get_class()),
            Solid::Path(_) => "the path".into(),
            Solid::Ready(_) => "a part".into(),
        };
        match self.holder.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()) {
            Some(holder) => format!("{what} of {}", holder.get_name()),
            None => what,
        }
    }
}

/// A node, with what tells cheaply whether its shapes are still the same.
pub enum Reader {
    Object(Gd<CollisionObject3D>),
    Csg(Gd<CsgShape3D>, Option<InstanceId>),
    Grid { grid: Gd<GridMap>, hash: Option<u32>, waited: usize },
    Line(Gd<Path3D>),
    File(Gd<FreerunLevel3D>, Option<Arc<Level>>),
}

impl Reader {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        match_class! { node.clone(),
            // A ragdoll would trip up everyone who came near.
            _ @ PhysicalBone3D => None,
            object @ CollisionObject3D => Some(Self::Object(object)),
            csg @ CsgShape3D => csg.is_root_shape().then(|| Self::Csg(csg, None)),
            grid @ GridMap => Some(Self::Grid { grid, hash: None, waited: usize::MAX }),
            path @ Path3D => path.has_meta("line").then(|| Self::Line(path)),
            level @ FreerunLevel3D => Some(Self::File(level, None)),
            _ => None,
        }
    }

    /// Brings a list of pieces up to date, and returns whether that changed it.
    pub fn read(&mut self, pieces: &mut Vec<Piece>) -> bool {
        let new = match self {
            Self::Object(object) => Some(shapes_of(object)),
            Self::Csg(csg, known) => {
                // Each change makes a new mesh.
                let mesh = csg.is_using_collision().then(|| csg.get_meshes().get(1)).flatten();
                let mesh = mesh.and_then(|mesh| mesh.object_id());
                (std::mem::replace(known, mesh) != mesh).then(|| {
                    let shape = mesh
                        .and_then(|_| csg.bake_collision_shape())
                        .filter(|shape| !shape.get_faces().is_empty());
                    shape
                        .map(|shape| {
                            Piece::new(0, Solid::Shape(shape.upcast()), Transform3D::IDENTITY)
                        })
                        .into_iter()
                        .collect()
                })
            }
            Self::Grid { grid, hash, waited } => {
                *waited = waited.saturating_add(1);
                (*waited > pieces.len() / CELLS_PER_TICK)
                    .then(|| {
                        *waited = 0;
                        let facts = [
                            "data",
                            "mesh_library",
                            "cell_size",
                            "cell_scale",
                            "cell_center_x",
                            "cell_center_y",
                            "cell_center_z",
                        ];
                        let now = Some(
                            facts
                                .into_iter()
                                .map(|fact| grid.get(fact))
                                .collect::<VarArray>()
                                .hash_u32(),
                        );
                        (std::mem::replace(hash, now) != now).then(|| cells_of(grid))
                    })
                    .flatten()
            }
            Self::Line(path) => {
                let points = path.get_curve().map(|curve| curve.tessellate());
                Some(
                    points
                        .map(|points| Piece::new(0, Solid::Path(points), Transform3D::IDENTITY))
                        .into_iter()
                        .collect(),
                )
            }
            Self::File(node, known) => {
                let level = node.bind().level();
                let is_new = level.as_ref().map(Arc::as_ptr) != known.as_ref().map(Arc::as_ptr);
                *known = level;
                is_new.then(|| known.iter().flat_map(|level| bodies_of(level)).collect())
            }
        };
        new.filter(|new| new != pieces).map(|new| *pieces = new).is_some()
    }
}

fn shapes_of(object: &mut Gd<CollisionObject3D>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &owner in object.get_shape_owners().as_slice() {
        let owner = owner as u32;
        if object.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = object.shape_owner_get_transform(owner);
        let holder = object.shape_owner_get_owner(owner).map(|holder| holder.instance_id());
        for index in 0..object.shape_owner_get_shape_count(owner) {
            let id = u64::from(owner) << 32 | index as u64;
            let shape = object.shape_owner_get_shape(owner, index);
            pieces.extend(shape.map(|shape| Piece {
                id,
                solid: Solid::Shape(shape),
                transform,
                holder,
            }));
        }
    }
    pieces
}

fn cells_of(grid: &Gd<GridMap>) -> Vec<Piece> {
    let Some(library) = grid.get_mesh_library() else { return Vec::new() };
    let (items, scale) = (library.get_item_list(), Vector3::splat(grid.get_cell_scale()));
    let mut pieces = Vec::new();
    for cell in grid.get_used_cells().iter_shared() {
        let item = grid.get_cell_item(cell);
        if !items.as_slice().contains(&item) {
            continue;
        }
        let place =
            Transform3D::new(grid.get_cell_item_basis(cell).scaled(scale), grid.map_to_local(cell));
        // Godot keeps each coordinate of a cell in 16 bits.
        let cell =
            cell.to_array().into_iter().fold(0, |id, part| id << 16 | u64::from(part as u16));
        let shapes: Vec<Variant> = library.get_item_shapes(item).iter_shared().collect();
        for (index, pair) in (0..).zip(shapes.chunks_exact(2)) {
            if let (Ok(shape), Ok(transform)) = (pair[0].try_to(), pair[1].try_to::<Transform3D>())
            {
                pieces.push(Piece::new(cell << 16 | index, Solid::Shape(shape), place * transform));
            }
        }
    }
    pieces
}

fn bodies_of(level: &Level) -> impl Iterator<Item = Piece> {
    let all = level.world().bodies(0).chain(level.world().volumes(0));
    all.map(|(key, body)| {
        Piece::new(key.0, Solid::Ready(Ready(Rc::new(body.clone()))), Transform3D::IDENTITY)
    })
}
