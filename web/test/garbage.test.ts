import assert from "node:assert/strict";
import { test } from "node:test";
import { getHeapStatistics } from "node:v8";
import { defineMoves } from "freerun";
import { floor, standing } from "./support.js";

const FRAMES = 2000;
/** The engine boxes numbers until it has optimised a function, which it does in its own time. */
const MOST_ROUNDS = 200;

/** Whether the heap comes to grow by less than a byte a frame. The least object takes twelve. */
function settles(frame: () => void): boolean {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = getHeapStatistics().used_heap_size;
    for (let count = 0; count < FRAMES; count++) frame();
    const growth = getHeapStatistics().used_heap_size - before;
    if (growth >= 0 && growth < FRAMES) return true;
  }
  return false;
}

test("the measure notices one object a frame", () => {
  const kept: object[] = [];
  assert.equal(
    settles(() => (kept[0] = {})),
    false,
  );
});

test("a steady frame makes no garbage, with a platform, a camera and a move of one's own", () => {
  defineMoves({
    moves: [{ name: "haste", prepare: (me) => me.scaleSpeed(me.held("sprint") ? 2 : 1) }],
  });
  const world = floor();
  const motion = { spin: { axis: [0, 1, 0], degreesPerSecond: 30 } } as const;
  const table = world.addBox("table", [2, 1, 2], { position: [50, 1, 50], motion });
  const { simulation, player } = standing(world);
  const shown = new Float64Array(4);
  player.input.forward = 1;
  const steady = settles(() => {
    player.input.yaw += 1.5;
    player.input.hold("sprint");
    simulation.update(1 / 90);
    shown[0] = player.cues.eye.position.x + player.events.length;
    shown[1] = player.chaseCamera().position.z;
    shown[2] = table.pose.rotation.y;
    shown[3] = Number(player.canHook());
  });
  assert.ok(steady);
  assert.ok(player.cues.speed > 6);
});
