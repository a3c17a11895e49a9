import { banCard, reportCard, roomCard, update } from "./lists.js";
import { Refusal, Session } from "./session.js";

const refreshMs = 2000;
const passKey = `hindsight/1 operator ${location.pathname}`;

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (part(id));
const count = (/** @type {number} */ n, /** @type {string} */ thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

/** @type {Session | undefined} an operator's, once logged in */
let current;

/** @param {Session | undefined} session */
function show(session) {
  current = session;
  part("login").hidden = Boolean(session);
  part("desk").hidden = part("logout").hidden = part("totals").hidden = !session;
  if (session) return;
  for (const list of ["reports", "rooms", "bans"]) update(part(list), [], () => part(list));
  part("totals").textContent = part("omitted").textContent = part("question").textContent = "";
  /** @type {HTMLDialogElement} */ (part("confirm")).close();
}

/** @param {unknown} error */
function report(error) {
  part("problem").textContent = error instanceof Refusal ? error.message : `${error}. Reload, then try again.`;
  if (error instanceof Refusal && error.code === "secret-needed") {
    part("secret-row").hidden = false;
    field("secret").focus();
  }
}

/**
 * Sends a request, and draws the overview that answers it.
 * @param {Session} session
 * @param {object} request
 */
async function refresh(session, request = { do: "inspect" }) {
  /** @type {{overview: import("./lists.js").Overview}} */
  const { overview } = await session.ask({ ...request, name: field("filter").value }).catch((error) => {
    if (error instanceof Refusal && ["not-allowed", "session-ended"].includes(error.code)) session.close(); // Its pass is then tried again.
    throw error;
  });
  const nodes = overview.nodes > 1 ? ` on ${overview.nodes} nodes` : "";
  const unreached = overview.out?.length ? `; out of reach: ${overview.out.join(", ")}` : "";
  part("totals").textContent = `${count(overview.connections, "connection")}, ${count(overview.roomCount, "room")}${nodes}${unreached}`;
  part("omitted").textContent = overview.omitted ? `${overview.omitted} more did not fit. Narrow the filter to see them.` : "";
  update(part("reports"), overview.reports, (one) => reportCard(one, act));
  update(part("rooms"), overview.rooms, (room) => roomCard(room, act));
  update(part("bans"), overview.bans, (ban) => banCard(ban, act));
}

/** @type {import("./lists.js").Act} */
function act(request, question) {
  const send = () => {
    part("problem").textContent = "";
    if (current) refresh(current, request).catch(report);
  };
  if (!question) return send();
  part("question").textContent = question;
  part("yes").onclick = send;
  /** @type {HTMLDialogElement} */ (part("confirm")).showModal();
}

/** @typedef {{secret: string, token?: string, operatorSecret?: string}} Pass what gets an operator in again */

/** Keeps the pass for a reload of this tab, if the browser lets it. @param {Pass | null} pass */
function keep(pass) {
  try {
    sessionStorage.setItem(passKey, JSON.stringify(pass));
  } catch {
    // The operator then logs in again.
  }
}

/** @returns {Pass | null} */
function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(passKey) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Session} session @returns {Promise<Pass>} */
async function logIn(session) {
  const [secret, name, operatorSecret] = ["secret", "name", "operator-secret"].map((id) => field(id).value.trim());
  if (!name && !operatorSecret) throw new Refusal({ code: "not-allowed", text: "Give an operator's name and password, or the operator secret." });
  await session.connect(secret);
  const token = name && (await session.login(name, field("password").value));
  if (operatorSecret) await session.elevate(operatorSecret);
  return token ? { secret, token } : { secret, operatorSecret };
}

/** @param {Session} session @param {Pass} pass */
async function resume(session, pass) {
  await session.connect(pass.secret);
  await (pass.token ? session.ask({ do: "resume", token: pass.token }) : session.elevate(pass.operatorSecret ?? ""));
  return pass;
}

/** Shows the desk until the login ends, through any loss of the server. @param {Pass | null} pass */
async function work(pass) {
  field("submit").disabled = true;
  for (;;) {
    const session = new Session();
    try {
      const granted = await (pass ? resume(session, pass) : logIn(session));
      await refresh(session);
      keep((pass = granted));
      part("problem").textContent = field("password").value = field("operator-secret").value = "";
      const fresh = part("desk").hidden;
      show(session);
      if (fresh) field("filter").focus();
      await session.ended;
    } catch (error) {
      report(error);
      session.close();
      current = undefined;
      if (!(pass && error instanceof Refusal && error.retry)) break;
    }
    await new Promise((resolve) => setTimeout(resolve, refreshMs));
  }
  keep(null);
  field("submit").disabled = false;
  show(undefined);
}

part("login").onsubmit = (event) => {
  event.preventDefault();
  part("problem").textContent = "";
  work(null);
};
if (!isSecureContext) {
  part("login").hidden = true;
  part("problem").textContent = "This page needs https, or localhost. Turn on TLS, or reach the server through a tunnel such as ssh -L.";
} else if (kept()) {
  work(kept());
}

part("logout").onclick = () => {
  keep(null);
  if (current) current.ask({ do: "logout" }).catch(report);
  else location.reload();
};
part("filter").oninput = () => current && refresh(current).catch(report);
setInterval(() => current && !document.hidden && refresh(current).catch(report), refreshMs);
