// An account's wins, losses and recent matches in this game.
/** @import {History, PastMatch} from "../types.js" */
import { byId, h, redraw, setText, show } from "../base/dom.js";
import { isolated, language, t } from "../base/words.js";
import { replayAnchor, signed } from "../parts/ruling.js";

const fates = { won: t("history.won"), lost: t("history.lost"), drawn: t("history.drawn"), stopped: t("history.stopped"), left: t("history.left"), disputed: t("history.disputed"), practice: t("history.practice") };
const dates = new Intl.DateTimeFormat(language, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {PastMatch} match */
function row({ ended, fate, allies, opponents, replay, change }) {
  const names = (/** @type {string[]} */ people) => people.map((name) => name || t("history.deleted"));
  const company = [allies?.length && t("roster.with", { names: names(allies) }), opponents?.length && t("history.against", { names: names(opponents) })].filter(Boolean).join(", ");
  return h("li", {}, h("b", {}, fates[fate]), h("span", {}, company, change !== null && ` (${isolated(signed(change))})`, " ", replayAnchor(replay)),
    h("span", { class: "muted figure" }, dates.format(ended * 1000)));
}

/** @param {History | null} history */
export function showMatches(history) {
  show(byId("matches"), history && history.matches.length + history.wins + history.losses + history.draws);
  if (!history) return;
  const { wins, losses, draws } = history;
  setText(byId("record"), draws ? t("history.record-draws", { wins, losses, draws }) : t("history.record", { wins, losses }));
  redraw(byId("past-matches"), history.matches, () => history.matches.map(row));
}
