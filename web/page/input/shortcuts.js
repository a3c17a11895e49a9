// The page's own keys. Each presses a button, and so works wherever that is shown.
import { byId } from "../base/dom.js";
import { currentScreen, state } from "../base/store.js";
import { isBound } from "./keys.js";

/** The IDs of the buttons, of which a key presses the first that is shown. @type {Record<string, string[]>} */
const buttons = { escape: ["open-menu"], p: ["resume", "pause"], enter: ["resume"], t: ["open-drawer"], n: ["open-network"] };

/** @param {KeyboardEvent} event */
function shortcut(event) {
  // In a layout with other letters, a key goes by its place.
  const key = (/^[a-z]+$/i.test(event.key ?? "?") ? event.key : (event.code ?? "").replace("Key", "")).toLowerCase();
  const users = `input:not([type=range]), select${key === "enter" ? ", button, summary" : ""}`;
  const inField = event.target instanceof Element && event.target.closest(users);
  const typing = document.querySelector("dialog[open]") || (state.typing && !event.isComposing ? key !== "escape" : inField);
  // Resume shows only while the game stands still, and has no use for Enter.
  const gamesOwn = currentScreen() === "match" && key !== "enter" && isBound(event.code);
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (typing || gamesOwn || modified || event.repeat) return;
  const button = buttons[key]?.map((id) => byId(id)).find((element) => element.offsetParent);
  if (!button) return;
  event.preventDefault();
  button.click();
}

export function setUpShortcuts() {
  addEventListener("keydown", shortcut);
}
