// The list of public rooms on the home screen.
/** @import {Problem, PublicRoom, RoomList} from "../types.js" */
import { byId, h, redraw, setText, show } from "../base/dom.js";
import { loggedIn } from "../base/login.js";
import { secrets } from "../base/storage.js";
import { currentScreen, onWorkbench, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { running } from "../program/program.js";
import { enter } from "../room/room.js";

const refreshMs = 4000;

let page = 0;

/** Counts the requests, so that a late answer is ignored. */
let asked = 0;
let timer = 0;

/** Rejects with a Problem. @param {number} number from 0 @returns {Promise<RoomList>} */
export async function fetchRooms(number) {
  const program = await running;
  return JSON.parse(await loggedIn((login) => program.rooms({ ...login, page: number })));
}

/** @param {PublicRoom} listed */
function row({ room, admin, players, free, playing, canJoin, canWatch, pingMs }) {
  const action = canJoin ? t("home.join") : t("rooms.watch");
  const notes = [
    t("rooms.players", { n: players }), free ? t("rooms.free", { n: free }) : t("rooms.full"),
    playing && t("rooms.playing"), !canWatch && t("rooms.closed"), t("rooms.ping", { n: pingMs }),
  ];
  const label = canJoin ? t("rooms.join-of", { name: admin }) : t("rooms.watch-of", { name: admin });
  return h("li", { "data-key": room },
    h("span", { class: "who" }, h("span", { class: "who-line" }, h("bdi", {}, admin)), h("small", {}, ...notes.map((note) => note && h("span", {}, note)))),
    canWatch && h("button", { class: "small", "aria-label": label, onclick: () => enter({ room }) }, action));
}

/** @param {RoomList} list */
function draw({ rooms, pages }) {
  show(byId("public-rooms"), rooms.length);
  redraw(byId("room-rows"), rooms, () => rooms.map(row));
  show(byId("room-pages"), pages > 1);
  setText(byId("room-page"), t("rooms.count", { some: page + 1, all: pages }));
  byId("rooms-before", HTMLButtonElement).disabled = page === 0;
  byId("rooms-after", HTMLButtonElement).disabled = page + 1 >= pages;
}

const inSight = () => currentScreen() === "home" && !document.hidden;

async function refresh() {
  clearTimeout(timer);
  const mine = ++asked;
  if (!inSight()) return;
  try {
    const list = await fetchRooms(page);
    if (mine !== asked) return;
    if (page > 0 && page >= list.pages) return turnTo(list.pages - 1);
    draw(list);
  } catch (error) {
    if (mine !== asked) return;
    draw({ rooms: [], pages: 0 });
    // Asking again would not mend any other refusal, and a wrong secret counts as a guess.
    if (!["unreachable", "limit", "restarting"].includes(/** @type {Problem} */ (error).code)) return;
  }
  timer = setTimeout(refresh, refreshMs);
}

/** @param {number} number */
function turnTo(number) {
  page = Math.max(number, 0);
  refresh();
}

export function setUpPublicRooms() {
  if (onWorkbench) return;
  byId("rooms-before").onclick = () => turnTo(page - 1);
  byId("rooms-after").onclick = () => turnTo(page + 1);
  let before = "";
  const follow = () => {
    const now = JSON.stringify([inSight(), state.account, state.member, secrets.get("secret")]);
    if (now !== before) refresh();
    before = now;
  };
  subscribe(follow);
  document.addEventListener("visibilitychange", follow);
}
