// Falling back, reconnecting and certificates, in Chromium against the real server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type * as Freerun from "freerun";
import type { Page } from "playwright-core";
import { host, tab } from "./browser.js";
import { scratch, serve, WEB } from "./native.js";

/** An empty page, beside the built package. */
async function open(t: TestContext): Promise<Page> {
  const page = await tab(t, { ignoreHTTPSErrors: true });
  const site = scratch(t);
  for (const part of ["dist", "generated"])
    cpSync(join(WEB, part), join(site, part), { recursive: true });
  writeFileSync(join(site, "index.html"), "<!doctype html>");
  await page.goto(await host(t, site));
  return page;
}

async function serveBrowsers(t: TestContext, ...args: string[]) {
  const server = await serve(t, "course", "--web", "127.0.0.1:0", ...args);
  return { ...server, url: await server.logs(/browsers join at (\S+)/) };
}

/** Joins, and runs frames until the page closes. */
async function enter(
  page: Page,
  url: string,
  options: Omit<Freerun.ClientOptions, "signal" | "loadLevel"> = {},
) {
  const module = await page.evaluateHandle<typeof Freerun>('import("/dist/index.js")');
  return module.evaluateHandle(
    async ({ Client, init }, [url, options]) => {
      await init();
      const client = await Client.connect(url, options);
      setInterval(() => client.update(), 16);
      return client;
    },
    [url, options] as const,
  );
}

/** A firewall that lets only TCP through to a port of this machine, and drops UDP without a word. */
async function firewall(t: TestContext, port: number) {
  const sockets: Socket[] = [];
  const tcp = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => undefined));
    near.pipe(far).pipe(near);
  });
  const udp = createSocket("udp4");
  let own = 0;
  // The port that the system picks for TCP may be taken for UDP.
  while (own === 0) {
    await once(tcp.listen(0, "127.0.0.1"), "listening");
    const picked = (tcp.address() as AddressInfo).port;
    try {
      await once(udp.bind(picked, "127.0.0.1"), "listening");
      own = picked;
    } catch {
      await once(tcp.close(), "close");
    }
  }
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  t.after(() => {
    cut();
    tcp.close();
    udp.close();
  });
  return { url: `localhost:${own}`, cut };
}

test("where QUIC is blocked it falls back, and a player outlives a cut connection", async (t) => {
  const [server, page] = await Promise.all([serveBrowsers(t), open(t)]);
  const { url, cut } = await firewall(t, Number(new URL(server.url).port));
  const client = await enter(page, url);
  const player = await server.logs(/player (\d+) joined .* by WebSocket/);

  const reopened = page.waitForEvent("websocket");
  cut();
  // The server sends only on a connection that it knows to be a player's.
  await (await reopened).waitForEvent("framereceived");
  const after = await client.evaluate((it) => [it.id, it.disconnected, it.link.closed]);
  assert.deepEqual(after, [player, undefined, undefined]);
});

test("a given certificate serves both transports, and a wrong hash is refused", async (t) => {
  const folder = scratch(t);
  const [chain, key] = [join(folder, "chain.pem"), join(folder, "key.pem")];
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test";
  execFileSync("openssl", [...make.split(" "), "-out", chain, "-keyout", key], { stdio: "ignore" });
  const certificateHash = new X509Certificate(readFileSync(chain)).fingerprint256;
  const server = await serveBrowsers(t, "--web-certificate", chain, "--web-private-key", key);
  assert.match(server.url, /^https:/);

  const page = await open(t);
  await enter(page, server.url, { transport: "webtransport", certificateHash });
  await server.logs(/joined .* by WebTransport/);
  await enter(page, server.url, { transport: "websocket" });
  await server.logs(/joined .* by WebSocket/);
  const wrong = { transport: "webtransport", certificateHash: "00".repeat(32) } as const;
  await assert.rejects(enter(page, server.url, wrong), /cannot connect to https:.*webtransport/);
});

test("a page of another origin, and a bad address, are told what is wrong", async (t) => {
  const server = await serveBrowsers(t, "--web-origin", "https://game.example");
  const page = await open(t);
  await assert.rejects(enter(page, server.url), /does it allow http:\/\/127\.0\.0\.1:\d+\?/);
  await assert.rejects(enter(page, "ftp://127.0.0.1"), /is not an address like/);
  await assert.rejects(
    enter(page, server.url, { certificateHash: "abc" }),
    /64 hexadecimal digits/,
  );
});
