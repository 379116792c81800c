// What the latest `defineMoves` declared, for the parts of the package that must know.

import { button_names } from "../generated/freerun.js";
import { ready } from "./wasm.js";

export class Script {
  static current = new Script([]);

  /** The first thing that a move threw in this step. */
  static failure: { readonly thrown: unknown } | undefined;

  readonly memory: readonly string[];
  #buttons: string[] | undefined;

  constructor(memory: readonly string[]) {
    this.memory = memory;
  }

  /** A button's bit in a mask. */
  bit(button: string): number {
    if (this.#buttons === undefined) {
      ready();
      this.#buttons = button_names();
    }
    const index = this.#buttons.indexOf(button);
    if (index >= 0) return 1 << index;
    throw new Error(`"${button}" is not a button: there are ${this.#buttons.join(", ")}`);
  }

  /** States and rules are laid out for the script that they were made under. */
  mustBeCurrent(what: string): void {
    if (this === Script.current) return;
    throw new Error(`this ${what} was made before the latest defineMoves: make a new one`);
  }

  /** Throws what a move threw, now that the step is over. */
  static rethrow(): void {
    const failure = Script.failure;
    Script.failure = undefined;
    if (failure) throw failure.thrown;
  }
}
