// The menu and the shortcuts: levels, presets, stations and joining a server.

import { Client, Level, Tuning } from "freerun";
import { complain, element, say } from "./dom.js";
import type { Game } from "./game.js";
import { type OwnLevel, readLevel, wireDrop } from "./own-level.js";
import { Online, type Session, Solo } from "./session.js";

/** Each built-in level, and the preset that it is laid out for. */
const BUILT_IN = { harbour: "parkour", course: "default" };

const menu = element("menu");
const levels = element("level", HTMLSelectElement);
const presets = element("preset", HTMLSelectElement);
const stations = element("stations", HTMLSelectElement);
const lag = element("lag", HTMLInputElement);
const join = element("join");

let own: OwnLevel | undefined;
let joining: AbortController | undefined;

export function wireMenu(game: Game): void {
  presets.append(...Tuning.presets.map((name) => new Option(name)));
  [levels.value, presets.value] = ["harbour", BUILT_IN.harbour];
  showSession(game.session);

  const goTo = (station: (from: number) => number) => {
    if (game.session instanceof Solo) game.session.goTo(station(game.session.station));
    showStation(game.session);
  };
  const actions: Record<string, (() => void) | undefined> = {
    KeyB: (element("previous").onclick = () => goTo((from) => from - 1)),
    KeyN: (element("next").onclick = () => goTo((from) => from + 1)),
    KeyV: (element("camera").onclick = () => (game.thirdPerson = !game.thirdPerson)),
    KeyM: (element("toggle").onclick = () => showMenu(menu.hidden !== false)),
    Enter: () => goTo((from) => from),
  };
  addEventListener("keydown", (event) => {
    const isForForm = event.target instanceof Element && event.target.matches("#menu *");
    const pushesButton = event.code === "Enter" && event.target instanceof HTMLButtonElement;
    if (event.code === "Escape") showMenu(false);
    if (isForForm || pushesButton || event.repeat || event.ctrlKey || event.metaKey) return;
    actions[event.code]?.();
  });
  // A button that kept the focus after a click would take the space bar from jumping.
  addEventListener("mousedown", (event) => {
    if (event.target instanceof HTMLButtonElement) event.preventDefault();
  });
  element("view").addEventListener("pointerdown", () => showMenu(false));

  levels.onchange = () => {
    if (isBuiltIn(levels.value)) presets.value = BUILT_IN[levels.value];
    void playAlone(game);
  };
  presets.onchange = () => {
    if (game.session instanceof Solo) game.session.simulation.tuning = presets.value;
  };
  stations.onchange = () => goTo(() => stations.selectedIndex);
  wireDrop((files) => void open(game, files));

  lag.oninput = () => {
    element("lag-text").textContent = `+${lag.value} ms`;
    if (game.session instanceof Online) game.session.client.lag = lag.valueAsNumber / 1000;
  };
  element("online").onsubmit = (event) => {
    event.preventDefault();
    if (joining) joining.abort();
    else if (game.session instanceof Online) void playAlone(game);
    else void playOnline(game);
  };
  game.onFrame = () => {
    if (!(game.session instanceof Online)) return;
    for (const event of game.session.client.events) {
      if (event.kind !== "disconnected") continue;
      void playAlone(game);
      complain("The connection ended", event.reason);
    }
  };
  addEventListener("pagehide", () => {
    if (game.session instanceof Online) game.session.leave();
  });
}

function isBuiltIn(name: string): name is keyof typeof BUILT_IN {
  return Object.hasOwn(BUILT_IN, name);
}

/** A fresh level by name. For a server's own level, the player must have opened the same file. */
async function makeLevel(name: string): Promise<Level> {
  if (isBuiltIn(name)) return Level.builtIn(name);
  if (own) return own.make();
  throw new Error(`drop ${name} on this window, and then join again`);
}

async function playAlone(game: Game, level?: Level): Promise<void> {
  game.session = new Solo(level ?? (await makeLevel(levels.value)), presets.value);
  showSession(game.session);
}

async function open(game: Game, files: File[]): Promise<void> {
  try {
    say("Reading the level…");
    const read = await readLevel(files);
    const level = await read.make();
    own = read;
    levels.options[Object.keys(BUILT_IN).length] = new Option(own.name, own.name, false, true);
    await playAlone(game, level);
    showMenu(false);
    const [first = "", ...more] = level.warnings;
    say(more.length > 0 ? `${first} (and ${more.length} more warnings)` : first);
  } catch (cause) {
    complain("That level cannot be played", cause);
  }
}

async function playOnline(game: Game): Promise<void> {
  const server = element("server", HTMLInputElement).value.trim();
  const transport = element("transport", HTMLSelectElement).value;
  const { signal } = (joining = new AbortController());
  join.textContent = "Cancel";
  say(`Joining ${server}…`);
  try {
    const client = await Client.connect(server, {
      token: element("token", HTMLInputElement).value.trim() || undefined,
      transport: transport === "webtransport" || transport === "websocket" ? transport : undefined,
      loadLevel: makeLevel,
      signal,
    });
    client.lag = lag.valueAsNumber / 1000;
    game.session = new Online(client);
    say("");
    showMenu(false);
  } catch (cause) {
    if (signal.aborted) say("");
    else complain("Cannot join", cause);
  }
  joining = undefined;
  showSession(game.session);
}

function showMenu(shown: boolean): void {
  menu.hidden = !shown;
  element("toggle").ariaExpanded = String(shown);
  if (!shown) element("view").focus();
  else if (document.pointerLockElement) document.exitPointerLock();
}

function showSession(session: Session): void {
  const isOnline = session instanceof Online;
  for (const id of ["alone", "previous", "next"]) element(id).toggleAttribute("disabled", isOnline);
  join.textContent = joining ? "Cancel" : isOnline ? "Leave" : "Join";
  if (!isOnline) stations.replaceChildren(...session.places.map(({ name }) => new Option(name)));
  showStation(session);
}

function showStation(session: Session): void {
  const online = {
    name: "Online",
    hint: "Add lag in the menu: your own moves still answer at once.",
  };
  const { name, hint } = session instanceof Solo ? session.places[session.station] : online;
  if (session instanceof Solo) stations.selectedIndex = session.station;
  element("station-name").textContent = name.replaceAll("_", " ");
  element("station-hint").textContent = hint;
}
