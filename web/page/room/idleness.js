// Tells the room when the player has long been elsewhere, so that no stranger is sent to wait for them.
import { currentScreen, state } from "../base/store.js";
import { trySend } from "./room.js";

/** They are idle after so long in another tab, or in sight of a menu without touching it. */
const [hiddenMs, untouchedMs] = [60_000, 5 * 60_000];

let seen = Date.now();
let touched = Date.now();

function check() {
  if (!document.hidden) seen = Date.now();
  if (!state.view || currentScreen() === "match") touched = Date.now(); // A gamepad makes no events.
  if (state.view) trySend({ do: "idle", value: Number(Date.now() - seen > hiddenMs || Date.now() - touched > untouchedMs) });
}

export function setUpIdleness() {
  for (const type of ["pointermove", "pointerdown", "keydown", "focus"]) addEventListener(type, () => (touched = Date.now()), true);
  document.addEventListener("visibilitychange", check);
  setInterval(check, 1000);
}
