// Tunings. An object has the keys of a tuning file.

import { RawTuning } from "../generated/freerun.js";
import { read_tuning } from "../generated/readers.js";
import { bytes, type Bytes, json, object, only, text } from "./check.js";
import type { VectorLike } from "./math.js";
import { type Files, mapOf, needReaders } from "./readers.js";
import { Handle, ready } from "./wasm.js";

/** A value in a tuning file. A curve is a list of `[x, y]`. */
export type TuningValue =
  number | boolean | string | VectorLike | readonly TuningValue[] | TuningTable;

/** The keys of a tuning file, such as `{ preset: "parkour", walk: { speed: 7 } }`. */
export interface TuningTable {
  readonly [key: string]: TuningValue | undefined;
}

/** A tuning, the name of a preset, or what differs from one. */
export type TuningLike = Tuning | string | TuningTable;

/** The numbers and curves that give movement its feel. It has been checked, and never changes. */
export class Tuning {
  readonly #handle: Handle<RawTuning>;

  /** The names of the presets. */
  static get presets(): string[] {
    ready();
    return RawTuning.presets();
  }

  /** Reads a tuning file. `name` is for its errors, and `files` are any that its presets or clips name. */
  static async fromFile(
    name: string,
    contents: Bytes,
    options: { files?: Files } = {},
  ): Promise<Tuning> {
    await needReaders();
    const { files = {} } = only("options", options, ["files"]);
    const [path, file] = [text("a file's name", name), bytes("a tuning's contents", contents)];
    return new Tuning(RawTuning.of_bytes(read_tuning(path, file, mapOf(files))));
  }

  constructor(source?: string | TuningTable);
  /** @internal */
  constructor(source: RawTuning);
  constructor(source: string | TuningTable | RawTuning = {}) {
    this.#handle = new Handle("tuning", () => {
      if (source instanceof RawTuning) return source;
      const table = typeof source === "string" ? { preset: source } : object("a tuning", source);
      const { preset = "default", ...keys } = table;
      return RawTuning.of_table(text("preset", preset), json("a tuning", keys));
    });
  }

  /** @internal */
  get raw(): RawTuning {
    return this.#handle.raw;
  }

  /** The value of a key, such as `walk.speed`. */
  get(key: string): TuningValue {
    const value = this.raw.get(text("key", key));
    if (value === undefined) throw new Error(`"${key}" is not a tuning key`);
    return JSON.parse(value) as TuningValue;
  }
}

/** @internal */
export function tuningOf(source: TuningLike): Tuning {
  return source instanceof Tuning ? source : new Tuning(source);
}
