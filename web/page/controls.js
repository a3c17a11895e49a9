// Explains the controls, in the game's own words, for the device at hand.
import { all, h, redraw } from "./dom.js";
import { state, subscribe, update } from "./store.js";

/** @typedef {"steer" | "up" | "down" | "a" | "b"} Part */

/** For each device, what to press and which parts of play.Pad that works. @type {Record<string, [string[], ...Part[]][]>} */
const bindings = {
  keys: [[["←", "→"], "steer"], [["↑"], "up"], [["↓"], "down"], [["Space"], "a"], [["Shift"], "b"]],
  gamepad: [[["Stick"], "steer", "up", "down"], [["A"], "a"], [["B"], "b"]],
  touch: [[["Left thumb"], "steer", "up", "down"], [["Right thumb"], "a", "b"]],
};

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
      ...bindings[device].map(([names, ...parts]) => {
        const effect = parts.map((part) => help[part]).filter(Boolean).join(", ");
        return effect && h("span", { class: "control" }, ...names.map((name) => h("kbd", {}, name)), effect);
      }),
      device === "keys" && h("small", {}, "WASD, gamepads and touch work too."),
    ]);
  }
}

export function setUpControls() {
  subscribe(render);
  addEventListener("gamepadconnected", () => use("gamepad"));
  // Not on pointerdown: the help changes size, which would move a button from under the finger.
  addEventListener("click", (event) => event instanceof PointerEvent && event.pointerType === "touch" && use("touch"), true);
  // A password manager's keydown has no key.
  addEventListener("keydown", (event) => event.key?.startsWith("Arrow") && use("keys"), true);
}
