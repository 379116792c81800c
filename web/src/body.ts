// One thing in a world, and the options that describe it.

import { readPose } from "./exchange.js";
import { Pose, type RotationLike, type VectorLike } from "./math.js";
import type { World } from "./world.js";
import { writeRotation, writeVector } from "./write.js";

/** How a body moves by itself. Several kinds together add up. */
export interface Motion {
  /** To and fro, by `amplitude` each way, once in `period` seconds. */
  oscillate?: { amplitude: VectorLike; period: number };
  /** A steady turn about an axis through its origin. */
  spin?: { axis: VectorLike; degreesPerSecond: number };
  /** Seconds and offsets, from time 0 and back to the first offset. It repeats. */
  path?: readonly (readonly [seconds: number, offset: VectorLike])[];
  /** Seconds by which it is ahead. */
  phase?: number;
  /** Makes it a door or a lift, which waits to be triggered and then runs for this many seconds. */
  whenTriggered?: number;
}

/** What a shape does to the characters inside it, who pass through it. */
export interface Volume {
  /** The name in its `entered` and `left` events, of at most 23 bytes. */
  name: string;
  gravity?: VectorLike;
  /** Gravity toward a point in the body's own space, as on a planet. */
  gravityToward?: { point?: VectorLike; strength: number };
  /** A steady acceleration. */
  force?: VectorLike;
  /** The velocity that it sets on entering. */
  launch?: VectorLike;
  /** Where it puts the feet on entering. */
  teleport?: VectorLike;
  /** The direction to look along after the teleport. */
  facing?: VectorLike;
  water?: boolean;
  /** The velocity of the water. */
  current?: VectorLike;
  /** Whether the walls in it can be climbed. */
  ladder?: boolean;
  /** What a path is. */
  line?: "zipline" | "rail";
  /** The name of the door or lift that it sets off. */
  triggers?: string;
}

/** Where a body is, what it is like to touch, and how it moves. */
export interface BodyOptions {
  position?: VectorLike;
  rotation?: RotationLike;
  noWallRun?: boolean;
  noGrapple?: boolean;
  noMantle?: boolean;
  ladder?: boolean;
  /** A number of your own, which rays report. */
  tag?: number;
  /** The velocity at which it carries whoever stands on it. */
  conveyor?: VectorLike;
  /** The velocity at which it throws whoever stands on it. */
  launch?: VectorLike;
  /** The collision layers that it is on, one bit each. The default is 1. */
  layers?: number;
  motion?: Motion;
  /** Makes it a volume, in place of a solid. A mesh should then be closed. */
  volume?: Volume;
}

/** A solid or a volume in a {@link World}. */
export class Body {
  readonly name: string;
  /** @internal */
  readonly key: bigint;
  readonly #world: World;
  readonly #pose = new Pose();

  /** @internal */
  constructor(world: World, name: string, key: bigint, home?: VectorLike) {
    this.#world = world;
    this.name = name;
    this.key = key;
    Object.assign(this.#pose.position, home);
  }

  /** Where to draw it in this frame. */
  get pose(): Pose {
    if (this.#world.raw.show_body(this.key)) readPose(0, this.#pose);
    return this.#pose;
  }

  /** Says where it will be at the next tick. It carries and pushes characters on its way. */
  moveTo(position: VectorLike, rotation: RotationLike = this.pose.rotation): void {
    const raw = this.#world.raw;
    this.#mustExist();
    writeVector(0, "position", position);
    writeRotation(3, "rotation", rotation);
    raw.move_body(this.key);
  }

  /** Sets off a door or a lift. It returns false if that is still running, or is neither. */
  trigger(): boolean {
    this.#mustExist();
    return this.#world.raw.trigger(this.key);
  }

  /** Takes it out of the world. */
  remove(): void {
    if (!this.#exists()) return;
    this.#world.raw.remove(this.key);
    this.#world.bodies.delete(this.key);
  }

  #exists(): boolean {
    return this.#world.bodies.get(this.key) === this;
  }

  #mustExist(): void {
    if (!this.#exists()) throw new Error(`body "${this.name}" has been removed`);
  }
}
