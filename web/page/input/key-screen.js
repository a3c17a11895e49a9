// The dialog in which players change their keys and their gamepads' buttons.
/** @import {Part} from "../types.js" */
/** @import {Device} from "./keys.js" */
import { byId, h, redraw, setText } from "../base/dom.js";
import { state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { gamepadWay, keyName } from "./key-names.js";
import { codesOf, overlap, parts, rebind } from "./keys.js";

const dialog = byId("keys", HTMLDialogElement);
const picker = byId("keys-device", HTMLSelectElement);

/** Its twin is in wasm/play/controls.go. */
const reserved = /^(Escape|Tab|Control|Alt|Meta|$)/;

const directions = [t("keys.up"), t("keys.left"), t("keys.down"), t("keys.right")];
const deviceNames = { keyboard: t("device.keyboard"), left: t("device.left"), right: t("device.right"), gamepads: t("device.gamepads") };

/** @typedef {{part: Part, place: number}} Slot */

/** The slot that waits for a key. @type {Slot | null} */
let waiting = null;

const device = () => /** @type {Device} */ (picker.value);
const nameOf = (/** @type {string} */ code) => (device() === "gamepads" ? gamepadWay(code) : keyName(code));

/** The whole keyboard, or those of its halves that are in use. @returns {Device[]} */
function keyboards() {
  const halves = (state.couch?.places ?? []).flatMap(({ half }) => half || []);
  return halves.length ? halves : ["keyboard"];
}

/** @param {Slot | null} slot @param {string} note */
function wait(slot, note) {
  waiting = slot;
  setText(byId("keys-note"), note);
  if (slot && device() === "gamepads") watchGamepads(slot, gamepadCodes());
  update();
}

/** Lists the parts that do something, each with a name of its own. */
function rows() {
  return (state.about?.controls ?? []).flatMap((control) => control.parts.filter((part) => part.label).map((part) => {
    const shared = control.parts.some((other) => other !== part && other.label === part.label);
    return { part, name: shared ? `${part.label}: ${directions[control.parts.indexOf(part)]}` : part.label };
  }));
}

/** Puts a code in the slot that waits, or with "" empties it. A code works one part only, on either half. @param {string} code */
function bind(code) {
  if (!waiting) return;
  const { part, place } = waiting;
  const codes = codesOf(device(), part).map((other) => (overlap(other, code) ? "" : other));
  codes[place] = code;
  let loser = "";
  for (const rival of device() === "gamepads" ? [device()] : keyboards()) {
    for (const other of parts()) {
      const kept = codesOf(rival, other).filter((one) => !overlap(one, code));
      if (kept.length === codesOf(rival, other).length || (rival === device() && other === part)) continue;
      rebind(rival, { [other.id]: kept });
      loser = rows().find((row) => row.part === other)?.name ?? loser;
    }
  }
  rebind(device(), { [part.id]: codes.filter(Boolean) });
  wait(null, loser && t("keys.taken", { key: nameOf(code), control: loser }));
}

function render() {
  if (!dialog.open) return;
  const codes = parts().map((part) => codesOf(device(), part));
  const places = Math.max(2, ...codes.map((list) => list.length));
  redraw(byId("key-rows"), [codes.map((list) => list.map(nameOf)), waiting], () => rows().map(({ part, name }) =>
    h("div", { class: "key-row", role: "group", "aria-label": name }, h("span", {}, name), ...Array.from({ length: places }, (_, place) => {
      const code = codesOf(device(), part)[place];
      const active = waiting?.part === part && waiting.place === place;
      const onclick = () => wait({ part, place }, device() === "gamepads" ? t("keys.press-pad") : t("keys.press-key"));
      return h("button", { class: "small", "aria-label": `${name}: ${code ? nameOf(code) : t("keys.add")}`, "aria-pressed": active, onclick },
        active ? t("keys.press") : code ? nameOf(code) : "+");
    }))));
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  if (!waiting || event.repeat) return;
  if (event.code === "Tab") return wait(null, "");
  event.preventDefault();
  if (event.code === "Escape") wait(null, "");
  else if (event.code === "Delete") bind("");
  else if (reserved.test(event.code)) setText(byId("keys-note"), t("keys.reserved"));
  else if (device() !== "gamepads") bind(event.code.startsWith("Shift") ? "Shift" : event.code);
}

/** @param {MouseEvent} event */
function takeMouse(event) {
  if (!(event.target instanceof Element && event.target.matches("#key-rows [aria-pressed=true]"))) return;
  event.preventDefault();
  event.stopPropagation();
  // The second half of a double click chooses nothing.
  if (device() !== "gamepads" && (event.button > 0 || event.detail === 1)) bind(`Mouse${event.button}`);
}

/** Returns what is pressed or pushed on any, in the codes of wasm/internal/input. */
function gamepadCodes() {
  const far = 0.6;
  try {
    return navigator.getGamepads().flatMap((pad) => pad ? [
      ...pad.buttons.flatMap(({ value }, i) => (value > far ? `${pad.mapping === "standard" ? "Button" : "Unmapped"}${i}` : [])),
      ...pad.axes.slice(0, pad.mapping === "standard" ? 4 : 2).flatMap((value, i) => (Math.abs(value) > far ? `Axis${i}${value < 0 ? "-" : "+"}` : [])),
    ] : []);
  } catch {
    return []; // This frame may not use gamepads.
  }
}

/** @param {Slot} slot @param {string[]} before */
function watchGamepads(slot, before) {
  const now = gamepadCodes();
  const pressed = now.find((code) => !before.includes(code));
  if (waiting !== slot || !dialog.open) return;
  if (pressed) bind(pressed);
  else requestAnimationFrame(() => watchGamepads(slot, now));
}

export function openKeys() {
  /** @type {Device[]} */
  const offered = [...keyboards(), "gamepads"];
  picker.replaceChildren(...offered.map((one) => h("option", { value: one }, deviceNames[one])));
  wait(null, "");
  dialog.showModal();
}

export function setUpKeyScreen() {
  subscribe(render);
  picker.onchange = () => wait(null, "");
  dialog.onkeydown = takeKey;
  // The other buttons make no click, and the side ones would leave the page as they come up.
  dialog.addEventListener("click", takeMouse, true);
  dialog.addEventListener("mouseup", (event) => event.button > 0 && takeMouse(event));
  dialog.oncontextmenu = (event) => event.preventDefault();
  byId("reset-keys").onclick = () => {
    for (const one of device() === "gamepads" ? [device()] : keyboards()) rebind(one, null);
    wait(null, t("keys.were-reset"));
  };
}
