// Keeps the screen on during a match: a phone takes a gamepad or a spectator for idleness.
import { currentScreen, subscribe } from "../base/store.js";

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

function adjust() {
  // The browser lets go of the lock when the page is hidden, so it is asked for anew.
  const wanted = currentScreen() === "match" && !document.hidden;
  if (wanted) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

export function setUpAwake() {
  subscribe(adjust);
  document.addEventListener("visibilitychange", adjust);
}
