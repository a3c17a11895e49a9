// Follows the site's word on who its member is, and on which room they belong in.
/** @import {Problem} from "../types.js" */
import { loggedIn } from "../base/login.js";
import { state, subscribe, update } from "../base/store.js";
import { running } from "../program/program.js";
import { enter, leave } from "./room.js";

/** What the last token said. @type {{subject: string, room: string} | null} */
let known = null;

let tokensSeen = -1;

async function learn() {
  const { tokens } = state.member ?? {};
  const program = await running;
  try {
    const { account } = await loggedIn((login) => program.account({ ...login, do: "check" }));
    if (!account || !state.member || state.member.tokens !== tokens) return;
    const { name, subject, room } = account;
    const moved = known && (known.subject !== subject || known.room !== room);
    const idle = !state.view && !state.entering && !state.playback;
    update({ member: { ...state.member, name } });
    if (moved) await leave();
    if (room && (moved || (!known && idle))) enter({});
    known = { subject, room };
  } catch (error) {
    const problem = /** @type {Problem} */ (error);
    // A room lasts on a token that has expired, and ends when the site takes its token away.
    if (problem.code === "no-token" && known) await leave();
    if (!state.view && !state.entering && !state.playback && state.member?.tokens === tokens) update({ problem });
  }
}

export function setUpMember() {
  subscribe(() => {
    if (!state.member || state.member.tokens === tokensSeen) return;
    if (state.problem?.code.includes("token")) update({ problem: null });
    tokensSeen = state.member.tokens;
    learn();
  });
}
