// Which keys work which of the game's controls, and the screen where a player changes that.
/** @import {Couch, Part} from "../types.js" */
import { byId, h, redraw, setText } from "../base/dom.js";
import { saved } from "../base/storage.js";
import { state, subscribe, update } from "../base/store.js";
import { running } from "../program/program.js";

const dialog = byId("keys", HTMLDialogElement);

/** Its twin is in wasm/play/controls.go. */
const reserved = /^(Escape|Tab|Control|Alt|Meta|$)/;

const directions = ["up", "left", "down", "right"];

/** @type {Record<string, string>} */
const names = {
  ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→",
  Period: ".", Comma: ",", Slash: "/", Semicolon: ";", Quote: "'",
  Mouse0: "Click", Mouse1: "Middle click", Mouse2: "Right click", Mouse3: "Mouse back", Mouse4: "Mouse forward",
};

/** What is printed on each key, where the browser tells. @type {ReadonlyMap<string, string>} */
let layout = new Map();

/** The keys of the parts that the player has changed. @type {Record<string, string[]>} */
let chosen = {};

/** @typedef {{part: Part, place: number}} Place */

/** The place that waits for a key. @type {Place | null} */
let waiting = null;

/** One server carries many games, and keys outlast a version of the rules. */
const storageKey = () => `keys ${state.about?.id.split("/")[0]}`;

const parts = () => state.about?.controls.flatMap((control) => control.parts) ?? [];

/** @param {Part} part */
export const keysOf = (part) => (Object.hasOwn(chosen, part.id) ? chosen[part.id] : (part.keys ?? []));

/** Shift stands for both of them. @param {string} a @param {string} b */
const overlap = (a, b) => a === b || ([a, b].includes("Shift") && a.startsWith("Shift") && b.startsWith("Shift"));

/** A player who shares the keyboard has the keys of their half. @param {Part} part @param {Couch["places"][0]} [place] */
export const keysAt = (part, place) => (place?.keys ? (place.keys[part.id] ?? []) : keysOf(part));

/** @param {string} code */
export const isBound = (code) => (state.couch?.places ?? [undefined]).some((place) =>
  parts().some((part) => keysAt(part, place).some((key) => overlap(key, code ?? ""))));

/** @param {string} code */
export function keyName(code) {
  const printed = layout.get(code);
  return printed ? printed.toUpperCase() : (names[code] ?? code.replace(/^(Key|Digit)/, "").replace(/(?<=[a-z])(?=[A-Z\d])/g, " "));
}

export const canRebind = () => parts().length > 0 && !state.couch?.places[0].keys;

function load() {
  const stored = Object.entries(saved.get(storageKey()) ?? {});
  chosen = Object.fromEntries(stored.filter(([, keys]) => Array.isArray(keys) && keys.every((key) => typeof key === "string")));
  state.program?.rebind(chosen);
  update();
}

/** @param {Record<string, string[]> | null} keys @param {string} note */
function store(keys, note) {
  saved.set(storageKey(), keys);
  wait(null, note);
  load();
}

/** @param {Place | null} place @param {string} note */
function wait(place, note) {
  waiting = place;
  setText(byId("keys-note"), note);
  update();
}

/** Lists the parts that do something, each with a name of its own. */
function rows() {
  return (state.about?.controls ?? []).flatMap((control) => control.parts.filter((part) => part.label).map((part) => {
    const shared = control.parts.some((other) => other !== part && other.label === part.label);
    return { part, name: shared ? `${part.label}: ${directions[control.parts.indexOf(part)]}` : part.label };
  }));
}

/** Puts a key in the place that waits, or with "" empties it. A key works one part only. @param {string} code */
function bind(code) {
  if (!waiting) return;
  const { part, place } = waiting;
  const others = (/** @type {Part} */ p) => keysOf(p).map((key) => (overlap(key, code) ? "" : key));
  const losers = parts().filter((other) => other !== part && others(other).includes(""));
  const keys = others(part);
  keys[place] = code;
  const changes = [...losers.map((other) => [other.id, others(other).filter(Boolean)]), [part.id, keys.filter(Boolean)]];
  const loser = rows().find((row) => losers.includes(row.part));
  store({ ...chosen, ...Object.fromEntries(changes) }, loser ? `${keyName(code)} no longer works “${loser.name}”.` : "");
}

function render() {
  if (!dialog.open) return;
  const places = Math.max(2, ...parts().map((part) => keysOf(part).length));
  redraw(byId("key-rows"), [chosen, waiting, layout.size], () => rows().map(({ part, name }) =>
    h("div", { class: "key-row", role: "group", "aria-label": name }, h("span", {}, name), ...Array.from({ length: places }, (_, place) => {
      const code = keysOf(part)[place];
      const active = waiting?.part === part && waiting.place === place;
      const onclick = () => wait({ part, place }, "Press a key, or a mouse button here. Delete clears it, and Esc keeps it.");
      const label = `${name}: ${code ? keyName(code) : "add a key"}`;
      return h("button", { class: "small", "data-key": `${part.id} ${place}`, "aria-label": label, "aria-pressed": active, onclick },
        active ? "Press…" : code ? keyName(code) : "+");
    }))));
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  if (!waiting || event.repeat) return;
  if (event.code === "Tab") return wait(null, "");
  event.preventDefault();
  if (event.code === "Escape") wait(null, "");
  else if (event.code === "Delete") bind("");
  else if (reserved.test(event.code)) setText(byId("keys-note"), "The browser needs that key. Press another.");
  else bind(event.code.startsWith("Shift") ? "Shift" : event.code);
}

/** It goes by the release, so that the click that follows finds its button gone. @param {MouseEvent} event */
function takeMouse(event) {
  if (!(event.target instanceof Element && event.target.matches("#key-rows [aria-pressed=true]"))) return;
  event.preventDefault();
  bind(`Mouse${event.button}`);
}

export function openKeys() {
  wait(null, "");
  dialog.showModal();
}

export async function setUpKeys() {
  subscribe(render);
  dialog.onkeydown = takeKey;
  dialog.onmouseup = takeMouse;
  dialog.oncontextmenu = (event) => event.preventDefault();
  byId("reset-keys").onclick = () => store(null, "The game's own keys are back.");
  await running;
  load();
  addEventListener("storage", load);
  // A frame is refused, and then keys have their American names.
  layout = (await navigator.keyboard?.getLayoutMap().catch(() => null)) ?? layout;
  update();
}
