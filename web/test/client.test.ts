// The predicting client against the real server. Node has no browser's links, so these use UDP.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Client, type ClientOptions, Level, type Link } from "freerun";
import { freerun, scratch, serve, until } from "./native.js";
import { ROOM, WALL } from "./room.js";
import { near } from "./support.js";

async function connect(t: TestContext, address: string, options?: ClientOptions): Promise<Client> {
  const arrived: Uint8Array[] = [];
  const socket = createSocket("udp4", (datagram) => arrived.push(datagram)).on(
    "error",
    () => undefined,
  );
  socket.connect(Number(address.split(":")[1]), "127.0.0.1");
  await once(socket, "connect");
  socket.unref();
  const link: Link = {
    transport: "udp",
    closed: undefined,
    send: (datagram) => socket.send(datagram),
    receive: () => arrived.shift(),
    close: () => undefined,
  };
  const client = await Client.connect(link, options);
  t.after(() => client.disconnect());
  return client;
}

/** Runs frames until something holds. */
function play<T>(clients: Client[], what: string, look: () => T | false | undefined): Promise<T> {
  return until(what, () => {
    for (const client of clients) client.update();
    return look();
  });
}

test("two players share a level from a file, and each sees where the other stops", async (t) => {
  const file = join(scratch(t), "room.obj");
  writeFileSync(file, ROOM);
  const server = await serve(t, file, "--spawn", "0,0,0");
  await assert.rejects(connect(t, server.address), /"room\.obj" is not built in/);
  const elsewhere = { loadLevel: () => Level.builtIn("course") };
  const lost = await connect(t, server.address, elsewhere);
  assert.match(await play([lost], "a refusal", () => lost.disconnected), /different levels/);

  const loadLevel = (name: string) => Level.fromFile(name, ROOM);
  const walker = await connect(t, server.address, { loadLevel });
  const watcher = await connect(t, server.address, { loadLevel, spectator: true });
  walker.lag = 0.2;
  walker.input.forward = 1;
  const both = [walker, watcher];
  const seen = await play(both, "the other player", () => watcher.others.get(walker.id ?? ""));
  await play(both, "the wall", () => seen.position.z < WALL + 0.01);
  near(walker.player?.position.z ?? NaN, WALL);
  await play(both, "the lag to show", () => walker.stats.roundTrip > 0.15);
  assert.equal(watcher.player, undefined);

  await play(both, "a jump", () => {
    walker.input.hold("jump", !walker.input.isHeld("jump"));
    return watcher.events.some(
      (event) => event.kind === "other" && event.event.kind === "take_off",
    );
  });
  walker.disconnect();
  await play([watcher], "the player to go", () => watcher.others.size === 0);
  server.stop();
  assert.match(await play([watcher], "the end", () => watcher.disconnected), /shut down/);
});

test("a server with a key takes a token, and is silent without one", async (t) => {
  const key = join(scratch(t), "key");
  freerun("token", "--new-key", key);
  const { address } = await serve(t, "course", "--key", key);
  const token = freerun("token", "--key", key, "--server", address, "--player", "42");
  const client = await connect(t, address, { token });
  assert.equal(client.id, "42");
  assert.equal(client.world.hash(), Level.builtIn("course").hash());

  await assert.rejects(connect(t, address), /may need a token/);
  await assert.rejects(connect(t, address, { signal: AbortSignal.timeout(50) }), /cancelled/);
  // That took as long as the server waits, and no frame ran, as in a hidden tab.
  client.update();
  assert.equal(client.disconnected, undefined);
  assert.ok(client.player && client.events.some((event) => event.kind === "spawned"));
});
