// Remembers the seats that this browser holds, so that a player gets theirs back
// after a reload, a crash or a closed tab. A seat that a living tab holds is
// never taken: two tabs are two players, even if one is a copy of the other.
import { saved, session } from "./storage.js";
import { query } from "./store.js";

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {string} token takes the seat back from the server
 * @property {string} name
 * @property {boolean} spectate
 * @property {boolean} [vacant] its tab said goodbye
 * @property {number} [saved] when, in milliseconds
 */

const keepMs = 24 * 60 * 60 * 1000;
const answerMs = 1500;

// Frames in one tab share its session storage.
const ownKey = `seat ${query.get("slot") ?? ""}`;

/** @type {Seat | null} */
let held = null;
let unlock = () => {};

const channel = openChannel();

function openChannel() {
  try {
    const opened = new BroadcastChannel("hindsight seats");
    opened.addEventListener("message", ({ data }) => {
      if (held && data.who === held.token) opened.postMessage({ mine: held.token });
    });
    return opened;
  } catch {
    return null;
  }
}

/** Reports whether another tab holds a seat. @param {Seat} seat @returns {Promise<boolean>} */
async function occupied({ token, vacant }) {
  if (vacant || token === held?.token) return false;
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

/** The room that this tab was last in, or "". @returns {string} */
export const lastRoom = () => session.get(ownKey)?.room ?? "";

/** Finds a seat in a room to take back: this tab's own if it can. @param {string} room */
export async function findSeat(room) {
  /** @type {Seat | null} */
  const own = session.get(ownKey);
  /** @type {Seat[]} */
  const seats = [own && (saved.get(`seat ${own.token}`) ?? own), ...saved.keys("seat ").map((key) => saved.get(key))]
    .filter((seat) => seat?.room === room);
  const checks = seats.map(occupied);
  for (const [i, seat] of seats.entries()) if (!(await checks[i])) return seat;
  return null;
}

/** Takes a seat, and gives up any other. @param {Seat} seat */
export function holdSeat(seat) {
  if (seat.token !== held?.token) {
    dropSeat(true);
    const released = new Promise((resolve) => (unlock = () => resolve(null)));
    navigator.locks?.request(seat.token, () => released).catch(() => {});
  }
  held = { ...seat, vacant: false, saved: Date.now() };
  session.set(ownKey, held);
  saved.set(`seat ${held.token}`, held);
}

/** Changes how the player would come back. @param {Partial<Seat>} changes */
export function amendSeat(changes) {
  if (!held) return;
  const amended = { ...held, ...changes };
  if (JSON.stringify(amended) !== JSON.stringify(held)) holdSeat(amended);
}

/** Lets go of the seat. @param {boolean} forGood false if another tab has taken it */
export function dropSeat(forGood) {
  if (held && forGood) saved.set(`seat ${held.token}`, null);
  session.set(ownKey, null);
  unlock();
  held = null;
}

export function setUpSeats() {
  for (const key of saved.keys("seat ")) {
    if (!(Date.now() - saved.get(key)?.saved < keepMs)) saved.set(key, null);
  }
  addEventListener("pagehide", () => {
    if (!held) return;
    held.vacant = true;
    session.set(ownKey, held);
    saved.set(`seat ${held.token}`, held);
  });
  // A page that comes back from the browser's history has lost its connections.
  addEventListener("pageshow", (event) => event.persisted && held && location.reload());
}
