import { banCard, roomCard, update } from "./lists.js";
import { Refusal, Session } from "./session.js";

const refreshMs = 2000;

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
  const { overview } = await session.ask({ ...request, name: field("filter").value });
  part("totals").textContent = `${count(overview.connections, "connection")}, ${count(overview.roomCount, "room")}`;
  part("omitted").textContent = overview.omitted ? `${overview.omitted} more did not fit. Narrow the filter to see them.` : "";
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

/** @param {Session} session */
async function logIn(session) {
  await session.connect(field("secret").value);
  if (field("name").value.trim()) await session.login(field("name").value, field("password").value);
  else await session.ask({ do: "guest" });
  if (field("operator-secret").value.trim()) await session.elevate(field("operator-secret").value);
  await refresh(session);
  field("password").value = field("operator-secret").value = "";
}

part("login").onsubmit = async (event) => {
  event.preventDefault();
  part("problem").textContent = "";
  field("submit").disabled = true;
  const session = new Session();
  try {
    await logIn(session);
    show(session);
    field("filter").focus();
    await session.ended;
  } catch (error) {
    report(error);
  }
  session.close();
  field("submit").disabled = false;
  show(undefined);
};

part("logout").onclick = () => current?.ask({ do: "logout" }).catch(report);
part("filter").oninput = () => current && refresh(current).catch(report);
setInterval(() => current && !document.hidden && refresh(current).catch(report), refreshMs);
