// Which keys and buttons work which of the game's controls.
/** @import {Part, Place} from "../types.js" */
import { saved } from "../base/storage.js";
import { state, update } from "../base/store.js";
import { running } from "../program/program.js";
import { learnLayout } from "./key-names.js";

/** @typedef {"keyboard" | "left" | "right" | "gamepads"} Device what has keys of its own */

/** @type {Device[]} */
const devices = ["keyboard", "left", "right", "gamepads"];

/** For each, the codes of the parts that the players have changed. @type {Record<string, Record<string, string[]>>} */
let chosen = {};

/** One server carries many games, and keys outlast a version of the rules. @param {Device} device */
const storageKey = (device) => `${device === "keyboard" ? "keys" : `keys-${device}`} ${state.about?.id.split("/")[0]}`;

export const parts = () => state.about?.controls.flatMap((control) => control.parts) ?? [];

/** @param {Device} device @param {Part} part @returns {string[]} */
export function codesOf(device, part) {
  if (Object.hasOwn(chosen[device] ?? {}, part.id)) return chosen[device][part.id];
  const half = state.couch?.places.find((place) => place.half === device);
  return (device === "gamepads" ? part.gamepad : half ? half.keys?.[part.id] : part.keys) ?? [];
}

/** @param {Part} part */
export const keysOf = (part) => codesOf("keyboard", part);

/** @param {Part} part */
export const buttonsOf = (part) => codesOf("gamepads", part);

/** Shift stands for both of them. @param {string} a @param {string} b */
export const overlap = (a, b) => a === b || ([a, b].includes("Shift") && a.startsWith("Shift") && b.startsWith("Shift"));

/** A player who shares the keyboard has the keys of their half. @param {Part} part @param {Place} [place] */
export const keysAt = (part, place) => (place?.keys ? (place.keys[part.id] ?? []) : keysOf(part));

/** @param {string} code */
export const isBound = (code) => (state.couch?.places ?? [undefined]).some((place) =>
  parts().some((part) => keysAt(part, place).some((key) => overlap(key, code ?? ""))));

/** @param {Device} device @param {Record<string, string[]> | null} changes or null for the game's own */
export function rebind(device, changes) {
  saved.set(storageKey(device), changes && { ...chosen[device], ...changes });
  load();
}

function load() {
  const valid = (/** @type {[string, unknown]} */ [, codes]) => Array.isArray(codes) && codes.every((code) => typeof code === "string");
  chosen = Object.fromEntries(devices.map((device) => [device, Object.fromEntries(Object.entries(saved.get(storageKey(device)) ?? {}).filter(valid))]));
  state.program?.rebind(chosen);
  update();
}

export async function setUpKeys() {
  await running;
  load();
  addEventListener("storage", load);
  learnLayout();
}
