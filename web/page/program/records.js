// Keeps the program's records: the reports that the server has yet to take, and players' progress.
/** @import {RecordKind} from "../types.js" */
import { saved } from "../base/storage.js";
import { onWorkbench } from "../base/store.js";

/** Each player of /dev has progress of its own, and leaves the author's alone. @param {RecordKind} kind */
const prefixOf = (kind) => (onWorkbench && kind === "progress" ? `dev ${window.name} ${kind} ` : `${kind} `);

/** @param {RecordKind} kind */
export const loadRecords = (kind) => saved.keys(prefixOf(kind)).map((key) => String(saved.get(key)));

/** @param {RecordKind} kind @param {string} name @param {string} text is empty to forget it */
export const storeRecord = (kind, name, text) => saved.set(prefixOf(kind) + name, text || null);

/** Forgets this browser's copy of an account's progress. @param {string} account */
export function forgetProgress(account) {
  for (const key of saved.keys(prefixOf("progress"))) {
    if (JSON.parse(saved.get(key)).account === account) saved.set(key, null);
  }
}
