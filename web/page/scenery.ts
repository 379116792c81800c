// Draws a level from its parts. What stands still is merged, so that it takes a few draw calls.

import type { Body, Level, Part } from "freerun";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { colourOf, FIELD, GRID, RUNGS, WATER } from "./paint.js";

/** The radius of each kind of line, in metres. */
const LINES = { zipline: 0.025, rail: 0.07 };

export class Scenery extends THREE.Group {
  readonly level: Level;
  readonly #geometries: THREE.BufferGeometry[] = [];
  readonly #moving: { body: Body; mesh: THREE.Mesh }[] = [];

  constructor(level: Level) {
    super();
    this.level = level;
    // A map has its water twice: as a volume to swim in, and as a surface to see.
    const hasSurfaces = level.parts.some((part) => part.purpose === "water" && !part.volume);
    // The graphics card has 32 bits, so vertices are kept near the origin of their mesh.
    const origin = new THREE.Vector3().copy(level.spawns[0].position).divideScalar(5).round();
    origin.multiplyScalar(5);

    const still = new Map<THREE.Material, THREE.BufferGeometry[]>();
    for (const part of level.parts) {
      const material = materialOf(part);
      if (!material || (part.volume === "water" && hasSurfaces && !part.visible)) continue;
      const geometry = geometryOf(part);
      if (part.moves) {
        this.#moving.push({ body: part.body, mesh: this.#addMesh(geometry, material) });
      } else {
        const { x, y, z } = part.body.pose.position;
        if (!still.has(material)) still.set(material, []);
        still.get(material)?.push(geometry.translate(x - origin.x, y - origin.y, z - origin.z));
      }
    }
    for (const [material, geometries] of still) {
      this.#addMesh(mergeGeometries(geometries), material).position.copy(origin);
    }
  }

  /** Puts the platforms and doors where they are in this frame. */
  follow(): void {
    for (const { body, mesh } of this.#moving) {
      const { position, rotation } = body.pose;
      mesh.position.copy(position);
      mesh.quaternion.copy(rotation);
    }
  }

  discard(): void {
    for (const geometry of this.#geometries) geometry.dispose();
    this.removeFromParent();
  }

  #addMesh(geometry: THREE.BufferGeometry, material: THREE.Material): THREE.Mesh {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.castShadow = !material.transparent;
    mesh.receiveShadow = true;
    this.#geometries.push(geometry);
    this.add(mesh);
    return mesh;
  }
}

function materialOf({ volume, purpose, visible }: Part): THREE.Material | undefined {
  if (volume === "trigger" || !(volume ?? visible)) return undefined;
  if (volume === "water" || purpose === "water") return WATER;
  if (volume === "ladder" || purpose === "ladder") return RUNGS;
  return volume === null || volume in LINES ? GRID : FIELD;
}

/** Each triangle gets vertices of its own, so that it is shaded flat. */
function geometryOf(part: Part): THREE.BufferGeometry {
  const points = new THREE.BufferAttribute(part.vertices, 3);
  const shape =
    part.volume === "zipline" || part.volume === "rail"
      ? tube(points, LINES[part.volume])
      : new THREE.BufferGeometry()
          .setAttribute("position", points)
          .setIndex(new THREE.BufferAttribute(part.indices, 1));
  const geometry = shape.toNonIndexed().deleteAttribute("uv");
  geometry.computeVertexNormals();
  const [colours, colour] = [geometry.attributes.position.clone(), colourOf(part)];
  for (let at = 0; at < colours.count; at++) colours.setXYZ(at, colour.r, colour.g, colour.b);
  return geometry.setAttribute("color", colours);
}

function tube(points: THREE.BufferAttribute, radius: number): THREE.BufferGeometry {
  const point = (at: number) => new THREE.Vector3().fromBufferAttribute(points, at);
  const pieces = Array.from({ length: points.count - 1 }, (_, at) => {
    return new THREE.TubeGeometry(new THREE.LineCurve3(point(at), point(at + 1)), 1, radius, 8);
  });
  return mergeGeometries(pieces);
}
