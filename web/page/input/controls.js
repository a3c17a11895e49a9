// Explains the controls, in the game's own words, for the device at hand.
/** @import {Control, Part, Place} from "../types.js" */
import { all, byId, h, redraw } from "../base/dom.js";
import { member, seatColor, state, subscribe, update } from "../base/store.js";
import { canRebind, isBound, keyName, keysAt, keysOf, openKeys } from "./keys.js";

/** @typedef {"keys" | "gamepad" | "touch"} Device */

/** In the order of the W3C's standard layout. */
const buttonNames = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", "D-pad", "D-pad", "D-pad", "D-pad", "Home"];

/** @type {Device} */
let lastUsed = matchMedia("(pointer: coarse)").matches ? "touch" : "keys";

export const usesTouch = () => lastUsed === "touch";

/** @param {Device} used */
function use(used) {
  if (used === lastUsed) return;
  lastUsed = used;
  update();
}

/** The controls that have a stick or a button on a touch screen. */
export function thumbControls() {
  const touched = (state.about?.controls ?? []).filter((control) => control.touch && control.parts.some((part) => part.label));
  // A finger on the picture is already the left mouse button.
  const tapped = touched.some(({ kind }) => kind === "pointer") ? touched.filter(({ parts }) => parts[0].keys?.includes("Mouse0")) : [];
  return {
    sticks: touched.filter(({ kind }) => kind === "stick"),
    buttons: touched.filter((control) => control.parts.length === 1 && !tapped.includes(control)),
  };
}

/** @param {string} code */
function gamepadName(code) {
  if (code.startsWith("Axis")) return /[01]/.test(code) ? "Left stick" : "Right stick";
  return buttonNames[Number(code.slice("Button".length))];
}

/** Returns a part's first key and its first mouse button. @param {Part} part @param {Place} [place] */
function firstKeys(part, place) {
  return [false, true].flatMap((mouse) => keysAt(part, place).filter((code) => code.startsWith("Mouse") === mouse).slice(0, 1));
}

/** Returns what works each part of a control, on a device. @param {Control} control @param {Device} device @param {Place} [place] */
function handles(control, device, place) {
  const { sticks, buttons } = thumbControls();
  return control.parts.map((part) => {
    if (device === "gamepad") return part.gamepad?.length ? gamepadName(part.gamepad[0]) : "";
    if (device === "keys") return control.kind === "pointer" && !place?.local ? "Mouse" : firstKeys(part, place).map(keyName).join(" or ");
    if (sticks.includes(control)) return control === sticks[0] ? "Left thumb" : "Right thumb";
    if (buttons.includes(control)) return sticks.length > 1 ? "Buttons" : "Right thumb";
    return control.touch ? "Touch" : "";
  });
}

/**
 * Lists the keys for each label, or on other devices the labels for each handle.
 * @param {Device} device @param {Place} [place] @returns {[string[], string][]}
 */
function entries(device, place) {
  /** @type {Map<string, Set<string>>} */
  const groups = new Map();
  for (const control of state.about?.controls ?? []) {
    for (const [i, handle] of handles(control, device, place).entries()) {
      const { label } = control.parts[i];
      const [key, value] = device === "keys" ? [label, handle] : [handle, label];
      if (label && handle) groups.set(key, (groups.get(key) ?? new Set()).add(value));
    }
  }
  return [...groups].map(([key, values]) => (device === "keys" ? [[...values], key] : [[key], [...values].join(", ")]));
}

function otherDevices() {
  const controls = state.about?.controls ?? [];
  const crosses = controls.filter(({ parts }) => parts.length > 1 && parts.every((part) => keysOf(part).length > 1));
  const others = [
    ...crosses.map(({ parts }) => parts.map((part) => keyName(keysOf(part)[1])).join("")),
    controls.some(({ parts }) => parts[0].gamepad?.length) ? "a gamepad" : "",
    controls.some(({ touch }) => touch) ? "touch" : "",
  ].filter(Boolean);
  return others.length > 0 ? `Or use ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(others)}.` : "";
}

/** Lists the entries of each player at this machine. */
function helps() {
  const places = state.couch?.places ?? [];
  if (places.length < 2) return [{ list: entries(lastUsed) }];
  return places.map((place) => {
    const own = lastUsed === "touch" && !place.local ? "touch" : "keys";
    const who = member(state.view?.me ?? 0, place.local);
    return { name: who?.name, seat: who?.seat, list: entries(place.device >= 0 ? "gamepad" : own, place) };
  });
}

function render() {
  /** @type {{name?: string, seat?: number, list: [string[], string][]}[]} */
  const people = helps();
  const note = lastUsed === "keys" && people.length === 1 && otherDevices();
  const rebind = lastUsed !== "touch" && canRebind();
  for (const element of all(".controls")) {
    element.classList.toggle("shared", people.length > 1);
    redraw(element, [people, note, rebind], () => [
      ...people.flatMap(({ name, seat, list }) => {
        const controls = list.map(([keys, effect]) => h("span", { class: "control" }, ...keys.map((key) => h("kbd", {}, key)), effect));
        return name ? [h("div", { role: "group", "aria-label": `Controls of ${name}` }, h("bdi", { class: "speaker", "--seat": seatColor(seat) }, name), ...controls)] : controls;
      }),
      note && h("small", {}, note),
      rebind && h("button", { class: "link", "data-key": "keys", onclick: openKeys }, "Change keys"),
    ]);
  }
}

export function setUpControls() {
  subscribe(render);
  addEventListener("gamepadconnected", () => use("gamepad"));
  // Not on pointerdown: the help changes size, which would move a button from under the finger.
  addEventListener("click", (event) => event instanceof PointerEvent && event.pointerType === "touch" && use("touch"), true);
  byId("match").addEventListener("touchend", () => use("touch"));
  addEventListener("keydown", (event) => (event.code?.startsWith("Arrow") || (event.target === byId("match") && isBound(event.code))) && use("keys"));
}
