// What the browser remembers of the player, and shares between its tabs.
/** @import {Account} from "../types.js" */
import { saved, secrets } from "./storage.js";
import { query, state, update } from "./store.js";

/** @param {{account?: Account | null, name?: string, muted?: boolean, volume?: number}} changes */
export function remember(changes) {
  for (const [key, value] of Object.entries(changes)) (key === "account" ? secrets : saved).set(key, value);
  update(changes);
}

/** Random text by which a room knows this browser again, to keep it out after a kick. @returns {string} */
export function device() {
  if (!saved.get("device")) saved.set("device", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return saved.get("device");
}

export function setUpProfile() {
  const load = () => update({ account: (!state.member && secrets.get("account")) || null, muted: Boolean(saved.get("muted")), volume: saved.get("volume") ?? 1 });
  load();
  addEventListener("storage", load);
  // Two tabs are two players, so a tab keeps its name when another changes theirs.
  update({ name: query.get("name") || saved.get("name") || "" });
}
