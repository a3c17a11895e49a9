// The best ratings and scores in this game, and the player's own place.
/** @import {Ladder, Problem, Rung, Rungs} from "../types.js" */
import { all, byId, h, setText, show } from "../base/dom.js";
import { loggedIn } from "../base/login.js";
import { currentScreen, onWorkbench, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { replayAnchor } from "../parts/ruling.js";
import { running } from "../program/program.js";

/** @returns {Promise<Ladder>} */
const fetchLadder = async () => JSON.parse(await loggedIn((await running).ladder));

/** @param {Rung} rung @param {boolean} own */
function row({ place, name, value, matches, replay }, own) {
  return h("tr", { "aria-current": own },
    h("td", {}, String(place)), h("th", { scope: "row" }, h("bdi", {}, name)), h("td", {}, String(value)),
    h("td", {}, matches ? String(matches) : replayAnchor(replay)));
}

/** @param {Rungs} rungs @param {string} caption @param {string[]} headings those of the last two columns */
function table({ players, top, own }, caption, headings) {
  if (!players || !top) return "";
  const isOwn = (/** @type {Rung} */ rung) => rung.place === own?.place && rung.name === own.name;
  const rows = own && !top.some(isOwn) ? [...top, own] : top;
  return h("table", {}, h("caption", {}, caption),
    h("thead", {}, h("tr", {}, ...[t("ladder.place"), t("results.player"), ...headings].map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", {}, ...rows.map((rung) => row(rung, isOwn(rung)))));
}

async function open() {
  byId("ladder-tables").replaceChildren();
  setText(byId("ladder-status"), t("page.wait"));
  byId("ladder", HTMLDialogElement).showModal();
  try {
    const { ratings, scores } = await fetchLadder();
    byId("ladder-tables").replaceChildren(table(ratings, t("ladder.ratings"), [t("ladder.rating"), t("ladder.matches")]), table(scores, t("ladder.scores"), [t("results.score"), t("replay.title")]));
    setText(byId("ladder-status"), ratings.own || scores.own ? "" : t("ladder.unplaced"));
  } catch (problem) {
    setText(byId("ladder-status"), /** @type {Problem} */ (problem).text);
  }
}

/** A server with no referee, or no ladder, has nobody on it. */
async function offer() {
  const ladder = await fetchLadder().catch(() => null);
  for (const button of all(".open-ladder")) show(button, ladder && ladder.ratings.players + ladder.scores.players);
}

export function setUpLadder() {
  if (onWorkbench) return;
  for (const button of all(".open-ladder")) button.onclick = open;
  let before = "";
  subscribe(() => {
    const occasion = currentScreen() === "home" ? "home" : JSON.stringify(state.view?.ruling) ?? "";
    if (occasion && occasion !== before) offer();
    before = occasion;
  });
}
