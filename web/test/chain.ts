// The scenario examples/scenarios/chain.toml, played through the package. It runs in a page too.

import type * as Freerun from "freerun";

/** A sprint, a slide, a wall run, a swing and a glide. It returns the last state's hash. */
export function playChain({ Simulation, World }: typeof Freerun): string {
  const boxes = [
    [-60, -31, -200, 60, -30, 0],
    [-3, -1, -10, 3, 0, 3],
    [2, -5, -24, 3, 9, -11],
    [-20, 16, -60, 10, 17, -30],
  ];
  const changes: [until: number, yaw: number, pitch: number, held: string[]][] = [
    [0.8, -4, 0, ["sprint"]],
    [0.9, -4, 0, ["sprint", "crouch"]],
    [1.1, -4, 0, ["sprint", "jump"]],
    [2.2, -15, 0, ["sprint"]],
    [2.3, 0, 35, ["sprint", "jump"]],
    [4.2, 0, 35, ["grapple"]],
    [6, 0, -25, ["glide"]],
    [11, 0, 0, ["glide", "crouch"]],
  ];
  // The state names the triangle that it stands on, so the boxes are the very meshes of a scenario.
  const faces = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
  ];
  const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  const world = new World();
  boxes.forEach(([x0, y0, z0, x1, y1, z1], index) => {
    const position = [(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2] as const;
    const half = [(x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2];
    const vertices = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
      half.map((reach, axis) => ((corner >> axis) & 1 ? reach : -reach)),
    );
    world.addMesh(`scenario box ${index + 1}`, vertices, indices, { position });
  });
  const simulation = new Simulation(world);
  const player = simulation.spawn({ position: [0, 0, 0] });
  for (const [until, yaw, pitch, held] of changes) {
    Object.assign(player.input, { forward: 1, yaw, pitch });
    for (const button of ["sprint", "crouch", "jump", "grapple", "glide"]) {
      player.input.hold(button, held.includes(button));
    }
    simulation.step(Math.round(until * 60) - simulation.tick);
  }
  return player.hash();
}
