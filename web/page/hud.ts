// The numbers on the screen.

import type { Client, Status } from "freerun";
import { element } from "./dom.js";
import { Online, type Session } from "./session.js";

/** Seconds between changes of the text. Any faster cannot be read. */
const INTERVAL = 0.1;
const TRANSPORTS: Record<string, string> = { webtransport: "WebTransport", websocket: "WebSocket" };

export class Hud {
  readonly #crosshair = element("crosshair");
  #wait = 0;

  update(session: Session, seconds: number): void {
    this.#crosshair.classList.toggle("hookable", session.canHook());
    this.#wait -= seconds;
    if (this.#wait > 0) return;
    this.#wait = INTERVAL;

    element("link").hidden = !(session instanceof Online);
    if (session instanceof Online) element("link").textContent = describeLink(session.client);
    element("mode").textContent = session.player?.mode.replaceAll("_", " ") ?? "waiting";
    if (!session.player) return;
    const { cues, position, status } = session.player;
    element("speed").textContent = cues.speed.toFixed(1);
    element("abilities").textContent = describeAbilities(status);
    element("position").textContent = [position.x, position.y, position.z]
      .map((metres) => metres.toFixed(2))
      .join(", ");
  }
}

function describeAbilities({ blinkCharges, stimRemaining, stimCooldown }: Status): string {
  const stim = stimRemaining > 0 ? "on" : stimCooldown > 0 ? `in ${Math.ceil(stimCooldown)} s` : "";
  return `Blinks ${blinkCharges}${stim && ` · Stim ${stim}`}`;
}

function describeLink({ link, others, stats }: Client): string {
  const roundTrip = `${Math.round(stats.roundTrip * 1000)} ms`;
  return `${TRANSPORTS[link.transport]} · ${roundTrip}\nPlayers ${others.size + 1} · Corrections ${stats.corrections}`;
}
