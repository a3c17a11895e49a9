// The files that a player can save from a room.
import { all, h, show } from "../base/dom.js";
import { toast } from "../base/popups.js";
import { state, subscribe } from "../base/store.js";
import { keptReplay } from "../room/last-match.js";

function render() {
  const { view, program } = state;
  for (const button of all(".save-replay")) show(button, view?.hasReplay || keptReplay());
  for (const button of all(".save-report")) show(button, view?.hasReport);
  // A room that has failed has no view, and its log says why.
  for (const button of all(".save-trace")) show(button, view || state.problem && program?.view());
}

/** @param {Uint8Array<ArrayBuffer> | string | null | undefined} data or its URL @param {string} ending */
function save(data, ending) {
  if (!data) return toast("There is nothing to save yet.", "problem");
  const game = (state.about?.id ?? "").split("/")[0].replace(/[^\w-]+/g, "-");
  const now = new Date();
  const local = new Date(now.getTime() - 60_000 * now.getTimezoneOffset());
  const href = typeof data === "string" ? data : URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  h("a", { href, download: `${game}-${local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function setUpSaves() {
  subscribe(render);
  for (const button of all(".save-replay")) button.onclick = () => save(state.view?.hasReplay ? state.program?.replay() : keptReplay(), ".replay");
  for (const button of all(".save-report")) button.onclick = () => save(state.program?.report(), "-desync.json");
  for (const button of all(".save-trace")) button.onclick = () => save(state.program?.trace(), "-connection.txt");
}
