// The screen for a failure: what happened, and the way on from it.
import { byId, onSubmit, setText, show } from "../base/dom.js";
import { secrets } from "../base/storage.js";
import { state, subscribe } from "../base/store.js";
import { enterAgain } from "../room/room.js";
import { openAccount } from "./account.js";

/** @typedef {"retry" | "reload" | "secret" | "login" | "output" | "none"} Remedy */

/** The heading and the remedy for each code. The sentence comes with the problem. @type {Record<string, [string, Remedy]>} */
const known = {
  "bad-code": ["That is not a room code", "none"],
  "no-room": ["Room not found", "none"],
  "room-full": ["The room is full", "retry"],
  "room-locked": ["The room is locked", "retry"],
  "kicked": ["Removed from the room", "none"],
  "banned": ["Banned from this server", "none"],
  "room-closed": ["The room is closed", "none"],
  "limit": ["The server is busy", "retry"],
  "replaced": ["Playing somewhere else", "retry"],
  "stale-token": ["Your seat is gone", "retry"],
  "other-version": ["Different versions", "reload"],
  "unreachable": ["Can't reach the server", "retry"],
  "secret-needed": ["This server is private", "secret"],
  "wrong-secret": ["Wrong secret", "secret"],
  "login-needed": ["Log in to play", "login"],
  "session-ended": ["You were logged out", "login"],
  "no-token": ["Log in on the site", "retry"],
  "bad-token": ["The site's login was refused", "none"],
  "token-expired": ["Log in on the site", "retry"],
  "bad-name": ["Choose another name", "login"],
  "name-taken": ["Choose another name", "login"],
  "bad-origin": ["This site can't use the server", "none"],
  "link-closed": ["The connection was closed", "reload"],
  "room-fault": ["The room could not go on", "reload"],
  "start-failed": ["The match could not start", "reload"],
  "bad-replay": ["Can't play that replay", "none"],
  "bad-save": ["Can't continue that match", "none"],
  "load-failed": ["The game did not load", "reload"],
  "crashed": ["The game stopped", "reload"],
  "build-failed": ["The game does not compile", "output"],
};

function render() {
  const problem = state.failure ?? state.problem;
  if (!problem) return;
  const [title, remedy] = known[problem.code] ?? ["Something went wrong", "retry"];
  setText(byId("error-title"), title);
  setText(byId("error-text"), remedy === "output" ? "Mend the code and save it. This page reloads by itself." : problem.text);
  setText(byId("error-output"), remedy === "output" ? problem.text : "");
  setText(byId("error-login"), problem.code.includes("name") ? "Change name" : "Log in");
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
