//! Sets text into pictures, for signs that stand in the world.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui::epaint::text::{Fonts, TextOptions};
use bevy_egui::egui::{Color32, ColorImage, FontDefinitions, FontId, Pos2};

pub struct Typesetter(Fonts);

/// A piece of text and its place on a page, in pixels.
pub struct Line<'a> {
    pub text: &'a str,
    pub corner: Pos2,
    pub size: f32,
    pub colour: Color32,
}

impl Typesetter {
    pub fn new() -> Self {
        Self(Fonts::new(TextOptions::default(), FontDefinitions::default()))
    }

    /// Writes on the page, wrapping at a right margin as wide as the left one.
    pub fn write(&mut self, page: &mut ColorImage, line: &Line) {
        let width = page.width() as f32 - 2.0 * line.corner.x;
        let font = FontId::proportional(line.size);
        let galley =
            self.0.with_pixels_per_point(1.0).layout(line.text.into(), font, line.colour, width);
        let atlas = self.0.texture_atlas().image();
        // The only face at hand is a light one, so it is struck several times to make it bold.
        let strikes = 1 + (line.size / 24.0) as usize;
        for row in &galley.rows {
            for glyph in &row.glyphs {
                let area = glyph.uv_rect;
                let corner = line.corner + row.pos.to_vec2() + glyph.pos.to_vec2() + area.offset;
                let [left, top] = area.min.map(usize::from);
                let size = [0, 1].map(|axis| usize::from(area.max[axis] - area.min[axis]));
                let shape = atlas.region_by_pixels([left, top], size);
                for strike in 0..strikes * strikes {
                    let at = [
                        corner.x as usize + strike % strikes,
                        corner.y as usize + strike / strikes,
                    ];
                    stamp(page, &shape, at, line.colour);
                }
            }
        }
    }
}

fn stamp(page: &mut ColorImage, shape: &ColorImage, [left, top]: [usize; 2], colour: Color32) {
    for (index, cover) in shape.pixels.iter().enumerate() {
        let (x, y) = (left + index % shape.width(), top + index / shape.width());
        if x < page.width() && y < page.height() {
            page[(x, y)] = page[(x, y)].lerp_to_gamma(colour, f32::from(cover.a()) / 255.0);
        }
    }
}

/// A page whose sides are powers of two, with the smaller copies that keep it legible from afar.
pub fn texture(mut page: ColorImage) -> Image {
    let size = Extent3d { width: page.width() as u32, height: page.height() as u32, ..default() };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let mut bytes: Vec<u8> = page.pixels.iter().flat_map(Color32::to_array).collect();
    while page.width().min(page.height()) > 1 {
        page = halved(&page);
        bytes.extend(page.pixels.iter().flat_map(Color32::to_array));
        image.texture_descriptor.mip_level_count += 1;
    }
    image.data = Some(bytes);
    let sampler =
        ImageSamplerDescriptor { anisotropy_clamp: 4, ..ImageSamplerDescriptor::linear() };
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

fn halved(page: &ColorImage) -> ColorImage {
    let [width, height] = page.size.map(|side| side / 2);
    let pair = |x: usize, y: usize| page[(x, y)].lerp_to_gamma(page[(x + 1, y)], 0.5);
    let block = |index: usize| {
        let (x, y) = (index % width * 2, index / width * 2);
        pair(x, y).lerp_to_gamma(pair(x, y + 1), 0.5)
    };
    ColorImage::new([width, height], (0..width * height).map(block).collect())
}
