// Passes the keys, the mouse and the fingers that are meant for the game on to its canvas,
// where Ebitengine and the game's controls listen. The canvas itself is inert: with the focus
// it would swallow every key, Tab too, and it would lie under the page in any case.
import { all, byId } from "../base/dom.js";
import { showsGame, state, subscribe } from "../base/store.js";
import { isBound } from "./keys.js";

/** The screens that cover the canvas, and stand in for it. */
const surfaces = [byId("match"), byId("replay"), byId("own")];

/** The field of typing.js, whose keys are the game's too. */
const typed = byId("typed");

const copied = ["code", "key", "repeat", "button", "clientX", "clientY", "movementX", "movementY", "deltaX", "deltaY"];

/** @type {HTMLElement | undefined} */
let canvas;

/** The keys and mouse buttons that the game has seen go down. @type {Set<string | number>} */
const down = new Set();

const listening = () => Boolean(state.program) && showsGame();

/** @param {EventTarget | null} target */
export const onSurface = (target) => surfaces.some((surface) => surface === target);

/** Sends a copy, which does not bubble. @param {KeyboardEvent | MouseEvent} event */
function pass(event) {
  if (event.target === canvas || !state.program) return;
  const fields = Object.fromEntries(copied.map((name) => [name, Reflect.get(event, name)]));
  const locks = { modifierCapsLock: event.getModifierState?.("CapsLock"), modifierNumLock: event.getModifierState?.("NumLock") };
  canvas?.dispatchEvent(Reflect.construct(event.constructor, [event.type, { ...fields, ...locks }]));
}

/** Reports whether the focused element has a use of its own for a key. @param {KeyboardEvent} event */
function typing({ target, code }) {
  const pressable = code === "Space" || code === "Enter" ? ", button, summary" : "";
  return target instanceof Element && target.closest(`input, textarea, select, dialog, [contenteditable]${pressable}`) && target !== typed;
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  // A password manager's keydown has no key.
  const character = event.key?.length === 1;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!listening() || event.defaultPrevented || typing(event) || (modified && character)) return;
  // These would scroll a host page, or open Firefox's search.
  if (!modified && event.target !== typed && (character || event.code?.startsWith("Arrow") || isBound(event.code))) event.preventDefault();
  down.add(event.code);
  pass(event);
}

/** @param {KeyboardEvent} event */
function keyUp(event) {
  if (down.delete(event.code)) pass(event);
  if (event.key === "Meta") release(); // macOS reports no release of a key while Command is down.
}

/** @param {MouseEvent} event */
function mouseDown(event) {
  if (!onSurface(event.target)) return;
  if (event.button !== 0) event.preventDefault(); // The middle one would start to scroll.
  down.add(event.button);
  pass(event);
}

/** @param {MouseEvent} event */
function mouseUp(event) {
  if (!down.delete(event.button)) return;
  if (isBound(`Mouse${event.button}`)) event.preventDefault(); // The side buttons would leave the page.
  pass(event);
}

/** Not every browser can make a TouchEvent, and this is all that is read of one. @param {string} type @param {Touch[]} fingers */
function passFingers(type, fingers) {
  const targetTouches = { length: fingers.length, item: (/** @type {number} */ i) => fingers[i] };
  if (state.program) canvas?.dispatchEvent(Object.assign(new Event(type), { targetTouches }));
}

/** @param {TouchEvent} event */
function touch(event) {
  if (!onSurface(event.target)) return;
  // Or the browser would follow a tap with a click. That would also have brought the focus.
  if (event.cancelable) event.preventDefault();
  if (event.type === "touchstart" && event.target instanceof HTMLElement) event.target.focus({ preventScroll: true });
  passFingers(event.type === "touchcancel" ? "touchend" : event.type, [...event.targetTouches]);
}

function release() {
  down.clear();
  passFingers("touchend", []);
  if (state.program) canvas?.dispatchEvent(new Event("blur"));
}

/** Call it once Ebitengine has made its canvas. */
export function adoptCanvas() {
  [canvas] = all("body > canvas");
  canvas.inert = true;
  const { style } = canvas;
  new MutationObserver(() => (byId("match").style.cursor = byId("own").style.cursor = style.cursor)).observe(canvas, { attributeFilter: ["style"] });
}

export function setUpEvents() {
  addEventListener("keydown", keyDown);
  addEventListener("keyup", keyUp);
  addEventListener("mousedown", mouseDown);
  addEventListener("mouseup", mouseUp);
  addEventListener("mousemove", (event) => listening() && pass(event));
  for (const surface of surfaces) {
    surface.addEventListener("wheel", pass, { passive: true });
    surface.oncontextmenu = (event) => event.preventDefault();
    for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"])) {
      surface.addEventListener(type, touch, { passive: false });
    }
  }
  addEventListener("blur", release);
  document.addEventListener("visibilitychange", release);
  let listened = false;
  subscribe(() => {
    if (listened && !listening()) release();
    listened = listening();
  });
}
