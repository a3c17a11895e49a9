// The players who share this machine: their names, and what each plays with.
/** @import {Couch, Member} from "../types.js" */
import { byId, h, icon, redraw, show } from "../base/dom.js";
import { session } from "../base/storage.js";
import { currentScreen, locals, players, query, state, subscribe, update } from "../base/store.js";
import { badge } from "../parts/roster.js";
import { running } from "../program/program.js";
import { send } from "../room/room.js";

// Frames in one tab share its session storage.
const storageKey = `devices ${query.get("slot") ?? ""}`;

let couchText = "";

/** Keeps up with who holds what, and remembers that over a reload. */
function refreshCouch() {
  const text = state.view ? (state.program?.couch() ?? "") : "";
  if (text === couchText) return;
  couchText = text;
  /** @type {Couch | null} */
  const couch = text ? JSON.parse(text) : null;
  if (couch && locals().length) session.set(storageKey, couch.places.slice(1).map(({ local, device }) => [local, device]));
  update({ couch });
}

/** @param {Member} player @param {Couch} couch */
function row({ local = 0, name, seat }, { places, choices }) {
  const held = places.find((place) => place.local === local)?.device;
  const field = h("input", { "data-key": `name ${local}`, "aria-label": `Name of ${name}`, value: name, autocomplete: "off", enterkeyhint: "done" });
  field.onchange = () => send({ do: "addLocal", local, text: field.value });
  const select = h("select", { "data-key": `device ${local}`, "aria-label": `Device of ${name}` },
    ...choices.map(({ device, label }) => h("option", { value: device, selected: device === held }, label)));
  select.onchange = () => {
    state.program?.hand(local, Number(select.value));
    update();
  };
  const label = `Remove ${name}`;
  const remove = h("button", { class: "tool tiny", "aria-label": label, title: label, onclick: () => send({ do: "removeLocal", local }) }, icon("close"));
  return h("li", {}, badge(seat), h("span", { class: "fields" }, field, select), remove);
}

function render() {
  refreshCouch();
  const { couch, about } = state;
  if (!about || currentScreen() !== "lobby") return;
  const companions = locals().slice(1);
  show(byId("add-local"), couch && players().length < about.maxPlayers && locals().length < about.maxPlayers);
  show(byId("locals-card"), companions.length);
  if (couch) redraw(byId("locals"), [companions.map(({ local, name, seat }) => [local, name, seat]), couch], () => companions.map((player) => row(player, couch)));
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
