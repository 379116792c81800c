// The workload on Rapier's `KinematicCharacterController`, set up as in the native benchmark.

import RAPIER from "@dimforge/rapier3d-compat";
import type { Level } from "freerun";
import { ABYSS, type Contender, type Order, TICK_RATE, TICKS } from "./workload.js";

/** The `platformer` preset's numbers. */
const [RADIUS, HEIGHT, STEP, SLOPE] = [0.35, 1.8, 0.4, Math.PI / 4];
const [SPEED, ON_GROUND, IN_AIR, TAKE_OFF, GRAVITY] = [6, 60, 15, 6.86, 20];
const DT = 1 / TICK_RATE;
const START = { x: 0, y: HEIGHT / 2, z: 0 };
/** The walkers are in group 2 and meet only group 1, which is the level's. */
const [LEVEL_GROUPS, WALKER_GROUPS] = [0x0001_0002, 0x0002_0001];

await RAPIER.init();

/** The solid parts as one mesh. Rapier works in 32 bits, so the spawn point becomes the origin. */
function colliderOf(level: Level): RAPIER.ColliderDesc {
  const origin = level.spawns[0].position;
  const vertices: number[] = [];
  for (const { body, vertices: own, indices } of level.parts.filter(
    (part) => part.solid && !part.moves,
  )) {
    const { x, y, z } = body.pose.position;
    const shift = [x - origin.x, y - origin.y, z - origin.z];
    for (const index of indices)
      vertices.push(...shift.map((by, axis) => own[3 * index + axis] + by));
  }
  const indices = new Uint32Array(vertices.length / 3).map((_, index) => index);
  const { MERGE_DUPLICATE_VERTICES, DELETE_DEGENERATE_TRIANGLES } = RAPIER.TriMeshFlags;
  const flags: RAPIER.TriMeshFlags = MERGE_DUPLICATE_VERTICES | DELETE_DEGENERATE_TRIANGLES;
  return RAPIER.ColliderDesc.trimesh(Float32Array.from(vertices), indices, flags);
}

export function rapier(level: Level, orders: Order[][]): Contender {
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.createCollider(colliderOf(level).setCollisionGroups(LEVEL_GROUPS));
  // One step builds the tree that queries use. The walkers come after it, and no more steps are timed.
  world.step();
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(STEP, 0.15, false);
  controller.enableSnapToGround(STEP);
  controller.setMaxSlopeClimbAngle(SLOPE);
  controller.setMinSlopeSlideAngle(SLOPE);
  const capsule = RAPIER.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS);
  const colliders = orders.map(() =>
    world.createCollider(capsule.setCollisionGroups(WALKER_GROUPS)),
  );
  const abyss = level.bounds.min.y - ABYSS - level.spawns[0].position.y + START.y;

  return () => {
    const fresh = () => ({ centre: { ...START }, velocity: { x: 0, y: 0, z: 0 }, grounded: false });
    const walkers = orders.map(fresh);
    const totals = { distance: 0, grounded: 0 };
    for (let tick = 0; tick < TICKS; tick++) {
      walkers.forEach((walker, index) => {
        const { centre, velocity } = walker;
        obey(orders[index][tick], velocity, walker.grounded);
        const wanted = { x: velocity.x * DT, y: velocity.y * DT, z: velocity.z * DT };
        colliders[index].setTranslation(centre);
        controller.computeColliderMovement(colliders[index], wanted, undefined, WALKER_GROUPS);
        const { x, y, z } = controller.computedMovement();
        walker.centre = { x: centre.x + x, y: centre.y + y, z: centre.z + z };
        walker.grounded = controller.computedGrounded();
        totals.distance += Math.hypot(x, z);
        totals.grounded += Number(walker.grounded);
        if (walker.centre.y < abyss) walkers[index] = fresh();
      });
    }
    return totals;
  };
}

/** Rapier only moves a capsule by a velocity, so this makes one of an order. */
function obey({ yaw, jump }: Order, velocity: RAPIER.Vector, grounded: boolean): void {
  const stands = grounded && (jump || velocity.y <= 0);
  const angle = (yaw * Math.PI) / 180;
  const [x, z] = [-Math.sin(angle) * SPEED - velocity.x, -Math.cos(angle) * SPEED - velocity.z];
  const share = Math.min(1, ((stands ? ON_GROUND : IN_AIR) * DT) / Math.hypot(x, z));
  velocity.x += x * share;
  velocity.z += z * share;
  velocity.y = (stands ? (jump ? TAKE_OFF : 0) : velocity.y) - GRAVITY * DT;
}
