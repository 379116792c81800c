// The fixed-step loop: frames of any length become ticks of one length, and are drawn in between.

import { RawSimulation } from "../generated/freerun.js";
import { setWorld } from "./actor.js";
import { Character } from "./character.js";
import { json, object, only, refuse, whole } from "./check.js";
import { numbers } from "./exchange.js";
import type { VectorLike } from "./math.js";
import { Script } from "./script.js";
import { type Tuning, type TuningLike, tuningOf } from "./tuning.js";
import { Handle } from "./wasm.js";
import { checkWorld, type World } from "./world.js";

/** Seconds. A longer frame, as after a hidden tab, slows the game in place of stalling it further. */
const LONGEST_FRAME = 0.25;
/** Ticks. Frames that add up to a whole tick but for rounding count as one. */
const ROUNDING = 1e-9;

export interface SimulationOptions {
  /** By default, the `default` preset. */
  tuning?: TuningLike;
  /** Ticks a second, from 10 to 1,000. By default, 60. */
  tickRate?: number;
}

/** How a character starts. A level's spawn point or station will do. */
export interface SpawnOptions {
  /** Where the feet go. */
  position: VectorLike;
  /** The way that it faces, in degrees to the left of -Z. */
  yaw?: number;
  velocity?: VectorLike;
  /** One of the tuning's profiles. */
  profile?: string;
}

/** Characters in a world, moved in fixed ticks. It keeps the world's time, so give each its own world. */
export class Simulation {
  readonly world: World;
  readonly tickRate: number;
  /** Runs before each tick: the place for a bot's input, and for moving bodies. */
  onTick: ((tick: number) => void) | undefined;

  readonly #handle: Handle<RawSimulation>;
  readonly #script = Script.current;
  readonly #characters: Character[] = [];
  #tuning: Tuning;
  #tick = 0;
  /** The share of a tick that has passed since the latest one. */
  #share = 0;

  constructor(world: World, options: SimulationOptions = {}) {
    const { tuning = {}, tickRate = 60 } = only("options", options, ["tuning", "tickRate"]);
    this.world = checkWorld(world);
    this.tickRate = whole("tickRate", tickRate);
    this.#tuning = tuningOf(tuning);
    const make = () => RawSimulation.of(world.raw, this.#tuning.raw, tickRate);
    this.#handle = new Handle("simulation", make);
  }

  /** @internal */
  get raw(): RawSimulation {
    this.#script.mustBeCurrent("simulation");
    return this.#handle.raw;
  }

  /** How many ticks have run. */
  get tick(): number {
    return this.#tick;
  }

  get characters(): readonly Character[] {
    return this.#characters;
  }

  /** It may be replaced at any time. */
  get tuning(): Tuning {
    return this.#tuning;
  }

  set tuning(source: TuningLike) {
    const tuning = tuningOf(source);
    this.raw.retune(tuning.raw);
    this.#tuning = tuning;
  }

  spawn(options: SpawnOptions): Character {
    // A level's places have a name and a hint, which are no mistake.
    const start = { ...object("options", options), name: undefined, hint: undefined };
    this.raw.spawn(json("options", start));
    const character = new Character(this, this.#characters.length);
    this.#characters.push(character);
    this.place(character);
    return character;
  }

  /** Moves on by one frame: runs the ticks that are due, and updates every character's cues. */
  update(seconds: number): void {
    if (!(seconds >= 0 && Number.isFinite(seconds))) refuse("seconds", "0 or more", seconds);
    const frame = Math.min(seconds, LONGEST_FRAME);
    this.raw.forget_events();
    this.#control();
    const passed = this.#share + frame * this.tickRate;
    const due = Math.floor(passed + ROUNDING) | 0;
    this.#share = Math.max(passed - due, 0);
    for (let left = due; left > 0; left--) this.#step(left === 1);

    numbers()[0] = this.#share;
    this.raw.show_world(this.world.raw);
    for (let index = 0; index < this.#characters.length; index++) {
      numbers()[1] = frame;
      this.#show(this.#characters[index]);
    }
  }

  /** Runs whole ticks and draws nothing, as a server or a test does. The cues stay as they are. */
  step(ticks = 1): void {
    whole("ticks", ticks);
    this.raw.forget_events();
    this.#control();
    for (let left = ticks; left > 0; left--) this.#step(false);
  }

  /** Gives back its memory now, without waiting for the garbage collector. Its world stays. */
  free(): void {
    this.#handle.free();
    for (const character of this.#characters) character.figure.free();
  }

  /** @internal Shows a character whose state was just set. */
  place(character: Character): void {
    numbers()[1] = 0;
    this.#show(character);
  }

  /** @internal */
  remove(character: Character): void {
    this.raw.remove(character.index);
    this.#characters.splice(character.index, 1);
    this.#characters.forEach((other, index) => (other.index = index));
    character.index = -1;
    character.figure.free();
  }

  #control(): void {
    const raw = this.raw;
    for (let index = 0; index < this.#characters.length; index++) {
      const input = this.#characters[index].input;
      input.write();
      raw.control(index, input.held, input.pressed);
      input.pressed = 0;
    }
  }

  #step(isDrawn: boolean): void {
    if (this.onTick) {
      this.onTick(this.#tick);
      this.#control();
    }
    const raw = this.raw;
    setWorld(this.world);
    raw.step(this.world.raw, isDrawn);
    setWorld(undefined);
    this.#tick++;
    for (let index = 0; index < this.#characters.length; index++) {
      raw.motion(index);
      this.#characters[index].readMotion();
    }
    Script.rethrow();
  }

  /** The frame's seconds are already in the exchange. */
  #show(character: Character): void {
    numbers()[0] = this.#share;
    this.raw.show(character.index, character.figure.raw);
    character.readFrame();
  }
}
