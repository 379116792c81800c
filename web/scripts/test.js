// Runs the compiled tests, or those whose files are named: `npm test -- moves page`.
// They compare with the native command, which is built here unless FREERUN gives its path.

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "..", "..");
if (!process.env.FREERUN) {
  const built = resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"));
  const build = ["build", "--bin", "freerun", "--target-dir", built];
  execFileSync("cargo", build, { cwd: root, stdio: "inherit" });
  process.env.FREERUN = join(built, "debug", "freerun");
}

const all = readdirSync(join(root, "web", "test")).flatMap(
  (name) => /.*(?=\.test\.ts$)/.exec(name) ?? [],
);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const files = chosen.map((name) => join(root, "web", "build", "test", `${name}.test.js`));
// One at a time, since a browser that draws in software takes every processor.
const options = ["--test", "--test-concurrency=1", "--test-reporter=spec"];
process.exit(spawnSync(process.execPath, [...options, ...files], { stdio: "inherit" }).status ?? 1);
