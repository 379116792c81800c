// The built page, played in Chromium. Each test waits for what it expects, and none for a time.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { host, shows, tab } from "./browser.js";
import { freerun, scratch, serve, start, WEB } from "./native.js";
import { ROOM } from "./room.js";

const SITE = join(WEB, "site");

async function open(t: TestContext, options?: BrowserContextOptions): Promise<Page> {
  const page = await tab(t, options);
  await page.goto(await host(t, SITE));
  await shows(page, "mode", /walk/);
  return page;
}

async function drop(page: Page, name: string, text: string): Promise<void> {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}

/** The room is small and quick to draw, and its walls stop the character at known places. */
async function enterRoom(page: Page): Promise<void> {
  await drop(page, "room.obj", ROOM);
  await shows(page, "level", /room\.obj/);
}

async function holdUntil(page: Page, keys: string[], id: string, text: RegExp): Promise<void> {
  for (const key of keys) await page.keyboard.down(key);
  await shows(page, id, text);
  for (const key of keys) await page.keyboard.up(key);
}

async function joinServer(page: Page, address: string, transport: string, token = "") {
  if (await page.isHidden("#menu")) await page.click("#toggle");
  await page.fill("#server", address);
  await page.fill("#token", token);
  await page.selectOption("#transport", transport);
  await page.click("#join");
}

test("keys, the mouse, a gamepad, the menu and dropped files", async (t) => {
  const page = await open(t);
  const first = await page.textContent("#station-name");
  await page.keyboard.press("n");
  assert.notEqual(await page.textContent("#station-name"), first);
  await page.keyboard.press("m");
  await page.selectOption("#level", "course");
  assert.equal(await page.inputValue("#preset"), "default");

  await drop(page, "broken.obj", "v 0 0 0\nf 1 2 3");
  await shows(page, "notice", /cannot be played: broken\.obj:2:/);
  await enterRoom(page);
  await holdUntil(page, ["w", "d"], "position", /^3\.65, -?0\.00, -3\.65$/);
  await holdUntil(page, ["s", "a"], "position", /^-3\.65, -?0\.00, 3\.65$/);
  await holdUntil(page, ["Space"], "mode", /air/);

  // 1,350 counts of the mouse are 135° to the right, from where only the near right corner is ahead.
  await page.mouse.click(360, 260);
  await page.waitForFunction(() => document.pointerLockElement !== null);
  await page.evaluate(() => dispatchEvent(new MouseEvent("mousemove", { movementX: 1350 })));
  await holdUntil(page, ["w"], "position", /^3\.65, -?0\.00, 3\.65$/);

  // Chromium cannot be given a real gamepad. This one's stick is pulled back.
  await page.evaluate(() => {
    const pad = { mapping: "standard", axes: [0, 1, 0, 0], buttons: [] };
    navigator.getGamepads = () => [null, pad as unknown as Gamepad];
    dispatchEvent(new Event("gamepadconnected"));
  });
  await shows(page, "position", /^-3\.65, -?0\.00, -3\.65$/);
});

test("on a phone everything fits, and two thumbs run and jump", async (t) => {
  const viewport = { width: 360, height: 640 };
  const page = await open(t, { viewport, hasTouch: true, isMobile: true });
  await enterRoom(page);
  const boxes = [];
  for (const selector of ["#station", "nav", "#gauge", "#stick", "#buttons"]) {
    const box =
      (await page.locator(selector).boundingBox()) ?? assert.fail(`${selector} is hidden`);
    const [right, bottom] = [box.x + box.width, box.y + box.height];
    assert.ok(box.x >= 0 && box.y >= 0 && right <= viewport.width && bottom <= viewport.height);
    for (const other of boxes) {
      const apart =
        box.x >= other.right || other.x >= right || box.y >= other.bottom || other.y >= bottom;
      assert.ok(apart, `${selector} overlaps ${other.selector}`);
    }
    boxes.push({ ...box, right, bottom, selector });
  }
  const [stick, buttons] = boxes.slice(-2);
  const left = { id: 0, x: stick.x + stick.width / 2 - 30, y: stick.y + stick.height / 2 - 30 };
  const right = { id: 1, x: buttons.right - 40, y: buttons.bottom - 25 };
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [left] });
  await shows(page, "position", /^-3\.65, -?0\.00, -3\.65$/);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [left, right] });
  await shows(page, "mode", /air|wall/);
});

test("it joins a server by each transport, beside native bots", async (t) => {
  const folder = scratch(t);
  const [file, key] = [join(folder, "room.obj"), join(folder, "key")];
  writeFileSync(file, ROOM);
  freerun("token", "--new-key", key);
  const server = await serve(t, file, "--key", key, "--web", "127.0.0.1:0");
  const address = await server.logs(/browsers join at (\S+)/);
  const token = (player: string) =>
    freerun("token", "--key", key, "--server", server.address, "--player", player).trim();
  const page = await open(t);
  await enterRoom(page);
  start(t, "bots", server.address, file, "--key", key, "--players", "2", "--seconds", "900");

  await joinServer(page, address, "", "nonsense");
  await shows(page, "notice", /Cannot join: the token must start with/);
  for (const [transport, player] of [
    ["WebTransport", "101"],
    ["WebSocket", "102"],
  ]) {
    await joinServer(page, address, transport.toLowerCase(), token(player));
    await server.logs(new RegExp(`player ${player} joined .* by ${transport}`));
    await shows(page, "link", new RegExp(`${transport}[^]*Players 3 · Corrections \\d+`));
    await page.locator("#menu").waitFor({ state: "hidden" });
    await holdUntil(page, ["w", "d"], "position", /^-?3\.65, -?0\.00, -?3\.65$/);
    await page.click("#toggle");
    if (transport === "WebSocket") break;
    await page.click("#join");
    await server.logs(new RegExp(`player ${player} is gone`));
  }
  await page.fill("#lag", "500");
  await shows(page, "link", /· ([4-9]\d\d|\d{4,}) ms/);

  server.stop();
  await shows(page, "notice", /The connection ended: \w/);
  await shows(page, "join", /Join/);
  await joinServer(page, address, "");
  await shows(page, "notice", /Cannot join: .*127\.0\.0\.1/);
});

test("it says so when there is no WebGL", async (t) => {
  const page = await tab(t, {}, ["--disable-3d-apis"]);
  await page.goto(await host(t, SITE));
  await shows(page, "notice", /cannot start: it needs WebGL 2/);
  assert.ok(await page.isVisible("#notice"));
});
