// The matches that are saved in this browser. Each has one save, which is its latest.
/** @import {Saved, StoredSave} from "../types.js" */
import { attic } from "../base/attic.js";
import { serverURL, state, update } from "../base/store.js";
import { running } from "./program.js";

const dayMs = 24 * 60 * 60 * 1000;

/** The files that were opened to be continued. They are kept only so that a reload finds them. @type {StoredSave[]} */
let opened = [];

/** Other versions of the game share it, so that their saves are seen, and refused by name. */
const prefix = () => `save/1 ${serverURL} ${state.about?.id.split("/")[0]} `;

export async function listSaves() {
  await running;
  /** @type {StoredSave[]} */
  const all = state.about?.saves ? await attic.list(prefix()).catch(() => []) : [];
  for (const save of all) if (save.opened && Date.now() - save.at > dayMs) await attic.remove(save.key);
  opened = [...opened, ...all.filter((save) => save.opened && !opened.some(({ key }) => key === save.key))];
  update({ saves: all.filter((save) => !save.opened).sort((a, b) => b.at - a.at) });
}

/** Throws the reason if the game can't continue it. @param {Uint8Array<ArrayBuffer>} data @param {boolean} fromFile @returns {StoredSave} */
function describe(data, fromFile) {
  /** @type {{saved: Saved, problem: string}} */
  const { saved, problem } = JSON.parse(state.program?.describeSave(data) ?? "{}");
  if (problem) throw { code: "bad-save", text: problem };
  const key = prefix() + (fromFile ? `${saved.id} ${saved.frame}` : saved.id);
  return { ...saved, key, game: state.about?.id ?? "", at: Date.now(), opened: fromFile, data: new Blob([data]) };
}

/** Rejects if the browser won't keep it. @param {Uint8Array<ArrayBuffer>} data */
export async function keepSave(data) {
  const save = describe(data, false);
  await attic.put(save.key, save);
  await listSaves();
}

/** Resolves to the key of a file's match, or rejects with a Problem. @param {Uint8Array<ArrayBuffer>} data */
export async function openSave(data) {
  await running;
  const save = describe(data, true);
  opened.push(save);
  await attic.put(save.key, save).catch(() => {}); // It can still be continued now.
  return save.key;
}

/** @param {string} key */
export async function readSave(key) {
  await listSaves();
  const save = [...opened, ...state.saves].find((candidate) => candidate.key === key);
  return save && new Uint8Array(await save.data.arrayBuffer());
}

/** @param {string} key */
export async function removeSave(key) {
  await attic.remove(key);
  await listSaves();
}
