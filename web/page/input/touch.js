// The touch controls: a stick under each thumb, and buttons beside the right one.
/** @import {Control} from "../types.js" */
import { all, byId, h, icon, show } from "../base/dom.js";
import { me, state, subscribe } from "../base/store.js";
import { thumbControls, usesTouch } from "./controls.js";

const layer = byId("touch");

/** @type {Map<Element, Control>} */
const sticks = new Map();

/**
 * The stick that each finger began on, if any, and how far it works each part.
 * @type {Map<number, {stick?: HTMLElement, values: Record<string, number>}>}
 */
const fingers = new Map();

/** @param {HTMLElement} stick @param {PointerEvent} event */
function tilt(stick, { clientX, clientY }) {
  const { digital, parts } = /** @type {Control} */ (sticks.get(stick));
  const box = stick.getBoundingClientRect();
  let x = (2 * (clientX - box.left)) / box.width - 1;
  let y = (2 * (clientY - box.top)) / box.height - 1;
  // A digital stick has eight directions around a dead centre. An analog one is full before its rim.
  const threshold = Math.max(0.2, 0.42 * Math.hypot(x, y));
  const reach = digital ? 1 : Math.max(0.6, Math.hypot(x, y));
  [x, y] = [x / reach, y / reach];
  return Object.fromEntries([-y, -x, y, x].map((lean, i) => [parts[i].id, digital ? Number(lean > threshold) : Math.max(lean, 0)]));
}

/** A thumb can slide from one button to the next. @param {PointerEvent} event */
function press({ clientX, clientY }) {
  const id = document.elementFromPoint(clientX, clientY)?.closest(".thumb")?.getAttribute("data-pad");
  return id ? { [id]: 1 } : {};
}

function report() {
  const values = new Map([...fingers.values()].flatMap((finger) => Object.entries(finger.values)));
  for (const part of all("[data-pad]", layer)) part.classList.toggle("down", Boolean(values.get(part.dataset.pad ?? "")));
  for (const stick of all(".stick", layer)) {
    const [up, left, down, right] = sticks.get(stick)?.parts.map(({ id }) => values.get(id) ?? 0) ?? [];
    stick.style.setProperty("--x", String(right - left));
    stick.style.setProperty("--y", String(down - up));
  }
  state.program?.touch(Object.fromEntries(values));
}

function releaseAll() {
  fingers.clear();
  report();
}

/** @param {Control} control */
function drawStick(control) {
  const arrows = control.parts.map(({ id, label }, i) => label && h("span", { class: "arrow", "data-pad": id, "--turn": `${-90 * i}deg` }, icon("up")));
  const stick = h("div", { class: "stick" }, ...(control.digital ? arrows : [h("span", { class: "knob" }, control.label)]));
  sticks.set(stick, control);
  return stick;
}

function render() {
  const wanted = usesTouch() && state.view?.phase === "playing" && (me()?.seat ?? -1) >= 0;
  if (wanted === !layer.hidden) return;
  if (!layer.firstChild) {
    const controls = thumbControls();
    const buttons = controls.buttons.map(({ parts: [{ id, label }] }) => h("div", { class: "thumb", "data-pad": id }, label));
    layer.append(...controls.sticks.map(drawStick), h("div", { class: "thumbs" }, ...buttons));
  }
  show(layer, wanted);
  releaseAll();
}

export function setUpTouch() {
  subscribe(render);
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    finger.values = finger.stick ? tilt(finger.stick, event) : press(event);
    report();
  };
  layer.onpointerdown = (event) => {
    event.preventDefault();
    layer.setPointerCapture(event.pointerId);
    const stick = all(".stick", layer).find((element) => event.target instanceof Node && element.contains(event.target));
    fingers.set(event.pointerId, { stick, values: {} });
    follow(event);
  };
  layer.onpointermove = follow;
  layer.onpointerup = layer.onpointercancel = ({ pointerId }) => {
    fingers.delete(pointerId);
    report();
  };
  // Cancelling the pointer's event is not enough: on an iPhone, a thumb at the edge would swipe Back.
  layer.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });
  layer.addEventListener("touchcancel", ({ touches }) => touches.length === 0 && releaseAll());
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
}
