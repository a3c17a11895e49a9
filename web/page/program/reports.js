// Delivers, at a later visit, the reports of matches that the server has yet to take.
import { loggedIn } from "../base/login.js";
import { toast } from "../base/popups.js";
import { state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { loadRecords } from "./records.js";

const retryMs = 15_000;

let closingMs = 2000;

/** A result was not sent as the player left its room. */
let owed = false;

/** @param {number} unreported is what the program gave as it left a room */
export function noteUnreported(unreported) {
  if (!unreported) return;
  owed = true;
  toast(t("results.owed"), "problem");
  setTimeout(deliver, retryMs);
}

/** A room delivers them by itself. */
async function deliver() {
  if (state.view || state.entering || !state.program || loadRecords("report").length === 0) return;
  try {
    await loggedIn(state.program.sendReports);
    if (owed) toast(t("results.delivered"));
    owed = false;
    setTimeout(deliver, (closingMs *= 2)); // A report is kept until the server has closed its match.
  } catch (problem) {
    if (/** @type {{code?: string}} */ (problem).code === "unreachable") setTimeout(deliver, retryMs);
  }
}

export function setUpReports() {
  let started = false;
  subscribe(() => {
    if (state.program && !started) queueMicrotask(deliver);
    started = Boolean(state.program);
  });
}
