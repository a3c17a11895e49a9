// The wait for a stranger after Quick match.
import { byId, show } from "../base/dom.js";
import { toast } from "../base/popups.js";
import { company, currentScreen, players, state, subscribe } from "../base/store.js";
import { enter, playComputer, trySend } from "../room/room.js";

/** What holds of the wait in one room. @param {string} room */
const waitIn = (room) => ({ room, seeking: false, practising: false, invited: false });

let wait = waitIn("");

/** How many more people the server will send. */
export const strangersWanted = () => (state.quick ? Math.max(Math.max(state.about?.minPlayers ?? 0, 2) - 1 - company().length, 0) : 0);

/** Clears the way for one who has come during a match against the computer. */
function endPractice() {
  if (state.view?.phase !== "lobby") {
    trySend(currentScreen() === "match" ? { do: "stop", value: 1 } : { do: "lobby" });
  } else if (!trySend({ do: "computers", value: 0 })) {
    wait.practising = false;
    toast(`${company()[0]?.name ?? "Someone"} is here to play.`);
  }
}

function render() {
  const { view, about } = state;
  if (wait.room !== (view?.room ?? "")) wait = waitIn(view?.room ?? "");
  if (!view || view.phase === "loading") return;
  const alone = state.quick && company().length === 0;
  show(byId("quick-wait"), strangersWanted());
  show(byId("meanwhile"), about?.computer && alone && players().length === 1);

  // One who seeks may be sent to another room, which would strand an invited friend.
  const seeking = alone && (wait.practising || (view.phase === "lobby" && !wait.invited));
  if (seeking !== wait.seeking) trySend({ do: "quickMatch", value: Number((wait.seeking = seeking)) });
  if (seeking && view.requeue) enter({ quick: true });
  else if (wait.practising && !alone) endPractice();
}

export function setUpQuick() {
  subscribe(render);
  byId("invite-card").addEventListener("click", () => (wait.invited = true));
  byId("meanwhile").onclick = () => {
    wait.practising = true;
    playComputer();
  };
}
