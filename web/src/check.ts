// Checks on arguments. WebAssembly would take `undefined` for 0, and a number for a string's address.

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === "function") return "a function";
  return isObject(value) ? "an object" : String(value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** For an argument whose declared type says that it cannot be anything but an object. */
export function isPrimitive(value: unknown): boolean {
  return !isObject(value);
}

export function refuse(subject: string, wanted: string, value: unknown): never {
  throw new Error(`${subject} must be ${wanted}, not ${describe(value)}`);
}

export function finite(subject: string, value: unknown): number {
  return Number.isFinite(value) ? (value as number) : refuse(subject, "a finite number", value);
}

export function whole(subject: string, value: unknown): number {
  const fits = typeof value === "number" && value >>> 0 === value;
  return fits ? value : refuse(subject, "a whole number from 0 to 4294967295", value);
}

export function text(subject: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(subject, "a string", value);
}

export function object<T>(subject: string, value: T): T {
  return isObject(value) && !Array.isArray(value) ? value : refuse(subject, "an object", value);
}

export function list<T>(subject: string, value: readonly T[]): readonly T[] {
  return Array.isArray(value) ? (value as readonly T[]) : refuse(subject, "an array", value);
}

/** Fails if an object has a key that is not among those known. */
export function only<T extends object>(subject: string, value: T, known: readonly string[]): T {
  const stray = Object.keys(object(subject, value)).find((key) => !known.includes(key));
  if (stray === undefined) return value;
  throw new Error(`${stray} is not an option: there are ${known.join(", ")}`);
}

/** A file's contents, however they were read. */
export type Bytes = string | ArrayBuffer | ArrayBufferView;

export function bytes(subject: string, value: Bytes): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) refuse(subject, "bytes or text", value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/** A vector or a rotation of any library's as an array, and anything else as it is. */
export function plain(value: unknown): unknown {
  if (!isObject(value) || !("x" in value && "y" in value && "z" in value)) return value;
  return "w" in value ? [value.x, value.y, value.z, value.w] : [value.x, value.y, value.z];
}

/** Options as JSON for the module, which checks their names and types. */
export function json(subject: string, options: object): string {
  let option = subject;
  return JSON.stringify(object(subject, options), function (this: unknown, key, value: unknown) {
    if (!Array.isArray(this)) option = key;
    return typeof value === "number" ? finite(option, value) : plain(value);
  });
}

/** Says in any error what was being done. */
export function about<T>(subject: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new Error(`${subject}: ${messageOf(cause)}`, { cause });
  }
}
