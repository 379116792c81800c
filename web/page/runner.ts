// A figure of a few rounded limbs, and its rope. The cues say how much of each pose to show.

import type { Figure } from "freerun";
import * as THREE from "three";
import { GREEN, ORANGE, PINK, VIOLET, YELLOW } from "./paint.js";

/** The hips' height in metres, and the rest in radians. `stride` is how much the limbs swing. */
const STANDING = {
  hips: 0.92,
  lean: 0,
  arms: 0,
  spread: 0.12,
  elbows: 0.25,
  legs: 0,
  knees: 0.05,
  split: 0,
  stride: 1,
};
type Stance = typeof STANDING;
const JOINTS = Object.keys(STANDING) as (keyof Stance)[];

const HANGING = {
  ...STANDING,
  arms: 2.9,
  elbows: 0.2,
  legs: 0.4,
  knees: 0.7,
  split: 0.15,
  stride: 0,
};
const CLIMBING = { ...STANDING, arms: 2.3, elbows: 0.7, legs: 0.8, knees: 1.1, stride: 0.8 };
const LEAPING = { ...STANDING, lean: 0.5, arms: 0.9, legs: 1.1, knees: 1.6, split: 0.3, stride: 0 };
const CROUCHING = {
  ...STANDING,
  hips: 0.48,
  lean: 0.5,
  arms: 0.4,
  legs: 1.7,
  knees: 2.1,
  stride: 0.5,
};

/** The stance of each mode. */
const MODES = Object.entries<Stance>({
  air: {
    ...STANDING,
    arms: 0.3,
    spread: 0.7,
    elbows: 0.8,
    legs: 0.4,
    knees: 0.9,
    split: 0.5,
    stride: 0,
  },
  slide: {
    ...STANDING,
    hips: 0.25,
    lean: -0.9,
    spread: 0.7,
    legs: 0.7,
    knees: 0.4,
    split: 0.15,
    stride: 0,
  },
  wingsuit: { ...STANDING, lean: 1.5, spread: 1.35, elbows: 0, stride: 0 },
  swim: { ...STANDING, hips: 1.1, lean: 0.9, arms: 1.9, spread: 0.5, stride: 0.6 },
  rail: {
    ...STANDING,
    hips: 0.8,
    lean: 0.3,
    spread: 1.2,
    legs: 0.8,
    knees: 1,
    split: 0.3,
    stride: 0,
  },
  grapple: HANGING,
  zipline: HANGING,
  ledge: HANGING,
  ladder: CLIMBING,
  wall_climb: CLIMBING,
  mantle: LEAPING,
  vault: LEAPING,
  blink: LEAPING,
});

const paint = (color: number) => new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide });
const [OWN_SUIT, ...SUITS] = [ORANGE, 0x3d7bff, GREEN, PINK, VIOLET, YELLOW].map(paint);
const [DARK, WHITE] = [paint(0x232a3b), paint(0xf4f2ee)];
const BALL = new THREE.SphereGeometry(1, 16, 12);
const LIMB = new THREE.CapsuleGeometry(1, 4, 4, 10).scale(1, 1 / 4, 1).translate(0, -0.5, 0);
const STRAND = new THREE.CylinderGeometry(0.015, 0.015, 1, 5)
  .rotateX(Math.PI / 2)
  .translate(0, 0, 0.5);
const WINGS = new THREE.ShapeGeometry(
  new THREE.Shape(
    [
      [0.78, 0.36],
      [0, 0.5],
      [-0.78, 0.36],
      [-0.16, -0.5],
      [0.16, -0.5],
    ].map(([x, y]) => new THREE.Vector2(x, y)),
  ),
);

type Triple = [number, number, number];

/** Hangs a joint on a parent, with a shape of this size on it. */
function attach(
  parent: THREE.Object3D,
  shape: THREE.BufferGeometry,
  material: THREE.Material,
  at: Triple,
  size: Triple,
): THREE.Object3D {
  const mesh = new THREE.Mesh(shape, material);
  mesh.scale.fromArray(size);
  mesh.castShadow = true;
  const joint = new THREE.Group().add(mesh);
  joint.position.fromArray(at);
  parent.add(joint);
  return joint;
}

export class Runner extends THREE.Group {
  inUse = true;
  readonly #body = new THREE.Group();
  readonly #hips = attach(this.#body, BALL, DARK, [0, 0, 0], [0.17, 0.13, 0.13]);
  readonly #wings: THREE.Object3D;
  readonly #sides;
  readonly #strands: THREE.Object3D[] = [];
  readonly #stance = { ...STANDING };
  readonly #point = new THREE.Vector3();
  #phase = 0;

  /** Another player's suit goes by their id. */
  constructor(id?: string) {
    super();
    const suit = id === undefined ? OWN_SUIT : SUITS[Number(id.slice(-4)) % SUITS.length];
    const hips = this.#hips;
    attach(hips, BALL, suit, [0, 0.31, 0], [0.21, 0.31, 0.145]);
    attach(hips, BALL, WHITE, [0, 0.37, 0.1], [0.13, 0.17, 0.09]);
    attach(hips, BALL, WHITE, [0, 0.73, 0], [0.125, 0.14, 0.135]);
    attach(hips, BALL, DARK, [0, 0.74, -0.06], [0.1, 0.065, 0.09]);
    this.#wings = attach(hips, WINGS, suit, [0, 0, 0], [1, 1, 1]);
    this.#sides = [-1, 1].map((side) => {
      const arm = attach(hips, LIMB, suit, [0.22 * side, 0.49, 0], [0.055, 0.28, 0.055]);
      const leg = attach(hips, LIMB, DARK, [0.095 * side, -0.03, 0], [0.078, 0.42, 0.078]);
      const elbow = attach(arm, LIMB, DARK, [0, -0.29, 0], [0.045, 0.25, 0.045]);
      const knee = attach(leg, LIMB, DARK, [0, -0.43, 0], [0.06, 0.35, 0.06]);
      attach(knee, BALL, WHITE, [0, -0.41, -0.04], [0.065, 0.055, 0.13]);
      return { side, arm, leg, elbow, knee };
    });
    this.add(this.#body);
  }

  /** In first person the body is not shown, and the rope still is. */
  follow(figure: Figure, seconds: number, showsBody = true): void {
    const { body, weights, speed, rope } = figure.cues;
    this.#body.visible = showsBody;
    this.#body.position.copy(body.position);
    this.#body.quaternion.copy(body.rotation);

    const stance = Object.assign(this.#stance, STANDING);
    this.#blend(CROUCHING, weights.crouch);
    for (const [mode, other] of MODES) this.#blend(other, figure.weight(mode));
    const swing = stance.stride * Math.min(speed / 6, 1.2);
    this.#phase += seconds * (5 + Math.min(speed, 12));
    this.#hips.position.y = stance.hips - 0.05 * swing * Math.sin(this.#phase) ** 2;
    this.#hips.rotation.x = -stance.lean - 0.2 * swing;
    this.#hips.rotation.z = 0.35 * (weights.wallRight - weights.wallLeft);
    this.#wings.scale.x = weights.fly;
    this.#wings.visible = weights.fly > 0;
    for (const { side, arm, leg, elbow, knee } of this.#sides) {
      const step = side * swing * Math.sin(this.#phase);
      const lift = swing * Math.max(side * Math.cos(this.#phase), 0);
      arm.rotation.set(stance.arms - 0.8 * step, 0, side * stance.spread);
      elbow.rotation.x = stance.elbows + swing;
      leg.rotation.x = stance.legs + side * stance.split + 0.75 * step + 0.35 * swing;
      knee.rotation.x = -stance.knees - 1.3 * lift - 0.3 * swing;
    }

    while (this.#strands.length < rope.count - 1) {
      this.#strands.push(attach(this, STRAND, DARK, [0, 0, 0], [1, 1, 1]));
    }
    for (let at = 0; at < this.#strands.length; at++) {
      const strand = this.#strands[at];
      strand.visible = at < rope.count - 1;
      if (!strand.visible) continue;
      strand.position.copy(rope.points[at]);
      strand.lookAt(this.#point.copy(rope.points[at + 1]));
      strand.scale.z = strand.position.distanceTo(this.#point);
    }
  }

  #blend(other: Stance, weight: number): void {
    if (weight === 0) return;
    for (const joint of JOINTS)
      this.#stance[joint] += (other[joint] - this.#stance[joint]) * weight;
  }
}
