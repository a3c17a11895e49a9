// Shows what the game takes, and whether a browser keeps up with it.
/** @import {Player} from "./player.js" */
import { byId, h, setText } from "../page/base/dom.js";

/** Shows the last report, and asks for the next. That takes the player some milliseconds. @param {Player | undefined} player */
export function showCost(player) {
  /** @type {[name: string, text: string][] | null} */
  const rows = player?.view?.phase === "playing" ? JSON.parse(player.program?.cost() ?? "null") : null;
  const verdict = rows?.pop();
  if (!rows || !verdict) return;
  setText(byId("verdict"), `This browser ${verdict[1]}.`);
  byId("costs").replaceChildren(...rows.flatMap(([name, text]) => [h("dt", {}, name), h("dd", {}, text)]));
}
