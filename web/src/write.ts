// Puts arguments in the exchange, checked.

import { finite, isPrimitive, refuse } from "./check.js";
import { numbers } from "./exchange.js";
import type { RotationLike, VectorLike } from "./math.js";

function areFinite(a: unknown, b: unknown, c: unknown): boolean {
  return Number.isFinite(a) && Number.isFinite(b) && Number.isFinite(c);
}

export function writeVector(at: number, subject: string, vector: VectorLike): void {
  const into = numbers();
  if (isPrimitive(vector)) refuse(subject, "{ x, y, z } or three numbers", vector);
  if ("x" in vector && areFinite(vector.x, vector.y, vector.z)) {
    into[at] = vector.x;
    into[at + 1] = vector.y;
    into[at + 2] = vector.z;
  } else if ("length" in vector && areFinite(vector[0], vector[1], vector[2])) {
    into[at] = vector[0];
    into[at + 1] = vector[1];
    into[at + 2] = vector[2];
  } else {
    throw new Error(`${subject} must have three finite numbers`);
  }
}

export function writeRotation(at: number, subject: string, rotation: RotationLike): void {
  writeVector(at, subject, rotation as VectorLike);
  numbers()[at + 3] = finite(subject, "w" in rotation ? rotation.w : rotation[3]);
}

export function writeRay(origin: VectorLike, direction: VectorLike, length: number): void {
  writeVector(0, "origin", origin);
  writeVector(3, "direction", direction);
  if (finite("length", length) < 0) refuse("length", "0 or more", length);
  numbers()[6] = length;
}
