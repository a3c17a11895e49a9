// What a match has to say while it goes on, and the answers that a player can give.
/** @import {Command, Member, View} from "../types.js" */
import { byId, h, redraw } from "../base/dom.js";
import { currentScreen, me, players, state, subscribe } from "../base/store.js";
import { send, takeSeat } from "../room/room.js";
import { openChoices } from "./choices.js";
import { focusGame } from "./match.js";

/** @typedef {{text: string, answers?: Record<string, Command[] | (() => void)>}} Banner */

/** @param {Member[]} askers @returns {Record<string, Command[]>} */
const decline = (askers) => ({ Decline: askers.map(({ seat }) => ({ do: "decline", value: seat })) });

/** What the players ask of each other. @param {Member} self @returns {Banner[]} */
function requests(self) {
  /** @type {Banner[]} */
  const list = players()
    .filter((player) => player.wantsSeat === self.seat && self.wantsSeat !== player.seat)
    .map((player) => ({ text: `${player.name} asks to swap seats.`, answers: { "Agree to swap": [{ do: "swap", value: player.seat }], ...decline([player]) } }));
  const stoppers = players().filter((player) => player.wantsStop);
  if (self.wantsStop) {
    list.push({ text: "You asked to stop.", answers: { "Play on": [{ do: "stop", value: 0 }] } });
  } else if (stoppers.length) {
    const text = `${stoppers.map(({ name }) => name).join(" and ")} asked to stop.`;
    list.push({ text, answers: { "Agree to stop": [{ do: "stop", value: 1 }], ...decline(stoppers) } });
  }
  return list;
}

/** @param {View} view @returns {Banner} */
function watching(view) {
  if (view.choosing) return { text: "There is a seat for you.", answers: { "Choose and join": openChoices } };
  if (view.wantsToPlay) return { text: "You are watching, and get the next free seat." };
  return { text: "You are watching.", answers: { [state.about?.dropIn ? "Join in" : "Play next"]: [{ do: "sit" }] } };
}

/** @param {View} view @returns {Banner[]} */
function banners(view) {
  const self = me();
  const interrupted = players().filter((player) => !player.local && player.interrupted && !player.away);
  const news = [
    state.trouble,
    view.warning,
    view.online ? "" : "The server is out of reach. The match goes on.",
    ...interrupted.map(({ name }) => `${name}'s connection is interrupted.`),
  ];
  return [...news.filter(Boolean).map((text) => ({ text })), ...(self && self.seat >= 0 ? requests(self) : [watching(view)])];
}

/** @param {Banner} banner */
function draw({ text, answers = {} }) {
  return h("p", { class: "glass" }, h("span", {}, text), ...Object.entries(answers).map(([label, commands]) => {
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
    redraw(byId("banners"), list, () => list.map(draw));
  });
}
