// One of the players of /dev: a frame with the game's page in it, its dials and its timeline.
/** @import {About, Command} from "../page/types.js" */
import { h, setPressed, setText, show } from "../page/base/dom.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} Owner
 * @property {(player: Player | null) => void} steer
 * @property {() => void} refocus gives the keyboard back to the player who is steered
 * @property {() => void} changed
 * @property {(frame: number) => void} seek
 */

export class Player {
  /** What the frame's page offers, once its game runs. @type {Window["hindsightPlayer"]} */
  #page;
  #owner;
  #steered = false;
  #frame = h("iframe");
  #readings = h("span", { class: "note figure" });
  #hand = h("button", { class: "small" }, "Steer");
  #lag = this.#dial("Lag", 400, 10, " ms");
  #loss = this.#dial("Loss", 30, 1, "%");

  /** @param {number} number @param {Owner} owner */
  constructor(number, owner) {
    this.name = `Player ${number + 1}`;
    this.#owner = owner;
    this.timeline = new Timeline(owner.seek);
    this.#hand.onclick = () => owner.steer(this.#steered ? null : this);
    const onclick = () => {
      this.program?.corrupt();
      owner.refocus();
    };
    const damage = h("button", { class: "small", title: "Change this player's state, to see a desync", onclick }, "Damage");
    this.element = h("section", { class: "card player", "aria-label": this.name, hidden: true },
      h("div", { class: "row" }, h("h2", {}, this.name), this.#readings, damage, this.#hand),
      this.#frame, this.timeline.element, h("div", { class: "row" }, this.#lag.label, this.#loss.label));
  }

  /** @param {string} name @param {number} max @param {number} step @param {string} unit */
  #dial(name, max, step, unit) {
    const input = h("input", { type: "range", "aria-label": name, max, step, value: 0 });
    const output = h("output", { class: "figure" }, `0${unit}`);
    input.oninput = () => {
      setText(output, input.value + unit);
      this.#degrade();
    };
    input.onpointerup = () => this.#owner.refocus();
    return { input, label: h("label", { class: "inline" }, name, input, output) };
  }

  #degrade() {
    this.program?.degrade(this.#lag.input.valueAsNumber, this.#loss.input.valueAsNumber / 100);
  }

  get program() { return this.#page?.state.program; }
  get view() { return this.#page?.state.view; }
  get about() { return this.#page?.state.about; }

  /** Leaves the room, so that the server does not keep it. @param {boolean} stays */
  unload(stays) {
    const old = this.#frame;
    const left = this.#page?.leave() ?? Promise.resolve();
    this.#page = undefined;
    this.#frame = h("iframe", { title: this.name, name: this.name, allow: "gamepad; fullscreen; autoplay" });
    old.after(this.#frame);
    old.hidden = true;
    left.finally(() => old.remove());
    this.timeline.clear();
    show(this.element, stays);
  }

  /** Resolves once the game runs, to null if /dev can't use it. @returns {Promise<About | null>} */
  async load() {
    const frame = this.#frame;
    frame.src = "./?dev";
    await new Promise((resolve) => frame.addEventListener("load", resolve));
    const page = frame.contentWindow?.hindsightPlayer;
    const program = await page?.running;
    if (!page || !program || frame !== this.#frame) return null;
    program.develop();
    page.update({ account: null });
    page.subscribe(this.#owner.changed);
    frame.contentWindow?.addEventListener("pointerdown", () => this.#owner.steer(this));
    this.#page = page;
    return page.state.about;
  }

  /** Joins a room, or with "" opens one. Resolves to its code. @param {string} room */
  async enter(room) {
    const page = this.#page;
    await page?.enter({ room, name: this.name, spectate: false });
    this.#degrade();
    return page?.status().room ?? "";
  }

  /** @param {Command} command */
  send(command) {
    this.#page?.trySend(command);
  }

  /** Only the player who is steered is heard. @param {boolean} steered */
  setSteered(steered) {
    this.#steered = steered;
    this.program?.steer(steered);
    this.#page?.update({ muted: !steered });
    this.element.classList.toggle("steered", steered);
    setPressed(this.#hand, steered);
    if (steered) this.#frame.contentWindow?.focus();
  }

  /** Takes the page from over the game's picture, or puts it back. @param {boolean} bare */
  setBare(bare) {
    const app = this.#frame.contentDocument?.getElementById("app");
    if (app) app.style.visibility = bare ? "hidden" : "";
  }

  refresh() {
    const status = this.#page?.state.status;
    const ping = Math.max(0, ...(status?.peers ?? []).map((peer) => peer.rttMs));
    const who = this.#steered ? "you" : this.about?.computer ? "computer" : "idle";
    setText(this.#readings, status ? `${who} · ${ping} ms · delay ${status.inputDelay} · ${status.rollbacks} rollbacks · ${status.stalls} stalls` : "");
    const { program } = this;
    if (program) this.timeline.update((since) => JSON.parse(program.timeline(since)) ?? []);
  }
}
