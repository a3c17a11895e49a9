// The lobby of a saved match: who played each seat, and who takes it now.
/** @import {Saved, View} from "../types.js" */
import { byId, clock, h, redraw, setText, show } from "../base/dom.js";
import { saved, session } from "../base/storage.js";
import { currentScreen, me, players, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { badge } from "../parts/roster.js";
import { send, trySend } from "../room/room.js";

/** Seats are remembered for so many matches. */
const maxMatches = 100;

/** The match and the seat that were last noted, and the room whose saved match was last met. */
let [noted, met] = ["", ""];

/** A guest's name may be another tomorrow, so the seat is remembered: for this tab, and for the browser. @param {string} match @param {number} seat */
function noteSeat(match, seat) {
  if (noted === `${match} ${seat}`) return;
  noted = `${match} ${seat}`;
  for (const shelf of [session, saved]) shelf.set("played", [...(shelf.get("played") ?? []).slice(1 - maxMatches), [match, seat]]);
}

/** @param {Saved} match */
function claimOldSeat({ id, names }) {
  const seat = new Map([...(saved.get("played") ?? []), ...(session.get("played") ?? [])]).get(id);
  if (seat !== undefined && !names.includes(me()?.name ?? "")) trySend({ do: "takeSeat", value: Number(seat) });
}

/** @param {string} name @param {number} seat */
function row(name, seat) {
  const taker = players().find((player) => player.seat === seat);
  const offered = (me()?.seat ?? -1) >= 0 && taker !== me();
  return h("li", {}, badge(seat),
    h("span", { class: "who" },
      h("span", { class: "who-line" }, h("bdi", {}, name ? t("saves.seat-of", { name }) : t("saves.new-seat"))),
      h("small", {}, taker ? h("bdi", {}, t("saves.taken", { name: taker.name })) : t("saves.free"))),
    offered && h("button", { class: "small", "data-key": `seat ${seat}`, "aria-label": t("saves.take-seat", { number: seat + 1 }), onclick: () => send({ do: "takeSeat", value: seat }) }, t("saves.take")));
}

/** @param {View} view */
function render({ saved: match, canSave, saveID, room }) {
  const seat = me()?.seat ?? -1;
  if (canSave && seat >= 0) noteSeat(saveID, seat);
  if (currentScreen() !== "lobby") return;
  show(byId("saved-card"), match);
  if (!match) return;
  if (met !== room && seat >= 0) {
    met = room;
    claimOldSeat(match);
  }
  setText(byId("saved-time"), t("page.after", { time: clock(match.frame / (state.about?.tickRate ?? 1)) }));
  redraw(byId("saved-seats"), [match, seat, players().map((player) => [player.name, player.seat])], () => match.names.map(row));
}

export function setUpSavedLobby() {
  subscribe(() => state.view && render(state.view));
}
