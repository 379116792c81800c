//! Shows an OBJ level with the colours and pictures of its MTL file. Collision never comes from here.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::scenery::paint_parts;
use crate::venue::Venue;

/// Spawns the level, if it is an OBJ file with materials.
pub(super) fn spawn(world: &mut World) -> bool {
    let venue = world.resource::<Venue>();
    let loaded = venue.file(&["obj"]).map(|file| tobj::load_obj(file, &tobj::GPU_LOAD_OPTIONS));
    let Some(Ok((mut models, Ok(materials)))) = loaded else { return false };
    if materials.is_empty() {
        return false;
    }
    let placement = venue.placement();
    let hulls: Vec<&str> = venue
        .level
        .parts()
        .iter()
        .filter(|part| !part.is_visible())
        .map(|part| part.name())
        .collect();
    models.retain(|model| !hulls.contains(&model.name.as_str()));

    let mut looks: Vec<Handle<StandardMaterial>> = Vec::new();
    for material in &materials {
        let material = material_of(material, world.resource());
        looks.push(world.add_asset(material));
    }
    let plain = world.add_asset(StandardMaterial::default());
    for model in models {
        let look = model.mesh.material_id.and_then(|id| looks.get(id)).unwrap_or(&plain).clone();
        let mesh = world.add_asset(mesh_of(model.mesh));
        world.spawn((Mesh3d(mesh), MeshMaterial3d(look), placement));
    }
    paint_parts(world, Venue::is_added);
    true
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
        .with_inserted_indices(Indices::U32(source.indices))
        .with_duplicated_vertices()
        .with_computed_flat_normals()
}
