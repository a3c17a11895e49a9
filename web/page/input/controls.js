// Explains the controls, in the game's own words, for the device at hand.
/** @import {Control, Part, Place} from "../types.js" */
import { all, byId, h, redraw } from "../base/dom.js";
import { member, seatColor, state, subscribe, update } from "../base/store.js";
import { listOf, t } from "../base/words.js";
import { gamepadName, keyName } from "./key-names.js";
import { openKeys } from "./key-screen.js";
import { buttonsOf, isBound, keysAt, keysOf } from "./keys.js";

/** @typedef {"keys" | "gamepad" | "touch"} Device */

/** @type {Device} */
let lastUsed = matchMedia("(pointer: coarse)").matches ? "touch" : "keys";

export const usesTouch = () => lastUsed === "touch";

/** A phone has none, until its keys are used. */
let keyboard = lastUsed === "keys";

export const hasKeyboard = () => keyboard;

/** @param {Device} used */
function use(used) {
  if (used === lastUsed) return;
  lastUsed = used;
  keyboard ||= used === "keys";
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

/** Returns a part's first key and its first mouse button. @param {Part} part @param {Place} [place] */
function firstKeys(part, place) {
  return [false, true].flatMap((mouse) => keysAt(part, place).filter((code) => code.startsWith(t("controls.mouse")) === mouse).slice(0, 1));
}

/** Returns what works each part of a control, on a device. @param {Control} control @param {Device} device @param {Place} [place] */
function handles(control, device, place) {
  const { sticks, buttons } = thumbControls();
  return control.parts.map((part) => {
    if (device === "gamepad") return buttonsOf(part).slice(0, 1).map(gamepadName).join("");
    if (device === "keys") return control.kind === "pointer" && !place?.local ? t("controls.mouse") : listOf(firstKeys(part, place).map(keyName), "disjunction");
    if (sticks.includes(control)) return control === sticks[0] ? t("controls.left-thumb") : t("controls.right-thumb");
    if (buttons.includes(control)) return sticks.length > 1 ? t("controls.buttons") : t("controls.right-thumb");
    return control.touch ? t("controls.touch") : "";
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
    controls.some(({ parts }) => parts[0].gamepad?.length) ? t("controls.a-gamepad") : "",
    controls.some(({ touch }) => touch) ? t("controls.by-touch") : "",
  ].filter(Boolean);
  return others.length > 0 ? t("controls.others", { devices: listOf(others, "disjunction") }) : "";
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
  const rebind = Boolean(state.about?.controls.length) && (lastUsed !== "touch" || people.length > 1);
  for (const element of all(".controls")) {
    element.classList.toggle("shared", people.length > 1);
    redraw(element, [people, note, rebind], () => [
      ...people.flatMap(({ name, seat, list }) => {
        const controls = list.map(([keys, effect]) => h("span", { class: "control" }, h("span", { dir: "ltr" }, ...keys.map((key) => h("kbd", {}, key))), effect));
        return name ? [h("div", { role: "group", "aria-label": t("controls.of", { name }) }, h("bdi", { class: "speaker", "--seat": seatColor(seat) }, name), ...controls)] : controls;
      }),
      note && h("small", {}, note),
      rebind && h("button", { class: "link", "data-key": "keys", onclick: openKeys }, t("controls.change")),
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
