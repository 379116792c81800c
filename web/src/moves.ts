// Moves that are written in JavaScript. The step calls them as it does the built-in ones.

import { RawScript } from "../generated/freerun.js";
import { Actor } from "./actor.js";
import { about, json, list, object, only, refuse, text } from "./check.js";
import { nameOf, readVector } from "./exchange.js";
import { Vector } from "./math.js";
import { type Memory, writeValue } from "./memory.js";
import { Script } from "./script.js";
import { ready, setInMove } from "./wasm.js";

/** A short word for why a move starts or ends, which goes into the event. Anything false means no. */
export type Reason = string | false | null | undefined;

/**
 * A mode, which is in charge of the character while it lasts, or a modifier, which has only `prepare`.
 *
 * A tick may be run again after a correction. So a move keeps what it remembers in `me.memory`, and
 * tells the game of things by `me.emit`.
 */
export interface Move<M = Memory> {
  /** At most 23 bytes. */
  name: string;
  /** The move that it goes just above in the order of priority. By default it goes above all. */
  before?: string;
  /** The move whose place it takes. */
  replaces?: string;
  /** Whether it moves by `moveInAir`, and so leaves a jump on its curve. */
  followsCurves?: boolean;
  /** Whether a character that has left a moving deck goes on drifting with it in this mode. */
  keepsDrift?: boolean;
  /** Runs in every tick, whatever the mode. */
  prepare?(me: Actor<M>): void;
  /** Why it should become the mode now, if it should. */
  shouldStart?(me: Actor<M>): Reason;
  start?(me: Actor<M>): void;
  /** Why it should end before it moves again, if it should. */
  shouldEnd?(me: Actor<M>): Reason;
  /** Moves the character through one tick, and says why that ended the mode, if it did. */
  advance?(me: Actor<M>): Reason;
  end?(me: Actor<M>, reason: string): void;
  /** Says why an impulse, which is already in the velocity, ends the mode, if it does. */
  pushed?(me: Actor<M>, impulse: Vector): Reason;
}

/** Memory as it is read and written, given its first values. */
export type Remembered<First> = {
  -readonly [K in keyof First]: First[K] extends number
    ? number
    : First[K] extends boolean
      ? boolean
      : Readonly<Vector>;
};

export interface MoveSet<First extends Memory> {
  /** Up to 16 buttons, beside the built-in ones. */
  buttons?: readonly string[];
  /** What each character remembers, with its first value: 32 numbers, of which a vector takes three. */
  memory?: First;
  /** The names in `memory` that other players see: up to 8 numbers. */
  shown?: readonly (keyof First & string)[];
  moves?: readonly Move<Remembered<First>>[];
}

/** In the order of the module's `Stage::ALL`. */
const STAGES = [
  "prepare",
  "shouldStart",
  "start",
  "shouldEnd",
  "advance",
  "end",
  "pushed",
] as const;
type Stage = (typeof STAGES)[number];

/**
 * Sets the game's own moves, in place of any that were set before. With none, the built-in ones remain.
 *
 * Call it before making a {@link Simulation} or a {@link Client}: those made earlier stop working.
 */
export function defineMoves<First extends Memory>(set: MoveSet<First> = {}): void {
  ready();
  const known = ["buttons", "memory", "shown", "moves"];
  const { buttons = [], memory = {}, shown = [], moves = [] } = only("a set of moves", set, known);
  const names = Object.keys(object("memory", memory));
  const stray = list("shown", shown).find((name) => !names.includes(name));
  if (stray !== undefined) throw new Error(`shown names "${stray}", which is not in memory`);

  const raw = RawScript.empty();
  const actor = new Actor<Remembered<First>>(names);
  for (const button of list("buttons", buttons)) raw.add_button(text("a button", button));
  for (const [name, first] of Object.entries(memory)) {
    writeValue(name, first);
    raw.add_memory(name, shown.includes(name));
  }
  for (const move of list("moves", moves)) {
    about(`move "${text("a move's name", object("a move", move).name)}"`, () => {
      addMove(raw, move, actor);
    });
  }
  raw.install();
  Script.current = new Script(names);
}

function addMove<M>(raw: RawScript, move: Move<M>, actor: Actor<M>): void {
  // An instance of a class may keep fields of its own. In a literal, a stray key is a misspelling.
  if (Object.getPrototypeOf(move) === Object.prototype) {
    only("a move", move, ["name", "before", "replaces", "followsCurves", "keepsDrift", ...STAGES]);
  }
  const stages = STAGES.flatMap((stage, index) => {
    const kind = typeof move[stage];
    if (kind !== "undefined" && kind !== "function") throw new Error(`${stage} must be a function`);
    return kind === "function" ? [index] : [];
  });
  const { name, before, replaces, followsCurves, keepsDrift } = move;
  const options = json("a move", { name, before, replaces, followsCurves, keepsDrift });
  raw.add_move(options, Uint8Array.from(stages), new Runner(move, actor));
}

class Runner<M> {
  readonly #move: Move<M>;
  readonly #actor: Actor<M>;
  readonly #impulse = new Vector();

  constructor(move: Move<M>, actor: Actor<M>) {
    this.#move = move;
    this.#actor = actor;
  }

  /** Nothing may be thrown through the step, which would be left half done. So it is thrown later. */
  run(stage: number, reason: number): string | undefined {
    setInMove(true);
    try {
      readVector(0, this.#impulse);
      this.#actor.sense();
      const answer: unknown = this.#call(STAGES[stage], reason);
      if (!answer) return undefined;
      if (typeof answer === "string") return answer;
      return refuse(`${this.#move.name}.${STAGES[stage]}'s answer`, "a reason or nothing", answer);
    } catch (thrown) {
      Script.failure ??= { thrown };
      return undefined;
    } finally {
      setInMove(false);
    }
  }

  #call(stage: Stage, reason: number): Reason {
    const move = this.#move;
    const me = this.#actor;
    if (stage === "prepare") move.prepare?.(me);
    else if (stage === "start") move.start?.(me);
    else if (stage === "end") move.end?.(me, nameOf(reason));
    else if (stage === "pushed") return move.pushed?.(me, this.#impulse);
    else return move[stage]?.(me);
    return undefined;
  }
}
