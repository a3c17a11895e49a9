// Entering and leaving rooms, and sending commands to them.
/** @import {Command, Problem, View} from "../types.js" */
import { clearAddress, roomInAddress, stepTo } from "../base/address.js";
import { loggedIn } from "../base/login.js";
import { toast } from "../base/popups.js";
import { device, remember } from "../base/profile.js";
import { explain } from "../base/reach.js";
import { saved, secrets } from "../base/storage.js";
import { me, parse, query, serverURL, state, status, update } from "../base/store.js";
import { t } from "../base/words.js";
import { running } from "../program/program.js";
import { noteUnreported } from "../program/reports.js";
import { readSave } from "../program/saves.js";
import { amendSeat, dropSeat, findSeat, holdSeat, lastRoom, vacateSeat } from "./seats.js";

/**
 * @typedef {object} Request
 * @property {string} [room] a code or a link, as typed; without one, a room is created
 * @property {boolean} [quick] look for a stranger
 * @property {boolean} [solo] start at once against the computer
 * @property {string} [continues] the key of a saved match
 * @property {boolean} [spectate]
 * @property {string} [name] overrides the guest name
 */

/** What the player last asked for. An answer to anything older is ignored. @type {Request | null} */
let wanted = null;

/** The latest view as JSON, or null while the server has not let the player in. @type {string | null} */
let viewText = null;

/** @param {string} value */
const isOff = (value) => /^(0|false|no|off)$/i.test(value.trim());

const spectateInAddress = !isOff(query.get("spectate") ?? "no");

/** @param {Request} request @returns {Promise<void>} */
export async function enter(request) {
  wanted = request;
  viewText = null;
  update({ entering: true, quick: Boolean(request.quick), view: null, status: null, problem: null, playback: null });
  // An invite's code is as the server wrote it, so the search can overlap the download.
  const early = findSeat(request.room ?? "");
  const program = await running;
  try {
    const { code, problem } = request.room ? program.parseCode(request.room) : { code: "", problem: "" };
    const seat = await (code === request.room ? early : findSeat(code));
    const continues = request.continues ?? seat?.continues;
    const save = continues && (await readSave(continues));
    if (wanted !== request) return;
    program.unwatch();
    await program.leave(code !== "" && code === lastRoom());
    if (wanted !== request) return;
    if (seat) holdSeat(seat);
    else dropSeat(true);
    if (problem) throw { code: "bad-code", text: problem };
    if (request.continues && !save) throw { code: "bad-save", text: t("saves.removed") };

    const spectate = request.spectate ?? seat?.spectate ?? spectateInAddress;
    const name = request.name ?? (seat?.name || state.name);
    const quick = Boolean(request.quick ?? seat?.quick);
    const token = await loggedIn((login) => wanted !== request ? Promise.resolve("") : program.join({
      ...login,
      link: code ? `${serverURL}#${code}` : serverURL,
      name,
      spectate,
      quick: request.quick,
      saved: save,
      resumeToken: seat?.token,
      device: device(),
      relayOnly: saved.get("relayOnly"),
      direct: secrets.get("direct"),
      noChat: isOff(query.get("chat") ?? "yes"),
    }));
    if (wanted !== request) return;
    const { room } = status();
    // A site's room is known only now, and this browser may have a seat in it.
    if (state.member && room !== code && (await findSeat(room))) return enter({ room });
    wanted = { room, solo: request.solo };
    holdSeat({ room, token, name, spectate, quick, continues, wait: seat?.wait });
    stepTo(room);
    update({ quick, wait: seat?.wait ?? "" });
    viewText = "";
    refreshView();
  } catch (error) {
    if (error instanceof Error) throw error;
    const problem = await explain(/** @type {Problem} */ (error));
    if (wanted === request) refuse(problem);
  }
}

/** @param {Problem} problem */
function refuse(problem) {
  viewText = null;
  if (problem.code === "session-ended") remember({ account: null });
  if (problem.code === "replaced") dropSeat(false);
  if (["no-room", "stale-token", "room-closed", "idle"].includes(problem.code)) dropSeat(true);
  update({ entering: false, view: null, status: null, problem });
}

/** Asks for the same again. @param {Request} [changes] */
export const enterAgain = (changes) => enter({ ...wanted, ...changes });

/** Goes home, and gives up the seat. */
export function leave() {
  dropSeat(true);
  clearAddress();
  return goHome(false);
}

/** @param {boolean} keepSeat */
async function goHome(keepSeat) {
  wanted = viewText = null;
  state.program?.unwatch();
  update({ entering: false, view: null, status: null, problem: null, playback: null });
  noteUnreported((await state.program?.leave(keepSeat)) ?? 0);
}

/** Follows Back, Forward, or an invite that was opened in this tab. */
function followAddress() {
  const room = roomInAddress();
  if (room) {
    if (room !== state.view?.room) enter({ room });
    return;
  }
  if (state.view) toast(me()?.competes ? t("match.go-forward") : t("lobby.kept"));
  vacateSeat();
  goHome(true);
}

/** Goes on under another guest name. @param {string} name */
export function rename(name) {
  if (!state.view || !state.program) return enterAgain({ name });
  return state.program.rename(name).catch((/** @type {Problem} */ problem) => toast(problem.text, "problem"));
}

/** Starts a match against as few computers as the game allows. */
export function playComputer() {
  const computers = Math.max((state.about?.minPlayers ?? 2) - 1, 1);
  if (send({ do: "computers", value: computers })) send({ do: "ready" });
}

/** Makes a spectator a player, now or once a seat is free, and after a reload too. */
export function takeSeat() {
  if (send({ do: "sit" })) amendSeat({ spectate: false });
}

export function refreshView() {
  const text = viewText === null ? null : state.program?.view();
  if (!wanted || !text || text === viewText) return;
  viewText = text;
  /** @type {View} */
  const view = parse(text);
  if (view.problem) {
    refuse(view.problem);
    // The room forgot a player who was long away. They still want to be in it.
    if (view.problem.code === "stale-token") enterAgain();
    return;
  }
  update({ view, entering: false });
  const self = me();
  if (self && !self.account) amendSeat({ name: self.name });
  if (view.canSave || view.phase === "results") amendSeat({ continues: undefined });
  if (wanted.solo && view.phase === "lobby") {
    wanted.solo = false;
    playComputer();
  }
}

/** Sends a command, and tells the player if it is refused. @param {Command} command */
export function send(command) {
  const refusal = trySend(command);
  if (refusal) toast(refusal, "problem");
  return !refusal;
}

/** Sends a command, and returns why it was refused, or "". @param {Command} command */
export function trySend(command) {
  const refusal = state.program?.send(JSON.stringify(command)) ?? "";
  refreshView();
  return refusal;
}

export function setUpRoom() {
  // When its host page reloads, a frame starts again from its first address.
  const room = roomInAddress() || (query.has("slot") && !query.has("replay") ? lastRoom() : "");
  if (room) enter({ room });
  addEventListener("popstate", followAddress);
  setInterval(() => state.view && !document.hidden && update({ status: status() }), 250);
}
