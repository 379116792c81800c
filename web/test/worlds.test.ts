// Worlds from arrays, from three.js scenes and from files.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { Level, Simulation, World, worldFromScene } from "freerun";
import * as THREE from "three";
import { at, floor, near, standing } from "./support.js";

const DOWN = [0, -1, 0] as const;
const heightAt = (world: World, x: number, z: number) =>
  world.castRay([x, 50, z], DOWN, 100)?.point.y;

test("a ramp from vertex arrays is climbed, with or without indices", () => {
  const corners = [
    [-5, 0, -1],
    [5, 0, -1],
    [5, 20, -41],
    [-5, 20, -41],
  ];
  const indices = [0, 1, 2, 0, 2, 3];
  const [indexed, loose] = [floor(), floor()];
  indexed.addMesh("ramp", new Float32Array(corners.flat()), new Uint16Array(indices));
  loose.addMesh(
    "ramp",
    indices.flatMap((index) => corners[index]),
  );
  for (const world of [indexed, loose]) {
    const { simulation, player } = standing(world);
    player.input.forward = 1;
    simulation.step(120);
    // A ball of radius r on a slope of angle a has its lowest point r (1 / cos a - 1) above it.
    const lift = 0.35 * (Math.hypot(1, 0.5) - 1);
    near(player.position.y, (-player.position.z - 1) / 2 + lift);
    assert.ok(player.position.y > 3);
  }
});

test("a platform carries its rider, and is drawn under its feet", () => {
  const world = new World();
  const motion = { oscillate: { amplitude: [0, 2, 0], period: 4 } } as const;
  const lift = world.addBox("lift", [4, 1, 4], { position: [0, -0.5, 0], motion });
  const { simulation, player } = standing(world);
  for (let frame = 0; frame < 100; frame++) simulation.update(0.007);
  near(lift.pose.position.y + 0.5, player.cues.body.position.y);
  simulation.step(60 - simulation.tick);
  near(player.position.y, 2);
});

test("a body that the game moves carries its rider, until it is removed", () => {
  const world = new World();
  const raft = world.addBox("raft", [4, 1, 4], { position: [0, -0.5, 0] });
  const { simulation, player } = standing(world);
  simulation.onTick = (tick) => raft.moveTo([(tick - 1) / 100, -0.5, 0]);
  simulation.step(600);
  at(player.position, [6, 0, 0], 0.02);
  simulation.onTick = undefined;
  raft.remove();
  simulation.step(10);
  assert.equal(player.grounded, false);
});

test("a volume reports who enters it, and opens a door", () => {
  const { world, simulation, player } = standing();
  const motion = {
    path: [
      [0, [0, 0, 0]],
      [0.2, [0, 5, 0]],
      [9, [0, 5, 0]],
    ],
    whenTriggered: 1,
  } as const;
  const door = world.addBox("door", [4, 4, 0.2], { position: [0, 2, -8], motion });
  const mat = world.addSphere("mat", 1, {
    position: [0, 1, -3],
    volume: { name: "step", triggers: "door" },
  });
  player.input.forward = 1;
  simulation.step(120);
  const entered = player.events.find((event) => event.kind === "entered");
  assert.equal(entered?.body, mat);
  assert.equal(entered.name, "step");
  assert.equal(player.events.find((event) => event.kind === "triggered")?.body, door);
  assert.ok(player.position.z < -9);
});

test("a path is a zipline", () => {
  const world = floor();
  world.addPath("cable", [[0, 3, 1], { x: 0, y: 2.5, z: -30 }], {
    volume: { name: "zip", line: "zipline" },
  });
  const { simulation, player } = standing(world, "parkour");
  player.input.hold("jump");
  simulation.step(40);
  assert.equal(player.mode, "zipline");
});

test("a scene's meshes are solid where they are drawn", () => {
  const cube = new THREE.BoxGeometry();
  const mesh = (x: number) => new THREE.Mesh(cube).translateX(x);
  const group = new THREE.Group()
    .add(mesh(10))
    .translateY(3)
    .rotateY(Math.PI / 2);
  group.scale.set(-1, 4, 1);
  group.userData.freerun = { tag: 7 };
  const copies = new THREE.InstancedMesh(cube, undefined, 2).translateZ(-20);
  copies.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 1, 0));
  copies.setMatrixAt(1, new THREE.Matrix4().makeScale(1, 6, 1).setPosition(5, 0, 0));
  const [cloud, ghost, far] = [mesh(30), mesh(40), mesh(1e6 + 0.01)];
  cloud.userData.freerun = false;
  const scene = new THREE.Scene().add(group, copies, cloud, ghost, far, new THREE.PointLight());

  const world = worldFromScene(scene, { filter: (object) => object !== ghost });
  // Mirrored to -X, and then turned a quarter to the left, the first cube is at +Z.
  assert.equal(heightAt(world, 0, 10), 3 + 4 / 2);
  assert.equal(world.castRay([0, 50, 10], DOWN, 100)?.tag, 7);
  assert.deepEqual([heightAt(world, 0, -20), heightAt(world, 5, -20)], [1.5, 3]);
  assert.deepEqual([heightAt(world, 30, 0), heightAt(world, 40, 0)], [undefined, undefined]);
  near(world.castRay([1e6 - 5, 0, 0], [1, 0, 0], 10)?.distance ?? NaN, 4.51, 1e-5);
});

test("a file is scaled and turned, and gets a spawn point on its floor", async () => {
  const text = "v -500 -500 200\nv 500 -500 200\nv 500 500 200\nv -500 500 200\nf 1 2 3 4\n";
  const level = await Level.fromFile("deck.OBJ", text, { scale: 0.01, up: "z" });
  at(level.bounds.max, [5, 2, 5]);
  assert.equal(level.parts[0].indices.length, 6);
  const simulation = new Simulation(level);
  const player = simulation.spawn(level.spawns[0]);
  simulation.step(30);
  near(player.position.y, 2);
});

test("a glTF file is fetched with its buffer, and a missing one is named", async (t) => {
  const triangle = new Float32Array([-9, 1, 9, 9, 1, 9, 0, 1, -9]);
  const gltf = (uri: string) =>
    JSON.stringify({
      asset: { version: "2.0" },
      scenes: [{ nodes: [0] }],
      nodes: [{ name: "deck", mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri, byteLength: 36 }],
    });
  const files = new Map<string | undefined, string | Uint8Array>([
    ["/maps/a.gltf?v=2", gltf("my%20deck.bin")],
    ["/maps/b.gltf", gltf("lost.bin")],
    ["/maps/my%20deck.bin", new Uint8Array(triangle.buffer)],
  ]);
  const server = createServer(({ url }, response) => {
    response.writeHead(files.has(url) ? 200 : 404, { connection: "close" }).end(files.get(url));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const folder = `http://127.0.0.1:${(server.address() as AddressInfo).port}/maps`;

  const level = await Level.load(`${folder}/a.gltf?v=2`);
  assert.equal(level.castRay([0, 5, 0], DOWN, 10)?.body?.name, "deck");
  await assert.rejects(Level.load(`${folder}/b.gltf`), /lost\.bin could not be fetched.*404/);
});
