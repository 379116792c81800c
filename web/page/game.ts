// One frame of the game: move, and then draw by the cues.

import { Controls, type Figure, Level } from "freerun";
import { Hud } from "./hud.js";
import { Runner } from "./runner.js";
import { Scenery } from "./scenery.js";
import { type Session, Solo } from "./session.js";
import type { Stage } from "./stage.js";

/** Metres. A camera that a wall pushes closer than this would be inside the figure. */
const TOO_CLOSE = 0.6;
/** Metres by which the third-person camera is raised, so that the figure does not hide the crosshair. */
const OVER_HEAD = 0.45;

export class Game {
  readonly controls: Controls;
  thirdPerson = true;
  /** Runs in every frame, once the characters have moved. */
  onFrame: (() => void) | undefined;

  readonly #stage: Stage;
  readonly #hud = new Hud();
  readonly #runners = new Map<Figure, Runner>();
  #session: Session = new Solo(Level.builtIn("harbour"), "parkour");
  #scenery: Scenery | undefined;

  constructor(stage: Stage, canvas: HTMLCanvasElement) {
    this.#stage = stage;
    this.controls = new Controls(this.#session.input, canvas);
  }

  get session(): Session {
    return this.#session;
  }

  set session(session: Session) {
    this.#session.leave();
    this.#session = session;
  }

  frame(seconds: number): void {
    const { scene, camera } = this.#stage;
    if (this.controls.input !== this.#session.input) this.controls.input = this.#session.input;
    this.#session.update(seconds);
    this.onFrame?.();

    const { level, player, others } = this.#session;
    if (this.#scenery?.level !== level) {
      this.#scenery?.discard();
      this.#scenery = new Scenery(level);
      scene.add(this.#scenery);
    }
    this.#scenery.follow();

    for (const runner of this.#runners.values()) runner.inUse = false;
    for (const [id, other] of others) this.#runnerOf(other, id).follow(other, seconds);
    if (player) {
      const view = this.thirdPerson ? player.chaseCamera(OVER_HEAD + 0.1) : player.cues.eye;
      camera.position.copy(view.position);
      camera.quaternion.copy(view.rotation);
      const isOutside = camera.position.distanceTo(player.cues.eye.position) > TOO_CLOSE;
      if (isOutside) camera.translateY(OVER_HEAD);
      this.#runnerOf(player).follow(player, seconds, isOutside);
      this.controls.invertPitch = player.cues.invertPitch;
    }
    for (const [figure, runner] of this.#runners) {
      if (runner.inUse) continue;
      runner.removeFromParent();
      this.#runners.delete(figure);
    }
    this.#hud.update(this.#session, seconds);
    this.#stage.draw(seconds, player?.cues.speed ?? 0);
  }

  #runnerOf(figure: Figure, id?: string): Runner {
    let runner = this.#runners.get(figure);
    if (!runner) {
      runner = new Runner(id);
      this.#runners.set(figure, runner);
      this.#stage.scene.add(runner);
    }
    runner.inUse = true;
    return runner;
  }
}
