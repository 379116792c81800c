// Plain values with three.js's field names, so that its `copy` methods take them.

/** A point or a direction, as `{ x, y, z }` or as three numbers. */
export type VectorLike =
  | { readonly x: number; readonly y: number; readonly z: number }
  | readonly [number, number, number];

/** A unit quaternion, as `{ x, y, z, w }` or as those four numbers. */
export type RotationLike =
  | { readonly x: number; readonly y: number; readonly z: number; readonly w: number }
  | readonly [number, number, number, number];

/** A point or a direction. Those that Freerun keeps are overwritten in place: copy one to keep it. */
export class Vector {
  x = 0;
  y = 0;
  z = 0;
}

/** A unit quaternion. It takes -Z to forward and Y to up. */
export class Rotation {
  x = 0;
  y = 0;
  z = 0;
  w = 1;
}

/** Where something is, and how it is turned. */
export class Pose {
  readonly position = new Vector();
  readonly rotation = new Rotation();
}

/** @internal */
export type Triple = [number, number, number];

/** @internal */
export function vectorOf([x, y, z]: Triple): Vector {
  return Object.assign(new Vector(), { x, y, z });
}
