// The menu of a match and of its results.
/** @import {View} from "../types.js" */
import { byId, setPressed, show } from "../base/dom.js";
import { closeDialogs, confirmThen } from "../base/popups.js";
import { currentScreen, me, players, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { copyInvite } from "../parts/invite.js";
import { drawRoster } from "../parts/roster.js";
import { send } from "../room/room.js";
import { canPause, focusGame } from "./match.js";

const menu = byId("menu", HTMLDialogElement);

/** Opening the menu has paused the match, so closing it resumes. */
let paused = false;

const onlyPerson = () => players().every((player) => player.computer || player.id === state.view?.me);

/** @param {View} view */
function render(view) {
  const self = me();
  const live = currentScreen() === "match";
  drawRoster(byId("menu-roster"), view.members);
  show(byId("stop"), live && self && self.seat >= 0);
  setPressed(byId("stop"), Boolean(self?.wantsStop));
  show(byId("resync"), live && self?.admin);
  show(byId("abort"), live && self && self.seat >= 0);
}

function openMenu() {
  if (!state.view) return;
  paused = onlyPerson() && canPause() && send({ do: "pause" });
  render(state.view);
  menu.showModal();
}

function closed() {
  if (paused && state.view?.pause?.canResume && !me()?.wantsStop) send({ do: "resume" });
  focusGame();
}

export function setUpMenu() {
  subscribe(() => state.view && menu.open && render(state.view));
  menu.onclose = closed;
  byId("open-menu").onclick = openMenu;

  /** @param {string} id @param {() => void} action */
  const item = (id, action) => {
    byId(id).onclick = () => {
      closeDialogs();
      action();
    };
  };
  item("stop", () => send({ do: "stop", value: me()?.wantsStop ? 0 : 1 }));
  item("menu-copy", copyInvite);
  item("resync", () => send({ do: "resync" }));
  byId("abort").onclick = () => confirmThen(onlyPerson() ? t("menu.abort-alone") : t("menu.abort-concedes"), t("menu.abort-yes"), () => send({ do: "abort" }));
}
