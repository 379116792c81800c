// What a client tells its game.

import { type CharacterEvent, eventOf, type RawEvent } from "./reports.js";
import type { World } from "./world.js";

type Events<Event, Bytes> =
  /** The player got a character or lost it, or the server's new tuning is in force. */
  | { readonly kind: "spawned" | "despawned" | "tuned" }
  /** The player's character did something, or turns out not to have done it after all. */
  | { readonly kind: "own" | "undone"; readonly event: Event }
  | { readonly kind: "other"; readonly player: string; readonly event: Event }
  /** Another player came into `others`, or left it. */
  | { readonly kind: "appeared" | "vanished"; readonly player: string }
  /** The prediction was wrong by this many metres, and has been put right. */
  | { readonly kind: "corrected"; readonly distance: number }
  /** The server's game sent a message. */
  | { readonly kind: "message"; readonly bytes: Bytes }
  /** The client's `world` is now this level. */
  | { readonly kind: "level"; readonly name: string }
  /** The last event. */
  | {
      readonly kind: "disconnected";
      readonly reason: string;
      /** @internal */
      readonly timedOut: boolean;
    };

export type ClientEvent = Events<CharacterEvent, Uint8Array>;

/** @internal */
export type RawClientEvent = Events<RawEvent, number[]>;

/** @internal */
export function clientEventOf(raw: RawClientEvent, world: World): ClientEvent {
  if ("event" in raw) return { ...raw, event: eventOf(raw.event, world) };
  return raw.kind === "message" ? { ...raw, bytes: Uint8Array.from(raw.bytes) } : raw;
}
