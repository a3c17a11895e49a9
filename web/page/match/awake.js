// Keeps the screen on during a match: a phone takes a gamepad or a spectator for idleness.
import { currentScreen, subscribe } from "../base/store.js";

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/** It was refused, or the system has taken it back. */
let lacking = false;

async function request() {
  lacking = false;
  const held = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
  lacking = !held;
  if (held) held.onrelease = () => (lacking = Boolean(lock));
  return held;
}

function adjust() {
  // The browser lets go of the lock when the page is hidden, so it is asked for anew.
  const wanted = currentScreen() === "match" && !document.hidden;
  if (wanted) {
    lock ??= request();
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

export function setUpAwake() {
  subscribe(adjust);
  document.addEventListener("visibilitychange", adjust);
  // WebKit grants it only in answer to a tap, so a refusal is forgotten at the next.
  for (const gesture of ["pointerup", "touchend", "keydown"]) {
    addEventListener(gesture, () => {
      if (lacking) lock = null;
      adjust();
    }, true);
  }
}
