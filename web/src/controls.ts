// Fills an input from the keyboard, the mouse and a gamepad. It is the only part that needs a page.

import { object, only, refuse } from "./check.js";
import { type Button, Input } from "./input.js";

/** What a key does: a direction to walk in, or a button. */
export type Action = "forward" | "back" | "left" | "right" | Button;

/** Keys by their `KeyboardEvent.code`, mouse buttons as `Mouse0`, and gamepad buttons as `Pad0`. */
export type Bindings = Readonly<Record<string, Action>>;

/** Ctrl does not crouch, since a browser closes the tab on Ctrl+W. */
export const DEFAULT_BINDINGS: Bindings = {
  KeyW: "forward",
  KeyS: "back",
  KeyA: "left",
  KeyD: "right",
  ArrowUp: "forward",
  ArrowDown: "back",
  ArrowLeft: "left",
  ArrowRight: "right",
  Space: "jump",
  ShiftLeft: "sprint",
  KeyC: "crouch",
  KeyF: "glide",
  KeyQ: "grapple",
  Mouse2: "grapple",
  KeyR: "reel",
  KeyE: "blink",
  KeyX: "stim",
  Pad0: "jump",
  Pad1: "crouch",
  Pad3: "stim",
  Pad4: "blink",
  Pad5: "reel",
  Pad6: "glide",
  Pad7: "grapple",
  Pad10: "sprint",
};

const DIRECTIONS: readonly string[] = ["forward", "back", "left", "right"];
const PAD_BUTTONS = Array.from({ length: 17 }, (_, index) => `Pad${index}`);
/** The share of a stick's travel that counts as none, since a stick seldom rests at its centre. */
const DEAD_ZONE = 0.15;
/** Seconds. The right stick turns the view for no longer than this in one frame. */
const LONGEST_FRAME = 0.1;

/** The keyboard, the mouse and a gamepad. A click on the element captures the mouse, and Esc frees it. */
export class Controls {
  /** Degrees of turn for each count of the mouse. */
  mouseSensitivity = 0.1;
  /** Degrees of turn a second at a full push of the right stick. */
  stickSensitivity = 200;
  /** Swaps looking up and down. */
  invertPitch = false;

  #input: Input;
  readonly #bindings: Map<string, Action>;
  readonly #down = new Set<string>();
  readonly #stick = { right: 0, forward: 0 };
  readonly #listening = new AbortController();
  #polling: number | undefined;
  #polledAt = 0;

  constructor(input: Input, element: HTMLElement, options: { bindings?: Bindings } = {}) {
    const { bindings = DEFAULT_BINDINGS } = only("options", options, ["bindings"]);
    if (!(input instanceof Input)) refuse("input", "a character's or a client's input", input);
    if (typeof HTMLElement === "undefined" || !(element instanceof HTMLElement)) {
      refuse("element", "an element of a page", element);
    }
    this.#input = input;
    this.#bindings = new Map(Object.entries(object("bindings", bindings)));
    for (const action of this.#bindings.values()) {
      if (!DIRECTIONS.includes(action)) input.isHeld(action);
    }
    this.#listen(element);
    this.#poll(performance.now());
  }

  /** The input that it fills. When that is replaced, the new one gets the keys that are down. */
  get input(): Input {
    return this.#input;
  }

  set input(input: Input) {
    if (!(input instanceof Input)) refuse("input", "a character's or a client's input", input);
    this.#input.release();
    this.#input = input;
    for (const action of this.#bindings.values()) this.#refresh(action);
  }

  /** Turns the look by degrees to the right and downward, as a mouse or a finger moves. */
  turn(right: number, down: number): void {
    const pitch = this.#input.pitch + (this.invertPitch ? down : -down);
    this.#input.yaw = (this.#input.yaw - right) % 360;
    this.#input.pitch = Math.max(-90, Math.min(pitch, 90));
  }

  /** Stops listening. */
  dispose(): void {
    this.#listening.abort();
    if (this.#polling !== undefined) cancelAnimationFrame(this.#polling);
    this.#input.release();
  }

  #listen(element: HTMLElement): void {
    const on = <K extends keyof WindowEventMap>(
      type: K,
      listener: (event: WindowEventMap[K]) => void,
    ) => {
      window.addEventListener(type, listener, { signal: this.#listening.signal });
    };
    const isCaptured = () => document.pointerLockElement === element;
    on("keydown", (event) => {
      const isShortcut = event.metaKey || (event.ctrlKey && !isCaptured());
      if (isShortcut || isForForm(event) || !this.#bindings.has(event.code)) return;
      event.preventDefault();
      this.#set(event.code, true);
    });
    on("keyup", (event) => {
      this.#set(event.code, false);
    });
    on("pointerdown", (event) => {
      if (event.target !== element || event.pointerType !== "mouse" || isCaptured()) return;
      // A browser refuses for a moment after Esc. The next click asks again.
      Promise.resolve(element.requestPointerLock()).catch(() => undefined);
    });
    on("mousedown", (event) => {
      if (isCaptured()) this.#set(`Mouse${event.button}`, true);
    });
    on("mouseup", (event) => {
      this.#set(`Mouse${event.button}`, false);
    });
    on("mousemove", ({ movementX, movementY }) => {
      const sensitivity = this.mouseSensitivity;
      if (isCaptured()) this.turn(movementX * sensitivity, movementY * sensitivity);
    });
    on("contextmenu", (event) => {
      if (event.target === element) event.preventDefault();
    });
    // No key comes up while another window has the keyboard.
    on("blur", () => {
      for (const code of this.#down) this.#set(code, false);
    });
    on("gamepadconnected", () => {
      if (this.#polling === undefined) this.#poll(performance.now());
    });
  }

  #set(code: string, down: boolean): void {
    const action = this.#bindings.get(code);
    if (action === undefined || this.#down.has(code) === down) return;
    if (down) this.#down.add(code);
    else this.#down.delete(code);
    this.#refresh(action);
  }

  #isOn(action: Action): boolean {
    for (const code of this.#down) if (this.#bindings.get(code) === action) return true;
    return false;
  }

  #refresh(action: Action): void {
    const input = this.#input;
    if (DIRECTIONS.includes(action)) {
      input.right = this.#stick.right + +this.#isOn("right") - +this.#isOn("left");
      input.forward = this.#stick.forward + +this.#isOn("forward") - +this.#isOn("back");
    } else {
      input.hold(action, this.#isOn(action));
    }
  }

  /** A gamepad has no events, so it is read in every frame for as long as there is one. */
  readonly #poll = (now: number): void => {
    // Some browsers have gamepads only on a secure page.
    const pads = "getGamepads" in navigator ? navigator.getGamepads() : [];
    const pad = pads.find((pad) => pad?.mapping === "standard");
    const [right = 0, back = 0, across = 0, down = 0] = pad?.axes ?? [];
    const push = liveShare(right, back);
    if (this.#stick.right !== right * push || this.#stick.forward !== -back * push) {
      this.#stick.right = right * push;
      this.#stick.forward = -back * push;
      this.#refresh("forward");
    }
    const seconds = Math.max(0, Math.min((now - this.#polledAt) / 1000, LONGEST_FRAME));
    const degrees = liveShare(across, down) * this.stickSensitivity * seconds;
    this.turn(across * degrees, down * degrees);
    PAD_BUTTONS.forEach((code, index) => {
      this.#set(code, pad?.buttons.at(index)?.pressed ?? false);
    });
    this.#polledAt = now;
    this.#polling = pad ? requestAnimationFrame(this.#poll) : undefined;
  };
}

/** How much of a stick's push counts: none within the dead zone, and all from twice that on. */
function liveShare(x: number, y: number): number {
  return Math.max(0, Math.min(Math.hypot(x, y) / DEAD_ZONE - 1, 1));
}

/** Whether the key belongs to a field or a button that has the focus. */
function isForForm({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const pushesButton = code === "Space" && target.matches("button, summary");
  return pushesButton || target.isContentEditable || target.matches("input, select, textarea");
}
