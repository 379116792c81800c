// The numbers that JavaScript and WebAssembly read and write in place.
//
// A fraction that is passed to a function may be put on the heap. So whatever runs in every frame
// passes offsets and objects, and copies the numbers straight between those and this array.

import { exchange_address, name_at } from "../generated/freerun.js";
import type { Pose, Vector } from "./math.js";

/** `exchange.rs` has the same. */
const LENGTH = 128;

let memory: WebAssembly.Memory;
let view = new Float64Array(0);
const names: string[] = [];

export function attach(loaded: WebAssembly.Memory): void {
  memory = loaded;
}

/** Ask again after each call into the module: a view is emptied when the memory grows. */
export function numbers(): Float64Array {
  if (view.length === 0) view = new Float64Array(memory.buffer, exchange_address(), LENGTH);
  return view;
}

export function nameOf(index: number): string {
  while (names.length <= index) names.push(name_at(names.length));
  return names[index];
}

export function readName(at: number): string {
  return nameOf(numbers()[at] | 0);
}

export function readVector(at: number, into: Vector): void {
  const from = numbers();
  into.x = from[at];
  into.y = from[at + 1];
  into.z = from[at + 2];
}

export function readPose(at: number, into: Pose): void {
  const from = numbers();
  readVector(at, into.position);
  into.rotation.x = from[at + 3];
  into.rotation.y = from[at + 4];
  into.rotation.z = from[at + 5];
  into.rotation.w = from[at + 6];
}
