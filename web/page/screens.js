// Shows the current screen, and runs the tools that several screens share.
import { all, byId, setText, show } from "./base/dom.js";
import { closeDialogs, confirmThen, guard, toast } from "./base/popups.js";
import { saved } from "./base/storage.js";
import { boot, currentScreen, me, onOwnScreen, players, state, subscribe } from "./base/store.js";
import { t, translated } from "./base/words.js";
import { running } from "./program/program.js";
import { leave } from "./room/room.js";

let shown = "";

/** The game draws it. */
let own = false;

function render() {
  // A game that has drawn its own title screen before is waited for.
  const screen = currentScreen() === "home" && !state.about && saved.get("own home") === boot.title ? "loading" : currentScreen();
  if (screen !== shown || own !== onOwnScreen()) switchTo(screen);

  const title = state.about?.title ?? translated(boot.title);
  for (const element of all("[data-title]")) setText(element, title);
  const tab = state.view ? `${title} · ${state.view.room}` : title;
  if (document.title !== tab) document.title = tab;

  if (screen === "loading") renderLoading();
}

/** @param {string} screen */
function switchTo(screen) {
  const first = shown === "";
  [shown, own] = [screen, onOwnScreen()];
  byId("app").dataset.screen = screen;
  byId("app").classList.toggle("own", own);
  const section = byId(own ? "own" : screen);
  for (const element of all("[data-on]")) {
    element.classList.toggle("on", element.matches(".screen") ? element === section : element.dataset.on?.split(" ").includes(screen));
  }
  closeDialogs();
  if (screen === "results") guard(section);
  dispatchEvent(new Event("resize")); // A screen may leave the canvas less room.
  // A heading takes the focus, not a button: the player may still be pressing
  // Space. A frame leaves the focus with its host page.
  if (!first && (document.hasFocus() || parent === window)) {
    // Focusing lays the screen out, so it waits until the other modules have filled it.
    queueMicrotask(() => (all("h1[tabindex]", section)[0] ?? section).focus({ preventScroll: true }));
  }
}

function renderLoading() {
  const bar = byId("progress", HTMLProgressElement);
  if (boot.wasm && !state.program) bar.value = state.progress;
  else if (state.view?.progress) bar.value = state.view.progress;
  else bar.removeAttribute("value");
  let text = state.view?.waiting || t("loading.connecting");
  if (!state.program) text = boot.wasm ? t("loading.game") : t("loading.building");
  setText(byId("loading-text"), text);
  show(byId("cancel"), boot.wasm && currentScreen() === "loading");
}

async function toggleFullscreen() {
  closeDialogs();
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  } catch {
    toast(t("page.no-fullscreen"), "problem");
  }
}

export function setUpScreens() {
  subscribe(render);
  running.then(() => saved.set("own home", state.about?.screens.includes("home") ? boot.title : null));

  for (const button of all(".leave")) {
    button.onclick = () => {
      const rivalled = players().some((other) => other.competes && !other.away && other.id !== me()?.id);
      if (currentScreen() !== "match" || (me()?.seat ?? -1) < 0) leave();
      else confirmThen(rivalled ? t("match.forfeit-ask") : t("match.leave-ask"), t("bar.leave"), leave);
    };
  }
  for (const button of all(".fullscreen")) {
    show(button, document.fullscreenEnabled);
    button.onclick = toggleFullscreen;
  }
}
