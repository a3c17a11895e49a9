// A list of members, as the lobby and the match's menu show it.
/** @import {Member, Peer} from "../types.js" */
import { all, byId, h, icon, picture, redraw, setText } from "../base/dom.js";
import { confirmThen, guard, toast } from "../base/popups.js";
import { me, member as findMember, seatColor, state } from "../base/store.js";
import { t } from "../base/words.js";
import { send } from "../room/room.js";

const routes = { direct: t("roster.direct"), turn: t("roster.turn"), relay: t("roster.relay") };

/** @param {Peer} peer */
export const describeLink = (peer) => `${t("page.ms", { n: peer.rttMs })} ${routes[peer.route] ?? ""}`;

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
    own && (member.local ? t("roster.with-you") : t("roster.you")),
    !own && Boolean(member.local) && t("roster.with", { names: findMember(member.id)?.name ?? "" }),
    member.admin && t("roster.admin"),
    member.account && t("roster.account"),
    member.computer && t("roster.computer"),
    member.muted && t("roster.muted"),
    member.wins > 0 && t("roster.wins", { n: member.wins }),
    !inLobby && member.wantsStop && t("roster.stopping"),
  ];
  const trouble = (member.away && t("roster.away")) || (member.interrupted && t("roster.interrupted"));
  return h("li", { "data-key": `${member.id} ${member.local ?? 0}`, class: member.away ? "away" : "" },
    badge(member.seat),
    h("span", { class: "who" },
      h("span", { class: "who-line" }, h("bdi", {}, member.name), inLobby && picksOf(member)),
      h("small", {},
        ...notes.map((note) => note && h("span", {}, note)),
        trouble ? h("span", { class: "warning" }, trouble) : h("span", { "data-link": member.id }))),
    inLobby && member.seat >= 0 && readiness(member),
    !inLobby && self && !own && swapButton(member, self),
    !own && !member.local && !member.computer && muteButton(member),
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
  return h("span", { class: ready ? "tick done" : "tick" }, ready && icon("check"), h("span", { class: "unseen" }, ready ? t("roster.ready") : t("roster.choosing")));
}

/** @param {Member} member @param {Member} self */
function swapButton(member, self) {
  if (member.seat < 0 || self.seat < 0 || member.computer || member.away || member.local || state.about?.progress) return null;
  const asked = self.wantsSeat === member.seat;
  return h("button", {
    class: "small",
    "data-key": `swap ${member.id}`,
    "aria-label": t("roster.swap-with", { name: member.name }),
    "aria-pressed": asked,
    onclick: () => send({ do: "swap", value: asked ? -1 : member.seat }),
  }, t("roster.swap"));
}

/** @param {Member} member */
function muteButton({ id, name, muted }) {
  const label = muted ? t("roster.unmute-of", { name }) : t("roster.mute-of", { name });
  const onclick = () => (muted ? send({ do: "unmute", value: id }) : offerToMute(id, name));
  return h("button", { class: "tool tiny", "data-key": "mute", "aria-label": label, title: label, onclick }, icon(muted ? "muted" : "flag"));
}

/** @param {number} id @param {string} name */
export function offerToMute(id, name) {
  const dialog = byId("muting", HTMLDialogElement);
  setText(byId("muting-text"), t("mute.explain", { name }));
  byId("mute-them").onclick = () => {
    dialog.close();
    send({ do: "mute", value: id });
  };
  byId("report-them").onclick = () => {
    dialog.close();
    if (send({ do: "report", value: id })) toast(t("mute.reported"));
  };
  guard(dialog);
  dialog.showModal();
}

/** @param {Member} member */
function removeButton({ id, name, computer }) {
  const label = computer ? t("page.remove", { name }) : t("roster.kick-of", { name });
  const remove = computer
    ? () => send({ do: "removeComputer", value: id })
    : () => confirmThen(t("roster.kick-ask", { name }), t("roster.kick"), () => send({ do: "kick", value: id }));
  return h("button", { class: "tool tiny", "data-key": `remove ${id}`, "aria-label": label, title: label, onclick: remove }, icon("close"));
}
