// A list of members, as the lobby and the match's menu show it.
/** @import {Member, Peer} from "../types.js" */
import { all, h, icon, picture, plural, redraw, setText } from "../base/dom.js";
import { confirmThen } from "../base/popups.js";
import { me, member as findMember, seatColor, state } from "../base/store.js";
import { send } from "../room/room.js";

const routes = { direct: "direct", turn: "via TURN", relay: "relayed" };

/** @param {Peer} peer */
export const describeLink = (peer) => `${peer.rttMs} ms ${routes[peer.route] ?? ""}`;

/** @param {number} seat */
export const badge = (seat) => h("span", { class: "badge", "--seat": seatColor(seat), "aria-hidden": true }, seat < 0 ? "·" : String(seat + 1));

/** @param {Element} list @param {Member[]} members */
export function drawRoster(list, members) {
  const self = me();
  const inLobby = state.view?.phase === "lobby";
  redraw(list, [members, self, inLobby], () => members.map((member) => row(member, self, inLobby)));
  // Pings change all the time, and must not replace a button under the pointer.
  for (const element of all("[data-link]", list)) {
    const peer = state.status?.peers.find(({ id }) => String(id) === element.dataset.link);
    setText(element, peer ? describeLink(peer) : "");
  }
}

/** @param {Member} member @param {Member | undefined} self @param {boolean} inLobby */
function row(member, self, inLobby) {
  const own = member.id === self?.id;
  const notes = [
    own && (member.local ? "with you" : "you"),
    !own && Boolean(member.local) && `with ${findMember(member.id)?.name}`,
    member.admin && "admin",
    member.account && "account",
    member.computer && "computer",
    member.wins > 0 && plural(member.wins, "win"),
    !inLobby && member.wantsStop && "asks to stop",
  ];
  const trouble = (member.away && "away") || (member.interrupted && "interrupted");
  return h("li", { class: member.away ? "away" : "" },
    badge(member.seat),
    h("span", { class: "who" },
      h("span", { class: "who-line" }, h("bdi", {}, member.name), inLobby && picksOf(member)),
      h("small", {},
        ...notes.map((note) => note && h("span", {}, note)),
        trouble ? h("span", { class: "warning" }, trouble) : h("span", { "data-link": member.id }))),
    inLobby && member.seat >= 0 && readiness(member),
    !inLobby && self && !own && swapButton(member, self),
    self?.admin && (!own && !member.local && !member.competes && (member.computer ? inLobby : !state.view?.reserved) ? removeButton(member) : h("span", { class: "tiny" })));
}

/** @param {Member} member */
function picksOf(member) {
  const choices = state.about?.lobby.choices ?? [];
  const options = (member.choices ?? []).flatMap((picks, i) => picks.map((pick) => choices[i].options[pick]));
  const label = options.map((option) => option.label).join(", ");
  return member.seat >= 0 && label && h("span", { class: "picks", role: "img", "aria-label": label, title: label }, ...options.slice(0, 6).map(picture));
}

/** @param {Member} member */
function readiness({ ready }) {
  return h("span", { class: ready ? "tick done" : "tick" }, ready && icon("check"), h("span", { class: "unseen" }, ready ? "is ready" : "is choosing"));
}

/** @param {Member} member @param {Member} self */
function swapButton(member, self) {
  if (member.seat < 0 || self.seat < 0 || member.computer || member.away || member.local || state.about?.progress) return null;
  const asked = self.wantsSeat === member.seat;
  return h("button", {
    class: "small",
    "data-key": `swap ${member.id}`,
    "aria-label": `Swap seats with ${member.name}`,
    "aria-pressed": asked,
    onclick: () => send({ do: "swap", value: asked ? -1 : member.seat }),
  }, "Swap seats");
}

/** @param {Member} member */
function removeButton({ id, name, computer }) {
  const label = `${computer ? "Remove" : "Kick"} ${name}`;
  const remove = computer
    ? () => send({ do: "remove-computer", value: id })
    : () => confirmThen(`Remove ${name} from the room, and keep them out of it?`, "Kick", () => send({ do: "kick", value: id }));
  return h("button", { class: "tool tiny", "data-key": `remove ${id}`, "aria-label": label, title: label, onclick: remove }, icon("close"));
}
