// Makes a world of a three.js scene. It goes by the shape of the objects, and so imports no renderer.

import type { BodyOptions } from "./body.js";
import { isPrimitive, object, only, refuse } from "./check.js";
import { World } from "./world.js";

/** What is read of a three.js `Object3D`. */
export interface SceneObject {
  readonly name: string;
  readonly children: readonly SceneObject[];
  readonly userData: Readonly<Record<string, unknown>>;
  readonly matrixWorld: { readonly elements: ArrayLike<number> };
  updateWorldMatrix(parents: boolean, children: boolean): void;
}

interface Attribute {
  readonly count: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

interface Mesh extends SceneObject {
  readonly geometry: {
    readonly attributes: { readonly position?: Attribute };
    readonly index: Attribute | null;
    readonly drawRange: { readonly start: number; readonly count: number };
  };
  readonly instanceMatrix?: { readonly array: Float32Array };
  readonly count?: number;
}

/** Column after column. */
type Matrix = ArrayLike<number>;

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/**
 * A world with a body for each mesh in a scene, where it is now, visible or not.
 *
 * An object's `userData.freerun` is `false` to leave it out, or {@link BodyOptions}. Its children
 * inherit that. An object that `filter` turns down is left out with its children too, as is a
 * skinned mesh.
 */
export function worldFromScene(
  scene: SceneObject,
  options: { filter?: (object: SceneObject) => boolean } = {},
): World {
  const { filter = () => true } = only("options", options, ["filter"]);
  if (isPrimitive(scene) || !("updateWorldMatrix" in scene)) {
    refuse("scene", "a three.js Object3D", scene);
  }
  scene.updateWorldMatrix(true, true);
  const world = new World();
  const taken = new Map<string, number>();

  function visit(node: SceneObject, inherited: BodyOptions): void {
    const own = node.userData.freerun ?? {};
    if (own === false || !filter(node)) return;
    const settings = { ...inherited, ...object(`userData.freerun of "${node.name}"`, own) };
    if ("isBatchedMesh" in node) {
      throw new Error(
        `"${node.name}" is a BatchedMesh: leave it out, and give its parts to addMesh`,
      );
    }
    if (isSolidMesh(node)) {
      const name = node.name || "mesh";
      const count = (taken.get(name) ?? 0) + 1;
      taken.set(name, count);
      addMesh(world, count === 1 ? name : `${name}#${count}`, node, settings);
    }
    for (const child of node.children) visit(child, settings);
  }
  visit(scene, {});
  return world;
}

/** three.js's thick lines are meshes too, but their triangles are made in a shader. */
function isSolidMesh(node: SceneObject): node is Mesh {
  return "isMesh" in node && !("isSkinnedMesh" in node) && !("isLineSegments2" in node);
}

function addMesh(world: World, name: string, mesh: Mesh, options: BodyOptions): void {
  const { attributes, index, drawRange } = mesh.geometry;
  const points = attributes.position;
  if (!points) return;
  const end = Math.min((index ?? points).count, drawRange.start + drawRange.count);
  const placed = mesh.matrixWorld.elements;
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const copy of copiesOf(mesh)) {
    const first = vertices.length / 3;
    for (let at = 0; at < points.count; at++) {
      const [x, y, z] = turn(copy, points.getX(at), points.getY(at), points.getZ(at));
      vertices.push(...turn(placed, x + copy[12], y + copy[13], z + copy[14]));
    }
    // A mirror turns a mesh inside out, which matters to a volume and to a buried character.
    const order = determinant(copy) * determinant(placed) < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let at = drawRange.start; at + 3 <= end; at += 3) {
      for (const corner of order) indices.push(first + (index?.getX(at + corner) ?? at + corner));
    }
  }
  // The position stays out of the vertices, whose 32 bits would blur a mesh far from the origin.
  const position = [placed[12], placed[13], placed[14]] as const;
  if (indices.length > 0) world.addMesh(name, vertices, indices, { ...options, position });
}

function copiesOf({ instanceMatrix, count = 0 }: Mesh): Matrix[] {
  if (!instanceMatrix) return [IDENTITY];
  return Array.from({ length: count }, (_, at) =>
    instanceMatrix.array.subarray(16 * at, 16 * at + 16),
  );
}

/** Rotates and scales, without moving. */
function turn(m: Matrix, x: number, y: number, z: number): number[] {
  return [
    m[0] * x + m[4] * y + m[8] * z,
    m[1] * x + m[5] * y + m[9] * z,
    m[2] * x + m[6] * y + m[10] * z,
  ];
}

function determinant(m: Matrix): number {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[4] * (m[1] * m[10] - m[2] * m[9]) +
    m[8] * (m[1] * m[6] - m[2] * m[5])
  );
}
