// Loads the WebAssembly module, and guards every way into it.

import loadMain from "../generated/freerun.js";
import { messageOf, only } from "./check.js";
import { attach } from "./exchange.js";

/** Where the `.wasm` file is, or the file itself. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** The little of Node that loading needs. Importing it by name would upset bundlers. */
interface NodeGlobals {
  process?: {
    getBuiltinModule?(name: "fs/promises"): { readFile(url: URL): Promise<BufferSource> };
  };
}

let loading: Promise<{ memory: WebAssembly.Memory }> | undefined;
let loaded = false;
let inMove = false;

/** Where the package's two `.wasm` files are, if not beside its JavaScript. */
export interface WasmSources {
  /** `freerun/freerun.wasm`, which moves characters. */
  main?: WasmSource;
  /** `freerun/readers.wasm`, which is needed only to read level and tuning files. */
  readers?: WasmSource;
}

/** @internal */
export let sources: WasmSources = {};

/** Loads the WebAssembly. Wait for it once, before anything else. */
export async function init(where: WasmSources = {}): Promise<void> {
  if (!loading) {
    sources = only("init's argument", where, ["main", "readers"]);
    const source = sources.main ?? new URL("../generated/freerun_bg.wasm", import.meta.url);
    loading = loadModule(loadMain, source);
  }
  try {
    attach((await loading).memory);
    loaded = true;
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

/** @internal */
export async function loadModule<Exports>(
  load: (options: { module_or_path: WasmSource }) => Promise<Exports>,
  source: WasmSource,
): Promise<Exports> {
  try {
    return await load({ module_or_path: await readIfLocal(source) });
  } catch (cause) {
    throw new Error(`Freerun's WebAssembly could not be loaded: ${messageOf(cause)}`, { cause });
  }
}

/** Node's `fetch` does not read files. */
async function readIfLocal(source: WasmSource): Promise<WasmSource> {
  if (!(source instanceof URL) || source.protocol !== "file:") return source;
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs/promises");
  return files ? files.readFile(source) : source;
}

/** @internal Fails unless the module may be called now. */
export function ready(): void {
  if (!loaded) throw new Error("Freerun is not loaded yet: await init() first");
  if (inMove) throw new Error("a move may use only the character that it is given");
}

/** @internal While a move runs, the step has everything else borrowed. */
export function setInMove(value: boolean): void {
  inMove = value;
}

/** @internal Something in the module's memory. It is freed when it is collected, or sooner by hand. */
export class Handle<Raw extends { free(): void }> {
  readonly #what: string;
  #raw: Raw | undefined;

  constructor(what: string, make: () => Raw) {
    ready();
    this.#what = what;
    this.#raw = make();
  }

  get raw(): Raw {
    ready();
    if (this.#raw === undefined) throw new Error(`this ${this.#what} has been freed`);
    return this.#raw;
  }

  free(): void {
    ready();
    this.#raw?.free();
    this.#raw = undefined;
  }
}
