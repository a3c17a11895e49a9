// Follows a server that builds the game: shows its errors, and reloads for a new build.
import { toast } from "../base/popups.js";
import { session } from "../base/storage.js";
import { boot, onWorkbench, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { enter } from "./room.js";

/** The room that this tab was in as the game was last rebuilt. @type {string | null} */
let before = session.get("rebuilt in");

async function poll() {
  try {
    const { edition, failure } = await (await fetch("build")).json();
    if (failure) {
      update({ failure: { code: "build-failed", text: failure } });
    } else if (edition !== boot.edition || state.failure?.code === "build-failed") {
      session.set("rebuilt in", state.view?.room ?? before);
      return location.reload();
    }
  } catch {
    // The server is restarting.
  }
  setTimeout(poll, 700);
}

/**
 * A room is for one shape of state, input and lobby. After an edit to those, each of its
 * members opens a new room, and the server tells them which was first.
 * @param {string} old
 */
async function moveOn(old) {
  await enter({});
  const opened = location.hash.slice(1);
  const answer = await fetch(`build?${new URLSearchParams({ old, opened })}`, { method: "POST" }).catch(() => null);
  const first = answer?.ok ? await answer.text() : opened;
  if (first !== opened) await enter({ room: first });
  toast(t("page.rebuilt"));
}

export function setUpRebuilds() {
  if (onWorkbench || (boot.wasm && !boot.watch)) return;
  poll();
  subscribe(() => {
    const old = before;
    if (!old || !(state.view || state.problem)) return;
    session.set("rebuilt in", (before = null));
    if (state.problem?.code === "other-version") moveOn(old);
  });
}
