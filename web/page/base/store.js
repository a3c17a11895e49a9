// What the page knows. Every screen is drawn from this, and from nothing else.
/** @import {About, Account, Boot, Couch, Playback, Problem, Program, Status, StoredSave, View} from "../types.js" */
import { byId } from "./dom.js";

/** @type {Boot} */
export const boot = JSON.parse(byId("boot").textContent);

/** The page's own address, without its query and room code. */
export const pageURL = location.origin + location.pathname;

export const serverURL = boot.server || new URL(".", pageURL).href;

export const query = new URLSearchParams(location.search);

/** Set in the frames of /dev, which does their joining and reloading for them. */
export const onWorkbench = boot.watch && parent !== window && query.has("dev");

export const state = {
  /** How much of the program has arrived, from 0 to 1. */
  progress: 0,
  program: /** @type {Program | null} */ (null),
  about: /** @type {About | null} */ (null),
  account: /** @type {Account | null} */ (null),
  /** Set in place of that if the host page logs the player in. It counts the tokens that have come. */
  member: parent !== window && query.has("member") ? { name: "", tokens: 0 } : null,
  /** The guest name, or "" to be given one. */
  name: "",
  muted: false,
  /** From 0 to 1. */
  volume: 1,
  /** Set from asking for a room until its first view. */
  entering: false,
  /** The room was opened by quick match. */
  quick: false,
  /** How the player spends the wait in it: "practising", having "invited" a friend, or "". */
  wait: "",
  view: /** @type {View | null} */ (null),
  /** A recent status, for pings and plots. */
  status: /** @type {Status | null} */ (null),
  couch: /** @type {Couch | null} */ (null),
  playback: /** @type {Playback | null} */ (null),
  /** Why the player is not where they asked to be. */
  problem: /** @type {Problem | null} */ (null),
  /** Why the game can't be played at all. */
  failure: /** @type {Problem | null} */ (null),
  /** Something that is wrong with drawing, while the match goes on. */
  trouble: "",
  /** The player wants the page's screen in place of the game's own. */
  plain: false,
  /** The game takes typed text. */
  typing: false,
  /** The matches that are saved in this browser, the latest first. */
  saves: /** @type {StoredSave[]} */ ([]),
};

/** @type {(() => void)[]} */
const renderers = [];
let scheduled = false;

/** Calls render after each update. @param {() => void} render */
export function subscribe(render) {
  renderers.push(render);
}

/**
 * Changes the state. Rendering waits for a microtask, so that it never calls
 * into Go from within a call from Go.
 * @param {Partial<typeof state>} [changes]
 */
export function update(changes) {
  Object.assign(state, changes);
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const render of renderers) render();
  });
}

/** @returns {"loading" | "home" | "lobby" | "match" | "results" | "replay" | "error"} */
export function currentScreen() {
  if (state.failure || state.problem) return "error";
  if (state.playback) return "replay";
  if (state.entering || !boot.wasm) return "loading";
  const phase = state.view?.phase ?? "home";
  return phase === "playing" || phase === "paused" ? "match" : phase;
}

/** Reports whether the game can draw the current screen itself. */
export const hasOwnScreen = () => !state.trouble && Boolean(state.about?.screens.includes(currentScreen()));

/** Reports whether it does. */
export const onOwnScreen = () => hasOwnScreen() && !state.plain;

/** Reports whether the game's own picture is on screen. */
export const showsGame = () => onOwnScreen() || ["match", "results", "replay"].includes(currentScreen());

/** @param {number} id @param {number} [local] */
export const member = (id, local = 0) => state.view?.members.find((m) => m.id === id && (m.local ?? 0) === local);

export const me = () => member(state.view?.me ?? 0);

/** Everyone at this machine, the first player first. */
export const locals = () => state.view?.members.filter((m) => m.id === state.view?.me).sort((a, b) => (a.local ?? 0) - (b.local ?? 0)) ?? [];

export const players = () => state.view?.members.filter((m) => m.seat >= 0) ?? [];

/** The other people in the room, playing or not. */
export const company = () => state.view?.members.filter((m) => !m.computer && m.id !== state.view?.me) ?? [];

/** The same colours as play.SeatColor. @param {number} [seat] */
export const seatColor = (seat = -1) =>
  ["#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#8c8cff", "#f2f2f2"][seat] ?? "#9aa6c4";

/** The status of this very moment, in or out of a room. @returns {Status} */
export function status() {
  const text = state.program?.status();
  /** @type {Status} */
  const now = {
    phase: state.program ? "home" : "loading", room: "", seat: -1, players: 0, admin: false, setup: "",
    frame: 0, confirmed: 0, rollbacks: 0, rollbackFrames: 0, stalls: 0, inputDelay: 0, desyncs: 0, resyncs: 0, malformed: 0,
    peers: [], checksums: {},
    ...(text ? parse(text) : {}),
  };
  // A script that has seen a phase expects that phase's controls to be there.
  const screen = currentScreen();
  if (screen === "error" || screen === "loading") now.phase = screen;
  else if (state.view) now.phase = state.view.phase;
  return now;
}

/** Parses an object from Go, and leaves out its nil slices and maps. @param {string} text @returns {any} */
export const parse = (text) => Object.fromEntries(Object.entries(JSON.parse(text)).filter(([, value]) => value !== null));
