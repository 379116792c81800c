// The character as a move sees it, in the middle of a tick.

import * as wasm from "../generated/freerun.js";
import { finite, text } from "./check.js";
import { checkEffect, type Effect } from "./effect.js";
import { numbers, readName, readVector } from "./exchange.js";
import type { Button } from "./input.js";
import { Vector, type VectorLike } from "./math.js";
import { type Memory, memoryOf } from "./memory.js";
import { type Hit, hitOf, type RawHit } from "./reports.js";
import type { World } from "./world.js";
import { writeRay, writeVector } from "./write.js";

let world: World | undefined;

/** @internal Says which world's bodies the hits of this step are on. */
export function setWorld(stepped: World | undefined): void {
  world = stepped;
}

/** What a move reads and does. It works only while the move is running. */
export class Actor<M = Memory> {
  /** Where the feet are. */
  readonly position = new Vector();
  /** The velocity, relative to whatever it rides. Change it with `setVelocity`. */
  readonly velocity = new Vector();
  /** The unit vector from the feet to the head, which need not be +Y. */
  readonly up = new Vector();
  /** The level direction that the player looks along. */
  readonly forward = new Vector();
  /** The direction that the player looks along. */
  readonly look = new Vector();
  /** The stick as a level direction in the world, at most 1 long. */
  readonly wish = new Vector();
  mode = "";
  grounded = false;
  height = 0;
  /** The length of a tick, in seconds. */
  dt = 0;
  /** The tick that is being stepped to. */
  tick = 0;
  /** Everything that a move remembers goes here, so that it is saved and predicted. */
  readonly memory: M;

  /** @internal */
  constructor(names: readonly string[]) {
    this.memory = memoryOf(names, wasm.act_recall, wasm.act_remember) as M;
  }

  held(button: Button): boolean {
    return wasm.act_held(text("button", button));
  }

  /** Whether a button went down in this tick. */
  pressed(button: Button): boolean {
    return wasm.act_pressed(text("button", button));
  }

  setVelocity(velocity: VectorLike): void {
    writeVector(0, "velocity", velocity);
    wasm.act_set_velocity();
    this.sense();
  }

  /** Leaves the ground with this velocity, on top of that of whatever it rode. */
  launch(velocity: VectorLike): void {
    writeVector(0, "velocity", velocity);
    wasm.act_launch();
    this.sense();
  }

  /**
   * Moves off the ground, and may land. What is blocked is taken out of the velocity, in the way that
   * `response` names. It returns whether it met a wall.
   */
  travel(
    displacement: VectorLike,
    response: "upright" | "glancing" | "skimming" | "climbing" = "upright",
  ): boolean {
    writeVector(0, "displacement", displacement);
    const blocked = wasm.act_travel(text("response", response));
    this.sense();
    return blocked;
  }

  /** Moves along the ground, up and down stairs. It returns whether it met a wall. */
  stride(displacement: VectorLike): boolean {
    writeVector(0, "displacement", displacement);
    const blocked = wasm.act_stride();
    this.sense();
    return blocked;
  }

  /** Falls and steers for one tick, as the `air` mode does. */
  moveInAir(): void {
    wasm.act_move_in_air();
    this.sense();
  }

  /** Walks for one tick, as the `walk` mode does. */
  moveOnGround(): void {
    wasm.act_move_on_ground();
    this.sense();
  }

  /** Lowers the capsule, or raises it if there is room. */
  crouch(low = true): void {
    wasm.act_crouch(low);
    this.sense();
  }

  /** Multiplies the walking speeds for this tick. Call it from `prepare`. */
  scaleSpeed(factor: number): void {
    numbers()[0] = finite("factor", factor);
    wasm.act_scale_speed();
  }

  /** Applies an effect at once. */
  apply(effect: Effect): void {
    const { kind, name, numbers } = checkEffect(effect);
    wasm.act_apply(kind, name, numbers);
    this.sense();
  }

  /** Raises an event of kind `game`. */
  emit(name: string, value = 0): void {
    wasm.act_emit(text("name", name), finite("value", value));
  }

  /** The first solid along a ray. */
  castRay(origin: VectorLike, direction: VectorLike, length: number): Hit | undefined {
    writeRay(origin, direction, length);
    const hit = wasm.act_cast_ray();
    return hit === undefined ? undefined : hitOf(JSON.parse(hit) as RawHit, world);
  }

  /** The surfaces within `reach` metres of the capsule. */
  nearby(reach: number): Hit[] {
    const hits = JSON.parse(wasm.act_nearby(finite("reach", reach))) as RawHit[];
    return hits.map((hit) => hitOf(hit, world));
  }

  /** @internal */
  sense(): void {
    wasm.act_sense();
    readVector(0, this.position);
    readVector(3, this.velocity);
    readVector(6, this.up);
    readVector(9, this.forward);
    readVector(12, this.look);
    readVector(15, this.wish);
    this.mode = readName(18);
    const from = numbers();
    this.grounded = from[19] !== 0;
    this.height = from[20];
    this.dt = from[21];
    this.tick = from[22];
  }
}
