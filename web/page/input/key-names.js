// What players call keys and a gamepad's buttons.
import { update } from "../base/store.js";
import { t } from "../base/words.js";

/** @type {Record<string, string>} */
const names = {
  ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→",
  Period: ".", Comma: ",", Slash: "/", Semicolon: ";", Quote: "'", Space: t("keys.space"),
  Mouse0: t("keys.click"), Mouse1: t("keys.middle-click"), Mouse2: t("keys.right-click"), Mouse3: t("keys.mouse-back"), Mouse4: t("keys.mouse-forward"),
};

/** As they are printed, in the order of the W3C's standard layout. */
const buttons = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3", ...Array(4).fill(t("controls.d-pad")), "Home"];

/** What is printed on each key, where the browser tells. @type {ReadonlyMap<string, string>} */
let layout = new Map();

/** @param {string} code */
export function keyName(code) {
  const printed = layout.get(code)?.trim();
  return printed ? printed.toUpperCase() : (names[code] ?? code.replace(/^(Key|Digit)/, "").replace(/(?<=[a-z])(?=[A-Z\d])/g, " "));
}

/** Names the stick, the D-pad or the button that a code belongs to. @param {string} code */
export function gamepadName(code) {
  const number = Number(/\d+/.exec(code));
  if (code.startsWith("Axis")) return number < 2 ? t("controls.left-stick") : t("controls.right-stick");
  return (code.startsWith("Button") && buttons[number]) || t("controls.button", { number: number + 1 });
}

/** The same, with the way that it points. @param {string} code */
export function gamepadWay(code) {
  const number = Number(/\d+/.exec(code));
  const way = code.startsWith("Axis") ? "←→↑↓"[2 * (number % 2) + Number(code.endsWith("+"))] : code.startsWith("Button") && "↑↓←→"[number - 12];
  return [gamepadName(code), way].filter(Boolean).join(" ");
}

/** A frame is refused, and then keys have their American names. */
export async function learnLayout() {
  layout = (await navigator.keyboard?.getLayoutMap().catch(() => null)) ?? layout;
  update();
}
