// Freerun: character movement for games, in browsers and Node. Lengths are metres, and Y is up.

export type { Actor } from "./actor.js";
export type { Body, BodyOptions, Motion, Volume } from "./body.js";
export type { Character } from "./character.js";
export type { Bytes } from "./check.js";
export { Client, type ClientOptions, type ClientStats } from "./client.js";
export type { ClientEvent } from "./client-events.js";
export { type Action, type Bindings, Controls, DEFAULT_BINDINGS } from "./controls.js";
export type { Cues, PoseWeights, Rope, Status } from "./cues.js";
export { Effect } from "./effect.js";
export type { Figure } from "./figure.js";
export type { Button, Input } from "./input.js";
export { Level, type LevelOptions, type Part, type Place } from "./level.js";
export type { Link, LinkOptions } from "./link.js";
export type { Pose, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
export type { Memory } from "./memory.js";
export { defineMoves, type Move, type MoveSet, type Reason, type Remembered } from "./moves.js";
export type { Files } from "./readers.js";
export type { CharacterEvent, Hit } from "./reports.js";
export { type SceneObject, worldFromScene } from "./scene.js";
export { Simulation, type SimulationOptions, type SpawnOptions } from "./simulation.js";
export { Tuning, type TuningLike, type TuningTable, type TuningValue } from "./tuning.js";
export { init, type WasmSource, type WasmSources } from "./wasm.js";
export { World } from "./world.js";
