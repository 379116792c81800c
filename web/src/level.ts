// Levels: worlds that come from a file or are built in, with their meshes and places to start.

import { built_in_level, type RawLevel, RawWorld } from "../generated/freerun.js";
import { buffer_paths, type RawLevel as ReadLevel, read_level } from "../generated/readers.js";
import { Body } from "./body.js";
import { bytes, type Bytes, isPrimitive, json, messageOf, object, text } from "./check.js";
import { type Triple, type Vector, type VectorLike, vectorOf } from "./math.js";
import { type Files, mapOf, needReaders } from "./readers.js";
import { ready } from "./wasm.js";
import { World } from "./world.js";

/** How a level file is read. */
export interface LevelOptions {
  /** The metres in one unit of the file. */
  scale?: number;
  /** The axis that points up in the file. */
  up?: "y" | "z";
  /** Where the feet start, in place of the file's spawn points. */
  spawn?: VectorLike;
  /** The buffers that a `.gltf` file refers to, by their paths relative to it. */
  files?: Files;
}

/** Somewhere to stand: a spawn point, or a station at which to try a move. */
export interface Place {
  readonly name: string;
  /** What to try at a station. */
  readonly hint: string;
  /** Where the feet go. */
  readonly position: Vector;
  /** Degrees to the left of -Z. */
  readonly yaw: number;
}

/** One mesh of a level, to draw at `body.pose`. */
export interface Part {
  readonly body: Body;
  /** x, y and z of each vertex. A zipline or a rail has only these, as the points of its path. */
  readonly vertices: Float32Array;
  /** Three for each triangle, counter-clockwise from outside. */
  readonly indices: Uint32Array;
  /** What it is for, to choose a look by. Most parts of a file are `plain`. */
  readonly purpose:
    | "plain"
    | "ground"
    | "floor"
    | "stairs"
    | "ledge"
    | "ladder"
    | "roof"
    | "wall"
    | "slope"
    | "anchor"
    | "rock"
    | "structure"
    | "platform"
    | "conveyor"
    | "launch_pad"
    | "water";
  /** The main thing that it does, if it is a volume. */
  readonly volume:
    | "water"
    | "ladder"
    | "zipline"
    | "rail"
    | "teleport"
    | "launch"
    | "force"
    | "gravity"
    | "trigger"
    | null;
  /** Its colour as linear red, green, blue and alpha, if it has one. */
  readonly colour: readonly [number, number, number, number] | null;
  readonly solid: boolean;
  readonly visible: boolean;
  readonly moves: boolean;
}

type RawPlace = Omit<Place, "position"> & { position: Triple };

interface Description {
  parts: (Omit<Part, "body" | "vertices" | "indices"> &
    Omit<RawPlace, "hint" | "yaw"> & { key: string })[];
  spawns: RawPlace[];
  stations: RawPlace[];
  warnings: string[];
  min: Triple;
  max: Triple;
}

/** A world that was read from a `.glb`, `.gltf`, `.obj` or `.map` file, or is built in. */
export class Level extends World {
  readonly parts: readonly Part[];
  /** There is at least one: a file with none gets one on its floor. */
  readonly spawns: readonly Place[];
  /** Only the built-in levels have any. */
  readonly stations: readonly Place[];
  /** What was odd about the file, but did not stop it from loading. */
  readonly warnings: readonly string[];
  /** The corners of the box around all parts. */
  readonly bounds: { readonly min: Vector; readonly max: Vector };

  /** `course` is laid out for the `default` preset, and `harbour` for `parkour`. */
  static builtIn(name: "course" | "harbour"): Level {
    ready();
    const raw = built_in_level(text("a level's name", name));
    return new Level(raw, () => RawWorld.of_built_in(raw));
  }

  /** Reads a file. The extension of `name` gives its format. */
  static async fromFile(name: string, contents: Bytes, options: LevelOptions = {}): Promise<Level> {
    await needReaders();
    const { files = {}, ...reading } = object("options", options);
    const [path, file] = [text("a file's name", name), bytes("a level's contents", contents)];
    const raw = read_level(path, file, mapOf(files), json("options", reading));
    return new Level(raw, () => copyWorld(raw));
  }

  /** Fetches a file, and the buffers that it refers to. */
  static async load(url: string | URL, options: LevelOptions = {}): Promise<Level> {
    const [{ contents, address }] = await Promise.all([download(url), needReaders()]);
    const name = address.pathname.slice(address.pathname.lastIndexOf("/") + 1);
    const files = { ...object("options", options).files };
    for (const path of buffer_paths(name, contents)) {
      const encoded = path.split("/").map(encodeURIComponent).join("/");
      files[path] ??= (await download(new URL(encoded, address))).contents;
    }
    return Level.fromFile(name, contents, { ...options, files });
  }

  private constructor(raw: RawLevel | ReadLevel, takeWorld: () => RawWorld) {
    if (isPrimitive(raw)) throw new Error("use Level.builtIn, fromFile or load");
    const { parts, spawns, stations, warnings, min, max } = JSON.parse(
      raw.describe(),
    ) as Description;
    const meshes = parts.map((_, at) => ({ vertices: raw.vertices(at), indices: raw.indices(at) }));
    super(takeWorld());
    this.parts = parts.map(({ name, key, position, ...part }, at) => {
      const body = new Body(this, name, BigInt(key), vectorOf(position));
      this.bodies.set(body.key, body);
      return { ...part, ...meshes[at], body };
    });
    const placeOf = (place: RawPlace) => ({ ...place, position: vectorOf(place.position) });
    this.spawns = spawns.map(placeOf);
    this.stations = stations.map(placeOf);
    this.warnings = warnings;
    this.bounds = { min: vectorOf(min), max: vectorOf(max) };
  }
}

/** The two modules share no memory, so a level that was read crosses as bytes. */
function copyWorld(raw: ReadLevel): RawWorld {
  const bodies = raw.bodies();
  raw.free();
  return RawWorld.of_bodies(bodies);
}

async function download(url: string | URL): Promise<{ contents: Uint8Array; address: URL }> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const contents = new Uint8Array(await response.arrayBuffer());
    return { contents, address: new URL(response.url) };
  } catch (cause) {
    throw new Error(`${String(url)} could not be fetched: ${messageOf(cause)}`, { cause });
  }
}
