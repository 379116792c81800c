//! Shows an OBJ level with the colours and pictures of its MTL file. Collision never comes from here.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use earcut::Earcut;
use freerun_files::Part;

use super::scenery::paint_parts;
use crate::venue::{Scenery, Venue};

/// Spawns the level, if it is an OBJ file with materials.
pub(super) fn spawn(world: &mut World) -> bool {
    let venue = world.resource::<Venue>();
    let Some((models, materials)) = read(venue) else { return false };
    let placement = venue.placement();
    let mut looks: Vec<Handle<StandardMaterial>> = Vec::new();
    for material in &materials {
        let material = material_of(material, world.resource());
        looks.push(world.add_asset(material));
    }
    let plain = world.add_asset(StandardMaterial::default());
    for model in models {
        let look = model.mesh.material_id.and_then(|id| looks.get(id)).unwrap_or(&plain).clone();
        let mesh = world.add_asset(mesh_of(model.mesh));
        world.spawn((Mesh3d(mesh), MeshMaterial3d(look), placement, Scenery));
    }
    paint_parts(world, Venue::is_added);
    true
}

/// The models that are to be seen, with their faces whole, if the file has materials.
fn read(venue: &Venue) -> Option<(Vec<tobj::Model>, Vec<tobj::Material>)> {
    let bytes = std::fs::read(venue.file(&["obj"])?).ok()?;
    let text = named_as_parts(&String::from_utf8_lossy(&bytes));
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let library = |name: &std::path::Path| tobj::load_mtl(venue.folder().join(name));
    let (mut models, materials) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, library).ok()?;
    let names = |seen: bool| -> HashSet<&str> {
        let parts = venue.level.parts().iter();
        parts.filter(|part| part.is_visible() == seen).map(Part::name).collect()
    };
    let (seen, unseen) = (names(true), names(false));
    models.retain(|model| {
        seen.contains(model.name.as_str()) || !unseen.contains(model.name.as_str())
    });
    Some((models, materials.ok().filter(|materials| !materials.is_empty())?))
}

/// tobj names a model by its latest `o` or `g`, and a level names a part `object/group`.
fn named_as_parts(text: &str) -> String {
    let mut object = "";
    let mut renamed = String::new();
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
        let (keyword, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (keyword, name.trim()) {
            ("g", "") => renamed.extend(["g ", object]),
            ("g", group) if !object.is_empty() => renamed.extend(["g ", object, "/", group]),
            _ => renamed.push_str(line),
        }
        if keyword == "o" {
            object = name.trim();
        }
        renamed.push('\n');
    }
    renamed
}

/// Cuts each face by ear clipping, since a fan spills out of a concave one.
fn triangles_of(mesh: &tobj::Mesh) -> Vec<u32> {
    if mesh.face_arities.is_empty() {
        return mesh.indices.clone();
    }
    let position = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]);
    let (mut earcut, mut cut, mut triangles) = (Earcut::new(), Vec::<u32>::new(), Vec::new());
    let mut rest = mesh.indices.as_slice();
    for &arity in &mesh.face_arities {
        let Some((face @ [first, _, _, ..], later)) = rest.split_at_checked(arity as usize) else {
            rest = rest.get(arity as usize..).unwrap_or_default();
            continue;
        };
        rest = later;
        let points = || face.iter().map(|&index| position(index) - position(*first));
        let normal: Vec3 = points().zip(points().skip(1)).map(|(a, b)| a.cross(b)).sum();
        let (u, v) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        earcut.earcut(points().map(|point| [point.dot(u), point.dot(v)]), &[], &mut cut);
        triangles.extend(cut.iter().map(|&corner| face[corner as usize]));
    }
    triangles
}

fn material_of(material: &tobj::Material, assets: &AssetServer) -> StandardMaterial {
    let tiled = |settings: &mut ImageLoaderSettings| {
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        settings.sampler = ImageSampler::Descriptor(sampler);
    };
    // A material that waits for a missing picture is never drawn.
    let folder = assets.get_source(bevy::asset::io::AssetSourceId::Default).ok();
    let exists = |path: &std::path::PathBuf| {
        folder.is_some_and(|folder| bevy::tasks::block_on(folder.reader().read(path)).is_ok())
    };
    let picture = material.diffuse_texture.as_ref().map(|name| name.replace('\\', "/").into());
    StandardMaterial {
        base_color: LinearRgba::from_f32_array_no_alpha(material.diffuse.unwrap_or([1.0; 3]))
            .into(),
        base_color_texture: picture
            .filter(exists)
            .map(|path| assets.load_builder().with_settings(tiled).load(path)),
        perceptual_roughness: 0.9,
        double_sided: true,
        cull_mode: None,
        ..default()
    }
}

fn mesh_of(source: tobj::Mesh) -> Mesh {
    let positions = source.positions.as_chunks::<3>().0.to_vec();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    if source.texcoords.len() == 2 * positions.len() {
        let from_the_top = source.texcoords.as_chunks().0.iter().map(|&[u, v]| [u, 1.0 - v]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, from_the_top.collect::<Vec<_>>());
    }
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(triangles_of(&source)))
        .with_duplicated_vertices()
        .with_computed_flat_normals()
}

#[cfg(test)]
mod tests {
    use bevy::mesh::VertexAttributeValues::Float32x3;
    use freerun_files::Stage;

    use super::*;

    /// A U of 7 m², from a corner whose fan would cover its notch, and a hull with two names.
    const YARD: &str = "mtllib yard.mtl
        v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3
        o floor\ng top\nusemtl stone\nf 1 2 3 4 5 6 7 8
        o UCX_rock\ng top\nf 1 2 3";

    #[test]
    fn a_concave_face_is_drawn_exactly_and_a_hull_is_not_drawn() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("yard.mtl"), "newmtl stone\nKd 1 0 0").unwrap();
        std::fs::write(folder.path().join("yard.obj"), YARD).unwrap();
        let venue = Venue::load(Stage::level(folder.path().join("yard.obj"), default())).unwrap();
        let meshes = read(&venue).unwrap().0.into_iter().map(|model| mesh_of(model.mesh));
        let area_of = |mesh: Mesh| -> f32 {
            let Some(Float32x3(corners)) = mesh.attribute(Mesh::ATTRIBUTE_POSITION) else {
                panic!("no positions")
            };
            let faces = corners
                .as_chunks()
                .0
                .iter()
                .map(|face: &[_; 3]| Triangle3d { vertices: face.map(Vec3::from) });
            faces.map(|face| face.area()).sum()
        };
        let area: f32 = meshes.map(area_of).sum();
        assert!((area - 7.0).abs() < 1e-4, "{area}");
    }
}
