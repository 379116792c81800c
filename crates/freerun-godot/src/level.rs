//! `FreerunLevel3D`: a level read by Freerun's own readers, so that it has the bits that `freerun serve` has.

use crate::convert::IntoGodot;
use crate::errors::{Outcome, attempt};
use crate::{files, scene};
use freerun::{BodyKey, Geometry, Moment, Pose, Quat, World};
use freerun_files::{Level, LevelOptions, Part};
use godot::classes::base_material_3d::{CullMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, MeshInstance3D, StandardMaterial3D, StaticBody3D,
    SurfaceTool,
};
use godot::prelude::*;
use std::path::Path;
use std::sync::Arc;

/// The linear colour of a part whose file gives none.
const PLAIN: [f32; 4] = [0.45, 0.45, 0.48, 1.0];

/// A level file, with the same collision, volumes, doors and spawn points that `freerun serve` finds in it.
///
/// It always lies at the world's origin. A scene needs one only to join that server, or to use a
/// `.map` or a built-in level.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct FreerunLevel3D {
    /// A `.glb`, `.gltf`, `.obj` or `.map` file, or `course` or `harbour` for a built-in level.
    #[export(file = "*.glb,*.gltf,*.obj,*.map")]
    #[var(set)]
    file: GString,
    /// The metres in one unit of the file, as the command's `--scale`. With 0, the format's own.
    #[export(range = (0.0, 10.0, 0.0001, or_greater))]
    #[var(set)]
    unit_size: f64,
    /// Whether it draws its parts in plain colours. Turn this off to show your own meshes in their place.
    #[export]
    #[var(set)]
    #[init(val = true)]
    draw_parts: bool,
    level: Option<Arc<Level>>,
    parts: Option<InstanceId>,
    moving: Vec<(BodyKey, InstanceId)>,
    base: Base<Node3D>,
}

#[godot_api]
impl FreerunLevel3D {
    /// Where players start, each facing along its -Z. There is at least one once a file is loaded.
    #[func]
    fn get_spawns(&self) -> Array<Transform3D> {
        let spawns = self.level.iter().flat_map(|level| level.spawns());
        spawns
            .map(|spawn| Pose::new(spawn.position, Quat::from_look(spawn.yaw, 0.0)).godot())
            .collect()
    }

    #[func]
    fn set_file(&mut self, file: GString) {
        self.file = file;
        self.reload();
    }

    #[func]
    fn set_unit_size(&mut self, metres: f64) {
        self.unit_size = metres;
        self.reload();
    }

    #[func]
    fn set_draw_parts(&mut self, enabled: bool) {
        self.draw_parts = enabled;
        self.rebuild();
    }
}

impl FreerunLevel3D {
    pub fn level(&self) -> Option<Arc<Level>> {
        self.level.clone()
    }

    pub fn draw(&self, world: &World, time: f64, tick_rate: u32) {
        for &(key, node) in &self.moving {
            let pose = |tick| world.pose(key, Moment::new(tick, tick_rate));
            let Some((before, after)) = pose(time as u64).zip(pose(time as u64 + 1)) else {
                continue;
            };
            if let Ok(mut node) = Gd::try_from_instance_id(node) {
                crate::camera::place_each_frame(
                    &mut node,
                    before.lerp(&after, time.fract() as f32).godot(),
                );
            }
        }
    }

    fn reload(&mut self) {
        self.level = attempt(|| Ok(self.load()?.map(Arc::new)));
        for warning in self.level.iter().flat_map(|level| level.warnings_so_far()) {
            godot_warn!("Freerun: {}: {warning}", self.file);
        }
        self.rebuild();
        if self.base().is_inside_tree() {
            scene::note_node(self.to_gd().upcast());
        }
    }

    fn load(&self) -> Outcome<Option<Level>> {
        let (name, mut options) = (files::resolve(&self.file), LevelOptions::default());
        if self.unit_size != 0.0 {
            options = options.with_scale(self.unit_size);
        }
        let folder = name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]);
        Ok(match Path::new(&name).extension() {
            None if name.is_empty() => None,
            None => Some(Level::load(&name, &options)?),
            Some(_) => {
                let fetch = |buffer: &str| files::read(&format!("{folder}{buffer}"));
                Some(Level::from_bytes_with(&name, &files::read(&name)?, &options, fetch)?)
            }
        })
    }

    /// Gives each part a mesh, and a body for Godot's own rays and rigid bodies.
    fn rebuild(&mut self) {
        if let Some(mut old) =
            self.parts.take().and_then(|id| Gd::<Node3D>::try_from_instance_id(id).ok())
        {
            old.queue_free();
        }
        self.moving.clear();
        let Some(level) = self.level() else { return };
        let mut parts = Node3D::new_alloc();
        parts.set_meta(scene::IGNORE, &true.to_variant());
        parts.set_as_top_level(true);
        for part in level.parts().iter().filter(|part| !part.triangles().is_empty()) {
            let node = part_node(part, self.draw_parts);
            self.moving.extend(part.moves().then(|| (part.key(), node.instance_id())));
            parts.add_child(&node);
        }
        self.parts = Some(parts.instance_id());
        self.base_mut().add_child_ex(&parts).internal(InternalMode::BACK).done();
    }
}

fn part_node(part: &Part, is_drawn: bool) -> Gd<StaticBody3D> {
    let clockwise = part.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]);
    let corners: PackedVector3Array =
        clockwise.map(|at| Vector3::from_array(part.vertices()[at as usize])).collect();
    let mut body = StaticBody3D::new_alloc();
    body.set_transform(part.pose().godot());
    if part.is_solid() {
        let (mut shape, mut holder) =
            (ConcavePolygonShape3D::new_gd(), CollisionShape3D::new_alloc());
        shape.set_faces(&corners);
        shape.set_backface_collision_enabled(true);
        holder.set_shape(&shape);
        body.add_child(&holder);
    }
    if is_drawn && part.is_visible() {
        body.add_child(&mesh(&corners, part.colour().unwrap_or(PLAIN)));
    }
    body
}

fn mesh(corners: &PackedVector3Array, [red, green, blue, alpha]: [f32; 4]) -> Gd<MeshInstance3D> {
    const FLAT: u32 = u32::MAX;
    let (mut tool, mut material) = (SurfaceTool::new_gd(), StandardMaterial3D::new_gd());
    material.set_albedo(Color::from_rgba(red, green, blue, alpha).linear_to_srgb());
    material.set_cull_mode(CullMode::DISABLED);
    if alpha < 1.0 {
        material.set_transparency(Transparency::ALPHA);
    }
    tool.begin(PrimitiveType::TRIANGLES);
    tool.set_smooth_group(FLAT);
    corners.as_slice().iter().for_each(|corner| tool.add_vertex(*corner));
    tool.generate_normals();
    tool.set_material(&material);
    let mut instance = MeshInstance3D::new_alloc();
    if let Some(mesh) = tool.commit() {
        instance.set_mesh(&mesh);
    }
    instance
}
