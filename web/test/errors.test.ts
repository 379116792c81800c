// Bad arguments, as a program without types would give them.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Client,
  Controls,
  Effect,
  Level,
  Simulation,
  Tuning,
  World,
  worldFromScene,
} from "freerun";
import { at, standing } from "./support.js";

const wrong = (value: unknown) => value as never;
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 0, 1];

test("each names its cause, and leaves everything as it was", () => {
  const { world, simulation, player } = standing();
  const before = [world.hash(), player.hash()];
  const cases: [() => unknown, RegExp][] = [
    [() => world.addMesh("m", [0, 0]), /body "m": vertices must come in threes/],
    [() => world.addMesh("m", wrong(undefined)), /vertices must be an array of numbers/],
    [
      () => world.addMesh("m", [NaN, ...TRIANGLE.slice(1)]),
      /vertex must be a finite number, not NaN/,
    ],
    [() => world.addMesh("m", TRIANGLE, [0, 1, -1]), /index must be a whole number/],
    [() => world.addMesh("m", TRIANGLE, [0, 1, 3]), /body "m": .*(index|vertex)/],
    [() => world.addBox(wrong(7), [1, 1, 1]), /name must be a string, not 7/],
    [() => world.addBox("floor", [1, 1, 1]), /"floor": the world already has/],
    [() => world.addBox("b", wrong(2)), /size must be \{ x, y, z \}/],
    [
      () => world.addBox("b", [1, 1, 1], { position: [0, Infinity, 0] }),
      /position must be a finite/,
    ],
    [() => world.addBox("b", [1, 1, 1], { rotation: [0, 0, 0, 0] }), /rotation must be a unit/],
    [() => world.addBox("b", [1, 1, 1], wrong({ postion: [0, 0, 0] })), /postion is not an option/],
    [() => world.addBox("b", [1, 1, 1], wrong({ volume: {} })), /volume\.name is missing/],
    [() => world.addSphere("s", -1), /radius/],
    [() => world.castRay([0, 0, 0], wrong([0, 1]), 1), /direction must have three finite/],
    [() => worldFromScene(wrong({})), /scene must be a three\.js Object3D/],
    [() => Level.builtIn(wrong("moon")), /"moon" is not a built-in level/],
    [() => new Tuning("parkuor"), /parkour/],
    [() => new Tuning({ walk: { sped: 7 } }), /walk\.sped is not a tuning key/],
    [() => new Tuning({ walk: { speed: -1 } }), /walk\.speed/],
    [() => new Tuning({ walk: { speed: NaN } }), /speed must be a finite number/],
    [() => new Simulation(wrong({})), /world must be a World/],
    [() => new Simulation(world, { tickRate: 5 }), /from 10 to 1000, not 5/],
    [() => new Simulation(world, wrong({ tickrate: 30 })), /tickrate is not an option/],
    [() => (simulation.tuning = wrong(null)), /tuning must be an object/],
    [() => simulation.spawn(wrong({})), /position is missing/],
    [() => simulation.spawn({ position: [1e9, 0, 0] }), /position/],
    [() => simulation.spawn({ position: [0, 0, 0], profile: "giant" }), /"giant" is unknown/],
    [() => simulation.update(wrong(undefined)), /seconds must be 0 or more, not undefined/],
    [() => simulation.update(-1), /seconds must be 0 or more/],
    [() => simulation.step(1.5), /ticks must be a whole number/],
    [() => player.input.hold("fly"), /"fly" is not a button: there are jump/],
    [() => player.apply(wrong("impulse")), /made by a function of Effect/],
    [() => player.apply(Effect.impulse([0, 5000, 0])), /velocity must be finite and at most 1000/],
    [() => player.apply(Effect.withhold("teleport")), /"teleport" is unknown/],
    [() => player.restore(new Uint8Array(5)), /state/],
    [() => new Controls(player.input, wrong(null)), /element must be an element/],
  ];
  for (const [action, message] of cases) {
    assert.throws(action, (error) => error instanceof Error && error.name === "Error");
    assert.throws(action, message);
  }
  assert.deepEqual([world.hash(), player.hash()], before);
  player.input.yaw = NaN;
  assert.throws(() => simulation.update(1), /input\.yaw must be a finite number/);
  Object.assign(player.input, { yaw: 0, forward: 1 });
  simulation.step(60);
  at(player.velocity, [0, 0, -6]);
});

test("a bad file is named, with its line", async () => {
  await assert.rejects(Level.fromFile("a.glb", new Uint8Array([1, 2, 3])), /^Error: a\.glb/);
  await assert.rejects(Level.fromFile("a.obj", "v 0 0 0\nf 1 2 3"), /a\.obj:2:/);
  await assert.rejects(Level.fromFile("a.png", ""), /is not a level/);
  await assert.rejects(Level.fromFile("a.obj", wrong(null)), /must be bytes or text, not null/);
  await assert.rejects(Tuning.fromFile("t.toml", "\n[walk]\nspeed = 'x'"), /t\.toml:3:/);
  assert.equal((await Tuning.fromFile("empty.toml", "")).get("walk.speed"), 6);
});

test("what was removed or freed says so", () => {
  const { world, simulation, player } = standing();
  const ball = world.addSphere("ball", 1);
  ball.remove();
  assert.throws(() => ball.moveTo([0, 0, 0]), /"ball" has been removed/);
  player.remove();
  assert.throws(() => player.hash(), /has been removed/);
  world.free();
  assert.throws(() => simulation.step(), /world has been freed/);
  assert.equal(new World().castRay([0, 0, 0], [0, 1, 0], 1), undefined);
});

test("a client refuses a bad token or server before it opens anything", async () => {
  await assert.rejects(Client.connect("127.0.0.1:1", { token: "abc" }), /token must start with/);
  await assert.rejects(Client.connect(wrong(7778)), /server must be an address or a Link/);
});
