// The replay player.
/** @import {Playback} from "../types.js" */
import { stepTo } from "../base/address.js";
import { byId, clock, h, redraw, setIcon, setText, show } from "../base/dom.js";
import { copy, toast } from "../base/popups.js";
import { query, serverURL, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { badge } from "../parts/roster.js";
import { replayLink } from "../parts/ruling.js";
import { running } from "../program/program.js";

/** The most that a recorder writes. */
const maxBytes = 1 << 30;

const seek = byId("seek", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
let scrubbing = false;

function refresh() {
  const text = state.program?.playback();
  update({ playback: text ? JSON.parse(text) : null });
}

/** @param {Blob} file @param {string} [link] the server's name for it */
async function open(file, link) {
  const program = await running;
  let text = t("replay.too-large");
  if (file.size <= maxBytes) {
    const isReplay = (await file.slice(0, 4).text().catch(() => "")) === "HSRP"; // A film chosen by mistake is not read whole.
    const data = await (isReplay ? file : file.slice(0, 4)).arrayBuffer().catch(() => null);
    text = data ? program.watch(new Uint8Array(data)) : t("replay.unreadable");
  }
  if (text) return refuse(text);
  speed.value = "1";
  show(byId("share-replay"), link);
  byId("share-replay").onclick = async () => link && toast((await copy(replayLink(link))) ? t("replay.copied") : replayLink(link));
  update({ entering: false });
  stepTo("");
  refresh();
}

/** @param {string} text */
const refuse = (text) => update({ entering: false, problem: { code: "bad-replay", text } });

/** @param {string} link what ?replay has, perhaps with what a chat program has added */
async function openLink(link) {
  update({ entering: true });
  const name = /[a-z0-9]*/.exec(link.trim().toLowerCase())?.[0] ?? "";
  const response = await fetch(new URL(`replays/${name}.replay`, serverURL.replace(/\/?$/, "/"))).catch(() => null);
  const file = response?.ok && (await response.blob().catch(() => null));
  await running;
  if (!state.entering) return; // The player has cancelled.
  if (file) open(file, name);
  else refuse(response?.status === 404 ? t("replay.gone") : t("replay.withheld"));
}

function toggle() {
  const { playback, program } = state;
  if (!playback || !program) return;
  const ended = playback.frame >= playback.frames;
  if (ended) program.seek(playback.first);
  program.pause(!ended && !playback.paused);
  refresh();
}

/** Says what the recording lacks. @param {Playback} playback @param {number} tickRate */
function remark({ first, frame, frames, truncated }, tickRate) {
  const noteSeconds = 5;
  if (truncated) return t("replay.cut");
  if (frame >= frames) return t("replay.ends");
  if (first > 0 && frame < first + noteSeconds * tickRate) return t("replay.starts", { time: clock(first / tickRate) });
  return "";
}

function render() {
  const { playback, about } = state;
  if (!playback || !about) return;
  const { frame, frames, paused } = playback;
  const still = paused || frame >= frames;
  const time = `${clock(frame / about.tickRate)} / ${clock(frames / about.tickRate)}`;
  byId("replay-toggle").setAttribute("aria-label", still ? t("replay.play") : t("bar.pause"));
  setIcon(byId("replay-toggle"), still ? "play" : "pause");
  seek.min = String(playback.first);
  seek.max = String(frames);
  if (!scrubbing) seek.value = String(frame);
  seek.setAttribute("aria-valuetext", time);
  setText(byId("replay-time"), time);
  const seated = (playback.seated ?? []).map(({ seat, name }) => ({ seat, name }));
  redraw(byId("replay-seats"), seated, () => seated.map(({ seat, name }) => h("li", { class: "glass" }, badge(seat), h("bdi", {}, name))));
  setText(byId("replay-note"), playback.problem || state.trouble || playback.verdict || remark(playback, about.tickRate));
}

export function setUpReplay() {
  subscribe(render);
  if (query.has("replay") && !location.hash) openLink(query.get("replay") ?? "");
  setInterval(() => state.playback && refresh(), 100);

  const chooser = byId("replay-file", HTMLInputElement);
  byId("open-replay").onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files?.length) await open(chooser.files[0]);
    chooser.value = "";
  };
  byId("replay-toggle").onclick = toggle;
  speed.onchange = () => state.program?.speed(Number(speed.value));
  seek.oninput = () => {
    state.program?.seek(seek.valueAsNumber);
    refresh();
  };
  seek.onpointerdown = () => (scrubbing = true);
  seek.onpointerup = seek.onpointercancel = () => (scrubbing = false);
  // One frame a press is right for a paused picture, and useless while it moves.
  seek.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || !state.playback || state.playback.paused) return;
    event.preventDefault();
    state.program?.seek(Math.max(state.playback.frame + direction * 5 * (state.about?.tickRate ?? 60), 0));
  };
  byId("close-replay").onclick = () => {
    state.program?.unwatch();
    refresh();
  };
}
