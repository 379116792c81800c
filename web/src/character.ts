// A character that is simulated here.

import type { RawSimulation } from "../generated/freerun.js";
import { bytes } from "./check.js";
import { checkEffect, type Effect } from "./effect.js";
import { Figure } from "./figure.js";
import { Input } from "./input.js";
import { memoryOf } from "./memory.js";
import { type CharacterEvent, eventOf, hashText, NO_EVENTS, type RawEvent } from "./reports.js";
import { Script } from "./script.js";
import type { Simulation } from "./simulation.js";

/** A character of a {@link Simulation}, which `spawn` makes. */
export class Character extends Figure {
  readonly input = new Input();
  /** @internal Its place among the simulation's characters, or -1 once it is removed. */
  index: number;
  readonly #simulation: Simulation;

  /** @internal */
  constructor(simulation: Simulation, index: number) {
    const memory = memoryOf(
      Script.current.memory,
      (name) => {
        this.#raw.recall(this.index, name);
      },
      (name) => {
        this.#raw.remember(this.index, name);
      },
    );
    super(simulation.world, memory);
    this.#simulation = simulation;
    this.index = index;
  }

  /** What it did during the latest `update` or `step`, in order. */
  get events(): readonly CharacterEvent[] {
    const events = this.#raw.events(this.index);
    return events === undefined ? NO_EVENTS : this.#parse(events);
  }

  /** Applies an effect at the start of the next tick. */
  apply(effect: Effect): void {
    const { kind, name, numbers } = checkEffect(effect);
    this.#raw.apply(this.index, kind, name, numbers);
  }

  /** Whether a hook that was fired now would stick, for a crosshair. */
  canHook(): boolean {
    return this.#raw.can_hook(this.index, this.world.raw);
  }

  /** The hash of its whole state, as `freerun sim` prints it. */
  hash(): string {
    return hashText(this.#raw.hash(this.index));
  }

  /** Its whole state, for a saved game. */
  save(): Uint8Array {
    return this.#raw.save(this.index);
  }

  /** Goes back to a saved state. The simulation's time, and so its platforms, go on. */
  restore(saved: Uint8Array): void {
    this.#raw.restore(this.index, bytes("a saved state", saved));
    this.#simulation.place(this);
  }

  /** Takes it out of the simulation. */
  remove(): void {
    if (this.index >= 0) this.#simulation.remove(this);
  }

  get #raw(): RawSimulation {
    if (this.index < 0) throw new Error("this character has been removed");
    return this.#simulation.raw;
  }

  #parse(events: string): CharacterEvent[] {
    return (JSON.parse(events) as RawEvent[]).map((event) => eventOf(event, this.world));
  }
}
