// What a match has to say while it goes on, and the answers that a player can give.
/** @import {Command, Member, View} from "../types.js" */
import { byId, h, redraw } from "../base/dom.js";
import { guard } from "../base/popups.js";
import { currentScreen, me, players, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { send, takeSeat } from "../room/room.js";
import { openChoices } from "./choices.js";
import { focusGame } from "./match.js";

/** @typedef {{text: string, answers?: Record<string, Command[] | (() => void)>}} Banner */

/** @param {Member[]} askers @returns {Record<string, Command[]>} */
const decline = (askers) => ({ [t("match.decline")]: askers.map(({ seat }) => ({ do: "decline", value: seat })) });

/** What the players ask of each other. @param {Member} self @returns {Banner[]} */
function requests(self) {
  /** @type {Banner[]} */
  const list = players()
    .filter((player) => player.wantsSeat === self.seat && self.wantsSeat !== player.seat)
    .map((player) => ({ text: t("match.swap-asked", { name: player.name }), answers: { [t("match.swap-agree")]: [{ do: "swap", value: player.seat }], ...decline([player]) } }));
  const stoppers = players().filter((player) => player.wantsStop);
  if (self.wantsStop) {
    list.push({ text: t("match.you-asked"), answers: { [t("match.play-on")]: [{ do: "stop", value: 0 }] } });
  } else if (stoppers.length) {
    const text = t("match.stop-asked", { names: stoppers.map(({ name }) => name) });
    list.push({ text, answers: { [t("match.stop-agree")]: [{ do: "stop", value: 1 }], ...decline(stoppers) } });
  }
  return list;
}

/** @param {View} view @returns {Banner} */
function watching(view) {
  if (view.choosing) return { text: t("match.seat-offered"), answers: { [t("match.choose")]: openChoices } };
  if (view.wantsToPlay) return { text: t("match.queued") };
  return { text: t("match.watching"), answers: { [state.about?.dropIn ? t("match.join-in") : t("match.play-next")]: [{ do: "sit" }] } };
}

/** @param {View} view @returns {Banner[]} */
function banners(view) {
  const self = me();
  const interrupted = players().filter((player) => !player.local && player.interrupted && !player.away);
  const news = [
    state.trouble,
    view.warning,
    view.online ? "" : t("match.offline"),
    ...interrupted.map(({ name }) => t("match.interrupted", { name })),
  ];
  return [...news.filter(Boolean).map((text) => ({ text })), ...(self && self.seat >= 0 ? requests(self) : [watching(view)])];
}

/** @param {Banner} banner */
function draw({ text, answers = {} }) {
  return h("p", { class: "glass", "data-key": text }, h("span", {}, text), ...Object.entries(answers).map(([label, commands]) => {
    const onclick = () => {
      if (typeof commands === "function") return commands();
      for (const command of commands) (command.do === "sit" ? takeSeat : send)(command);
      focusGame();
    };
    return h("button", { class: "small", "data-key": label, onclick }, label);
  }));
}

export function setUpBanners() {
  subscribe(() => {
    if (!state.view || currentScreen() !== "match") return;
    const list = banners(state.view);
    redraw(byId("banners"), list, () => {
      if (list.some(({ answers }) => answers)) guard(byId("banners"));
      return list.map(draw);
    });
  });
}
