// Explains the controls, in the game's own words, for the device at hand.
import { all, h, redraw } from "./dom.js";
import { state, subscribe, update } from "./store.js";

/** The keys, the gamepad's buttons and the touch controls for each part of play.Pad. */
const bindings = /** @type {const} */ ([
  ["steer", { keys: ["←", "→"], gamepad: ["Stick"], touch: ["Pad ←", "→"] }],
  ["up", { keys: ["↑"], gamepad: ["Stick ↑"], touch: ["Pad ↑"] }],
  ["down", { keys: ["↓"], gamepad: ["Stick ↓"], touch: ["Pad ↓"] }],
  ["a", { keys: ["Space"], gamepad: ["A"], touch: ["Big button"] }],
  ["b", { keys: ["Shift"], gamepad: ["B"], touch: ["Small button"] }],
]);

/** @type {"keys" | "gamepad" | "touch"} */
let device = matchMedia("(pointer: coarse)").matches ? "touch" : "keys";

export const usesTouch = () => device === "touch";

/** @param {"keys" | "gamepad" | "touch"} used */
function use(used) {
  if (used === device) return;
  device = used;
  update();
}

function render() {
  const help = state.about?.help;
  if (!help) return;
  for (const element of all(".controls")) {
    redraw(element, device, () => [
      ...bindings.map(([part, names]) =>
        help[part] && h("span", { class: "control" }, ...names[device].map((name) => h("kbd", {}, name)), help[part])),
      device === "keys" && h("small", {}, "WASD, gamepads and touch work too."),
    ]);
  }
}

export function setUpControls() {
  subscribe(render);
  addEventListener("gamepadconnected", () => use("gamepad"));
  // Not on pointerdown: the help changes size, which would move a button from under the finger.
  addEventListener("click", (event) => event instanceof PointerEvent && event.pointerType === "touch" && use("touch"), true);
  addEventListener("keydown", (event) => event.key.startsWith("Arrow") && use("keys"), true);
}
