// The packed package, installed in an empty project, running the samples of docs/web.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { host, tab } from "./browser.js";
import { playChain } from "./chain.js";
import { hashOf, scratch, serve, WEB } from "./native.js";

/** Each sample is a whole program, and names its file in its first line. */
const manual = readFileSync(join(WEB, "..", "docs", "web.md"), "utf8");
const blocks = [...manual.matchAll(/^```js\n(\/\/ (\S+)[^]*?)^```/gm)];
const samples = new Map(blocks.map(([, code, name]) => [name, code]));

test("the packed package", async (t) => {
  const project = scratch(t);
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });
  const npm = (...args: string[]) =>
    node(process.env.npm_execpath ?? assert.fail("run npm test"), ...args);
  const write = (name: string, text: string) => writeFileSync(join(project, name), text);
  npm("pack", WEB, "--ignore-scripts", "--silent");
  const [tarball] = readdirSync(project);
  write("package.json", '{ "type": "module" }');
  npm("install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  assert.deepEqual(
    readdirSync(join(project, "node_modules")).filter((name) => name[0] !== "."),
    ["freerun"],
  );
  for (const name of ["three", "@types"]) {
    symlinkSync(join(WEB, "node_modules", name), join(project, "node_modules", name), "junction");
  }
  assert.equal(samples.size, manual.match(/^```js$/gm)?.length);
  for (const [name, code] of samples) write(name, code);

  /** Builds a page of one script, as a user of Vite would, and gives its address. */
  async function publish(t: Parameters<typeof host>[0], script: string): Promise<string> {
    write("index.html", `<script type="module" src="./${script}"></script>`);
    await build({ root: project, configFile: false, logLevel: "error" });
    return host(t, join(project, "dist"));
  }

  await t.test("the module that every game loads is at most 500 kB gzipped", (t) => {
    const file = readFileSync(join(project, "node_modules/freerun/generated/freerun_bg.wasm"));
    const size = gzipSync(file, { level: 9 }).length;
    t.diagnostic(`${size} bytes`);
    assert.ok(size <= 500_000, `${size} bytes`);
  });

  await t.test("its types hold for the samples", () => {
    const tsc = join(WEB, "node_modules", "typescript", "bin", "tsc");
    const flags = [
      "--noEmit",
      "--checkJs",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
    ];
    node(tsc, ...flags, ...[...samples.keys()].filter((name) => name !== "main.js"));
  });

  await t.test("the samples for Node print what the manual says", () => {
    const printing = [...samples].filter(([, code]) => code.includes("// Prints: "));
    assert.ok(printing.length >= 2);
    for (const [name, code] of printing) {
      const expected = [...code.matchAll(/\/\/ Prints: (.*)/g)].map(([, line]) => `${line}\n`);
      assert.equal(node(name), expected.join(""));
    }
  });

  await t.test("the first-person sample is under 25 lines, and walks up to its wall", async (t) => {
    const code = samples.get("main.js") ?? assert.fail("no main.js");
    assert.ok(code.trimEnd().split("\n").length < 25);
    write("spied.js", `${code}\nglobalThis.camera = camera;`);
    const page = await tab(t);
    await page.goto(await publish(t, "spied.js"));
    await page.waitForFunction("globalThis.camera?.position.y > 1");
    await page.keyboard.down("w");
    await page.waitForFunction("Math.abs(camera.position.z - (-7 + 0.35)) < 0.001");
  });

  await t.test("the online sample joins", async (t) => {
    const server = await serve(t, "harbour", "--web", "127.0.0.1:0");
    const code = samples.get("online.js") ?? assert.fail("no online.js");
    write("joins.js", code.replace("127.0.0.1:7778", await server.logs(/browsers join at (\S+)/)));
    const page = await tab(t);
    await page.goto(await publish(t, "joins.js"));
    await page.waitForFunction(() => document.title.startsWith("walk"));
  });

  await t.test("in Chromium, a scenario ends in the native command's hash", async (t) => {
    const program = `document.title = (${playChain.toString()})(freerun);`;
    write("chain.js", `import * as freerun from "freerun"; await freerun.init(); ${program}`);
    const page = await tab(t);
    await page.goto(await publish(t, "chain.js"));
    await page.waitForFunction(() => document.title);
    const scenario = join(WEB, "..", "examples", "scenarios", "chain.toml");
    assert.equal(await page.title(), hashOf("sim", scenario));
  });
});
