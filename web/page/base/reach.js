// Says when it is the browser that keeps the page from its server.
/** @import {Problem} from "../types.js" */
import { serverURL } from "./store.js";
import { t } from "./words.js";

/** Chrome asks before a public page may reach a local address. Its name for that depends on its version. */
const permissions = /** @type {PermissionName[]} */ (/** @type {string[]} */ (["local-network-access", "local-network", "loopback-network"]));

const localHost = /^(localhost|.+\.local(host)?|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|\[(::1|f[cd].*)\])$/;

/** Returns a problem, in better words if the browser's refusal is behind it. @param {Problem} problem @returns {Promise<Problem>} */
export async function explain(problem) {
  const { origin, hostname } = new URL(serverURL);
  // Plain http reads "denied" wherever the server is, and so does a frame unless its host allows it.
  const mayAsk = isSecureContext && parent === window;
  const mayApply = origin !== location.origin && !localHost.test(location.hostname) && (mayAsk || localHost.test(hostname));
  if (problem.code !== "unreachable" || !mayApply) return problem;
  const answers = await Promise.allSettled(permissions.map(async (name) => (await navigator.permissions.query({ name })).state));
  if (!answers.some((answer) => answer.status === "fulfilled" && answer.value === "denied")) return problem;
  const text = t("client.local-network", { host: hostname });
  return { ...problem, text };
}
