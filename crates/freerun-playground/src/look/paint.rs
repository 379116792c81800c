//! The one material of everything that the playground makes itself.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::palette;

/// The share of light that the air scatters in a metre.
pub const HAZE_DENSITY: f32 = 0.0013;

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "paint.wgsl");
    app.add_plugins(MaterialPlugin::<Paint>::default());
}

/// What is drawn on a surface. The shader has the same numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Smooth,
    /// Lines every metre and every five.
    Grid,
    /// Layers of rock.
    Strata,
    /// Chevrons that move at the paint's flow.
    Arrows,
    /// Rings that spread from the point that the paint's flow names.
    Rings,
    /// Unlit, with the paint's picture if it has one.
    Glow,
    /// See-through, most of all face on.
    Ghost,
    Sky,
    /// The bars of a ladder. With a see-through colour, nothing is drawn between them.
    Rungs,
    /// Ripples that drift with the paint's flow, and reflect the sky.
    Water,
    /// Unlit and see-through, with rising bands.
    Field,
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct Paint {
    #[uniform(0)]
    colour: LinearRgba,
    /// The horizon's colour, with the density as its alpha.
    #[uniform(0)]
    haze: LinearRgba,
    #[uniform(0)]
    flow: Vec2,
    #[uniform(0)]
    finish: u32,
    #[texture(1)]
    #[sampler(2)]
    picture: Option<Handle<Image>>,
}

impl Paint {
    pub fn new(finish: Finish, colour: Color) -> Self {
        Self {
            colour: colour.into(),
            haze: palette::HAZE.with_alpha(HAZE_DENSITY).into(),
            flow: Vec2::ZERO,
            finish: finish as u32,
            picture: None,
        }
    }

    pub fn picture(picture: Handle<Image>) -> Self {
        Self { picture: Some(picture), ..Self::new(Finish::Glow, Color::WHITE) }
    }

    pub fn with_flow(self, flow: Vec2) -> Self {
        Self { flow, ..self }
    }
}

impl Material for Paint {
    fn fragment_shader() -> ShaderRef {
        "embedded://freerun_playground/look/paint.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.colour.alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }
    }

    /// Collision is two-sided, so what is drawn must be too.
    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}
