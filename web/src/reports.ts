// What the module reports as JSON: events and hits.

import type { Body } from "./body.js";
import { type Triple, type Vector, vectorOf } from "./math.js";
import type { World } from "./world.js";

/** Something that a character did in a tick. The fields that its kind does not have are empty or 0. */
export interface CharacterEvent {
  /** `game` is what a move of your own emitted. */
  readonly kind:
    | "started"
    | "ended"
    | "refused"
    | "take_off"
    | "apex"
    | "landed"
    | "impact"
    | "crushed"
    | "teleported"
    | "entered"
    | "left"
    | "triggered"
    | "game";
  /** The move, the volume, or the name that was emitted. */
  readonly name: string;
  /** Why a move started, ended, was refused or took off. */
  readonly reason: string;
  /** The speed of a landing or an impact, or the value that was emitted. */
  readonly value: number;
  /** The direction out of what an impact was with. */
  readonly normal: Vector;
  /** Whether that can be stood on. */
  readonly walkable: boolean;
  /** The volume, the door, or what crushes. */
  readonly body: Body | undefined;
}

/** A point on a surface. */
export interface Hit {
  /** It is absent for another character, and for a body that a server added. */
  readonly body: Body | undefined;
  /** How far it is along the ray, or from the capsule. */
  readonly distance: number;
  readonly point: Vector;
  /** The direction out of the surface. */
  readonly normal: Vector;
  /** The body's `tag`. */
  readonly tag: number;
}

type Raw<T> = {
  [K in keyof T]: K extends "body" ? string | null : T[K] extends Vector ? Triple : T[K];
};
/** @internal */
export type RawEvent = Raw<CharacterEvent>;
/** @internal */
export type RawHit = Raw<Hit>;

/** @internal One list for every frame in which nothing happens. */
export const NO_EVENTS: readonly never[] = Object.freeze([]);

function bodyOf(key: string | null, world: World | undefined): Body | undefined {
  return key === null ? undefined : world?.bodies.get(BigInt(key));
}

/** @internal */
export function eventOf(raw: RawEvent, world: World): CharacterEvent {
  return { ...raw, normal: vectorOf(raw.normal), body: bodyOf(raw.body, world) };
}

/** @internal */
export function hitOf(raw: RawHit, world: World | undefined): Hit {
  const [point, normal] = [vectorOf(raw.point), vectorOf(raw.normal)];
  return { ...raw, point, normal, body: bodyOf(raw.body, world) };
}

/** @internal */
export function hashText(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}
