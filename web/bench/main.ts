// Times the package beside Rapier's JavaScript controller and the native command, and prints a table.
//
//   npm run bench -- course castle.glb dungeon.obj@7.4,10.1,-23.9
//
// FREERUN is the path of a release build of the command. Without it, one is made.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { init, Level } from "freerun";
import { freerun } from "./freerun.js";
import { rapier } from "./rapier.js";
import { type Contender, drawOrders, TICK_RATE, TICKS, WALKERS } from "./workload.js";

const ROUNDS = 4;
/** Seconds of a contender's time after which it sits out the remaining rounds. */
const ENOUGH = 2;
const STEPS = WALKERS * TICKS;
/** Runs of the native workload in each round. */
const NATIVE_RUNS = 4;
const NATIVE = process.env.FREERUN ?? buildNative();

/** Nanoseconds of the processor for each step, in the fastest of its runs so far. */
class Timing {
  best = Infinity;
  work = "";
  #spent = 0;

  run(contender: Contender): void {
    if (this.#spent > ENOUGH) return;
    const before = process.cpuUsage();
    const { distance, grounded } = contender();
    const { user, system } = process.cpuUsage(before);
    this.#spent += (user + system) / 1e6;
    this.best = Math.min(this.best, ((user + system) * 1000) / STEPS);
    const speed = (distance / STEPS) * TICK_RATE;
    this.work = `${speed.toFixed(1)} m/s, ${Math.round((100 * grounded) / STEPS)}%`;
  }
}

function buildNative(): string {
  const root = resolve(import.meta.dirname, "..", "..", "..");
  const built = resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"));
  const args = ["build", "--release", "--bin", "freerun", "--target-dir", built];
  execFileSync("cargo", args, { cwd: root, stdio: "inherit" });
  return join(built, "release", "freerun");
}

/** The command's own figure goes by the clock. This is processor time, less that of loading the level. */
function timeNative(path: string, spawn: string | undefined): number {
  const seconds = (rounds: number) => {
    const args = ["bench", path, `--rounds=${rounds}`, ...(spawn ? [`--spawn=${spawn}`] : [])];
    const script = 'TIMEFORMAT="%3U %3S"; { time "$@" >/dev/null 2>&1; } 2>&1';
    const times = execFileSync("bash", ["-c", script, "bash", NATIVE, ...args]).toString();
    return times.split(" ").reduce((sum, part) => sum + Number(part.replace(",", ".")), 0);
  };
  return ((seconds(1 + NATIVE_RUNS) - seconds(1)) * 1e9) / (NATIVE_RUNS * STEPS);
}

await init();
const orders = drawOrders();
const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const columns = [
  "Level",
  "Native",
  "Package",
  "Rapier",
  "Package ÷ native",
  "Rapier ÷ package",
  "Package's walk",
  "Rapier's walk",
];
row(...columns);
row(...columns.map(() => "---"));

for (const argument of process.argv.length > 2 ? process.argv.slice(2) : ["course"]) {
  const [, name = argument, spawn] = /^(.*)@([-\d.,]+)$/.exec(argument) ?? [];
  const isBuiltIn = name === "course" || name === "harbour";
  const path = isBuiltIn ? name : resolve(process.env.INIT_CWD ?? ".", name);
  const feet = spawn ? (spawn.split(",").map(Number) as [number, number, number]) : undefined;
  const level = isBuiltIn
    ? Level.builtIn(name)
    : await Level.fromFile(path, readFileSync(path), { spawn: feet });

  const contenders = [freerun(level, orders), rapier(level, orders)];
  const [ours, theirs] = [new Timing(), new Timing()];
  let base = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    ours.run(contenders[0]);
    theirs.run(contenders[1]);
    base = Math.min(base, timeNative(path, isBuiltIn ? undefined : spawn));
  }
  const times = [base, ours.best, theirs.best].map(
    (ns) => `${Math.round(ns).toLocaleString("en")} ns`,
  );
  const ratios = [(ours.best / base).toFixed(1), (theirs.best / ours.best).toFixed(0)];
  row(basename(name), ...times, ...ratios, ours.work, theirs.work);
}
