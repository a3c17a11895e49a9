// The dialog for a guest's name, for accounts, and for hiding one's address.
/** @import {History, Policy, Problem} from "../types.js" */
import { all, byId, onSubmit, setText, show } from "../base/dom.js";
import { loggedIn } from "../base/login.js";
import { confirmThen, toast } from "../base/popups.js";
import { remember } from "../base/profile.js";
import { explain } from "../base/reach.js";
import { saved, secrets } from "../base/storage.js";
import { me, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { running } from "../program/program.js";
import { forgetProgress } from "../program/records.js";
import { logOut } from "../room/logins.js";
import { enterAgain, leave, rename } from "../room/room.js";
import { showMatches } from "./matches.js";

const dialog = byId("account", HTMLDialogElement);
const relayOnly = byId("relay-only", HTMLInputElement);
const direct = byId("direct", HTMLInputElement);

/** @type {Policy} */
let policy = { guests: true, registration: true, relayOnly: false };
/** @type {History | null} */
let matches = null;
let needsSecret = false;
let busy = false;

/** @param {string} text @param {string} [kind] */
function tell(text, kind = "") {
  byId("account-status").className = kind;
  setText(byId("account-status"), text);
}

/**
 * Has the program do something with the server, and reports whether it worked.
 * @param {"check" | "guest" | "login" | "register" | "password" | "delete"} action
 * @param {Record<string, string>} [fields]
 */
async function ask(action, fields) {
  // The check runs while the player types, and must not hold up what they submit.
  if (action !== "check") {
    if (busy) return false;
    busy = true;
    tell(t("page.wait"), "muted");
  }
  const token = state.account?.token;
  try {
    const answer = await loggedIn(async (login) => (await running).account({ ...fields, ...login, do: action }));
    policy = answer.policy;
    matches = JSON.parse(answer.history ?? "null");
    needsSecret = false;
    if (action !== "check") {
      remember({ account: answer.account && { name: answer.account.name, token: answer.account.token } });
      tell("");
    }
    return true;
  } catch (error) {
    const { code, text } = await explain(/** @type {Problem} */ (error));
    needsSecret = code === "secret-needed" || code === "wrong-secret";
    if (code === "session-ended" && token === state.account?.token) remember({ account: null });
    tell(text, "problem");
    return false;
  } finally {
    if (action !== "check") busy = false;
    update();
  }
}

/** A room learns of a new login or route when the player enters it again. @param {string} text @param {string} [name] */
function finish(text, name) {
  dialog.close();
  toast(text);
  if (!state.view && (!state.problem || ["bad-replay", "bad-save"].includes(state.problem.code))) return;
  if (name === undefined) enterAgain();
  else rename(name);
}

function render() {
  const { member } = state;
  const account = member ?? state.account;
  setText(byId("account-label"), me()?.name ?? (account?.name || (member ? "…" : state.name || t("bar.guest"))));
  if (!dialog.open) return;
  show(byId("secret-form"), needsSecret);
  show(byId("guest-form"), !needsSecret && !account && policy.guests);
  show(byId("login-form"), !needsSecret && !account);
  show(byId("register"), policy.registration);
  show(byId("own-account"), !needsSecret && account);
  show(byId("member-form"), !member);
  show(byId("logout"), !member);
  showMatches(account && matches);
  setText(byId("logged-in"), t("account.logged-in-as", { name: account?.name ?? "" }));
  all("[name=name]", byId("member-form"))[0].setAttribute("value", account?.name ?? "");
  relayOnly.checked = policy.relayOnly || Boolean(saved.get("relayOnly"));
  relayOnly.disabled = policy.relayOnly;
  direct.checked = !relayOnly.checked && Boolean(secrets.get("direct"));
  direct.disabled = relayOnly.checked;
}

export function openAccount() {
  byId("guest-name", HTMLInputElement).value = me()?.name ?? state.name;
  if (state.problem?.code === "login-needed") policy.guests = false;
  matches = null;
  tell("");
  dialog.showModal();
  render();
  ask("check");
}

export function setUpAccount() {
  subscribe(render);
  byId("open-account").onclick = openAccount;
  dialog.onclose = () => dialog.querySelectorAll("form").forEach((form) => form.reset());

  onSubmit(byId("secret-form", HTMLFormElement), ({ secret }) => {
    secrets.set("secret", secret);
    tell("");
    ask("check");
  });
  onSubmit(byId("guest-form", HTMLFormElement), async (fields) => {
    const name = fields.name.trim();
    if (!(await ask("guest", { name }))) return;
    remember({ name });
    finish(t("account.name-saved"), name);
  });
  onSubmit(byId("login-form", HTMLFormElement), async (fields, button) => {
    if (await ask(button === "register" ? "register" : "login", fields)) finish(t("account.logged-in", { name: state.account?.name ?? "" }));
  });
  onSubmit(byId("member-form", HTMLFormElement), async (fields, button) => {
    if (button === "delete") {
      confirmThen(t("account.delete-ask", { name: fields.name }), t("account.delete-yes"), () => deleteAccount(fields));
    } else if (await ask("password", fields)) {
      finish(t("account.changed"));
    }
  });
  byId("logout").onclick = () => {
    logOut();
    finish(t("account.logged-out"));
  };
  relayOnly.onchange = () => {
    saved.set("relayOnly", relayOnly.checked);
    if (state.view) finish(relayOnly.checked ? t("account.hidden") : t("account.unhidden"));
    direct.disabled = relayOnly.checked;
  };
  direct.onchange = () => {
    secrets.set("direct", direct.checked);
    if (state.view) finish(direct.checked ? t("account.direct-on") : t("account.direct-off"));
  };
}

/** @param {Record<string, string>} fields */
async function deleteAccount(fields) {
  const name = state.account?.name ?? "";
  if (!(await ask("delete", fields))) return;
  await leave();
  forgetProgress(name);
  finish(t("account.deleted"));
}
