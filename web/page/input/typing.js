// Passes typed text on to a game that takes it. It goes through a real field, for the sake of input
// methods, pasting, and a phone's keyboard.
import { byId, show } from "../base/dom.js";
import { showsGame, state, subscribe } from "../base/store.js";
import { usesTouch } from "./controls.js";
import { onSurface } from "./events.js";

const field = byId("typed", HTMLInputElement);

/** What the game has had of the field's text, in characters. @type {string[]} */
let passed = [];

/** An input method is at work, and the player must see what it offers. */
let composing = false;

/** @param {boolean} now */
function setComposing(now) {
  composing = now;
  render();
}

function clear() {
  field.value = "";
  passed = [];
}

/** An input method may rewrite what is there, which the game gets as Backspaces and new text. */
function passChange() {
  const now = [...field.value];
  let same = 0;
  while (same < now.length && now[same] === passed[same]) same++;
  state.program?.type("\b".repeat(passed.length - same) + now.slice(same).join(""));
  passed = now;
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  if (event.isComposing) return;
  if (event.key === "Enter") {
    state.program?.type("\n");
    clear();
  } else if (event.key === "Backspace" && !field.value) {
    state.program?.type("\b");
  } else if (/^(Arrow|Home$|End$|Page)/.test(event.key)) {
    event.preventDefault(); // The caret stays at the end.
  }
}

function takeFocus() {
  if (!field.hidden && !usesTouch() && onSurface(document.activeElement)) field.focus({ preventScroll: true });
}

function render() {
  const wanted = state.typing && showsGame();
  field.classList.toggle("faded", !usesTouch() && !composing);
  if (wanted === !field.hidden) return;
  const focused = document.activeElement === field;
  show(field, wanted);
  clear();
  if (wanted) takeFocus();
  else if (focused) byId(byId("own").classList.contains("on") ? "own" : "match").focus({ preventScroll: true });
}

export function setUpTyping() {
  subscribe(render);
  field.onkeydown = keyDown;
  // A phone's keyboard composes every word, and the game should not wait for its end.
  field.addEventListener("input", () => (composing && !usesTouch()) || passChange());
  field.addEventListener("compositionstart", () => setComposing(true));
  field.addEventListener("compositionend", () => {
    setComposing(false);
    passChange();
  });
  addEventListener("focusin", takeFocus);
}
