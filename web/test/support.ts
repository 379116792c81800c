// What the tests in Node share.

import assert from "node:assert/strict";
import { init, Simulation, type TuningLike, type Vector, World } from "freerun";

await init();

/** A world whose floor is at a height of 0. */
export function floor(): World {
  const world = new World();
  world.addBox("floor", [400, 1, 400], { position: [0, -0.5, 0] });
  return world;
}

/** A character that has settled at the origin. */
export function standing(world = floor(), tuning: TuningLike = "default") {
  const simulation = new Simulation(world, { tuning });
  const player = simulation.spawn({ position: [0, 0, 0] });
  simulation.step(2);
  return { world, simulation, player };
}

export function near(actual: number, expected: number, within = 0.002): void {
  assert.ok(
    Math.abs(actual - expected) <= within,
    `${actual} is not within ${within} of ${expected}`,
  );
}

export function at({ x, y, z }: Vector, expected: number[], within?: number): void {
  [x, y, z].forEach((actual, axis) => near(actual, expected[axis], within));
}
