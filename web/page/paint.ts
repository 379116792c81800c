// How a level looks. A colour says what a thing is for, as it does in the native playground.

import type { Part } from "freerun";
import { Color, DoubleSide, type Material, MeshBasicMaterial, MeshLambertMaterial } from "three";

export const HAZE = 0xe9dfd8;
export const ORANGE = 0xff6a3d;
export const [YELLOW, VIOLET, GREEN, PINK] = [0xf6c445, 0x9b7bea, 0x62c66b, 0xf0569b];
const [CHALK, BLUE] = [0xdcdad6, 0x1c86b0];

const SOLIDS: Partial<Record<Part["purpose"], number>> = {
  ground: 0xd2b48e,
  rock: 0xc0805c,
  structure: 0x76839a,
  wall: 0x2cb5c4,
  ledge: YELLOW,
  ladder: YELLOW,
  roof: VIOLET,
  slope: VIOLET,
  anchor: ORANGE,
  conveyor: GREEN,
  launch_pad: PINK,
  water: BLUE,
};

const VOLUMES: Record<NonNullable<Part["volume"]>, number> = {
  water: BLUE,
  ladder: YELLOW,
  zipline: ORANGE,
  rail: VIOLET,
  teleport: 0x5fd0ff,
  launch: PINK,
  force: GREEN,
  gravity: VIOLET,
  trigger: CHALK,
};

export function colourOf({ volume, purpose, colour, moves }: Part): Color {
  const meaning = volume ? VOLUMES[volume] : SOLIDS[purpose];
  if (meaning === undefined && colour) return new Color().fromArray(colour);
  return new Color(meaning ?? (moves ? GREEN : CHALK));
}

/** Seconds, for the ripples. */
export const clock = { value: 0 };

/** A lit material whose colour is multiplied by `shade`: GLSL that reads the point `p` on the face. */
function patterned(shade: string, opacity = 1): Material {
  const material = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide, opacity });
  material.transparent = opacity < 1;
  material.customProgramCacheKey = () => shade;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = clock;
    shader.vertexShader = `varying vec2 p;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      `$&
       vec3 n = abs(normal);
       p = n.y > 0.5 ? position.xz : n.x > n.z ? position.zy : position.xy;`,
    );
    shader.fragmentShader = `varying vec2 p;
      uniform float time;
      // How much of a pixel is on a line at each whole number. Lines fade before they would shimmer.
      float lines(vec2 at, float width) {
        vec2 pixel = fwidth(at) + 1e-5;
        vec2 on = clamp((width - abs(fract(at + 0.5) - 0.5)) / pixel + 0.5, 0.0, 1.0);
        return max(on.x, on.y) * (1.0 - smoothstep(0.03, 0.2, max(pixel.x, pixel.y)));
      }
      ${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&\ndiffuseColor.rgb *= ${shade};`,
    );
  };
  return material;
}

/** Lines every metre and every five give a sense of speed and size. */
export const GRID = patterned("1.0 - 0.13 * lines(p, 0.012) - 0.2 * lines(p / 5.0, 0.005)");
export const RUNGS = patterned("1.0 - 0.6 * lines(vec2(0.5, p.y / 0.3), 0.14)");
export const WATER = patterned(
  `1.0 + 0.22 * (1.0 - smoothstep(0.3, 2.5, length(fwidth(p))))
    * sin(p.x * 0.9 + time + 1.7 * sin(p.y * 0.53 + time * 0.6))
    * sin(p.y * 1.3 - time * 0.8 + 1.9 * sin(p.x * 0.37))`,
  0.8,
);
export const FIELD = new MeshBasicMaterial({
  vertexColors: true,
  side: DoubleSide,
  transparent: true,
  opacity: 0.22,
  depthWrite: false,
});
