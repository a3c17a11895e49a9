// Pauses the match, and steps through its replay in every player's frame.
/** @import {Player} from "./player.js" */
/** @import {Frame} from "./types.js" */
import { byId, h, setText, show } from "../page/base/dom.js";
import { drawTree } from "./tree.js";

const slider = byId("frame", HTMLInputElement);
const steps = [byId("back", HTMLButtonElement), byId("forward", HTMLButtonElement)];

/** @type {() => Player[]} */
let players;

/** @type {"playing" | "pausing" | "paused"} */
let mode = "playing";

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const inspecting = () => mode !== "playing";

/** Pauses if need be, and shows the state after so many frames. @param {number} frame */
export async function inspectAt(frame) {
  if (mode === "playing") await pause();
  if (mode !== "paused") return;
  slider.valueAsNumber = frame;
  for (const player of players()) player.program?.seek(slider.valueAsNumber);
  render();
}

async function pause() {
  const still = () => players().every(({ view }) => ["paused", "results"].includes(view?.phase ?? "") && !view?.pause?.starting);
  mode = "pausing";
  if (!still()) players()[0]?.send({ do: "pause" });
  for (let tries = 0; tries < 100 && mode === "pausing" && !still(); tries++) await new Promise((resolve) => setTimeout(resolve, 30));
  const program = players()[0]?.program;
  const replay = mode === "pausing" && still() && program?.replay();
  if (!replay) return stopInspecting();
  for (const player of players()) {
    player.program?.watch(replay);
    player.program?.pause(true);
    player.setBare(true);
  }
  const { first, frames } = JSON.parse(program?.playback() ?? "{}");
  Object.assign(slider, { min: first, max: frames });
  mode = "paused";
}

export function stopInspecting() {
  if (mode === "playing") return;
  mode = "playing";
  for (const player of players()) {
    player.program?.unwatch();
    player.setBare(false);
  }
  if (players()[0]?.view?.phase === "paused") players()[0].send({ do: "resume" });
  render();
}

/** @param {Frame} frame */
function story({ lead, again, mispredicted }) {
  const seats = mispredicted?.map((seat) => `seat ${seat}`).join(" and ");
  return `${plural(lead, "frame")} ahead, ${plural(again, "rollback")}${seats ? `, guessed ${seats} wrong` : ""}.`;
}

function render() {
  const paused = mode === "paused";
  const program = players()[0]?.program;
  setText(byId("pause"), paused ? "Resume" : "Pause");
  for (const control of [slider, ...steps]) control.disabled = !paused;
  setText(byId("frame-number"), paused ? `Frame ${slider.value}` : "");
  show(byId("state-note"), !paused);
  show(byId("cost"), !paused);

  // The state after N frames is what step N - 1 left.
  const { problem, number } = JSON.parse(program?.playback() ?? "{}");
  const frames = players().map((player) => player.timeline.mark(paused ? number - 1 : -1));
  byId("story").replaceChildren(...[
    problem,
    ...frames.map((frame, i) => frame && `${players()[i].name}: ${story(frame)}`),
    ...(frames[0]?.commands ?? []),
    ...(frames[0]?.events ?? []).map(({ Kind, Seat, X, Y, Value }) => `Event ${Kind}: seat ${Seat}, at ${X}, ${Y}, value ${Value}`),
  ].filter(Boolean).map((line) => h("li", {}, line)));
  drawTree((path) => (paused && JSON.parse(program?.inspect(path) ?? "null")) || []);
}

/** @param {() => Player[]} inUse @param {() => void} refocus */
export function setUpInspector(inUse, refocus) {
  players = inUse;
  byId("pause").onclick = () => {
    if (mode === "playing") return inspectAt(Number.MAX_SAFE_INTEGER);
    stopInspecting();
    refocus();
  };
  slider.oninput = () => inspectAt(slider.valueAsNumber);
  steps[0].onclick = () => inspectAt(slider.valueAsNumber - 1);
  steps[1].onclick = () => inspectAt(slider.valueAsNumber + 1);
}
