// Defines <hindsight-game>, which puts a Hindsight game in any page.
// It works as a classic script and as a module. embed.d.ts has its types.
//
// The frame's half is page/host.js. The two can be of different releases, since
// sites copy this file and mix servers, so their messages may only ever grow.
(() => {
  if (customElements.get("hindsight-game")) return;
  const script = document.currentScript;
  const home = script instanceof HTMLScriptElement && script.src ? new URL(".", script.src).href : "";

  // A constructed sheet needs no exception in the host page's security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { display: block; position: relative; width: 100%; aspect-ratio: 16 / 10;
      min-height: min(480px, 90vh); max-height: 100vh; background: #070a14; }
    :host([hidden]) { display: none; }
    iframe { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; border-radius: inherit; }`);

  // Several games on one page may share an invite's base. Only one takes its code.
  let taken = { code: "", taker: /** @type {Element | null} */ (null) };

  // Only the alphabet of room codes counts: "#read-more-here" is the page's own. A chat program
  // may have escaped the #, or added to the code.
  const invitePattern = /(?:#(?:.*[^\w-])?|%23)((?:[acfhjkmqrtwxy34679]{4}-){2}[acfhjkmqrtwxy34679]{4})(?![\w-])/i;

  /**
   * A frame that is denied storage has its seat in its name, and this page keeps that.
   * @param {string} key
   * @param {string} [name] the new one
   */
  function frameName(key, name) {
    try {
      if (name !== undefined) sessionStorage.setItem(key, name);
      return sessionStorage.getItem(key) ?? "";
    } catch {
      return "";
    }
  }

  /** @typedef {{resolve: (value: any) => void, reject: (error: Error) => void}} Caller */

  /** @param {{code: string, text: string}} problem */
  const failure = ({ code, text }) => Object.assign(new Error(text), { code });

  const reportedByEvent = () => {};
  const badSource = { code: "bad-src", text: "Set src to the game's address, such as https://example.com/." };
  const removed = { code: "removed", text: "The game is not in the page." };

  class HindsightGame extends HTMLElement {
    static observedAttributes = ["src", "room", "token"];

    #root = this.attachShadow({ mode: "open" });
    /** @type {HTMLIFrameElement | null} */
    #frame = null;
    #origin = "";
    #nameKey = "";
    #ready = false;
    #gaveUp = false;
    #timer = 0;
    #nextCall = 1;
    /** @type {Map<number, Caller & {request: object}>} */
    #calls = new Map();
    #watcher = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.#load();
    });

    connectedCallback() {
      this.#root.adoptedStyleSheets = [sheet];
      addEventListener("message", this.#receive);
      addEventListener("popstate", this.#followInvite);
      this.#watcher.observe(this);
      queueMicrotask(this.#followInvite);
    }

    disconnectedCallback() {
      removeEventListener("message", this.#receive);
      removeEventListener("popstate", this.#followInvite);
      this.#watcher.disconnect();
      this.#unload();
    }

    /** @param {string} name @param {string | null} before @param {string | null} after */
    attributeChangedCallback(name, before, after) {
      if (!this.isConnected || before === after) return;
      if (name === "src") {
        this.#unload();
        // Watching anew loads the game if it is in view.
        this.#watcher.unobserve(this);
        this.#watcher.observe(this);
        queueMicrotask(this.#followInvite);
      } else if (name === "token") {
        this.#passToken();
      } else if (this.#frame) {
        (after ? this.join(after) : this.leave()).catch(reportedByEvent);
      }
    }

    /** A token goes by message, so that no address or log has it. */
    #passToken() {
      if (this.#ready) this.#post({ call: "token", token: this.getAttribute("token") ?? "" });
    }

    /** @param {string} [room] */
    join(room = "") {
      return this.#call({ call: "join", room, name: this.getAttribute("name"), spectate: this.hasAttribute("spectate") });
    }

    leave() {
      return this.#frame && !this.#gaveUp ? this.#call({ call: "leave" }) : Promise.resolve();
    }

    status() {
      return this.#call({ call: "status" });
    }

    publicRooms(page = 0) {
      return this.#call({ call: "rooms", page });
    }

    /** @param {object} request */
    #call(request) {
      return new Promise((resolve, reject) => {
        if (this.#gaveUp) this.#unload();
        this.#load();
        if (!this.#frame) throw failure(this.isConnected ? badSource : removed);
        const id = this.#nextCall++;
        this.#calls.set(id, { resolve, reject, request });
        if (this.#ready) this.#post({ id, ...request });
      });
    }

    /** @param {object} message */
    #post(message) {
      this.#frame?.contentWindow?.postMessage({ hindsight: 1, ...message }, this.#origin);
    }

    /** The base of invites that lead back to the host page, or "". */
    #inviteBase() {
      const invite = this.getAttribute("invite");
      return invite === null ? "" : (webURL(invite)?.href.split("#")[0] ?? "");
    }

    /** Joins the room in the host page's address, if it is meant for this game. */
    #followInvite = () => {
      const code = invitePattern.exec(location.href)?.[1].toUpperCase();
      if (!code || code === taken.code || !this.hasAttribute("invite") || !this.isConnected) return;
      this.scrollIntoView({ block: "center" });
      if (this.#frame) this.join(code).catch(reportedByEvent);
      else this.#load(code);
      if (this.#frame) taken = { code, taker: this };
    };

    /**
     * Takes an invite out of the address once the player is elsewhere. A reload must not go
     * back to it, and opening it again must.
     * @param {string} event
     * @param {string | undefined} room
     */
    #outliveInvite(event, room) {
      const found = invitePattern.exec(location.href);
      if (taken.taker !== this || !found) return;
      const invited = room === found[1].toUpperCase();
      const elsewhere = event === "join" ? !invited : event === "leave" && invited;
      if (elsewhere) history.replaceState(history.state, "", location.href.slice(0, found.index));
      if (elsewhere || event === "error") taken.code = "";
    }

    #load(room = this.getAttribute("room")) {
      if (this.#frame || !this.isConnected) return;
      const src = this.getAttribute("src") || home;
      const url = src ? webURL(src) : null;
      if (!url) {
        this.#emit("error", badSource);
        return;
      }
      const query = {
        parent: window.origin,
        slot: this.id || String([...document.querySelectorAll("hindsight-game")].indexOf(this)),
        name: this.getAttribute("name"),
        spectate: this.hasAttribute("spectate") ? "1" : "",
        member: this.hasAttribute("token") ? "1" : "",
        lang: this.getAttribute("lang"),
        chat: this.hasAttribute("no-chat") ? "0" : "",
        invite: this.#inviteBase(),
      };
      for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
      url.hash = room || url.hash;

      const frame = document.createElement("iframe");
      frame.title = this.title || "Game";
      frame.name = frameName((this.#nameKey = `hindsight/1 frame ${url.origin}${url.pathname} ${query.slot}`));
      frame.allow = "fullscreen; autoplay; gamepad; clipboard-write; screen-wake-lock; local-network-access";
      frame.src = url.href;
      // A frame that was refused, or could not be fetched, loads and stays silent.
      frame.onload = () => {
        clearTimeout(this.#timer);
        if (!this.#ready) this.#timer = setTimeout(() => this.#giveUp(), 3000);
      };
      this.#origin = url.origin;
      this.#frame = frame;
      this.#root.append(frame);
    }

    #giveUp() {
      const problem = { code: "not-loaded", text: "The game did not load. Check src, and that its server lets this site embed it." };
      this.#gaveUp = true;
      this.#rejectCalls(problem);
      this.#emit("error", problem);
    }

    #unload() {
      clearTimeout(this.#timer);
      this.#frame?.remove();
      this.#frame = null;
      this.#ready = this.#gaveUp = false;
      this.#rejectCalls(removed);
    }

    /** @param {{code: string, text: string}} problem */
    #rejectCalls(problem) {
      for (const call of this.#calls.values()) call.reject(failure(problem));
      this.#calls.clear();
    }

    /** @param {MessageEvent} message */
    #receive = ({ source, origin, data }) => {
      if (!source || source !== this.#frame?.contentWindow || origin !== this.#origin || data?.hindsight !== 1) return;
      if (data.event === "ready") {
        clearTimeout(this.#timer);
        this.#ready = true;
        this.#gaveUp = false;
        if (this.hasAttribute("token")) this.#passToken();
        for (const [id, { request }] of this.#calls) this.#post({ id, ...request });
      } else if (data.event === "token") {
        // The frame may have asked before the one in the attribute had reached it.
        if (data.detail || !this.getAttribute("token")) this.#emit("token", null);
      } else if (data.event) {
        this.#outliveInvite(data.event, data.detail?.room);
        this.#emit(data.event, data.detail);
      } else if (data.frameName) {
        frameName(this.#nameKey, data.frameName);
      } else {
        const call = this.#calls.get(data.id);
        this.#calls.delete(data.id);
        if (data.problem) call?.reject(failure(data.problem));
        else call?.resolve(data.result);
      }
    };

    /** @param {string} name @param {unknown} detail */
    #emit(name, detail) {
      this.dispatchEvent(new CustomEvent(`hindsight-${name}`, { detail, bubbles: true, composed: true }));
    }
  }

  /** @param {string} text */
  function webURL(text) {
    try {
      const url = new URL(text, location.href);
      return /^https?:$/.test(url.protocol) ? url : null;
    } catch {
      return null;
    }
  }

  customElements.define("hindsight-game", HindsightGame);
})();
