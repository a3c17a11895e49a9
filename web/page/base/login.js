// Says who the player is, in each request to the server. A site's member has a token that
// comes from the host page, and is kept nowhere.
/** @import {Problem} from "../types.js" */
import { secrets } from "./storage.js";
import { serverURL, state, update } from "./store.js";
import { t } from "./words.js";

/** How long the site has to bring a token. */
const answerMs = 10_000;

/** @type {Problem} */
const noToken = { code: "no-token", text: t("client.no-token") };

let token = "";
/** @type {Promise<boolean> | null} */
let coming = null;
const tokens = new EventTarget();

/** @param {string} text is empty if the member has logged out */
export function takeToken(text) {
  if (text === token) return;
  token = text;
  update({ member: { name: "", ...state.member, tokens: (state.member?.tokens ?? 0) + 1 }, account: null });
  tokens.dispatchEvent(new Event("given"));
}

/** @param {(expired: boolean) => void} ask has the site bring a token */
export function askForTokensBy(ask) {
  tokens.addEventListener("wanted", () => ask(token !== ""));
}

/** Resolves to whether there is another token than one that won't do. @param {string} spent @returns {Promise<boolean>} */
function replace(spent) {
  if (token && token !== spent) return Promise.resolve(true);
  coming ??= new Promise((resolve) => {
    const signal = AbortSignal.timeout(answerMs);
    signal.onabort = () => resolve(false);
    tokens.addEventListener("given", () => token && resolve(true), { signal });
    tokens.dispatchEvent(new Event("wanted"));
  }).finally(() => (coming = null));
  return coming;
}

/**
 * Makes a request, and once more if the site can replace a token that has expired.
 * @template T
 * @param {(login: {server: string, secret?: string, accountToken?: string}) => Promise<T>} request
 */
export async function loggedIn(request) {
  const attempt = () => request({ server: serverURL, secret: secrets.get("secret"), accountToken: token || state.account?.token });
  if (state.member && !(await replace(""))) throw noToken;
  const used = token;
  try {
    return await attempt();
  } catch (problem) {
    if (/** @type {Problem} */ (problem).code !== "token-expired" || !(await replace(used))) throw problem;
    return attempt();
  }
}
