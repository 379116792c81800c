// The renderer, the camera, the sky and the light.

import * as THREE from "three";
import { clock, HAZE } from "./paint.js";

const SUN = new THREE.Vector3(0.55, 0.75, 0.38).normalize();
/** Metres from the camera within which things cast shadows. */
const SHADOW_REACH = 45;
const SHADOW_SIZE = 2048;
/** Degrees, at rest and at `FAST` metres a second. A wider view makes speed felt. */
const [NARROW, WIDE, FAST] = [70, 88, 35];

export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(NARROW, 1, 0.1, 4000);
  readonly #sun = new THREE.DirectionalLight(0xfff0dc, 2.4);
  readonly #sky = makeSky();
  readonly #towardSun = new THREE.Quaternion();

  constructor(canvas: HTMLCanvasElement) {
    const isFast = hasGraphicsCard();
    const context = canvas.getContext("webgl2", { antialias: isFast, alpha: false });
    if (!context) {
      throw new Error("it needs WebGL 2. Turn on hardware acceleration, or try another browser.");
    }
    this.renderer = new THREE.WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = isFast;
    this.scene.fog = new THREE.Fog(HAZE, 120, 1400);

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_SIZE);
    shadow.normalBias = 0.06;
    shadow.camera.left = shadow.camera.bottom = -SHADOW_REACH;
    shadow.camera.right = shadow.camera.top = SHADOW_REACH;
    const origin = new THREE.Vector3();
    this.#towardSun.setFromRotationMatrix(new THREE.Matrix4().lookAt(SUN, origin, this.camera.up));
    const daylight = new THREE.HemisphereLight(0xcfe0ff, 0xc4b09c, 2);
    this.scene.add(this.#sun, this.#sun.target, daylight, this.#sky);

    const fit = () => {
      this.renderer.setPixelRatio(Math.min(devicePixelRatio, isFast ? 2 : 1));
      this.renderer.setSize(innerWidth, innerHeight, false);
      this.camera.aspect = innerWidth / innerHeight;
      // An upright phone would otherwise see only a slit.
      this.camera.zoom = Math.min(1, Math.sqrt(this.camera.aspect));
    };
    addEventListener("resize", fit);
    fit();
  }

  draw(seconds: number, speed: number): void {
    const { camera } = this;
    clock.value += seconds;
    const wanted = THREE.MathUtils.lerp(NARROW, WIDE, THREE.MathUtils.smoothstep(speed, 6, FAST));
    camera.fov = THREE.MathUtils.damp(camera.fov, wanted, 4, seconds);
    camera.updateProjectionMatrix();
    this.#sky.position.copy(camera.position);

    // The shadows follow the camera by whole texels, so that their edges do not crawl.
    const texel = (2 * SHADOW_REACH) / SHADOW_SIZE;
    const centre = this.#sun.target.position.copy(camera.position);
    centre.applyQuaternion(this.#towardSun.conjugate()).divideScalar(texel).round();
    centre.multiplyScalar(texel).applyQuaternion(this.#towardSun.conjugate());
    this.#sun.position.copy(centre).addScaledVector(SUN, 200);
    this.renderer.render(this.scene, camera);
  }
}

/** Without one, shadows and smooth edges would leave a few frames a second. */
function hasGraphicsCard(): boolean {
  const probe = document.createElement("canvas").getContext("webgl2");
  const info = probe?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? String(probe?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  return !/SwiftShader|llvmpipe|Basic Render/i.test(name);
}

/** A dome that is blue overhead, and fades into the haze at the horizon. */
function makeSky(): THREE.Mesh {
  const dome = new THREE.SphereGeometry(3500, 32, 48);
  const [points, colours] = [dome.attributes.position, dome.attributes.position.clone()];
  const [zenith, glow] = [new THREE.Color(0x3f86e0), new THREE.Color(0xfff6e6)];
  for (let at = 0; at < points.count; at++) {
    const way = new THREE.Vector3().fromBufferAttribute(points, at).normalize();
    const colour = new THREE.Color(HAZE).lerp(zenith, 1 - Math.exp(-6 * Math.max(way.y, 0)));
    colour.lerp(glow, 0.7 * Math.max(way.dot(SUN), 0) ** 24);
    colours.setXYZ(at, colour.r, colour.g, colour.b);
  }
  const look = { vertexColors: true, side: THREE.BackSide, fog: false, dithering: true };
  return new THREE.Mesh(dome.setAttribute("color", colours), new THREE.MeshBasicMaterial(look));
}
