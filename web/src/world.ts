// What characters collide with.

import { RawWorld } from "../generated/freerun.js";
import { Body, type BodyOptions } from "./body.js";
import { about, finite, json, list, refuse, text, whole } from "./check.js";
import { numbers } from "./exchange.js";
import type { VectorLike } from "./math.js";
import { hashText, type Hit, hitOf, type RawHit } from "./reports.js";
import { Handle } from "./wasm.js";
import { writeRay, writeVector } from "./write.js";

const ALL_LAYERS = 0xffffffff;

/** Solids and volumes, in metres. Each has a name of its own, which is how two machines agree on it. */
export class World {
  /** @internal */
  readonly bodies = new Map<bigint, Body>();
  readonly #handle: Handle<RawWorld>;

  /** An empty world. */
  constructor();
  /** @internal */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- This one is not published.
  constructor(raw: RawWorld);
  constructor(raw?: RawWorld) {
    if (raw !== undefined && !(raw instanceof RawWorld))
      refuse("a world's argument", "absent", raw);
    this.#handle = new Handle("world", () => raw ?? RawWorld.empty());
  }

  /** @internal */
  get raw(): RawWorld {
    return this.#handle.raw;
  }

  /**
   * Adds triangles. `vertices` has x, y and z for each vertex, and `indices` three for each triangle.
   * Without `indices`, every three vertices are a triangle.
   */
  addMesh(
    name: string,
    vertices: ArrayLike<number>,
    indices?: ArrayLike<number> | null,
    options: BodyOptions = {},
  ): Body {
    return this.#add(name, options, (raw, json) => {
      const points = Float32Array.from(inThrees("vertices", vertices), (n) =>
        finite("a vertex", n),
      );
      const listed = indices ?? new Uint32Array(points.length / 3).map((_, index) => index);
      const subject = indices ? "indices" : "vertices without indices";
      const corners = Uint32Array.from(inThrees(subject, listed), (n) => whole("an index", n));
      return raw.add_mesh(name, points, corners, json);
    });
  }

  /** Adds a box of this whole size, centred on its position. */
  addBox(name: string, size: VectorLike, options: BodyOptions = {}): Body {
    return this.#add(name, options, (raw, json) => {
      writeVector(0, "size", size);
      return raw.add_box(name, json);
    });
  }

  addSphere(name: string, radius: number, options: BodyOptions = {}): Body {
    return this.#add(name, options, (raw, json) =>
      raw.add_sphere(name, finite("radius", radius), json),
    );
  }

  /** Adds straight pieces through two or more points: a zipline or a rail, by `volume.line`. */
  addPath(name: string, points: readonly VectorLike[], options: BodyOptions = {}): Body {
    return this.#add(name, options, (raw, json) => {
      const flat = list("points", points).flatMap((point) => {
        writeVector(0, "a point", point);
        return [...numbers().subarray(0, 3)];
      });
      return raw.add_path(name, Float32Array.from(flat), json);
    });
  }

  /** The first solid along a ray, as of the latest tick. */
  castRay(
    origin: VectorLike,
    direction: VectorLike,
    length: number,
    layers = ALL_LAYERS,
  ): Hit | undefined {
    const raw = this.raw;
    writeRay(origin, direction, length);
    const hit = raw.cast_ray(whole("layers", layers));
    return hit === undefined ? undefined : hitOf(JSON.parse(hit) as RawHit, this);
  }

  /** The world's identity, as `freerun level` prints it. A server refuses a client with another. */
  hash(): string {
    return hashText(this.raw.hash());
  }

  /** Gives back its memory now, without waiting for the garbage collector. */
  free(): void {
    this.#handle.free();
  }

  #add(name: string, options: BodyOptions, add: (raw: RawWorld, json: string) => bigint): Body {
    const subject = `body "${text("a body's name", name)}"`;
    const key = about(subject, () => add(this.raw, json("options", options)));
    const body = new Body(this, name, key);
    this.bodies.set(key, body);
    return body;
  }
}

function inThrees(subject: string, values: ArrayLike<number>): ArrayLike<number> {
  const isList = Array.isArray(values) || ArrayBuffer.isView(values);
  if (!isList) refuse(subject, "an array of numbers", values);
  if (values.length % 3 === 0) return values;
  throw new Error(`${subject} must come in threes, and there are ${values.length}`);
}

/** @internal */
export function checkWorld(world: World): World {
  return world instanceof World ? world : refuse("world", "a World or a Level", world);
}
