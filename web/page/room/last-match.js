// Keeps what a reload would lose of a room's last match: its replay, and being on its results.
import { session } from "../base/storage.js";
import { currentScreen, query, state, subscribe } from "../base/store.js";
import { tagOf } from "../base/veil.js";
import { trySend } from "./room.js";

const replayKey = `replay ${query.get("slot") ?? ""}`;
const resultsKey = `results ${query.get("slot") ?? ""}`;

/** @type {{match: string, url: string} | null} */
let kept = session.get(replayKey);

/** The screen that was last seen in a room, or "" outside one. */
let before = "";

/** Names the match of the room's last result. */
const lastMatch = () => `${tagOf(state.view?.room ?? "")} ${state.view?.outcome?.match} ${state.view?.outcome?.checksum}`;

/** The replay of that as a data URL, or "". */
export const keptReplay = () => (kept?.match === lastMatch() && currentScreen() !== "match" ? kept.url : "");

/** @param {string} match */
function keepReplay(match) {
  const data = state.program?.replay();
  if (!data) return;
  session.set(replayKey, null); // The last one must not stand in for one that is too large to keep.
  const reader = new FileReader();
  reader.onload = () => session.set(replayKey, (kept = { match, url: String(reader.result) }));
  reader.readAsDataURL(new Blob([data]));
}

function follow() {
  const { view } = state;
  const screen = view ? currentScreen() : "";
  if (screen === before || screen === "loading") return;
  const last = before;
  before = screen;
  if (!view) return;
  const results = lastMatch();
  if (last === "match" || screen === "results") keepReplay(results);
  if (last === "" && session.get(resultsKey) === results) trySend({ do: "results" });
  else session.set(resultsKey, screen === "results" ? results : null);
}

export function setUpLastMatch() {
  subscribe(follow);
}
