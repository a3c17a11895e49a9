// Talks to the page that embeds this one, which names its origin in ?parent=.
// Messages go to that origin alone, and count only if they come from it. The
// other half is embed.js, perhaps of another release.
/** @import {Problem} from "./types.js" */
import { askForTokensBy, takeToken } from "./base/login.js";
import { currentScreen, me, players, query, state, status, subscribe } from "./base/store.js";
import { fetchRooms } from "./home/public-rooms.js";
import { inviteLink } from "./parts/invite.js";
import { enter, leave } from "./room/room.js";
import { seatInName } from "./room/seats.js";

const origin = query.get("parent") ?? "";

/** What the host has been told. */
const told = { room: "", name: "", playing: false, match: -1, problem: /** @type {Problem | null} */ (null) };

/** The ID of a join call that awaits its answer. @type {unknown} */
let joining = null;

/** @param {object} message */
function post(message) {
  // A local file has no origin to aim at.
  parent.postMessage({ hindsight: 1, ...message }, origin === "null" ? "*" : origin);
}

/** @param {{result: unknown} | {problem: Problem}} answer */
function answerJoin(answer) {
  if (joining !== null) post({ id: joining, ...answer });
  joining = null;
}

function announce() {
  const screen = currentScreen();
  const view = ["lobby", "match", "results"].includes(screen) ? state.view : null;
  const seat = me()?.seat ?? -1;

  if (told.name !== seatInName()) post({ frameName: (told.name = seatInName()) });
  if (told.room && told.room !== state.view?.room) {
    post({ event: "leave", detail: { room: told.room } });
    told.room = "";
  }
  const problem = state.failure ?? state.problem;
  if (problem && problem.text !== told.problem?.text) post({ event: "error", detail: problem });
  told.problem = problem;
  if (problem) answerJoin({ problem });
  if (screen === "home") answerJoin({ problem: { code: "cancelled", text: "The player cancelled." } });
  if (!view) return;

  const { room, outcome } = view;
  const joined = { room, invite: inviteLink(), seat };
  if (!told.room) {
    // A match that had ended before this member came is not news.
    Object.assign(told, { room, playing: false, match: outcome?.match ?? -1 });
    post({ event: "join", detail: joined });
  }
  answerJoin({ result: joined });
  if (screen === "match" && !told.playing) post({ event: "start", detail: { room, seat, players: players().map(({ name }) => ({ name })) } });
  told.playing = screen === "match";
  if (outcome && outcome.match !== told.match) {
    const { match, frames, checksum, stopped, forfeit = false, continued = false, cooperative = false, headline = "" } = outcome;
    told.match = match;
    const standings = outcome.players.map(({ name, won, score, team = "" }) => ({ name, won, score, team }));
    post({ event: "end", detail: { room, seat, match, frames, checksum, stopped, forfeit, continued, cooperative, headline, players: standings } });
  }
}

/** @param {MessageEvent} message */
async function obey({ source, origin: sender, data }) {
  if (source !== parent || sender !== origin || data?.hindsight !== 1) return;
  const { id, call } = data;
  if (call === "token") {
    takeToken(String(data.token).trim());
  } else if (call === "status") {
    post({ id, result: status() });
  } else if (call === "leave") {
    await leave();
    post({ id });
  } else if (call === "rooms") {
    const page = Number.isSafeInteger(data.page) ? data.page : -1;
    post({ id, ...(await fetchRooms(page).then((result) => ({ result }), (problem) => ({ problem }))) });
  } else if (call === "join") {
    answerJoin({ problem: { code: "cancelled", text: "A later call took this one's place." } });
    joining = id;
    enter({ room: String(data.room ?? ""), name: data.name ? String(data.name) : undefined, spectate: Boolean(data.spectate) });
  } else {
    post({ id, problem: { code: "other-version", text: "The game is of another release than embed.js, and lacks that method." } });
  }
}

export function setUpHost() {
  if (parent === window || !/^(null|https?:\/\/[^/\s]+)$/.test(origin)) return;
  addEventListener("message", obey);
  subscribe(announce);
  askForTokensBy((expired) => post({ event: "token", detail: expired }));
  post({ event: "ready" });
}
