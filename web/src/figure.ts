// What can be seen of a character, whether it is simulated here or on a server.

import { RawFigure } from "../generated/freerun.js";
import { finite, text } from "./check.js";
import { Cues, Status } from "./cues.js";
import { numbers, readName, readPose, readVector } from "./exchange.js";
import { Pose, Vector } from "./math.js";
import { type Memory, memoryOf } from "./memory.js";
import { Script } from "./script.js";
import { Handle } from "./wasm.js";
import type { World } from "./world.js";

const MOTION_LENGTH = 9;

/** A character as it is seen. Its fields are overwritten in place. */
export class Figure {
  /** Where the feet are. For a character of your own that is at the latest tick, so draw by `cues`. */
  readonly position = new Vector();
  readonly velocity = new Vector();
  /** The move that is in charge, such as `walk`, `air` or `wall_run`. */
  mode = "";
  grounded = false;
  /** The capsule's height. */
  height = 0;
  /** All 0 for another player. */
  readonly status = new Status();
  readonly cues = new Cues();
  /** What your own moves remember. Of another player, only what is `shown` can be read. */
  readonly memory: Memory;

  /** @internal */
  readonly figure = new Handle("character", () => RawFigure.empty());
  /** @internal */
  world: World;
  readonly #camera = new Pose();

  /** @internal */
  constructor(world: World, memory?: Memory) {
    this.world = world;
    this.memory =
      memory ??
      memoryOf(Script.current.memory, (name) => {
        this.figure.raw.recall(name);
      });
  }

  /** How much of any mode or clip to show, from 0 to 1. */
  weight(name: string): number {
    this.figure.raw.weight(text("name", name));
    return numbers()[0];
  }

  /** The third-person camera, drawn in so that a ball of this radius round it stays out of walls. */
  chaseCamera(radius = 0.2): Pose {
    const raw = this.figure.raw;
    numbers()[0] = finite("radius", radius);
    raw.chase_camera(this.world.raw);
    readPose(0, this.#camera);
    return this.#camera;
  }

  /** @internal */
  readMotion(): void {
    readVector(0, this.position);
    readVector(3, this.velocity);
    this.mode = readName(6);
    const from = numbers();
    this.grounded = from[7] !== 0;
    this.height = from[8];
  }

  /** @internal */
  readFrame(): void {
    this.readMotion();
    this.cues.read(this.status.read(MOTION_LENGTH));
  }
}
