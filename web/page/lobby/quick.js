// The wait for a stranger after Quick match.
/** @import {Member} from "../types.js" */
import { byId, show } from "../base/dom.js";
import { toast } from "../base/popups.js";
import { company, currentScreen, locals, players, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { enter, playComputer, trySend } from "../room/room.js";
import { amendSeat } from "../room/seats.js";

/** Whether the room has been told that the player seeks. */
let seeking = false;

/** The people at this machine as they were in the lobby, and whether they are on their way to another. @type {Member[]} */
let party = [];
let moving = false;

/** How many more people the server will send. */
export const strangersWanted = () => (state.quick ? Math.max(Math.max(state.about?.minPlayers ?? 0, 2) - 1 - company().length, 0) : 0);

/** @param {string} wait */
function spend(wait) {
  amendSeat({ wait });
  update({ wait });
}

/** Clears the way for one who has come during a match against the computer. */
function endPractice() {
  if (state.view?.phase !== "lobby") {
    trySend(currentScreen() === "match" ? { do: "stop", value: 1 } : { do: "lobby" });
  } else if (!trySend({ do: "computers", value: 0 })) {
    spend("");
    toast(t("lobby.here-to-play", { name: company()[0].name }));
  }
}

/** Brings the local players and everyone's choices into the new room, each once they have a seat. */
function unpack() {
  party = party.filter(({ local = 0, name, choices }) => {
    const here = locals().find((person) => (person.local ?? 0) === local);
    if (!here) return !trySend({ do: "addLocal", local, text: name });
    return (choices ?? []).some((picks, index) => trySend({ do: "choose", local, index, picks }));
  });
  moving = party.length > 0;
}

function render() {
  const { view, about, wait } = state;
  if (!view) seeking = false;
  if (!view && !state.entering) moving = false;
  if (!view || view.phase === "loading") return;
  if (moving) unpack();
  else if (view.phase === "lobby" || party.length === 0) party = locals();
  const alone = state.quick && company().length === 0;
  show(byId("quick-wait"), strangersWanted());
  show(byId("meanwhile"), about?.computer && alone && players().length === 1);

  // One who seeks may be sent to another room, which would strand an invited friend.
  const seeks = alone && (wait === "practising" || (view.phase === "lobby" && wait !== "invited"));
  if (seeks !== seeking) trySend({ do: "quickMatch", value: Number((seeking = seeks)) });
  if (seeks && view.requeue) {
    moving = true;
    enter({ quick: true });
  } else if (wait === "practising" && company().length > 0) {
    endPractice();
  }
}

export function setUpQuick() {
  subscribe(render);
  byId("invite-card").addEventListener("click", () => state.quick && !state.wait && spend("invited"));
  byId("meanwhile").onclick = () => {
    spend("practising");
    playComputer();
  };
}
