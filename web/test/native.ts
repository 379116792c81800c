// The native `freerun` command: to compare with, and to serve and play beside.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

/** The folder `web`, from where this file is compiled to. */
export const WEB = resolve(import.meta.dirname, "..", "..");
/** Milliseconds. Nothing takes this long unless it is broken, however slow the machine. */
export const PATIENCE = 120_000;

const FREERUN = process.env.FREERUN ?? "freerun";

export function freerun(...args: string[]): string {
  return execFileSync(FREERUN, args, { encoding: "utf8" });
}

export function hashOf(...args: string[]): string {
  return (JSON.parse(freerun(...args, "--json")) as { hash: string }).hash;
}

/** A folder that goes when the test ends. */
export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "freerun-web-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits for something other than nothing. */
export async function until<T>(what: string, look: () => T | false | null | undefined): Promise<T> {
  for (const start = Date.now(); Date.now() - start < PATIENCE;) {
    const found = look();
    if (found) return found;
    await sleep(10);
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Runs the command until the test ends. */
export function start(t: TestContext, ...args: string[]) {
  const child = spawn(FREERUN, args, { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (log += text));
  t.after(() => child.kill("SIGKILL"));
  return {
    stop: () => child.kill("SIGTERM"),
    /** Waits for a line of the log, and gives the pattern's first group. */
    async logs(pattern: RegExp): Promise<string> {
      const [whole, group = whole] = await until(`${String(pattern)} in the log`, () => {
        if (child.exitCode && !pattern.test(log)) throw new Error(`freerun failed: ${log}`);
        return pattern.exec(log);
      });
      return group;
    },
  };
}

/** A server on a free port of this machine. */
export async function serve(t: TestContext, ...args: string[]) {
  const server = start(t, "serve", ...args, "--listen", "127.0.0.1:0");
  return { ...server, address: await server.logs(/ on (127\.0\.0\.1:\d+)/) };
}
