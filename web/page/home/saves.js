// The home screen's offer to continue a saved match.
/** @import {Problem, StoredSave} from "../types.js" */
import { all, byId, clock, h, icon, redraw, show } from "../base/dom.js";
import { confirmThen } from "../base/popups.js";
import { state, subscribe, update } from "../base/store.js";
import { dateOf, listOf, t } from "../base/words.js";
import { listSaves, openSave, removeSave } from "../program/saves.js";
import { enter } from "../room/room.js";

/** More than the largest state takes. */
const maxBytes = 32 << 20;

const dialog = byId("saves", HTMLDialogElement);
const picker = byId("save-file", HTMLInputElement);

/** @param {StoredSave} save */
function row({ key, names, frame, at }) {
  const people = names.filter(Boolean);
  const label = t("saves.delete-of", { names: people });
  const remove = () => confirmThen(t("saves.delete-ask", { names: people }), t("saves.delete"), () => removeSave(key));
  return h("li", { "data-key": key },
    h("span", { class: "who" },
      h("span", { class: "who-line" }, h("bdi", {}, listOf(people))),
      h("small", {}, t("saves.when", { date: dateOf(at), time: clock(frame / (state.about?.tickRate ?? 1)) }))),
    h("button", { class: "small", "aria-label": t("saves.continue-of", { names: people }), onclick: () => enter({ continues: key }) }, t("page.continue")),
    h("button", { class: "tool tiny", "aria-label": label, title: label, onclick: remove }, icon("close")));
}

async function openFile() {
  const [file] = picker.files ?? [];
  picker.value = "";
  if (!file) return;
  try {
    // Of a film that was chosen by mistake, the start is enough to refuse it.
    const data = new Uint8Array(await (file.size > maxBytes ? file.slice(0, 4) : file).arrayBuffer());
    enter({ continues: await openSave(data) });
  } catch (error) {
    update({ problem: error instanceof Error ? { code: "bad-save", text: t("replay.unreadable") } : /** @type {Problem} */ (error) });
  }
}

export function setUpSavedMatches() {
  subscribe(() => {
    show(byId("continue"), state.saves.length);
    show(byId("continue-file"), state.about?.saves && !state.saves.length);
    redraw(byId("save-rows"), state.saves, () => state.saves.map(row));
  });
  byId("continue").onclick = () => dialog.showModal();
  for (const button of all(".open-save")) button.onclick = () => picker.click();
  picker.onchange = openFile;
  addEventListener("focus", listSaves); // Another tab may have saved one.
  listSaves();
}
