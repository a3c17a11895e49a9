// What the browser remembers, kept apart for each signalling server. A browser
// may withhold storage, and then values last only as long as the page. Keys and
// values outlive an upgrade, so a change of meaning needs a new key.
import { boot, serverURL } from "./store.js";

const prefix = `hindsight/1 ${serverURL} `;

class Shelf {
  #area;
  /** What the browser would not take. @type {Map<string, unknown>} */
  #spare = new Map();

  /** @param {() => Storage} area */
  constructor(area) {
    this.#area = area;
  }

  /** @param {string} key @returns {any} */
  get(key) {
    if (this.#spare.has(key)) return this.#spare.get(key);
    try {
      return JSON.parse(this.#area().getItem(prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Stores a value, or forgets it if null, and reports whether the browser took that.
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    try {
      if (value === null) this.#area().removeItem(prefix + key);
      else this.#area().setItem(prefix + key, JSON.stringify(value));
      this.#spare.delete(key);
      return true;
    } catch {
      this.#spare.set(key, value);
      return false;
    }
  }

  /** @param {string} start */
  keys(start) {
    try {
      return Object.keys(this.#area()).filter((key) => key.startsWith(prefix + start)).map((key) => key.slice(prefix.length));
    } catch {
      return [];
    }
  }
}

/** Shared by all tabs, and kept for good. */
export const saved = new Shelf(() => localStorage);

/** This tab's own. It survives a reload, and a duplicated tab gets a copy. */
export const session = new Shelf(() => sessionStorage);

/** Like saved, for logins and the server's secret. Where strangers' pages could read those, it lasts as long as this one. */
export const secrets = boot.sharedOrigin ? new Map() : saved;
