// What follows from a verified match: a link to its replay, and a change of rating.
import { h } from "../base/dom.js";
import { t } from "../base/words.js";
import { publicPage } from "./invite.js";

/** @param {string} replay the server's name for it */
export function replayLink(replay) {
  const url = new URL(publicPage().base);
  url.searchParams.set("replay", replay);
  return url.href;
}

/** @param {string} [replay] */
export const replayAnchor = (replay) => replay && h("a", { class: "link", href: replayLink(replay), target: "_blank" }, t("rooms.watch"));

/** @param {number} change */
export const signed = (change) => new Intl.NumberFormat("en", { signDisplay: "always" }).format(change);
