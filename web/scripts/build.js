// Builds the package: Rust to WebAssembly in generated/, and TypeScript to dist/.
// It needs only Node and Rust with its wasm target, and installs the rest on its first run.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
/** Each WebAssembly module, and the library that it is made from. */
const MODULES = { freerun: "freerun_wasm", readers: "freerun_wasm_readers" };

const web = resolve(import.meta.dirname, "..");
const crate = join(web, "wasm");
const built = resolve(process.env.CARGO_TARGET_DIR ?? join(crate, "target"));

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs a program. What it prints goes to stderr, since `npm pack` prints its result on stdout.
 * @param {string} folder @param {string} program @param {string[]} args */
function run(folder, program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd: folder, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(error?.message ?? `${program} ${args.join(" ")} failed`);
}

/** Whether a file is missing, or older than any of its sources.
 * @param {string} file @param {string[]} sources */
function isStale(file, sources) {
  if (!existsSync(file)) return true;
  return sources.some((source) => statSync(source).mtimeMs > statSync(file).mtimeMs);
}

const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
if (libraries.error) fail("Rust is not installed: see https://rustup.rs");
if (!existsSync(libraries.stdout.toString().trim())) {
  fail(`Rust's wasm target is not installed: run \`rustup target add ${TARGET}\``);
}

if (isStale(join(web, "node_modules", ".package-lock.json"), [join(web, "package-lock.json")])) {
  const npm = process.env.npm_execpath ?? fail("run this through npm, as in `npm start`");
  run(web, process.execPath, npm, "ci", "--include=dev", "--no-audit", "--no-fund");
}

run(crate, "cargo", "build", "--release", "--target", TARGET, "--target-dir", built);
const modules = Object.entries(MODULES).map(([name, library]) => {
  const compiled = join(built, TARGET, "release", `${library}.wasm`);
  const bound = join(web, "generated", `${name}_bg.wasm`);
  if (isStale(bound, [compiled])) {
    const generator = ["run", "--package", "bindgen", "--target-dir", built];
    run(crate, "cargo", ...generator, "--", compiled, join(web, "generated"), name);
  }
  return bound;
});

const sources = readdirSync(join(web, "src")).map((name) => join(web, "src", name));
if (isStale(join(web, "dist", "index.js"), [...modules, ...sources])) {
  rmSync(join(web, "dist"), { recursive: true, force: true });
  const tsc = join(web, "node_modules", "typescript", "bin", "tsc");
  run(web, process.execPath, tsc, "--project", "src", "--noEmitOnError");
}
