// The files that a player can save from a room.
import { all, show } from "./dom.js";
import { saveFile, toast } from "./popups.js";
import { state, subscribe } from "./store.js";

function render() {
  const { view, program } = state;
  for (const button of all(".save-replay")) show(button, view?.hasReplay);
  for (const button of all(".save-report")) show(button, view?.hasReport);
  // A room that has failed has no view, and its log says why.
  for (const button of all(".save-trace")) show(button, program?.trace && (view || state.problem && program.view()));
}

/** @param {Uint8Array<ArrayBuffer> | null | undefined} data @param {string} ending */
function save(data, ending) {
  if (!data) return toast("There is nothing to save yet.", "problem");
  const game = (state.about?.id ?? "").split("/")[0].replace(/[^\w-]+/g, "-");
  const now = new Date();
  const local = new Date(now.getTime() - 60_000 * now.getTimezoneOffset());
  saveFile(`${game}-${local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}${ending}`, data);
}

export function setUpSaves() {
  subscribe(render);
  for (const button of all(".save-replay")) button.onclick = () => save(state.program?.replay(), ".replay");
  for (const button of all(".save-report")) button.onclick = () => save(state.program?.report(), "-desync.json");
  for (const button of all(".save-trace")) button.onclick = () => save(state.program?.trace?.(), "-connection.txt");
}
