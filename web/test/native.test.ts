// The same bits as the native command.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as freerun from "freerun";
import { playChain } from "./chain.js";
import { hashOf, WEB } from "./native.js";

await freerun.init();
const examples = join(WEB, "..", "examples");

test("a scenario ends in the same hash", () => {
  assert.equal(playChain(freerun), hashOf("sim", join(examples, "scenarios", "chain.toml")));
});

test("levels have the same hashes", async () => {
  for (const name of ["course", "harbour"] as const) {
    assert.equal(freerun.Level.builtIn(name).hash(), hashOf("level", name));
  }
  const yard = join(examples, "trenchbroom", "yard.map");
  const level = await freerun.Level.fromFile(yard, readFileSync(yard));
  assert.equal(level.hash(), hashOf("level", yard));
});
