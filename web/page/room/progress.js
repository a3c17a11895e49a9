// Brings a player's progress up to date on the home screen, and asks which counts when it was changed in two places.
import { byId, setText } from "../base/dom.js";
import { loggedIn } from "../base/login.js";
import { toast } from "../base/popups.js";
import { currentScreen, state, subscribe } from "../base/store.js";
import { dateOf, t } from "../base/words.js";
import { running } from "../program/program.js";
import { send } from "./room.js";

const dialog = byId("other-progress", HTMLDialogElement);

/** Whose progress the home screen has, or null away from it. @type {string | null} */
let loadedFor = null;

/** The other progress that the player was last asked about. */
let asked = 0;

let toldUnsent = false;

function refreshHome() {
  const who = state.member?.name ?? state.account?.token ?? "";
  if (currentScreen() !== "home") loadedFor = null;
  else if (loadedFor !== who) {
    loadedFor = who;
    // Without the server, this browser's copy is shown.
    loggedIn(async (login) => (await running).loadProgress(login)).catch(() => {});
  }
}

function render() {
  if (!state.about?.progress) return;
  refreshHome();
  const { view } = state;
  if (!view || !["lobby", "results"].includes(currentScreen())) return;
  const unsent = view.progressUnsent && !view.online;
  if (unsent && !toldUnsent) toast(t("progress.unsent"));
  toldUnsent = unsent;
  if (!view.otherProgressAtMs || view.otherProgressAtMs === asked) return;
  asked = view.otherProgressAtMs;
  setText(byId("other-progress-text"), t("progress.explain", { date: dateOf(asked) }));
  dialog.showModal();
}

export function setUpProgress() {
  subscribe(render);
  for (const [id, value] of Object.entries({ "keep-progress": 0, "take-progress": 1 })) {
    byId(id).onclick = () => {
      dialog.close();
      send({ do: "chooseProgress", value });
    };
  }
}
