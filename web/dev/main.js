// /dev: several players side by side, each a whole page in a frame. This keeps them in a
// match, and starts them afresh after each build.
import { byId, setText, show } from "../page/base/dom.js";
import { showCost } from "./cost.js";
import { clearDesyncs, showDesyncs } from "./desyncs.js";
import { inspecting, inspectAt, setUpInspector, stopInspecting } from "./inspector.js";
import { Player } from "./player.js";

const count = byId("count", HTMLSelectElement);
const linger = byId("linger", HTMLInputElement);

/** How long the results stay. */
const resultsMs = 3000;

/** The places on the page, which keep their dials from one build to the next. */
const all = [0, 1, 2, 3].map((number) => new Player(number, { steer, refocus, changed: keepPlaying, seek: inspectAt }));

/** Those in use. @type {Player[]} */
let players = [];

/** @type {Player | null} */
let steered = null;

/** @param {Player | null} player */
function steer(player) {
  steered = player;
  for (const other of all) other.setSteered(other === player);
}

function refocus() {
  steer(steered);
}

let starts = 0;

async function start() {
  const mine = ++starts;
  stopInspecting();
  clearDesyncs();
  players = all.slice(0, Number(count.value));
  for (const player of all) player.unload(players.includes(player));
  const [about] = await Promise.all(players.map((player) => player.load()));
  if (mine !== starts || !about) return;
  for (const option of count.options) option.disabled = Number(option.value) > about.maxPlayers;
  for (const spare of players.splice(about.maxPlayers)) spare.unload(false);
  refocus();
  const room = await players[0].enter("");
  if (mine === starts && room) await Promise.all(players.slice(1).map((player) => player.enter(room)));
}

/** When the results came, or 0. */
let endedAt = 0;

/** Presses what a person would, to get from a lobby or the results into a match. */
function keepPlaying() {
  const ended = players.some((player) => player.view?.phase === "results");
  endedAt = ended && !inspecting() ? endedAt || performance.now() : 0;
  for (const player of players) {
    const { view, about } = player;
    if (view?.phase === "results" && endedAt && performance.now() - endedAt > resultsMs) player.send({ do: "lobby" });
    if (view?.phase !== "lobby" || !about || linger.checked) continue;
    const self = view.members.find((member) => member.id === view.me && !member.local);
    const seated = view.members.filter((member) => member.seat >= 0);
    if (seated.filter((member) => !member.computer).length < players.length) continue;
    if (seated.length >= about.minPlayers && !self?.ready) player.send({ do: "ready" });
    if (seated.length < about.minPlayers && self?.admin && about.computer) player.send({ do: "computers", value: about.minPlayers - players.length });
  }
}

/** @param {string} edition the one that is being played */
async function followBuilds(edition) {
  const build = await fetch("build").then((response) => response.json()).catch(() => null);
  let failure = "The server does not answer. Start it again with hindsight serve --game.";
  if (build) failure = build.failure || (build.edition ? "" : "The server is building the game…");
  setText(byId("failure"), failure);
  show(byId("failure"), failure);
  if (!failure && build.edition !== edition) start();
  setTimeout(followBuilds, 100, failure ? edition : build.edition);
}

byId("players").append(...all.map((player) => player.element));
count.onchange = byId("restart").onclick = start;
setUpInspector(() => players, refocus);
followBuilds("");
setInterval(() => {
  keepPlaying();
  for (const player of players) player.refresh();
}, 200);
setInterval(() => showDesyncs(players), 1000);
byId("close-desync").onclick = clearDesyncs;
setInterval(() => showCost(players.at(-1)), 2000);
