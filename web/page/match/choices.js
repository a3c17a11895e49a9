// Each player's own choices, such as a fleet under a budget of points.
/** @import {Choice, Member, Option} from "../types.js" */
import { byId, h, icon, picture, redraw, show } from "../base/dom.js";
import { currentScreen, locals, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { badge } from "../parts/roster.js";
import { send } from "../room/room.js";
import { focusGame } from "./match.js";

/** Where a newcomer to a running match makes theirs. */
const dialog = byId("drop-in", HTMLDialogElement);

/** The local player whose choices are shown. */
let chooser = 0;

/** @param {Choice} choice @param {number[]} picks */
const costOf = (choice, picks) => picks.reduce((sum, pick) => sum + choice.options[pick].cost, 0);

/** @param {Choice} choice @param {number[]} picks */
const fits = (choice, picks) => picks.length <= Math.max(choice.max, 1) && (!choice.budget || costOf(choice, picks) <= choice.budget);

/**
 * The picks after pressing an option. The last pick can't be removed, so it
 * makes way for one that doesn't fit beside it.
 * @param {Choice} choice @param {number[]} picks @param {number} option
 */
const adding = (choice, picks, option) => (picks.length === 1 && !fits(choice, [...picks, option]) ? [option] : [...picks, option]);

/** @param {Option} option */
function strengths({ stats }) {
  return stats && h("span", { class: "stats" }, ...stats.map(({ label, rating }) =>
    h("span", { class: "stat" }, label, h("i", { role: "img", "aria-label": t("choices.rating", { rating }), "--rating": rating }))));
}

/** @param {Choice} choice @param {number} index @param {number[]} picks @param {boolean} seated */
function card(choice, index, picks, seated) {
  /** @param {number[]} next */
  const choose = (next) => send({ do: "choose", local: chooser, index, picks: next });
  const several = choice.max > 1;
  const spent = costOf(choice, picks);

  const slots = picks.map((pick, at) => {
    const option = choice.options[pick];
    const label = t("page.remove", { name: option.label });
    return h("button", { class: "slot", "data-key": `${index} slot ${at}`, "aria-label": label, title: label, onclick: () => choose(picks.filter((_, i) => i !== at)) },
      picture(option), icon("close"));
  });
  const free = Array.from({ length: Math.min(choice.max, 8) - picks.length }, () => h("span", { class: "slot free" }));

  const options = choice.options.map((option, i) => {
    const next = adding(choice, picks, i);
    const about = `about-${currentScreen()}-${index}-${i}`;
    const button = h("button", {
      "data-key": `${index} option ${i}`,
      "aria-describedby": about,
      ...(several ? { "aria-label": t("choices.add", { name: option.label }) } : { "aria-pressed": picks[0] === i }),
      disabled: !seated,
      onclick: () => choose(next),
    }, option.label);
    return h("div", { class: fits(choice, next) ? "option" : "option dear" },
      picture(option),
      button,
      h("span", { id: about },
        choice.budget > 0 && h("span", { class: "cost" }, t("choices.cost", { n: option.cost })),
        option.description && h("small", {}, option.description),
        strengths(option)));
  });

  return h("div", { class: "card", "data-key": `choice ${index}` },
    h("div", { class: "card-head" },
      h("h2", {}, choice.label),
      seated && choice.budget > 0 && h("span", { class: "muted" }, t("choices.spent", { spent, budget: choice.budget }))),
    seated && several && h("div", { class: "slots" }, ...slots, ...free),
    seated && choice.budget > 0 && h("progress", { value: spent, max: choice.budget, "aria-label": t("choices.spent-label") }),
    choice.description && h("p", { class: "note" }, choice.description),
    h("div", { class: "options" }, ...options));
}

/** @param {Member[]} people */
function choosers(people) {
  return h("div", { class: "card choosers", "data-key": "choosers", role: "group", "aria-label": t("choices.whose") }, ...people.map(({ local = 0, name, seat }) => {
    const onclick = () => {
      chooser = local;
      update();
    };
    return h("button", { class: "small", "data-key": `chooser ${local}`, "aria-pressed": local === chooser, onclick }, badge(seat), h("bdi", {}, name));
  }));
}

/** @param {HTMLElement} parent */
function draw(parent) {
  const choices = state.about?.lobby.choices ?? [];
  const people = locals().filter((person) => person.choices);
  const self = people.find(({ local = 0 }) => local === chooser) ?? people.at(0);
  chooser = self?.local ?? 0;
  show(parent, choices.length && !state.view?.saved);
  redraw(parent, [people.map(({ name, seat }) => [name, seat]), chooser, self?.choices], () => [
    people.length > 1 && choosers(people),
    ...choices.map((choice, i) => card(choice, i, self?.choices?.[i] ?? [], Boolean(self))),
  ]);
}

export function openChoices() {
  draw(byId("drop-in-choices"));
  dialog.showModal();
}

export function setUpChoices() {
  subscribe(() => {
    if (currentScreen() === "lobby") draw(byId("choices"));
    else if (dialog.open && state.view?.choosing) draw(byId("drop-in-choices"));
    else dialog.close();
  });
  dialog.onclose = focusGame;
  byId("join-match").onclick = () => send({ do: "ready" });
}
