// The screen for a failure: what happened, and the way on from it.
import { byId, onSubmit, setText, show } from "../base/dom.js";
import { secrets } from "../base/storage.js";
import { state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { enterAgain } from "../room/room.js";
import { openAccount } from "./account.js";

/** @typedef {"retry" | "reload" | "secret" | "login" | "output" | "none"} Remedy */

/** The heading and the remedy for each code. The sentence comes with the problem. @type {Record<string, [string, Remedy]>} */
const known = {
  "bad-code": [t("error.bad-code"), "none"],
  "no-room": [t("error.no-room"), "none"],
  "room-full": [t("error.room-full"), "retry"],
  "room-locked": [t("error.room-locked"), "retry"],
  "kicked": [t("error.kicked"), "none"],
  "banned": [t("error.banned"), "none"],
  "room-closed": [t("error.room-closed"), "none"],
  "limit": [t("error.limit"), "retry"],
  "replaced": [t("error.replaced"), "retry"],
  "stale-token": [t("error.stale"), "retry"],
  "idle": [t("error.idle"), "retry"],
  "other-version": [t("error.versions"), "reload"],
  "unreachable": [t("error.unreachable"), "retry"],
  "secret-needed": [t("error.private"), "secret"],
  "wrong-secret": [t("error.wrong-secret"), "secret"],
  "login-needed": [t("error.login-needed"), "login"],
  "session-ended": [t("error.session-ended"), "login"],
  "no-token": [t("error.site-login"), "retry"],
  "bad-token": [t("error.bad-token"), "none"],
  "token-expired": [t("error.site-login"), "retry"],
  "bad-name": [t("error.bad-name"), "login"],
  "name-taken": [t("error.bad-name"), "login"],
  "bad-origin": [t("error.bad-origin"), "none"],
  "link-closed": [t("error.link-closed"), "reload"],
  "room-fault": [t("error.room-fault"), "reload"],
  "start-failed": [t("error.start-failed"), "reload"],
  "bad-replay": [t("error.bad-replay"), "none"],
  "bad-save": [t("error.bad-save"), "none"],
  "load-failed": [t("error.load-failed"), "reload"],
  "crashed": [t("error.crashed"), "reload"],
  "build-failed": [t("error.build-failed"), "output"],
};

function render() {
  const problem = state.failure ?? state.problem;
  if (!problem) return;
  const [title, remedy] = known[problem.code] ?? [t("error.other"), "retry"];
  setText(byId("error-title"), title);
  setText(byId("error-text"), remedy === "output" ? t("error.mend") : problem.text);
  setText(byId("error-output"), remedy === "output" ? problem.text : "");
  setText(byId("error-login"), problem.code.includes("name") ? t("error.change-name") : t("account.log-in"));
  show(byId("error-output"), remedy === "output");
  show(byId("error-secret"), remedy === "secret");
  show(byId("error-login"), remedy === "login");
  show(byId("retry"), remedy === "retry" || problem.code === "session-ended");
  show(byId("reload"), remedy === "reload");
  show(byId("error-home"), !state.failure);
}

export function setUpErrors() {
  subscribe(render);
  byId("retry").onclick = () => enterAgain();
  byId("reload").onclick = () => location.reload();
  byId("error-login").onclick = openAccount;
  const form = byId("error-secret", HTMLFormElement);
  onSubmit(form, ({ secret }) => {
    secrets.set("secret", secret);
    form.reset();
    enterAgain();
  });
}
