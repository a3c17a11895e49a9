// The results of a match.
/** @import {Outcome} from "../types.js" */
import { byId, clock, h, icon, redraw, setText, show } from "../base/dom.js";
import { company, currentScreen, me, member, state, subscribe } from "../base/store.js";
import { t, translated } from "../base/words.js";
import { badge } from "../parts/roster.js";
import { replayLink, signed } from "../parts/ruling.js";
import { send, takeSeat } from "../room/room.js";

/** @param {Outcome} outcome */
function drawStandings({ players }) {
  const rows = players
    .map((player, seat) => ({ ...player, seat, wins: member(player.member, player.local)?.wins }))
    .filter((player) => player.member !== 0)
    .sort((a, b) => Number(b.won) - Number(a.won) || (a.team ?? "").localeCompare(b.team ?? "") || b.score - a.score);
  const scored = rows.some((row) => row.score !== 0);
  redraw(byId("standings"), rows, () => [
    h("thead", {}, h("tr", {}, ...[t("results.player"), scored && t("results.score"), t("results.wins")].map((title) => title && h("th", { scope: "col" }, title)))),
    h("tbody", {}, ...rows.map((row) =>
      h("tr", { class: row.won ? "won" : "" },
        h("th", { scope: "row" }, h("span", {}, badge(row.seat), h("bdi", {}, row.name), row.team && h("bdi", { class: "team" }, translated(row.team)),
          row.won && icon("star"), row.won && h("span", { class: "unseen" }, t("results.won")))),
        scored && h("td", {}, String(row.score)),
        h("td", {}, String(row.wins ?? "–"))))),
  ]);
}

function render() {
  const { view, about } = state;
  if (!view?.outcome || !about || currentScreen() !== "results") return;
  setText(byId("verdict"), view.verdict);
  const time = clock(view.outcome.frames / about.tickRate);
  setText(byId("duration"), view.outcome.continued ? t("results.continued", { time }) : t("page.after", { time }));
  drawStandings(view.outcome);
  const { ruling } = view;
  setText(byId("ruling"), ruling?.rating ? t("results.rated", { rating: ruling.rating, change: signed(ruling.ratingChange) }) : ruling ? t("results.verified") : "");
  show(byId("watch-again"), ruling?.replayID);
  if (ruling?.replayID) byId("watch-again", HTMLAnchorElement).href = replayLink(ruling.replayID);
  show(byId("unreported"), view.resultsUnsent && !view.online);
  const seated = (me()?.seat ?? -1) >= 0;
  const keen = company().filter(({ ready }) => ready).map(({ name }) => name);
  setText(byId("rematch-note"), view.waiting || (keen.length ? t("results.keen", { names: keen, n: keen.length }) : ""));
  show(byId("rematch"), seated);
  show(byId("play-next"), !seated && !view.wantsToPlay);
}

export function setUpResults() {
  subscribe(render);
  byId("rematch").onclick = () => send({ do: "rematch" });
  byId("play-next").onclick = () => {
    takeSeat();
    send({ do: "lobby" });
  };
  byId("to-lobby").onclick = () => send({ do: "lobby" });
}
