// The first screen. It works before the program has arrived.
import { byId, onSubmit, setText, show } from "../base/dom.js";
import { boot, state, subscribe } from "../base/store.js";
import { t, translated } from "../base/words.js";
import { running } from "../program/program.js";
import { enter } from "../room/room.js";

export function setUpHome() {
  const code = byId("code", HTMLInputElement);
  setText(byId("lead"), boot.description ? translated(boot.description) : t("home.lead"));
  byId("create").onclick = () => enter({});
  byId("quick").onclick = () => enter({ quick: true });
  byId("solo").onclick = () => enter({ solo: true });
  code.oninput = () => setText(byId("code-error"), "");
  onSubmit(byId("join", HTMLFormElement), () => {
    const problem = state.program?.parseCode(code.value).problem;
    if (problem) setText(byId("code-error"), problem);
    else enter({ room: code.value });
  });

  const progress = byId("home-progress", HTMLProgressElement);
  subscribe(() => {
    if (!state.program) progress.value = state.progress;
  });
  running.then(() => {
    if (!state.about) return;
    const { minPlayers, maxPlayers, computer } = state.about;
    setText(byId("tagline"), minPlayers === maxPlayers ? t("home.for-players", { n: maxPlayers }) : t("home.for-range", { least: minPlayers, most: maxPlayers }));
    show(byId("solo"), computer);
    progress.classList.add("done");
  });
}
