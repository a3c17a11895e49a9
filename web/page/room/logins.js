// Ends logins: at once in this browser, and on the server as soon as that can be reached.
/** @import {Problem} from "../types.js" */
import { toast } from "../base/popups.js";
import { remember } from "../base/profile.js";
import { secrets } from "../base/storage.js";
import { me, serverURL, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { running } from "../program/program.js";
import { leave } from "./room.js";

const retryMs = 15_000;

/** The tokens that the server has yet to revoke. @returns {string[]} */
const unrevoked = () => secrets.get("unrevoked") ?? [];

/** Reports whether a login is over after a request about it. @param {"check" | "logout"} action @param {string} token */
async function endedAfter(action, token) {
  try {
    const { account } = await (await running).account({ do: action, server: serverURL, secret: secrets.get("secret"), accountToken: token });
    return !account;
  } catch (error) {
    return /** @type {Problem} */ (error).code === "session-ended";
  }
}

async function revoke() {
  for (const token of unrevoked()) {
    if (await endedAfter("logout", token)) secrets.set("unrevoked", unrevoked().filter((other) => other !== token));
  }
}

/** Forgets a login that has ended elsewhere. A room's own connection notices that by itself. */
async function check() {
  const { token, name = "" } = state.account ?? {};
  if (!token || document.hidden || state.view || state.entering) return;
  if (!(await endedAfter("check", token)) || token !== state.account?.token) return;
  remember({ account: null });
  toast(t("account.ended", { name }), "problem");
}

export async function logOut() {
  if (state.account) secrets.set("unrevoked", [...unrevoked(), state.account.token]);
  const left = leave();
  remember({ account: null });
  await left;
  revoke();
}

export async function setUpLogins() {
  let { account } = state;
  subscribe(() => {
    if (account && !state.account && me()?.account) leave(); // Another tab has logged out.
    ({ account } = state);
  });
  await running;
  check();
  revoke();
  document.addEventListener("visibilitychange", check);
  addEventListener("online", revoke);
  setInterval(revoke, retryMs);
}
