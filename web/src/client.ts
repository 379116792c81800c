// The predicting client. The module does the predicting: this carries its datagrams and its levels.

import { RawClient } from "../generated/freerun.js";
import { setWorld } from "./actor.js";
import { bytes, type Bytes, finite, isPrimitive, messageOf, only, refuse, text } from "./check.js";
import { type ClientEvent, clientEventOf, type RawClientEvent } from "./client-events.js";
import { numbers } from "./exchange.js";
import { Figure } from "./figure.js";
import { Input } from "./input.js";
import { Level } from "./level.js";
import { type Link, type LinkOptions, openLink } from "./link.js";
import { memoryOf } from "./memory.js";
import { NO_EVENTS } from "./reports.js";
import { Script } from "./script.js";
import { Handle } from "./wasm.js";
import { checkWorld, World } from "./world.js";

/** Milliseconds between updates while joining. */
const PULSE = 20;
/** Milliseconds without a frame, as in a hidden tab, after which a timer keeps the connection up. */
const IDLE = 1000;
/** The most events that wait for a frame. */
const MOST_WAITING = 4096;
/** Seconds. */
const MOST_LAG = 2;

export interface ClientOptions extends LinkOptions {
  /** A connect token, for a server that has a key. */
  token?: string | undefined;
  /** Makes a fresh world of the level that the server names. By default, a built-in one. */
  loadLevel?: (name: string) => World | Promise<World>;
  /** Joins to watch, with no character. */
  spectator?: boolean;
}

/** How a connection is doing. */
export class ClientStats {
  /** How many times the prediction was wrong. */
  corrections = 0;
  /** How far the largest correction moved the character, in metres. */
  largestCorrection = 0;
  /** Seconds to the server and back. */
  roundTrip = 0;
  /** The share of the server's packets that were lost lately. */
  loss = 0;
  upBytesPerSecond = 0;
  downBytesPerSecond = 0;
}

/** One player's end of a connection. Its own character answers at once, and the server corrects it. */
export class Client {
  readonly input = new Input();
  /** What carries its datagrams. */
  readonly link: Link;

  readonly #handle: Handle<RawClient>;
  readonly #script = Script.current;
  readonly #loadLevel: (name: string) => World | Promise<World>;
  readonly #stats = new ClientStats();
  readonly #own: Figure;
  readonly #pulse: ReturnType<typeof setInterval>;
  #others = new Map<string, Figure>();
  /** The others in the module's order. */
  #figures: Figure[] = [];
  #world = new World();
  #hasCharacter = false;
  #events: readonly ClientEvent[] = NO_EVENTS;
  #waiting: ClientEvent[] = [];
  #ending: string | undefined;
  #lag = 0;
  #levelsAsked = 0;
  #pumpedAt = performance.now();
  #updatedAt = -Infinity;
  #joining: { resolve(): void; reject(error: Error): void } | undefined;

  /**
   * Joins the server at an address, such as `https://example.com:7778`, or at the other end of a link
   * of your own. It is done once the server has let the player in and its level is loaded.
   */
  static async connect(server: string | Link, options: ClientOptions = {}): Promise<Client> {
    const known = ["token", "loadLevel", "spectator", "transport", "certificateHash", "signal"];
    const { token, loadLevel, spectator = false, ...linking } = only("options", options, known);
    const pass = token === undefined ? undefined : text("token", token);
    const handle = new Handle("client", () => RawClient.of(pass, spectator));
    if (typeof server !== "string" && (isPrimitive(server) || !("receive" in server))) {
      refuse("server", "an address or a Link", server);
    }
    const link = typeof server === "string" ? await openLink(server, linking) : server;
    const client = new Client(handle, link, loadLevel ?? loadBuiltIn);
    const giveUp = () => {
      client.#close("joining was cancelled");
    };
    linking.signal?.addEventListener("abort", giveUp);
    try {
      await new Promise<void>((resolve, reject) => {
        client.#joining = { resolve, reject };
        if (linking.signal?.aborted) giveUp();
      });
    } finally {
      linking.signal?.removeEventListener("abort", giveUp);
    }
    return client;
  }

  private constructor(
    handle: Handle<RawClient>,
    link: Link,
    loadLevel: (name: string) => World | Promise<World>,
  ) {
    this.#handle = handle;
    this.link = link;
    this.#loadLevel = loadLevel;
    const memory = memoryOf(this.#script.memory, (name) => {
      this.#raw.recall(name);
    });
    this.#own = new Figure(this.#world, memory);
    this.#pulse = setInterval(() => {
      this.#keepAlive();
    }, PULSE);
  }

  /** The server's level. It is replaced when a `level` event comes. */
  get world(): World {
    return this.#world;
  }

  /** Who this player is. */
  get id(): string | undefined {
    return this.#raw.id();
  }

  /** The player's own character, while it has one. */
  get player(): Figure | undefined {
    return this.#hasCharacter ? this.#own : undefined;
  }

  /** The other players by their ids, a little in the past. */
  get others(): ReadonlyMap<string, Figure> {
    return this.#others;
  }

  /** What happened up to the latest `update`, since the one before. */
  get events(): readonly ClientEvent[] {
    return this.#events;
  }

  /** Why the connection ended, if it has. */
  get disconnected(): string | undefined {
    return this.#ending;
  }

  get stats(): ClientStats {
    this.#raw.stats();
    const from = numbers();
    this.#stats.corrections = from[0];
    this.#stats.largestCorrection = from[1];
    this.#stats.roundTrip = from[2];
    this.#stats.loss = from[3];
    this.#stats.upBytesPerSecond = from[4];
    this.#stats.downBytesPerSecond = from[5];
    return this.#stats;
  }

  /** Seconds that are added to the round trip, to try a game on a slow link. */
  get lag(): number {
    return this.#lag;
  }

  set lag(seconds: number) {
    if (finite("lag", seconds) < 0 || seconds > MOST_LAG) {
      refuse("lag", `from 0 to ${MOST_LAG} seconds`, seconds);
    }
    this.#raw.set_lag(seconds);
    this.#lag = seconds;
  }

  /** Call it once a frame. It keeps time by itself, since the server does not wait. */
  update(): void {
    this.#pump(this.input);
    this.#updatedAt = this.#pumpedAt;
    this.#events = this.#waiting.length > 0 ? this.#waiting.splice(0) : NO_EVENTS;
    Script.rethrow();
  }

  /** Whether a hook that was fired now would stick, for a crosshair. */
  canHook(): boolean {
    return this.#raw.can_hook(this.#world.raw);
  }

  /** Sends a message of the game's own. An unreliable one may be lost, and is never sent again. */
  send(message: Bytes, options: { reliable?: boolean } = {}): void {
    const { reliable = true } = only("options", options, ["reliable"]);
    this.#raw.send(bytes("message", message), reliable);
  }

  /** Leaves, and tells the server so. */
  disconnect(): void {
    this.#close(undefined);
  }

  get #raw(): RawClient {
    this.#script.mustBeCurrent("client");
    return this.#handle.raw;
  }

  #keepAlive(): void {
    if (performance.now() - this.#updatedAt < IDLE) return;
    try {
      const { yaw, pitch } = this.input;
      this.#pump(Object.assign(new Input(), { yaw, pitch }));
      Script.rethrow();
    } catch (error) {
      this.#close(messageOf(error));
    }
  }

  #pump(input: Input): void {
    if (this.#ending !== undefined) return;
    const raw = this.#raw;
    for (let datagram; (datagram = this.link.receive());) raw.receive(datagram);
    const now = performance.now();
    input.write();
    numbers()[4] = (now - this.#pumpedAt) / 1000;
    setWorld(this.#world);
    const othersChanged = raw.update(this.#world.raw, input.held | input.pressed);
    setWorld(undefined);
    this.#pumpedAt = now;
    input.pressed = 0;
    if (this.link.closed !== undefined) raw.close(this.link.closed);

    if (othersChanged) this.#listOthers(raw.other_ids());
    this.#hasCharacter = raw.show_own(this.#own.figure.raw);
    if (this.#hasCharacter) this.#own.readFrame();
    for (let index = 0; index < this.#figures.length; index++) {
      raw.show_other(index, this.#figures[index].figure.raw);
      this.#figures[index].readFrame();
    }
    this.#flush(raw);
  }

  #listOthers(ids: string[]): void {
    this.#figures = ids.map((id) => this.#others.get(id) ?? new Figure(this.#world));
    this.#others = new Map(ids.map((id, index) => [id, this.#figures[index]]));
  }

  #close(reason: string | undefined): void {
    if (this.#ending !== undefined) return;
    this.#handle.raw.close(reason);
    this.#flush(this.#handle.raw);
  }

  /** Sends what is ready, and acts on what has happened. */
  #flush(raw: RawClient): void {
    for (let datagram; (datagram = raw.outgoing());) this.link.send(datagram);
    const events = raw.events();
    if (events === undefined) return;
    for (const event of JSON.parse(events) as RawClientEvent[]) {
      if (event.kind === "level") void this.#load(event.name);
      else this.#waiting.push(clientEventOf(event, this.#world));
      if (event.kind === "disconnected") this.#end(event.reason, event.timedOut);
    }
    this.#waiting.splice(0, this.#waiting.length - MOST_WAITING);
  }

  async #load(name: string): Promise<void> {
    const asked = ++this.#levelsAsked;
    try {
      const world = checkWorld(await this.#loadLevel(name));
      if (asked !== this.#levelsAsked) return;
      this.#raw.level_loaded(world.raw);
      this.#world = world;
      for (const figure of [this.#own, ...this.#figures]) figure.world = world;
      this.#waiting.push({ kind: "level", name });
      this.#joining?.resolve();
      this.#joining = undefined;
    } catch (error) {
      this.#close(`the server's level could not be loaded: ${messageOf(error)}`);
    }
  }

  #end(reason: string, timedOut: boolean): void {
    this.#ending = reason;
    clearInterval(this.#pulse);
    this.link.close();
    // A server does not answer a login that it cannot read.
    const silence = "the server did not answer: it may need a token, or a newer one";
    this.#joining?.reject(new Error(timedOut && this.#levelsAsked === 0 ? silence : reason));
  }
}

function loadBuiltIn(name: string): World {
  if (name === "course" || name === "harbour") return Level.builtIn(name);
  throw new Error(`"${name}" is not built in, so give a loadLevel option`);
}
