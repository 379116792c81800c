// Moves that are written in JavaScript.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { type Actor, defineMoves, Effect } from "freerun";
import { at, near, standing } from "./support.js";

afterEach(() => defineMoves());

test("a mode with its own button and memory takes over, lands and reports", () => {
  const ends: string[] = [];
  defineMoves({
    buttons: ["pound"],
    memory: { pounds: 0, from: [0, 0, 0] },
    moves: [
      {
        name: "pound",
        before: "wingsuit",
        shouldStart: (me) => me.pressed("pound") && !me.grounded && "pressed",
        start: (me) => void (me.memory.from = me.position),
        advance(me) {
          me.setVelocity([0, -30, 0]);
          me.travel([0, -30 * me.dt, 0]);
          if (!me.grounded) return undefined;
          me.memory.pounds++;
          me.emit("slam", me.memory.from.y);
          return "landed";
        },
        end: (_, reason) => void ends.push(reason),
      },
    ],
  });
  const { simulation } = standing();
  const player = simulation.spawn({ position: [0, 10, 0] });
  player.input.tap("pound");
  simulation.step(10);
  assert.equal(player.mode, "pound");
  near(player.position.y, 10 - 30 * (10 / 60));
  const saved = player.save();
  simulation.step(15);
  assert.deepEqual([player.mode, player.memory.pounds, ends], ["walk", 1, ["landed"]]);
  assert.equal(player.events.find((event) => event.name === "slam")?.value, 10);
  player.restore(saved);
  assert.equal(player.memory.pounds, 0);
});

test("a modifier reads memory that the game sets, and senses the world", () => {
  const seen = new Set<string | undefined>();
  defineMoves({
    memory: { tired: false },
    moves: [
      {
        name: "fatigue",
        prepare(me) {
          if (me.memory.tired) me.scaleSpeed(0.5);
          seen.add(me.nearby(0.1).at(0)?.body?.name);
          seen.add(me.castRay([0, 1, 0], [0, -1, 0], 2)?.body?.name);
        },
      },
    ],
  });
  const { simulation, player } = standing();
  player.memory.tired = true;
  player.input.forward = 1;
  simulation.step(60);
  at(player.velocity, [0, 0, -3]);
  assert.deepEqual([...seen], ["floor"]);
});

test("a mode hears of an impulse", () => {
  defineMoves({
    moves: [
      {
        name: "hover",
        before: "wingsuit",
        shouldStart: (me) => me.pressed("glide") && "pressed",
        pushed: (_, impulse) => impulse.x === 3 && "shoved",
      },
    ],
  });
  const { simulation, player } = standing();
  player.input.tap("glide");
  simulation.step(5);
  player.apply(Effect.impulse([3, 0, 0]));
  simulation.step();
  assert.equal(player.events.find((event) => event.kind === "ended")?.reason, "shoved");
});

test("what a move throws comes out of the step, however often, and play goes on", () => {
  let mischief: ((me: Actor<object>) => void) | undefined;
  defineMoves({ moves: [{ name: "wild", prepare: (me) => mischief?.(me) }] });
  const { world, simulation, player } = standing();
  const cases: [typeof mischief, RegExp][] = [
    [() => assert.fail("my own mistake"), /my own mistake/],
    [(me) => me.held("fire"), /"fire" is unknown/],
    [(me) => me.travel([NaN, 0, 0]), /displacement must have three finite numbers/],
    [() => simulation.step(), /only the character that it is given/],
    [() => world.addSphere("ball", 1), /only the character that it is given/],
  ];
  for (const [action, message] of cases) {
    mischief = action;
    for (let time = 0; time < 500; time++) assert.throws(() => simulation.step(), message);
  }
  const kept: Actor<object>[] = [];
  mischief = (me) => kept.push(me);
  player.input.forward = 1;
  simulation.step(60);
  at(player.velocity, [0, 0, -6]);
  assert.throws(() => kept[0].moveInAir(), /only while its move is running/);
});

test("a set that is refused changes nothing, and one that is taken retires what came before", () => {
  const { simulation } = standing();
  assert.throws(() => defineMoves({ moves: [{ name: "a", before: "wlak" }] }), /wlak/);
  assert.throws(() => defineMoves({ moves: [{ name: "a", advence() {} } as never] }), /advence/);
  assert.throws(() => defineMoves({ memory: { fuel: NaN } }), /fuel must be a finite number/);
  simulation.step();
  defineMoves({ buttons: ["fire"] });
  assert.throws(() => simulation.step(), /made before the latest defineMoves/);
});
