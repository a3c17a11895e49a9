// Lists the fields in which the players' states have differed. The list outlasts its match.
/** @import {Player} from "./player.js" */
/** @import {Desync} from "./types.js" */
import { byId, h, show } from "../page/base/dom.js";

/** @param {Desync} desync */
function draw({ player, firstFrame, fields }) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h("div", {}, h("p", { class: "note" }, `${player}, by frame ${firstFrame}`),
    h("table", {}, row("th", ["Field", "Had", "Repaired to"]), ...(fields ?? []).map(({ field, got, want }) => row("td", [field, got, want]))));
}

/** The list that was last drawn, as JSON. */
let shown = "";

/** The latest comes first. @param {Player[]} players */
export function showDesyncs(players) {
  const report = players.find((player) => player.view?.hasReport)?.program?.report();
  if (!report) return;
  /** @type {Desync[]} */
  const desyncs = JSON.parse(new TextDecoder().decode(report)).desyncs;
  if (JSON.stringify(desyncs) === shown) return;
  shown = JSON.stringify(desyncs);
  byId("differences").replaceChildren(...desyncs.map(draw).reverse());
  show(byId("desync"), true);
  byId("desync").scrollTop = 0;
}

export const clearDesyncs = () => show(byId("desync"), false);
