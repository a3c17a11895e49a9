// Who the player is logged in as, in every tab.
/** @import {Account} from "./types.js" */
import { saved } from "./storage.js";
import { update } from "./store.js";

/** @param {Account | null} account */
export function setAccount(account) {
  saved.set("account", account);
  update({ account });
}

export function setUpIdentity() {
  const load = () => update({ account: saved.get("account") });
  load();
  addEventListener("storage", load);
}
