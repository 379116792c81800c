// Starts the page, and says why if it cannot.

import { init } from "freerun";
import { complain, element, say } from "./dom.js";
import { Game } from "./game.js";
import { wireMenu } from "./menu.js";
import { Stage } from "./stage.js";
import { wireTouch } from "./touch.js";

function stop(what: string, cause: unknown): void {
  document.body.dataset.state = "stopped";
  complain(what, cause);
}

try {
  const canvas = element("view", HTMLCanvasElement);
  const stage = new Stage(canvas);
  canvas.addEventListener("webglcontextlost", () => {
    complain("WebGL stopped", "the graphics card was reset. If the picture stays away, reload");
  });
  await init();
  const game = new Game(stage, canvas);
  wireMenu(game);
  wireTouch(game.controls, canvas);
  document.body.dataset.state = "playing";
  say("");

  let last: number | undefined;
  stage.renderer.setAnimationLoop((now) => {
    try {
      game.frame((now - (last ?? now)) / 1000);
      last = now;
    } catch (cause) {
      // three.js asks for the next frame after this call returns.
      queueMicrotask(() => stage.renderer.setAnimationLoop(null));
      stop("The game stopped", cause);
    }
  });
} catch (cause) {
  stop("Freerun cannot start", cause);
}
