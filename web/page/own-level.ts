// A level of the player's own, dropped on the window or chosen in the menu.

import { Level } from "freerun";
import { element } from "./dom.js";

export interface OwnLevel {
  readonly name: string;
  make(): Promise<Level>;
}

export function wireDrop(onFiles: (files: File[]) => void): void {
  const picker = element("files", HTMLInputElement);
  element("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) onFiles([...picker.files]);
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onFiles([...event.dataTransfer.files]);
  });
}

/** Reads the level among some files. The others may be the buffers that a `.gltf` refers to. */
export async function readLevel(given: File[]): Promise<OwnLevel> {
  const { name } = given.find((file) => /\.(glb|gltf|obj|map)$/i.test(file.name)) ?? given[0];
  const read = given.map(async (file) => [file.name, await file.arrayBuffer()] as const);
  const files = Object.fromEntries(await Promise.all(read));
  return { name, make: () => Level.fromFile(name, files[name], { files }) };
}
