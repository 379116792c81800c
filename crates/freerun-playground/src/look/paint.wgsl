// Everything that the playground draws itself: one sun, light from the sky, and haze that ends in
// the sky's own colour, so that the far scenery has no outline.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_view_bindings::{globals, lights, view},
    shadows::fetch_directional_shadow,
    view_transformations::position_world_to_view,
}

struct Paint {
    colour: vec4<f32>,
    haze: vec4<f32>,
    flow: vec2<f32>,
    finish: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paint: Paint;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

// The order of `Finish`.
const GRID = 1u;
const STRATA = 2u;
const ARROWS = 3u;
const RINGS = 4u;
const GLOW = 5u;
const GHOST = 6u;
const SKY = 7u;
const RUNGS = 8u;
const WATER = 9u;
const FIELD = 10u;

// Metres from one rung to the next.
const RUNG_PITCH = 0.3;
// Ripples farther away than this are smaller than a pixel, and would shimmer.
const RIPPLE_RANGE = 220.0;

const SUNLIGHT = vec3(0.80, 0.68, 0.50);
const SKYLIGHT = vec3(0.36, 0.43, 0.58);
const BOUNCE = vec3(0.36, 0.29, 0.25);
const ZENITH = vec3(0.06, 0.22, 0.62);

fn to_sun() -> vec3<f32> {
    return lights.directional_lights[0].direction_to_light;
}

fn hash(cell: vec2<f32>) -> f32 {
    let mixed = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 23.0;
    return fract(mixed.x * mixed.y * (mixed.x + mixed.y));
}

fn noise(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let low = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), share.x);
    let high = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), share.x);
    return mix(low, high, share.y);
}

fn air(direction: vec3<f32>) -> vec3<f32> {
    let height = 1.0 - exp(-3.2 * max(direction.y, 0.0));
    let low = mix(paint.haze.rgb, vec3(0.36, 0.58, 0.86), smoothstep(0.0, 0.55, height));
    let glare = pow(max(dot(direction, to_sun()), 0.0), 8.0);
    return mix(low, ZENITH, height * height) + glare * vec3(0.30, 0.20, 0.06);
}

fn sky(direction: vec3<f32>) -> vec3<f32> {
    var colour = air(direction);
    // One layer of cloud above, and one below the edge of the world.
    let at = direction.xz / (abs(direction.y) + 0.12) * vec2(1.1, 2.3) + globals.time * 0.008;
    let cloud = 0.58 * noise(at) + 0.28 * noise(at * 2.3) + 0.14 * noise(at * 5.9);
    let cover = smoothstep(0.52, 0.82, cloud) * smoothstep(0.02, 0.22, abs(direction.y));
    colour = mix(colour, vec3(1.0, 0.94, 0.88), 0.75 * cover);
    return mix(colour, vec3(1.0, 0.97, 0.85), smoothstep(0.9990, 0.9994, dot(direction, to_sun())));
}

// How much of a pixel the lines of a unit grid cover. They fade before they could shimmer.
fn lines(at: vec2<f32>, pixel: vec2<f32>, width: f32) -> f32 {
    let gap = abs(fract(at + 0.5) - 0.5);
    let drawn = max(vec2(width), pixel);
    let cover = saturate((drawn - gap) / pixel) * width / drawn * saturate(1.5 - 3.0 * pixel);
    return max(cover.x, cover.y);
}

fn checker(at: vec2<f32>, pixel: vec2<f32>) -> f32 {
    let wave = clamp((abs(fract(at * 0.5 + 0.25) - 0.5) - 0.25) * 4.0 / pixel, vec2(-1.0), vec2(1.0));
    return wave.x * wave.y * saturate(1.0 - max(pixel.x, pixel.y));
}

fn stripes(along: f32, pixel: f32) -> f32 {
    return saturate((abs(fract(along) - 0.5) - 0.3) / pixel + 0.5) * saturate(1.5 - 2.0 * pixel);
}

// `at` is in metres across the surface, and `pixel` is the metres in one pixel.
fn pattern(at: vec2<f32>, pixel: vec2<f32>, height: f32) -> vec3<f32> {
    let base = paint.colour.rgb;
    let blur = max(pixel.x, pixel.y);
    switch paint.finish {
        case GRID: {
            let ruled = 0.34 * lines(at, pixel, 0.018) + 0.2 * lines(at / 5.0, pixel / 5.0, 0.007);
            return base * (1.0 - ruled + 0.05 * checker(at / 5.0, pixel / 5.0));
        }
        case STRATA: {
            let band = noise(vec2(floor(height / 2.5), 0.0)) + noise(vec2(height / 14.0, 3.0));
            return base * mix(vec3(0.78, 0.68, 0.64), vec3(1.2, 1.36, 1.42), band / 2.0)
                * (1.0 - 0.1 * lines(at / 2.5, pixel / 2.5, 0.012));
        }
        case ARROWS: {
            let way = normalize(paint.flow);
            let across = abs(fract(dot(at, vec2(way.y, -way.x)) / 4.0 + 0.5) - 0.5) * 4.0;
            let along = dot(at - paint.flow * globals.time, way) + 0.6 * across;
            return mix(base, vec3(1.0), 0.6 * stripes(along / 2.0, blur));
        }
        case RINGS: {
            return mix(base, vec3(1.0), 0.6 * stripes(length(at - paint.flow) - globals.time, 1.5 * blur));
        }
        case RUNGS: {
            return base * mix(0.25, 1.0, stripes(height / RUNG_PITCH, blur / RUNG_PITCH));
        }
        default: {
            return base;
        }
    }
}

fn light(in: VertexOutput, normal: vec3<f32>) -> vec3<f32> {
    var sun = saturate(dot(normal, to_sun()) * 1.25);
    if sun > 0.0 {
        let depth = position_world_to_view(in.world_position.xyz).z;
        sun *= fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    }
    // Shade varies with the side and with the view, so that shapes show indoors too.
    let facing = abs(dot(normal, normalize(in.world_position.xyz - view.world_position)));
    let ambient = mix(BOUNCE, SKYLIGHT, 0.55 + 0.45 * normal.y) * (0.86 + 0.12 * normal.x + 0.36 * facing);
    return ambient + SUNLIGHT * sun;
}

fn water(at: vec2<f32>, ray: vec3<f32>, normal: vec3<f32>) -> vec4<f32> {
    let direction = normalize(ray);
    let drifted = at - paint.flow * globals.time;
    var ripple = vec2(noise(drifted * 1.3 + globals.time * 0.5), noise(drifted.yx * 1.7 - globals.time * 0.4)) - 0.5;
    ripple *= saturate(1.0 - length(ray) / RIPPLE_RANGE);
    let tilted = normalize(normal + 0.16 * vec3(ripple.x, 0.0, ripple.y));
    let grazing = pow(1.0 - min(abs(dot(tilted, direction)), 1.0), 3.0);
    let colour = paint.colour.rgb * (0.9 + 0.5 * ripple.x);
    return vec4(mix(colour, air(reflect(direction, tilted)), 0.6 * grazing), mix(paint.colour.a, 0.95, grazing));
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let ray = in.world_position.xyz - view.world_position;
    let direction = normalize(ray);
    if paint.finish == SKY {
        // Noise of about one level hides the bands of an 8-bit gradient.
        return vec4(sky(direction) * (0.996 + 0.008 * hash(in.position.xy)), 1.0);
    }
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, front);
    let rim = pow(1.0 - min(abs(dot(normal, direction)), 1.0), 2.0);

    var colour = paint.colour;
    if paint.finish == GHOST {
        colour.a *= 0.35 + 0.65 * rim;
    } else if paint.finish == WATER {
        colour = water(in.world_position.xz, ray, normal);
    } else if paint.finish == FIELD {
        colour.a *= 0.45 + 0.55 * smoothstep(0.3, 1.0, abs(2.0 * fract(in.world_position.y - 0.7 * globals.time) - 1.0));
    } else if paint.finish == GLOW {
#ifdef VERTEX_UVS_A
        colour *= textureSample(picture, picture_sampler, in.uv);
#endif
    } else {
#ifdef VERTEX_COLORS
        // A level's mesh: its colour channels hold the distances to its triangle's creases.
        let surface = pattern(in.uv, max(fwidth(in.uv), vec2(1e-5)), in.world_position.y);
        let pixel = max(fwidth(in.color.rgb), vec3(1e-5));
        let near = saturate((0.05 - in.color.rgb) / pixel + 0.5) * saturate(0.07 / pixel);
        let trimmed = mix(surface, vec3(1.0), 0.45 * max(near.x, max(near.y, near.z)));
        colour = vec4(trimmed * light(in, normal), 1.0);
        if paint.colour.a < 1.0 {
            let rung = stripes(in.world_position.y / RUNG_PITCH, 0.05) * (1.0 - abs(normal.y));
            colour.a = paint.colour.a * max(rung, max(near.x, max(near.y, near.z)));
        }
#else
        colour = vec4(colour.rgb * light(in, normal) + 0.14 * rim * SKYLIGHT, 1.0);
#endif
    }
    let hazy = 1.0 - exp(-length(ray) * paint.haze.a);
    // Thin haze is warm, and only what is far takes the blue of the sky behind it.
    return vec4(mix(colour.rgb, mix(paint.haze.rgb, air(direction), sqrt(hazy)), hazy), colour.a);
}
