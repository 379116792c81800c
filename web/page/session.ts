// The two ways to play, alone and on a server, which the rest of the page treats alike.

import { type Character, type Client, type Figure, Level, type Place, Simulation } from "freerun";

/** Metres below the level at which a fall ends. */
const ABYSS = 30;

export class Solo {
  readonly level: Level;
  readonly simulation: Simulation;
  readonly others: ReadonlyMap<string, Figure> = new Map();
  readonly places: readonly Place[];
  player: Character;
  station = 0;

  constructor(level: Level, preset: string) {
    this.level = level;
    this.simulation = new Simulation(level, { tuning: preset });
    this.places = level.stations.length > 0 ? level.stations : level.spawns;
    this.player = this.simulation.spawn(this.places[0]);
  }

  get input() {
    return this.player.input;
  }

  /** Starts afresh at a station, counting round the ends. */
  goTo(station: number): void {
    this.station = (station + this.places.length) % this.places.length;
    this.player.remove();
    this.player = this.simulation.spawn(this.places[this.station]);
  }

  update(seconds: number): void {
    this.simulation.update(seconds);
    if (this.player.position.y < this.level.bounds.min.y - ABYSS) this.goTo(this.station);
  }

  canHook(): boolean {
    return this.player.canHook();
  }

  leave(): void {
    this.simulation.free();
    this.level.free();
  }
}

export class Online {
  readonly client: Client;

  constructor(client: Client) {
    this.client = client;
  }

  get level(): Level {
    const { world } = this.client;
    if (world instanceof Level) return world;
    throw new Error("the server's world is not a level");
  }

  get input() {
    return this.client.input;
  }

  get player() {
    return this.client.player;
  }

  get others() {
    return this.client.others;
  }

  update(): void {
    this.client.update();
  }

  canHook(): boolean {
    return this.client.canHook();
  }

  leave(): void {
    this.client.disconnect();
  }
}

export type Session = Solo | Online;
