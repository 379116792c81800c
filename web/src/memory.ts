// What moves remember, as an object whose properties read and write the character's state.

import { finite, isObject, refuse } from "./check.js";
import { numbers, readVector } from "./exchange.js";
import { Vector, type VectorLike } from "./math.js";
import { writeVector } from "./write.js";

/** Values by name. A vector is changed by assigning a whole one. */
export type Memory = Record<string, number | boolean | VectorLike>;

/** The first number in the exchange says which of these follows. */
const [NUMBER, FLAG, VECTOR] = [0, 1, 2];

/** @internal */
export function writeValue(name: string, value: unknown): void {
  const into = numbers();
  if (typeof value === "boolean") {
    into[0] = FLAG;
    into[1] = Number(value);
  } else if (typeof value === "number") {
    into[0] = NUMBER;
    into[1] = finite(name, value);
  } else if (isObject(value)) {
    into[0] = VECTOR;
    writeVector(1, name, value as VectorLike);
  } else {
    refuse(name, "a number, a boolean or a vector", value);
  }
}

/** @internal `recall` leaves a value in the exchange, and `remember` takes one from it. */
export function memoryOf(
  names: readonly string[],
  recall: (name: string) => void,
  remember?: (name: string) => void,
): Memory {
  const memory = {};
  for (const name of names) {
    const vector = new Vector();
    Object.defineProperty(memory, name, {
      enumerable: true,
      get() {
        recall(name);
        const from = numbers();
        if (from[0] !== VECTOR) return from[0] === FLAG ? from[1] !== 0 : from[1];
        readVector(1, vector);
        return vector;
      },
      set(value: unknown) {
        if (!remember) throw new Error(`only a move or the server can change "${name}"`);
        writeValue(name, value);
        remember(name);
      },
    });
  }
  return Object.freeze(memory);
}
