// The workload through the package's public API: setting input, stepping and reading each position.

import { type Level, Simulation } from "freerun";
import { ABYSS, type Contender, type Order, TICK_RATE, TICKS } from "./workload.js";

export function freerun(level: Level, orders: Order[][]): Contender {
  return () => {
    const simulation = new Simulation(level, { tuning: "platformer", tickRate: TICK_RATE });
    const walkers = orders.map(() => simulation.spawn({ position: level.spawns[0].position }));
    const start = walkers[0].save();
    const totals = { distance: 0, grounded: 0 };
    for (let tick = 0; tick < TICKS; tick++) {
      for (let index = 0; index < walkers.length; index++) {
        const { input } = walkers[index];
        input.forward = 1;
        input.yaw = orders[index][tick].yaw;
        input.hold("jump", orders[index][tick].jump);
      }
      simulation.step();
      for (const walker of walkers) {
        const { position, velocity } = walker;
        totals.distance += Math.sqrt(velocity.x ** 2 + velocity.z ** 2) / TICK_RATE;
        totals.grounded += Number(walker.grounded);
        if (position.y < level.bounds.min.y - ABYSS) walker.restore(start);
      }
    }
    simulation.free();
    return totals;
  };
}
