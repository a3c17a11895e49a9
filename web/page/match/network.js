// The network panel: plots, the status, and dials that make the network worse.
/** @import {Status} from "../types.js" */
import { byId, h, redraw, setText, show, svg } from "../base/dom.js";
import { currentScreen, state, subscribe, update } from "../base/store.js";
import { t } from "../base/words.js";
import { badge, describeLink } from "../parts/roster.js";
import { send } from "../room/room.js";
import { focusGame } from "./match.js";

/** Twenty seconds of statuses. */
const samples = 80;
const maxDelay = 8;

const panel = byId("network");
const lag = byId("lag", HTMLInputElement);
const loss = byId("loss", HTMLInputElement);
const delay = byId("delay", HTMLSelectElement);

class Plot {
  /** @type {number[]} */
  values = [];
  #reading = h("b", { class: "figure" });
  #line = svg("polyline", {});
  #area = svg("polygon", {});

  /**
   * @param {string} label @param {(value: string) => string} unit @param {number} digits
   * @param {number} top the least that the plot's height stands for
   * @param {(now: Status, before: Status) => number} measure
   */
  constructor(label, unit, digits, top, measure) {
    this.unit = unit;
    this.digits = digits;
    this.top = top;
    this.measure = measure;
    const chart = svg("svg", { viewBox: `0 0 ${samples - 1} 32`, preserveAspectRatio: "none", "aria-hidden": "true" }, this.#area, this.#line);
    this.element = h("div", { class: "plot" }, h("span", {}, label), this.#reading, chart);
  }

  draw() {
    const top = Math.max(this.top, ...this.values);
    const first = samples - this.values.length;
    const points = this.values.map((value, i) => `${first + i},${(31 - (29 * value) / top).toFixed(1)}`).join(" ");
    this.#line.setAttribute("points", points);
    this.#area.setAttribute("points", `${first},32 ${points} ${samples - 1},32`);
    setText(this.#reading, this.unit((this.values.at(-1) ?? 0).toFixed(this.digits)));
  }
}

const ms = (/** @type {string} */ n) => t("page.ms", { n });

const plots = [
  new Plot(t("network.round-trip"), ms, 0, 100, ({ peers }) => Math.max(0, ...peers.map((peer) => peer.rttMs))),
  new Plot(t("network.loss"), (n) => `${n}%`, 0, 10, ({ peers }) => 100 * Math.max(0, ...peers.map((peer) => peer.loss))),
  new Plot(t("network.depth"), String, 1, 8, (now, before) =>
    now.rollbacks > before.rollbacks ? (now.rollbackFrames - before.rollbackFrames) / (now.rollbacks - before.rollbacks) : 0),
  new Plot(t("network.frame-time"), ms, 2, 2, () => state.program?.frameTime() ?? 0),
];

/** @type {Status | null} */
let latest = null;

/** @param {Status | null} status */
function sample(status) {
  if (status === latest) return;
  for (const plot of plots) plot.values = status ? [...plot.values.slice(1 - samples), plot.measure(status, latest ?? status)] : [];
  // Each room starts on the real network, and dials that hold a match up are turned off.
  if (!status || !state.program?.degraded()) lag.value = loss.value = "0";
  latest = status;
}

function render() {
  const { status, view } = state;
  sample(status);
  if (!view && !panel.hidden) toggle(false);
  if (!status || !view || panel.hidden) return;

  for (const plot of plots) plot.draw();
  const peers = status.peers.map((peer) => /** @type {const} */ ([peer.seat, peer.name, describeLink(peer)]));
  redraw(byId("peers"), peers, () => peers.map(([seat, name, link]) =>
    h("li", {}, badge(seat), h("bdi", { class: "who" }, name), h("span", { class: "figure" }, link))));
  const counters = Object.entries({
    [t("network.frame")]: status.frame, [t("network.confirmed")]: status.confirmed, [t("network.rollbacks")]: status.rollbacks, [t("network.stalls")]: status.stalls,
    [t("network.delay")]: status.inputDelay, [t("network.desyncs")]: status.desyncs, [t("network.resyncs")]: status.resyncs, [t("lobby.players")]: status.players,
  });
  redraw(byId("counters"), counters, () => counters.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", { class: "figure" }, String(value)))));
  if (panel.querySelector("details")?.open) setText(byId("raw-status"), JSON.stringify(status, null, 1));
  setText(byId("lag-value"), ms(lag.value));
  setText(byId("loss-value"), `${loss.value}%`);
  if (delay.value !== String(view.fixedDelay)) delay.value = String(view.fixedDelay);
  show(byId("corrupt"), view.phase === "playing" && status.seat >= 0 && status.peers.some((peer) => peer.seat >= 0));
}

/** @param {boolean} open */
function toggle(open) {
  const hadFocus = panel.contains(document.activeElement);
  show(panel, open);
  byId("open-network").setAttribute("aria-expanded", String(open));
  if (currentScreen() === "match") focusGame();
  else if (open) byId("close-network").focus();
  else if (hadFocus) byId("open-network").focus();
  update();
}

export function setUpNetwork() {
  subscribe(render);
  byId("plots").append(...plots.map((plot) => plot.element));
  for (let frames = 0; frames <= maxDelay; frames++) delay.append(h("option", { value: frames }, t("network.frames", { n: frames })));

  byId("open-network").onclick = () => toggle(Boolean(panel.hidden));
  byId("close-network").onclick = () => toggle(false);
  lag.oninput = loss.oninput = () => {
    state.program?.degrade(lag.valueAsNumber, loss.valueAsNumber / 100);
    update();
  };
  lag.onpointerup = loss.onpointerup = focusGame;
  delay.onchange = () => {
    send({ do: "delay", value: Number(delay.value) });
    focusGame();
  };
  byId("corrupt").onclick = () => {
    state.program?.corrupt();
    focusGame();
  };
  panel.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    toggle(false);
  };
}
