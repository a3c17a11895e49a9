// Remembers the seats that this browser holds, so that a player gets theirs back
// after a reload, a crash or a closed tab. A seat that a living tab holds is
// never taken: two tabs are two players, even if one is a copy of the other.
import { saved, session } from "../base/storage.js";
import { boot, query } from "../base/store.js";
import { tagOf, unveil, veil } from "../base/veil.js";

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {string} token takes the seat back from the server
 * @property {string} name
 * @property {boolean} spectate
 * @property {boolean} [quick] it came from quick match
 * @property {string} [wait] as in the store
 * @property {string} [continues] the key of the saved match that it offers, until that has started
 * @property {boolean} [vacant] its tab said goodbye
 * @property {number} [saved] when, in milliseconds
 */

const keepMs = 24 * 60 * 60 * 1000;
const answerMs = 1500;

// Frames in one tab share its session storage.
const ownKey = `seat ${query.get("slot") ?? ""}`;

/** @type {Seat | null} */
let held = null;
/** The one that it has last held, unless it gave that up. @type {Seat | null} */
let last = null;
let unlock = () => {};

/** A seat as other pages may see it. @param {Seat} seat */
const stored = (seat) => ({ ...seat, room: tagOf(seat.room), token: veil(seat.token, seat.room) });

const channel = openChannel();

function openChannel() {
  try {
    const opened = new BroadcastChannel("hindsight seats");
    opened.addEventListener("message", ({ data }) => {
      if (held && data.who === stored(held).token) opened.postMessage({ mine: data.who });
    });
    return opened;
  } catch {
    return null;
  }
}

/** Reports whether another tab holds a stored seat. @param {Seat} seat @returns {Promise<boolean>} */
async function occupied({ token, vacant }) {
  if (vacant || (held && token === stored(held).token)) return false;
  try {
    const { held: locks = [] } = await navigator.locks.query();
    return locks.some((lock) => lock.name === token);
  } catch {
    // Plain http has no locks. Ask, and take silence for a crash.
  }
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(answerMs);
    signal.onabort = () => resolve(false);
    channel?.addEventListener("message", ({ data }) => data.mine === token && resolve(true), { signal });
    channel?.postMessage({ who: token });
  });
}

/** A frame that is denied storage, or shares it, has its seat in its name, which outlasts a reload. */
const namePrefix = "hindsight/1 seat ";

/** That name, or "". embed.js keeps it over a reload of the host page. */
export const seatInName = () => (parent !== window && window.name.startsWith(namePrefix) ? window.name : "");

/** @param {Seat | null} seat */
function keepOwn(seat) {
  const kept = session.set(ownKey, seat && stored(seat));
  if (parent !== window && (!kept || boot.sharedOrigin || seatInName())) window.name = namePrefix + JSON.stringify(seat);
  if (seat) saved.set(`seat ${stored(seat).token}`, stored(seat));
  last = seat;
}

/** @returns {Seat | null} */
function namedSeat() {
  try {
    return JSON.parse(seatInName().slice(namePrefix.length));
  } catch {
    return null;
  }
}

/** The room that this tab was last in, or "". */
export const lastRoom = () => (last ?? (boot.sharedOrigin ? null : session.get(ownKey)) ?? namedSeat())?.room ?? "";

/** Finds a seat in a room to take back: this tab's own if it can. @param {string} room */
export async function findSeat(room) {
  const named = namedSeat();
  const own = session.get(ownKey) ?? (named && stored(named));
  /** @type {Seat[]} */
  const seats = [own && (saved.get(`seat ${own.token}`) ?? own), ...saved.keys("seat ").map((key) => saved.get(key))]
    .filter((seat) => room && seat?.room === tagOf(room));
  const checks = seats.map(occupied);
  for (const [i, seat] of seats.entries()) if (!(await checks[i])) return { ...seat, room, token: unveil(seat.token, room) };
  return null;
}

/** Takes a seat, and gives up any other. @param {Seat} seat */
export function holdSeat(seat) {
  if (seat.token !== held?.token) {
    dropSeat(true);
    const released = new Promise((resolve) => (unlock = () => resolve(null)));
    navigator.locks?.request(stored(seat).token, () => released).catch(() => {});
  }
  held = { ...seat, vacant: false, saved: Date.now() };
  keepOwn(held);
}

/** Changes how the player would come back. @param {Partial<Seat>} changes */
export function amendSeat(changes) {
  if (!held) return;
  const amended = { ...held, ...changes };
  if (JSON.stringify(amended) !== JSON.stringify(held)) holdSeat(amended);
}

/** Lets go of the seat. @param {boolean} forGood false if another tab has taken it */
export function dropSeat(forGood) {
  if (held && forGood) saved.set(`seat ${stored(held).token}`, null);
  keepOwn(null);
  unlock();
  held = null;
}

/** Lets go of the seat, for this tab or another to take back. */
export function vacateSeat() {
  if (held) keepOwn({ ...held, vacant: true });
  unlock();
  held = null;
}

export function setUpSeats() {
  for (const key of saved.keys("seat ")) {
    const seat = saved.get(key);
    const exposed = boot.sharedOrigin && seat?.room?.includes("-"); // An older site kept it.
    if (exposed || !(Date.now() - seat?.saved < keepMs)) saved.set(key, null);
  }
  addEventListener("pagehide", () => held && keepOwn((held = { ...held, vacant: true })));
  // A page that comes back from the browser's history has lost its connections.
  addEventListener("pageshow", (event) => event.persisted && held && location.reload());
}
