// The screens that a game draws itself: what they are told, and what they ask for. The other half is
// wasm/internal/page/front_js.go.
/** @import {Errand} from "./types.js" */
import { byId, setPressed, show } from "./base/dom.js";
import { toast } from "./base/popups.js";
import { currentScreen, hasOwnScreen, onOwnScreen, state, subscribe, update } from "./base/store.js";
import { copyInvite, inviteLink } from "./parts/invite.js";
import { running } from "./program/program.js";
import { enter, leave, send, takeSeat } from "./room/room.js";

/** What the program was last told, as JSON. */
let told = "";

/** @param {Errand} request */
export function runErrand({ errand, text, command }) {
  if (!onOwnScreen()) return; // An earlier request has led elsewhere.
  const errands = {
    "": () => (command.do === "sit" ? takeSeat() : send(command)),
    create: () => enter({}),
    join: () => {
      const problem = state.program?.parseCode(text).problem;
      return problem ? toast(problem, "problem") : enter({ room: text });
    },
    quick: () => enter({ quick: true }),
    solo: () => enter({ solo: true }),
    continue: () => enter({ continues: state.saves.find((save) => save.id === text)?.key ?? text }),
    copy: copyInvite,
    leave,
  };
  errands[errand]();
}

function render() {
  const { about, account, view } = state;
  show(byId("plain"), hasOwnScreen());
  setPressed(byId("plain"), state.plain);
  if (!about?.screens.length) return;
  const front = {
    screen: onOwnScreen() ? currentScreen() : "",
    name: (state.member ?? account)?.name ?? state.name,
    invite: view ? inviteLink() : "",
    saves: state.saves.filter((save) => save.game === about.id).map(({ id, frame, names }) => ({ id, frame, names })),
  };
  if (told === JSON.stringify(front)) return;
  told = JSON.stringify(front);
  state.program?.present(front);
}

export async function setUpOwnScreens() {
  subscribe(render);
  byId("plain").onclick = () => update({ plain: !state.plain });
  // One who has begun to type a code into the page's home screen keeps that.
  byId("code").addEventListener("input", () => state.about || update({ plain: true }), { once: true });
  await running;
  if (!state.about?.screens.includes("home")) update({ plain: false });
}
