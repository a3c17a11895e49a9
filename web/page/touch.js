// The touch controls: a direction pad under one thumb, and buttons under the other.
import { usesTouch } from "./controls.js";
import { all, byId, setText, show } from "./dom.js";
import { me, state, subscribe } from "./store.js";

const layer = byId("touch");
const stick = byId("stick");
const parts = all("[data-pad]", layer);

/** What each finger holds, and whether it began on the pad. @type {Map<number, {steers: boolean, held: string[]}>} */
const fingers = new Map();

/** Reads the pad as eight directions around a dead centre. @param {PointerEvent} event */
function directions({ clientX, clientY }) {
  const box = stick.getBoundingClientRect();
  const x = (2 * (clientX - box.left)) / box.width - 1;
  const y = (2 * (clientY - box.top)) / box.height - 1;
  const threshold = Math.max(0.2, 0.42 * Math.hypot(x, y));
  return Object.entries({ left: -x, right: x, up: -y, down: y }).filter(([, lean]) => lean > threshold).map(([name]) => name);
}

/** A thumb can slide from one button to the other. @param {PointerEvent} event */
function buttons({ clientX, clientY }) {
  const name = document.elementFromPoint(clientX, clientY)?.closest(".thumb")?.getAttribute("data-pad");
  return name ? [name] : [];
}

function report() {
  const held = new Set([...fingers.values()].flatMap((finger) => finger.held));
  for (const part of parts) part.classList.toggle("down", held.has(part.dataset.pad ?? ""));
  state.program?.touch(Object.fromEntries([...held].map((name) => [name, true])));
}

function releaseAll() {
  fingers.clear();
  report();
}

function render() {
  const help = state.about?.help;
  const wanted = usesTouch() && state.view?.phase === "playing" && (me()?.seat ?? -1) >= 0;
  if (!help || wanted === !layer.hidden) return;
  show(layer, wanted);
  releaseAll();
  /** @type {Record<string, string>} */
  const labels = { ...help, left: help.steer, right: help.steer };
  for (const part of parts) {
    const name = part.dataset.pad ?? "";
    show(part, labels[name]);
    if (part.matches(".thumb")) setText(part, labels[name]);
  }
}

export function setUpTouch() {
  subscribe(render);
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    finger.held = finger.steers ? directions(event) : buttons(event);
    report();
  };
  layer.onpointerdown = (event) => {
    event.preventDefault();
    layer.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, { steers: event.target instanceof Node && stick.contains(event.target), held: [] });
    follow(event);
  };
  layer.onpointermove = follow;
  layer.onpointerup = layer.onpointercancel = ({ pointerId }) => {
    fingers.delete(pointerId);
    report();
  };
  layer.addEventListener("touchcancel", ({ touches }) => touches.length === 0 && releaseAll());
  layer.oncontextmenu = (event) => event.preventDefault();
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
}
