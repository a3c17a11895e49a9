// Each player's own choices, such as a fleet under a budget of points.
/** @import {Choice, Option} from "./types.js" */
import { byId, h, icon, picture, plural, redraw, show } from "./dom.js";
import { send } from "./room.js";
import { currentScreen, me, state, subscribe } from "./store.js";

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
    h("span", { class: "stat" }, label, h("i", { role: "img", "aria-label": `${rating} of 5`, "--rating": rating }))));
}

/** @param {Choice} choice @param {number} index @param {number[]} picks @param {boolean} seated */
function card(choice, index, picks, seated) {
  /** @param {number[]} next */
  const choose = (next) => send({ do: "choose", index, picks: next });
  const several = choice.max > 1;
  const spent = costOf(choice, picks);

  const slots = picks.map((pick, at) => {
    const option = choice.options[pick];
    const label = `Remove ${option.label}`;
    return h("button", { class: "slot", "data-key": `${index} slot ${at}`, "aria-label": label, title: label, onclick: () => choose(picks.filter((_, i) => i !== at)) },
      picture(option), icon("close"));
  });
  const free = Array.from({ length: Math.min(choice.max, 8) - picks.length }, () => h("span", { class: "slot free" }));

  const options = choice.options.map((option, i) => {
    const next = adding(choice, picks, i);
    const about = `about-${index}-${i}`;
    const button = h("button", {
      "data-key": `${index} option ${i}`,
      "aria-describedby": about,
      ...(several ? { "aria-label": `Add ${option.label}` } : { "aria-pressed": picks[0] === i }),
      disabled: !seated,
      onclick: () => choose(next),
    }, option.label);
    return h("div", { class: fits(choice, next) ? "option" : "option dear" },
      picture(option),
      button,
      h("span", { id: about },
        choice.budget > 0 && h("span", { class: "cost" }, plural(option.cost, "pt")),
        option.description && h("small", {}, option.description),
        strengths(option)));
  });

  return h("div", { class: "card" },
    h("div", { class: "card-head" },
      h("h2", {}, choice.label),
      seated && choice.budget > 0 && h("span", { class: "muted" }, `${spent} of ${choice.budget} points`)),
    seated && several && h("div", { class: "slots" }, ...slots, ...free),
    seated && choice.budget > 0 && h("progress", { value: spent, max: choice.budget, "aria-label": "Points spent" }),
    choice.description && h("p", { class: "note" }, choice.description),
    h("div", { class: "options" }, ...options));
}

export function setUpChoices() {
  subscribe(() => {
    if (currentScreen() !== "lobby") return;
    const choices = state.about?.lobby.choices ?? [];
    const self = me();
    const seated = (self?.seat ?? -1) >= 0;
    show(byId("choices"), choices.length);
    redraw(byId("choices"), [self?.choices, seated], () => choices.map((choice, i) => card(choice, i, self?.choices?.[i] ?? [], seated)));
  });
}
