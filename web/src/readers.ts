// The second WebAssembly module, which reads files. It is fetched when the first file is read.

import loadReaders from "../generated/readers.js";
import { bytes, type Bytes, object } from "./check.js";
import { loadModule, ready, sources } from "./wasm.js";

let loading: Promise<unknown> | undefined;

/** Waits until the functions of `generated/readers.js` may be called. */
export async function needReaders(): Promise<void> {
  ready();
  const source = sources.readers ?? new URL("../generated/readers_bg.wasm", import.meta.url);
  try {
    await (loading ??= loadModule(loadReaders, source));
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

/** The files that come along with another, by their paths relative to it. */
export type Files = Readonly<Record<string, Bytes>>;

export function mapOf(files: Files): Map<string, Uint8Array> {
  const given = Object.entries(object("files", files));
  return new Map(given.map(([path, file]) => [path, bytes(path, file)]));
}
