// What a camera, a figure and a HUD should do in one frame. `figure.rs` writes it in this order.

import { numbers, readName, readPose, readVector } from "./exchange.js";
import { Pose, Vector } from "./math.js";

/** The charges and timers of the built-in abilities. Times are seconds to go. */
export class Status {
  blinkCharges = 0;
  blinkRecharge = 0;
  stimRemaining = 0;
  stimCooldown = 0;
  slideJumpCooldown = 0;

  /** @internal Returns where the next numbers are. */
  read(at: number): number {
    const from = numbers();
    this.blinkCharges = from[at++];
    this.blinkRecharge = from[at++];
    this.stimRemaining = from[at++];
    this.stimCooldown = from[at++];
    this.slideJumpCooldown = from[at++];
    return at;
  }
}

/** How much of each pose to show, from 0 to 1. With all at 0, the figure stands or runs. */
export class PoseWeights {
  airborne = 0;
  crouch = 0;
  slide = 0;
  wallLeft = 0;
  wallRight = 0;
  swing = 0;
  fly = 0;
  mantle = 0;
  blink = 0;

  /** @internal */
  read(at: number): number {
    const from = numbers();
    this.airborne = from[at++];
    this.crouch = from[at++];
    this.slide = from[at++];
    this.wallLeft = from[at++];
    this.wallRight = from[at++];
    this.swing = from[at++];
    this.fly = from[at++];
    this.mantle = from[at++];
    this.blink = from[at++];
    return at;
  }
}

/** The rope of the grappling hook. */
export class Rope {
  /** How many of `points` are in use. It is 0 while the hook is not out. */
  count = 0;
  /** The character's end, any bends round things, and the hook. */
  readonly points: Vector[] = [];
  /** Whether the hook has stuck. */
  attached = false;
  /** How much longer the rope is than the way along its points. */
  slack = 0;

  /** @internal */
  read(at: number): void {
    const from = numbers();
    this.attached = from[at++] !== 0;
    this.slack = from[at++];
    this.count = from[at++] | 0;
    while (this.points.length < this.count) this.points.push(new Vector());
    for (let index = 0; index < this.count; index++) readVector(at + 3 * index, this.points[index]);
  }
}

const POSE_LENGTH = 7;

/** A character between two ticks, smoothed for drawing. Nothing here affects its movement. */
export class Cues {
  /** The first-person camera: smoothed over stairs and crouching, and rolled on a wall. */
  readonly eye = new Pose();
  /** The figure: its feet and its turn, with pitch and bank in flight. */
  readonly body = new Pose();
  /** What a third-person camera orbits. */
  readonly pivot = new Pose();
  /** The height of the eyes above the feet. */
  eyeHeight = 0;
  /** Degrees by which the head leans left. */
  roll = 0;
  /** How far behind the pivot a third-person camera wants to be. */
  boom = 0;
  /** Seconds since the mode began. */
  modeTime = 0;
  /** Seconds since the clip began. */
  clipTime = 0;
  /** The stick, to the right of the body and ahead of it, for blending steps. */
  stickRight = 0;
  stickForward = 0;
  /** Whether the tuning wants looking up and down swapped now, as in flight. */
  invertPitch = false;
  /** The root-motion clip that is playing, or the empty string. */
  clip = "";
  /** Metres a second, not counting the motion of what it stands on. */
  speed = 0;
  readonly weights = new PoseWeights();
  readonly rope = new Rope();

  /** @internal */
  read(at: number): void {
    const from = numbers();
    readPose(at, this.eye);
    readPose(at + POSE_LENGTH, this.body);
    readPose(at + 2 * POSE_LENGTH, this.pivot);
    at += 3 * POSE_LENGTH;
    this.eyeHeight = from[at++];
    this.roll = from[at++];
    this.boom = from[at++];
    this.modeTime = from[at++];
    this.clipTime = from[at++];
    this.stickRight = from[at++];
    this.stickForward = from[at++];
    this.invertPitch = from[at++] !== 0;
    this.clip = readName(at++);
    this.speed = from[at++];
    this.rope.read(this.weights.read(at));
  }
}
