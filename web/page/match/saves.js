// What a player can save from a room.
import { all, byId, h, show } from "../base/dom.js";
import { closeDialogs, toast } from "../base/popups.js";
import { state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { keepSave } from "../program/saves.js";
import { keptReplay } from "../room/last-match.js";

function render() {
  const { view, program } = state;
  for (const button of all(".save-replay")) show(button, view?.hasReplay || keptReplay());
  for (const button of all(".save-report")) show(button, view?.hasReport);
  for (const button of all(".save-match")) show(button, view?.canSave);
  // A room that has failed has no view, and its log says why.
  for (const button of all(".save-trace")) show(button, view || state.problem && program?.view());
}

/** @param {Uint8Array<ArrayBuffer> | string | null | undefined} data or its URL @param {string} ending */
function save(data, ending) {
  if (!data) return toast(t("saves.nothing"), "problem");
  const game = (state.about?.id ?? "").split("/")[0].replace(/[^\w-]+/g, "-");
  const now = new Date();
  const local = new Date(now.getTime() - 60_000 * now.getTimezoneOffset());
  const href = typeof data === "string" ? data : URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  h("a", { href, download: `${game}-${local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function saveMatch() {
  const data = state.program?.save();
  if (!data) return toast(t("saves.nothing"), "problem");
  closeDialogs();
  try {
    await keepSave(data);
    toast(t("saves.kept"));
  } catch {
    save(data, ".save");
    toast(t("saves.as-file"), "problem");
  }
}

export function setUpSaves() {
  subscribe(render);
  byId("save-match").onclick = saveMatch;
  byId("save-match-file").onclick = () => save(state.program?.save(), ".save");
  for (const button of all(".save-replay")) button.onclick = () => save(state.view?.hasReplay ? state.program?.replay() : keptReplay(), ".replay");
  for (const button of all(".save-report")) button.onclick = () => save(state.program?.report(), "-desync.json");
  for (const button of all(".save-trace")) button.onclick = () => save(state.program?.trace(), "-connection.txt");
}
