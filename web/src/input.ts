// What a player or a bot asks of a character.

import { finite } from "./check.js";
import { numbers } from "./exchange.js";
import { Script } from "./script.js";

/** A built-in button, or one that `defineMoves` added. */
export type Button =
  "jump" | "sprint" | "crouch" | "glide" | "grapple" | "reel" | "blink" | "stim" | (string & {});

/** A stick, a look and buttons. Change it at any time: however short a press is, one tick sees it. */
export class Input {
  /** The stick, from -1 to 1. A longer push counts as 1, so diagonals are no faster. */
  right = 0;
  forward = 0;
  /** Degrees to the left of the way that the character faced when it was placed. */
  yaw = 0;
  /** Degrees upward, from -90 to 90. */
  pitch = 0;

  /** @internal A bit for each button that is down. */
  held = 0;
  /** @internal A bit for each that has gone down since the module was last told. */
  pressed = 0;

  /** Holds a button, or lets it go. */
  hold(button: Button, held = true): void {
    const bit = Script.current.bit(button);
    if (held) this.pressed |= bit & ~this.held;
    this.held = held ? this.held | bit : this.held & ~bit;
  }

  /** Presses a button for one tick. */
  tap(button: Button): void {
    this.pressed |= Script.current.bit(button);
  }

  isHeld(button: Button): boolean {
    return (this.held & Script.current.bit(button)) !== 0;
  }

  /** Centres the stick and lets go of every button. The look stays. */
  release(): void {
    this.right = this.forward = this.held = 0;
  }

  /** @internal Puts the stick and the look in the exchange. */
  write(): void {
    if (!Number.isFinite(this.right + this.forward + this.yaw + this.pitch)) {
      for (const axis of ["right", "forward", "yaw", "pitch"] as const) {
        finite(`input.${axis}`, this[axis]);
      }
    }
    const into = numbers();
    into[0] = this.right;
    into[1] = this.forward;
    into[2] = this.yaw % 360;
    into[3] = this.pitch;
  }
}
