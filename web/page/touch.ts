// Touch: a stick on the left, buttons on the right, and a drag anywhere else to look.

import type { Controls } from "freerun";
import { element } from "./dom.js";

const DEGREES_PER_PIXEL = 0.3;
/** Pixels from the stick's centre to a full push. Going on to the second sprints. */
const [FULL_PUSH, SPRINT] = [40, 60];

export function wireTouch(controls: Controls, canvas: HTMLElement): void {
  const show = (shown: boolean) => document.body.classList.toggle("touch", shown);
  show(matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => show(event.pointerType !== "mouse"));

  const look = (event: PointerEvent, last: PointerEvent) => {
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    controls.turn(right * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
  };
  track(canvas, look);

  const stick = element("stick");
  const push = (x: number, y: number) => {
    const length = Math.hypot(x, y);
    const scale = 1 / Math.max(length, FULL_PUSH);
    [controls.input.right, controls.input.forward] = [x * scale, -y * scale];
    controls.input.hold("sprint", length > SPRINT);
    element("knob").style.translate = `${x * scale * FULL_PUSH}px ${y * scale * FULL_PUSH}px`;
  };
  const steer = ({ clientX, clientY }: PointerEvent) => {
    const { x, y, width, height } = stick.getBoundingClientRect();
    push(clientX - x - width / 2, clientY - y - height / 2);
  };
  track(stick, steer, () => push(0, 0));

  for (const button of element("buttons").querySelectorAll("button")) {
    const hold = (held: boolean) => {
      controls.input.hold(button.dataset.button ?? "", held);
      button.classList.toggle("held", held);
    };
    // The thumb that holds the hook or the wings must still be able to steer.
    const holdAndLook = (event: PointerEvent, last: PointerEvent) => {
      hold(true);
      look(event, last);
    };
    track(button, holdAndLook, () => hold(false));
  }
}

/** Follows one finger at a time, from when it lands on an element until it lifts. */
function track(
  target: HTMLElement,
  onMove: (event: PointerEvent, last: PointerEvent) => void,
  onLift?: () => void,
): void {
  let last: PointerEvent | undefined;
  target.onpointerdown = (event) => {
    if (last || event.pointerType === "mouse") return;
    onMove(event, (last = event));
  };
  target.onpointermove = (event) => {
    if (event.pointerId !== last?.pointerId) return;
    onMove(event, last);
    last = event;
  };
  target.onpointerup = target.onpointercancel = (event) => {
    if (event.pointerId !== last?.pointerId) return;
    last = undefined;
    onLift?.();
  };
  target.oncontextmenu = (event) => event.preventDefault();
}
