// What lies over the canvas during a match: the pause, and hints about the controls.
import { byId, setText, show } from "../base/dom.js";
import { guard } from "../base/popups.js";
import { currentScreen, me, state, subscribe, update } from "../base/store.js";
import { usesTouch } from "../input/controls.js";
import { send } from "../room/room.js";

const stage = byId("match");

/** How long the controls stay on screen in the first match. */
const helpMs = 6000;
let helped = false;

/** Gives the keyboard back to the game, which ignores it while a control has the focus. */
export function focusGame() {
  if (currentScreen() === "match") stage.focus({ preventScroll: true });
}

/** The countdown before play can be stopped too. */
export const canPause = () => (me()?.seat ?? -1) >= 0 && (state.view?.phase === "playing" || Boolean(state.view?.pause?.starting));

function render() {
  const { view } = state;
  if (!view || currentScreen() !== "match") return;
  const seated = (me()?.seat ?? -1) >= 0;
  const playing = view.phase === "playing";

  show(byId("pause"), canPause());
  if (view.pause && byId("paused").hidden) guard(byId("paused"));
  show(byId("focus-hint"), seated && playing && !document.hasFocus() && !usesTouch());
  show(byId("paused"), view.pause);
  if (view.pause) {
    setText(byId("pause-text"), view.pause.text);
    setText(byId("countdown"), view.pause.seconds ? String(view.pause.seconds) : "");
    show(byId("resume"), view.pause.canResume && seated);
    show(byId("stop-waiting"), view.pause.canStop);
  }
  if (seated && playing && !helped) {
    helped = true;
    show(byId("first-help"), !usesTouch());
    setTimeout(() => show(byId("first-help"), false), helpMs);
  }
}

function togglePause() {
  if (canPause()) send({ do: "pause" });
  else if (state.view?.pause?.canResume) send({ do: "resume" });
  focusGame();
}

export function setUpMatch() {
  subscribe(render);
  addEventListener("focus", () => update());
  addEventListener("blur", () => update());
  byId("focus-hint").onclick = focusGame;
  // The hint goes as soon as the frame has the focus, which is before the click.
  byId("focus-hint").onpointerdown = (event) => {
    event.preventDefault();
    focusGame();
  };
  byId("pause").onclick = byId("resume").onclick = togglePause;
  byId("stop-waiting").onclick = () => send({ do: "stop", value: 1 });
}
