// Characters, their cues and the loop. Expected values follow from the default preset's numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Effect, Simulation, Tuning, World } from "freerun";
import { at, floor, near, standing } from "./support.js";

test("a second's fall at 20 m/s² is 10 m, at any frame rate", () => {
  for (const rate of [24, 60, 144, 1000]) {
    const simulation = new Simulation(new World());
    const player = simulation.spawn({ position: [0, 100, 0] });
    for (let frame = 0; frame < rate; frame++) simulation.update(1 / rate);
    assert.equal(simulation.tick, 60);
    near(player.position.y, 90);
  }
});

test("cues move evenly between ticks, one tick behind", () => {
  const simulation = new Simulation(floor(), { tickRate: 20, tuning: { walk: { speed: 4 } } });
  const player = simulation.spawn({ position: [0, 0, 0] });
  player.input.forward = 1;
  for (let frame = 0; frame < 100; frame++) simulation.update(0.01);
  near(player.cues.body.position.z, player.position.z + 4 / 20);
  for (let frame = 0; frame < 12; frame++) {
    const before = player.cues.eye.position.z;
    simulation.update(0.01);
    near(before - player.cues.eye.position.z, 0.04, 1e-4);
  }
  near(player.cues.speed, 4);
  near(player.cues.eye.position.y, player.cues.eyeHeight);
});

test("the look answers before the next tick, and walking follows it", () => {
  const { simulation, player } = standing();
  player.input.yaw = 90;
  simulation.update(0.001);
  near(player.cues.eye.rotation.y, Math.SQRT1_2);
  player.input.forward = 1;
  simulation.step(60);
  at(player.velocity, [-6, 0, 0]);
});

test("a press between two ticks jumps once, and its events come once", () => {
  const { simulation, player } = standing();
  player.input.hold("jump");
  player.input.hold("jump", false);
  const kinds = [];
  for (let frame = 0; frame < 500; frame++) {
    simulation.update(0.004);
    kinds.push(...player.events.map((event) => event.kind));
  }
  assert.deepEqual(
    kinds.filter((kind) => ["take_off", "landed"].includes(kind)),
    ["take_off", "landed"],
  );
});

test("a long pause runs only a quarter of a second", () => {
  const simulation = new Simulation(floor());
  simulation.update(3600);
  assert.equal(simulation.tick, 15);
});

test("effects push, teleport and change the profile", () => {
  const { simulation, player } = standing(floor(), { profile: { slow: { "walk.speed": 2 } } });
  player.apply(Effect.impulse({ x: 0, y: 10, z: 0 }));
  simulation.step(30);
  near(player.position.y, 10 ** 2 / (2 * 20), 0.01);
  player.apply(Effect.teleport([5, 0, 5], [1, 0, 0]));
  player.apply(Effect.profile("slow"));
  player.input.forward = 1;
  simulation.step(60);
  at(player.velocity, [2, 0, 0]);
  near(player.position.z, 5);
});

test("a tuning is a preset, an object or a file, and can change during play", async () => {
  assert.equal(new Tuning("quake").get("air.model"), "quake");
  const curve = [
    [0, 0],
    [0.5, 2],
    [1, 0],
  ];
  assert.deepEqual(new Tuning({ jump: { curve } }).get("jump.curve"), curve);
  const { simulation, player } = standing();
  simulation.tuning = await Tuning.fromFile("feel/slow.toml", "\ufeffpreset = 'base.toml'\r\n", {
    files: { "base.toml": "walk.speed = 1.5" },
  });
  player.input.right = 1;
  simulation.step(60);
  at(player.velocity, [1.5, 0, 0]);
  for (const preset of Tuning.presets) simulation.tuning = preset;
});

test("the rope, the weights and the status are in the cues", () => {
  const { world, simulation, player } = standing();
  assert.equal(player.canHook(), false);
  world.addBox("wall", [10, 10, 1], { position: [0, 5, -10.5] });
  assert.equal(player.canHook(), true);
  player.input.hold("grapple");
  while (!player.cues.rope.attached && simulation.tick < 100) simulation.update(1 / 60);
  simulation.update(1 / 60);
  assert.equal(player.cues.rope.count, 2);
  near(player.cues.rope.points[1].z, -10, 0.1);

  player.input.release();
  player.input.hold("crouch");
  for (let frame = 0; frame < 180; frame++) simulation.update(1 / 60);
  assert.deepEqual(
    [player.cues.rope.count, player.cues.weights.crouch, player.weight("walk")],
    [0, 1, 1],
  );
  player.input.tap("stim");
  simulation.update(1 / 60);
  near(player.status.stimRemaining, Number(simulation.tuning.get("stim.duration")), 0.02);
  assert.equal(player.status.blinkCharges, simulation.tuning.get("blink.charges"));
});

test("the chase camera stays out of a wall behind the player", () => {
  const { world, simulation, player } = standing();
  simulation.update(0);
  near(player.chaseCamera().position.z, 4);
  world.addBox("wall", [10, 10, 1], { position: [0, 5, 2.5] });
  near(player.chaseCamera(0.25).position.z, 2 - 0.25);
});

test("a restored character goes the same way again", () => {
  const { simulation, player } = standing();
  player.input.forward = 1;
  player.input.hold("jump");
  simulation.step(10);
  const saved = player.save();
  simulation.step(20);
  const { x, y, z } = player.position;
  player.restore(saved);
  simulation.step(20);
  at(player.position, [x, y, z], 0);
});

test("characters block each other, and go on when one is removed", () => {
  const { simulation, player: first } = standing(floor(), {
    body: { others: "block", radius: 0.4 },
  });
  const second = simulation.spawn({ position: [0, 0, 3] });
  second.input.forward = 1;
  simulation.step(90);
  near(second.position.z, 0.8, 0.01);
  first.remove();
  simulation.step(60);
  assert.ok(second.position.z < -3);
  assert.deepEqual(simulation.characters, [second]);
});
