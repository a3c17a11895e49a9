// The first screen. It works before the program has arrived.
/** @import {About} from "./types.js" */
import { byId, h, onSubmit, picture, setText, show } from "./dom.js";
import { running } from "./program.js";
import { enter } from "./room.js";
import { state, subscribe } from "./store.js";

/** Sets the game's own pictures in orbit, each with fading copies of where it was. @param {About} about */
function fillOrrery({ lobby }) {
  const pictured = (lobby.choices ?? []).flatMap((choice) => choice.options).filter((option) => option.picture);
  const count = Math.min(pictured.length, 6) || 4;
  for (let i = 0; i < count; i++) {
    for (let echo = 3; echo >= 0; echo--) {
      const place = { "--ring": 2 - (i % 2), "--turn": `${(i * 360) / count + 35}deg`, "--echo": echo, "--hue": `${[0, 195, 310, 120, 40, 230][i]}deg` };
      byId("orrery").append(h("span", { class: "orbiter", ...place }, pictured[i] ? picture(pictured[i]) : h("i", { class: "moon" })));
    }
  }
}

export function setUpHome() {
  const code = byId("code", HTMLInputElement);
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
    const range = minPlayers === maxPlayers ? maxPlayers : `${minPlayers} to ${maxPlayers}`;
    setText(byId("tagline"), `Online for ${range} players`);
    show(byId("solo"), computer);
    progress.classList.add("done");
    fillOrrery(state.about);
  });
}
