// What appears over a screen: toasts and dialogs.
import { all, byId, h, setText } from "./dom.js";

const toasts = byId("toasts");

/** @param {string} text @param {"" | "problem"} [kind] */
export function toast(text, kind = "") {
  const item = h("p", { class: `toast ${kind}` }, text);
  for (const old of [...toasts.children]) if (old.textContent === text) old.remove();
  toasts.append(item);
  if (toasts.children.length > 3) toasts.firstElementChild?.remove();
  setTimeout(() => item.remove(), 3000 + 40 * text.length);
}

export const clearToasts = () => toasts.replaceChildren();

/** @type {WeakMap<Element, number>} */
const guards = new WeakMap();

/**
 * Keeps a press that was meant for something else off the buttons of what has just appeared.
 * That lasts until the player has let a moment pass without one.
 * @param {HTMLElement} element
 */
export function guard(element) {
  const momentMs = 600;
  element.classList.add("guarded");
  element.onpointerdown = () => {
    if (element.classList.contains("guarded")) guard(element);
  };
  clearTimeout(guards.get(element));
  guards.set(element, setTimeout(() => element.classList.remove("guarded"), momentMs));
}

/** Asks before something that can't be undone. @param {string} question @param {string} action @param {() => void} proceed */
export function confirmThen(question, action, proceed) {
  const dialog = byId("confirm", HTMLDialogElement);
  setText(byId("question"), question);
  setText(byId("confirm-yes"), action);
  byId("confirm-yes").onclick = () => {
    dialog.close();
    proceed();
  };
  guard(dialog);
  dialog.showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Copies text, and reports whether that worked. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http and some frames have no clipboard API, but still have this.
    const focused = document.activeElement;
    const field = h("textarea", { class: "unseen", readonly: true }, text);
    (document.querySelector("dialog[open]") ?? document.body).append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return copied;
  }
}

export function setUpPopups() {
  for (const dialog of document.querySelectorAll("dialog")) {
    for (const button of all(".close", dialog)) button.onclick = () => dialog.close();
    dialog.addEventListener("pointerdown", ({ target, clientX: x, clientY: y }) => {
      const box = dialog.getBoundingClientRect();
      if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
    });
  }
}
