// An account's wins, losses and recent matches in this game.
/** @import {History, PastMatch} from "../types.js" */
import { byId, h, redraw, setText, show } from "../base/dom.js";
import { replayAnchor, signed } from "../parts/ruling.js";

const fates = { won: "Won", lost: "Lost", drawn: "Draw", stopped: "Stopped", left: "Left", disputed: "Disputed", practice: "Not counted" };
const dates = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {PastMatch} match */
function row({ ended, fate, allies, opponents, replay, change }) {
  const names = (/** @type {string[]} */ people) => people.map((name) => name || "a deleted account").join(", ");
  const company = [allies?.length && `with ${names(allies)}`, opponents?.length && `against ${names(opponents)}`].filter(Boolean).join(", ");
  return h("li", {}, h("b", {}, fates[fate]), h("span", {}, company, change !== null && ` (${signed(change)})`, " ", replayAnchor(replay)),
    h("span", { class: "muted figure" }, dates.format(ended * 1000)));
}

/** @param {History | null} history */
export function showMatches(history) {
  show(byId("matches"), history && history.matches.length + history.wins + history.losses + history.draws);
  if (!history) return;
  setText(byId("record"), `${history.wins} won, ${history.losses} lost${history.draws ? `, ${history.draws} drawn` : ""}`);
  redraw(byId("past-matches"), history.matches, () => history.matches.map(row));
}
