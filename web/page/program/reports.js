// Keeps the reports of matches that the server has yet to take, and delivers them at a later visit.
import { toast } from "../base/popups.js";
import { saved, secrets } from "../base/storage.js";
import { serverURL, state, subscribe } from "../base/store.js";

const prefix = "report ";
const retryMs = 15_000;

export const loadReports = () => saved.keys(prefix).map((key) => String(saved.get(key)));

/** @param {string} name @param {string} text is empty to forget it */
export const storeReport = (name, text) => saved.set(prefix + name, text || null);

/** A result was not sent as the player left its room. */
let owed = false;

/** @param {number} unreported is what the program gave as it left a room */
export function noteUnreported(unreported) {
  if (!unreported) return;
  owed = true;
  toast("The server is out of reach, and has not had your result. It is kept, and sent when you are next here.", "problem");
  setTimeout(deliver, retryMs);
}

/** A room delivers them by itself. */
async function deliver() {
  if (state.view || state.entering || !state.program || saved.keys(prefix).length === 0) return;
  try {
    await state.program.sendReports({ server: serverURL, secret: secrets.get("secret"), accountToken: state.account?.token });
    if (owed) toast("The server has your result now.");
    owed = false;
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
