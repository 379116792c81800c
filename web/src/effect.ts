// What a game does to a character, as data. The module checks the ranges and the names.

import { finite, isPrimitive, list, plain, refuse, text } from "./check.js";
import type { VectorLike } from "./math.js";

/** It exists only as a type, so that no other object passes for an effect. */
declare const opaque: unique symbol;

/** A change to a character from outside its moves, which only the functions of `Effect` make. */
export interface Effect {
  readonly [opaque]: true;
  /** @internal */
  readonly kind: string;
  /** @internal */
  readonly name: string;
  /** @internal */
  readonly numbers: Float64Array;
}

function make(kind: string, name: string, ...numbers: number[]): Effect {
  const parts: object = { kind, name: text("name", name), numbers: Float64Array.from(numbers) };
  return parts as Effect;
}

function three(subject: string, vector: VectorLike): number[] {
  const parts = plain(vector);
  if (!Array.isArray(parts) || parts.length !== 3) {
    refuse(subject, "{ x, y, z } or three numbers", vector);
  }
  return parts.map((part) => finite(subject, part));
}

/** The effects. Durations are in seconds, and a timed one replaces any other of the same name. */
export const Effect = {
  /** Adds to the velocity. For `stagger` seconds after it, the feet neither brake nor drive. */
  impulse: (velocity: VectorLike, stagger = 0) =>
    make("knockback", "", ...three("velocity", velocity), finite("stagger", stagger)),
  setVelocity: (velocity: VectorLike) => make("set_velocity", "", ...three("velocity", velocity)),
  /** A steady acceleration, such as wind. */
  force: (name: string, acceleration: VectorLike, duration: number) =>
    make("force", name, ...three("acceleration", acceleration), finite("duration", duration)),
  /** Multiplies walking, sprinting and crouching speeds. */
  speed: (name: string, factor: number, duration: number) =>
    make("speed", name, finite("factor", factor), finite("duration", duration)),
  /** A velocity on top of whatever the mode does. */
  addedMotion: (name: string, velocity: VectorLike, duration: number) =>
    make("added_motion", name, ...three("velocity", velocity), finite("duration", duration)),
  /** A velocity in place of whatever the mode does. */
  overridingMotion: (name: string, velocity: VectorLike, duration: number) =>
    make("overriding_motion", name, ...three("velocity", velocity), finite("duration", duration)),
  /** Ends the timed effect or the clip of this name. */
  cancel: (name: string) => make("cancel", name),
  /** Puts the feet elsewhere, at rest, and turns the view along `facing` if that is given. */
  teleport: (position: VectorLike, facing?: VectorLike) =>
    facing === undefined
      ? make("teleport", "", ...three("position", position))
      : make("teleport_facing", "", ...three("position", position), ...three("facing", facing)),
  /** Suspends the moves and their timers. A duration of 0 thaws. */
  freeze: (duration: number) => make("freeze", "", finite("duration", duration)),
  /** Sets gravity, and with it which way is up. */
  gravity: (gravity: VectorLike) => make("gravity", "", ...three("gravity", gravity)),
  /** Sets the abilities that the character may use. */
  loadout: (abilities: readonly ("stim" | "blink" | "slide_jump" | "grapple")[]) =>
    make("loadout", list("abilities", abilities).join(",")),
  /** Sets the collision layers that it is on, and those that it collides with, one bit each. */
  layers: (memberOf: number, collidesWith: number) =>
    make("layers", "", finite("memberOf", memberOf), finite("collidesWith", collidesWith)),
  /** Gives it one of the tuning's profiles, or none for the empty name. */
  profile: (name: string) => make("profile", name),
  /** Takes a move away, until `allow` gives it back. */
  withhold: (move: string) => make("withhold", move),
  allow: (move: string) => make("allow", move),
  /** Plays one of the tuning's root-motion clips, warped to end at `target` if that is given. */
  clip: (name: string, target?: VectorLike) =>
    target === undefined ? make("clip", name) : make("clip_to", name, ...three("target", target)),
};

/** @internal */
export function checkEffect(effect: Effect): Effect {
  const isEffect = !isPrimitive(effect) && effect.numbers instanceof Float64Array;
  if (!isEffect) refuse("an effect", "made by a function of Effect", effect);
  text("an effect's kind", effect.kind);
  text("an effect's name", effect.name);
  return effect;
}
