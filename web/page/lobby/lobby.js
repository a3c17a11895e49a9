// The lobby's players, rules and Ready button.
/** @import {Setting, View} from "../types.js" */
import { byId, h, setPressed, setText, show } from "../base/dom.js";
import { toast } from "../base/popups.js";
import { currentScreen, me, players, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { drawRoster } from "../parts/roster.js";
import { running } from "../program/program.js";
import { send, takeSeat } from "../room/room.js";
import { strangersWanted } from "./quick.js";

/** @type {HTMLSelectElement[]} */
const selects = [];

const isFull = () => players().length >= (state.about?.maxPlayers ?? 0);

/** @param {Setting} setting @param {number} index */
function buildSetting({ label, options }, index) {
  const id = `setting-${index}`;
  const select = h("select", { id }, ...options.map((option) => h("option", {}, option)));
  select.onchange = () => send({ do: "set", index, value: select.selectedIndex }) || update();
  selects.push(select);
  return h("div", {}, h("label", { for: id }, label), select);
}

/** @param {View} view */
function waitingText(view) {
  if (!view.online) return t("lobby.offline");
  const missing = players().some((player) => player.computer) ? 0 : strangersWanted();
  if (missing) return t("lobby.looking", { n: missing });
  if (view.waiting) return view.waiting;
  const self = me();
  if (self && self.seat >= 0 && !self.ready) return t("lobby.starts-when");
  const late = players().filter((player) => !player.ready);
  if (late.length === 0) return t("lobby.starting");
  return late.length > 2 ? t("lobby.waiting-for-many", { n: late.length }) : t("lobby.waiting-for", { names: late.map(({ name }) => name) });
}

function render() {
  const { view, about } = state;
  if (!view || !about || currentScreen() !== "lobby") return;
  const self = me();
  const seated = (self?.seat ?? -1) >= 0;
  const full = isFull();
  const spectators = view.members.filter((member) => member.seat < 0);

  drawRoster(byId("roster"), players());
  drawRoster(byId("spectators"), spectators);
  setText(byId("spectators-note"), spectators.length ? t("lobby.watching", { n: spectators.length }) : "");
  setText(byId("seats"), [t("rooms.count", { some: players().length, all: about.maxPlayers }), view.public && t("lobby.public"), view.locked && t("lobby.locked")].filter(Boolean).join(" · "));
  show(byId("add-computer"), self?.admin && about.computer && !full);
  show(byId("lock"), self?.admin && !view.reserved);
  show(byId("invite-card"), !view.reserved);
  setPressed(byId("lock"), view.locked);
  show(byId("publish"), self?.admin && view.canPublish);
  setPressed(byId("publish"), Boolean(view.public));

  for (const [i, select] of selects.entries()) {
    if (select.selectedIndex !== view.settings[i]) select.selectedIndex = view.settings[i];
    select.disabled = !seated || Boolean(view.saved);
  }

  setText(byId("waiting"), waitingText(view));
  show(byId("ready"), seated);
  setPressed(byId("ready"), Boolean(self?.ready));
  show(byId("sit"), !seated);
  setText(byId("sit"), full ? t("lobby.sit-next") : t("lobby.sit"));
  show(byId("last-result"), view.outcome);
}

export function setUpLobby() {
  subscribe(render);
  byId("ready").onclick = () => send({ do: me()?.ready ? "unready" : "ready" });
  byId("sit").onclick = () => {
    if (isFull()) toast(t("lobby.seat-soon"));
    takeSeat();
  };
  byId("last-result").onclick = () => send({ do: "results" });
  byId("lock").onclick = () => send({ do: "lock", value: state.view?.locked ? 0 : 1 });
  byId("publish").onclick = () => send({ do: "publish", value: state.view?.public ? 0 : 1 });
  byId("add-computer").onclick = () => send({ do: "computers", value: players().filter((player) => player.computer).length + 1 });
  running.then(() => {
    const settings = state.about?.lobby.settings ?? [];
    byId("settings").append(...settings.map(buildSetting));
    show(byId("settings-card"), settings.length);
  });
}
