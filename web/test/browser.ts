// Real Chromium, and servers for it to load from.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { preview } from "vite";
import { PATIENCE } from "./native.js";

/** Milliseconds. */
const FRAME_PAUSE = 60;
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function launchOptions() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(
    existsSync,
  );
  const executablePath = process.env.CHROMIUM ?? onPath;
  return executablePath ? { executablePath } : { channel: "chrome" };
}

/** Serves a built page from a folder, as any static host would, until the test ends. */
export async function host(t: TestContext, folder: string): Promise<string> {
  const options = { host: "127.0.0.1", port: 0 };
  const server = await preview({ configFile: false, build: { outDir: folder }, preview: options });
  t.after(() => server.close());
  return server.resolvedUrls?.local[0] ?? assert.fail("the server has no address");
}

/** A tab in a browser of its own. The test fails if the page throws. */
export async function tab(
  t: TestContext,
  options: BrowserContextOptions = {},
  args: string[] = [],
): Promise<Page> {
  const browser = await chromium.launch({ ...launchOptions(), args });
  // Without a graphics card every pixel costs, so there are few.
  const small = { viewport: { width: 720, height: 520 }, deviceScaleFactor: 0.25 };
  const page = await browser.newPage({ ...small, ...options });
  page.setDefaultTimeout(PATIENCE);
  // For the same reason frames are few. That also leaves time for a server and its bots.
  await page.addInitScript((pause) => {
    const request = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (frame) => window.setTimeout(() => request(frame), pause);
  }, FRAME_PAUSE);
  const thrown: Error[] = [];
  page.on("pageerror", (error) => thrown.push(error));
  // three.js only logs a shader that does not compile.
  page.on(
    "console",
    (line) =>
      line.type() === "error" &&
      line.text().startsWith("THREE") &&
      thrown.push(new Error(line.text())),
  );
  t.after(async () => {
    await browser.close();
    assert.deepEqual(thrown, []);
  });
  return page;
}

/** Waits until an element shows this text. */
export async function shows(page: Page, id: string, text: RegExp): Promise<void> {
  const element = page.locator(`#${id}`);
  try {
    await element.filter({ hasText: text }).waitFor({ state: "attached" });
  } catch (cause) {
    const [own, notice] = [await element.textContent(), await page.textContent("#notice")];
    throw new Error(`#${id} shows "${own ?? ""}", not ${String(text)}. ${notice ?? ""}`, { cause });
  }
}
