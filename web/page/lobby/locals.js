// The players who share this machine: their names, and what each plays with.
/** @import {Couch, Member} from "../types.js" */
import { byId, h, icon, redraw, show } from "../base/dom.js";
import { session } from "../base/storage.js";
import { currentScreen, locals, players, query, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { hasKeyboard } from "../input/controls.js";
import { badge } from "../parts/roster.js";
import { running } from "../program/program.js";
import { send } from "../room/room.js";

// Frames in one tab share its session storage.
const storageKey = `devices ${query.get("slot") ?? ""}`;

let couchText = "";

/** Keeps up with who holds what, and remembers that over a reload. */
function refreshCouch() {
  const text = state.view ? (state.program?.couch(hasKeyboard()) ?? "") : "";
  if (text === couchText) return;
  couchText = text;
  /** @type {Couch | null} */
  const couch = text ? JSON.parse(text) : null;
  if (couch && locals().length) session.set(storageKey, couch.places.slice(1).map(({ local, device }) => [local, device]));
  update({ couch });
}

/** @param {Member} player @param {Couch} couch @param {boolean} inLobby */
function row({ local = 0, name, seat }, { places, choices }, inLobby) {
  const held = places.find((place) => place.local === local)?.device;
  const valueOf = (/** @type {Event} */ { target }) => /** @type {HTMLInputElement} */ (target).value;
  const rename = (/** @type {Event} */ event) => send({ do: "addLocal", local, text: valueOf(event) });
  const hand = (/** @type {Event} */ event) => {
    state.program?.hand(local, Number(valueOf(event)));
    update();
  };
  const label = t("page.remove", { name });
  return h("li", { "data-key": local }, badge(seat),
    h("span", { class: "fields" },
      inLobby ? h("input", { "aria-label": t("locals.name-of", { name }), value: name, dir: "auto", autocomplete: "off", enterkeyhint: "done", onchange: rename }) : h("bdi", {}, name),
      h("select", { "aria-label": t("locals.device-of", { name }), onchange: hand },
        ...choices.map(({ device, label: text }) => h("option", { value: device, selected: device === held }, text)))),
    inLobby && h("button", { class: "tool tiny", "aria-label": label, title: label, onclick: () => send({ do: "removeLocal", local }) }, icon("close")));
}

function render() {
  refreshCouch();
  const { couch, about } = state;
  if (!about || !couch) return;
  const companions = locals().slice(1);
  const inLobby = currentScreen() === "lobby";
  show(byId("add-local"), players().length < about.maxPlayers && locals().length < about.maxPlayers);
  show(byId("locals-card"), companions.length);
  show(byId("menu-locals"), companions.length);
  // The menu has them too, since a gamepad may have to be handed out again in a match.
  redraw(byId(inLobby ? "locals" : "menu-locals"), [companions.map(({ local, name, seat }) => [local, name, seat]), couch], () => companions.map((player) => row(player, couch, inLobby)));
}

export async function setUpLocals() {
  subscribe(render);
  byId("add-local").onclick = () => {
    let local = 1;
    while (locals().some((player) => player.local === local)) local++;
    send({ do: "addLocal", local });
  };
  const stored = session.get(storageKey);
  const program = await running;
  for (const [local, device] of stored ?? []) program.hand(local, device);
}
