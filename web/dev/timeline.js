// Draws what rollback did to a player's latest frames, one column each.
/** @import {Frame} from "./types.js" */
import { h } from "../page/base/dom.js";

const columns = 240;
const height = 56;

/** No rollback goes further back than this, at any tick rate. */
const unsettled = 80;

const style = getComputedStyle(document.documentElement);

export class Timeline {
  element = h("canvas", { width: 2 * columns, height, "aria-hidden": true });
  /** @type {Map<number, Frame>} */
  #frames = new Map();
  /** The frame after the newest. */
  #end = 0;
  /** The frame that is being looked at, or -1. */
  #mark = -1;

  /** @param {(frame: number) => void} seek is given the count of frames up to the one that is clicked */
  constructor(seek) {
    this.element.onclick = ({ offsetX }) => seek(this.#first() + 1 + Math.floor((columns * offsetX) / this.element.clientWidth));
  }

  /** It shows the newest frames, unless the mark is among older ones. */
  #first() {
    const newest = Math.max(0, this.#end - columns);
    return this.#mark >= 0 && this.#mark < newest ? Math.max(0, this.#mark - columns / 2) : newest;
  }

  clear() {
    this.#frames.clear();
    this.#end = 0;
    this.#draw();
  }

  /** @param {(since: number) => Frame[]} ask */
  update(ask) {
    const keep = 36_000;
    const frames = ask(this.#end - unsettled);
    const end = (frames.at(-1)?.number ?? -1) + 1;
    if (end < this.#end) return this.clear(); // It is another match.
    for (const frame of frames) this.#frames.set(frame.number, frame);
    for (; this.#end < end; this.#end++) this.#frames.delete(this.#end - keep);
    this.#draw();
  }

  /** Marks a frame, or none with -1, and returns what is known of it. @param {number} number */
  mark(number) {
    this.#mark = number;
    this.#draw();
    return this.#frames.get(number);
  }

  #draw() {
    const pen = this.element.getContext("2d");
    if (!pen) return;
    const first = this.#first();
    const [lead, again, wrong, event, text] = ["lead", "again", "wrong", "event", "text"].map((name) => style.getPropertyValue(`--${name}`));
    /** @param {string} color @param {number} number @param {number} y @param {number} length */
    const bar = (color, number, y, length) => {
      pen.fillStyle = color;
      pen.fillRect(2 * (number - first), y, 2, length);
    };
    pen.clearRect(0, 0, 2 * columns, height);
    // Predictions rise from the middle, and rollbacks hang from it.
    for (let number = first; number < first + columns; number++) {
      const frame = this.#frames.get(number);
      if (!frame) continue;
      bar(lead, number, 32, -Math.min(1 + 2 * frame.lead, 25));
      bar(frame.mispredicted ? wrong : again, number, 33, Math.min(4 * frame.again, 23));
      if (frame.events?.length) bar(event, number, 1, 4);
    }
    if (this.#mark >= 0) bar(text, this.#mark, 0, height);
  }
}
