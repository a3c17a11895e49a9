// Chat and the room's notices. The lobby has them in a card, and a match in a
// drawer. Lines that arrive while neither is in sight appear as toasts.
/** @import {View} from "../types.js" */
import { all, byId, h, onSubmit, setText, show } from "../base/dom.js";
import { clearToasts, toast } from "../base/popups.js";
import { currentScreen, member, onOwnScreen, seatColor, state, subscribe } from "../base/store.js";
import { isolated, t } from "../base/words.js";
import { send } from "../room/room.js";
import { offerToMute } from "./roster.js";

/** As many as the room keeps: see netcode/internal/room/chat. */
const keptLines = 100;

const log = byId("log");
const line = byId("line", HTMLInputElement);
const drawer = byId("drawer");
const opener = byId("open-drawer");
const trimmed = h("p", { class: "note" }, t("chat.trimmed", { kept: keptLines }));

/** The numbers of the latest line and notice, or null outside a room. @type {{chat: number, notice: number} | null} */
let seen = null;

/** The log keeps to its end until the player scrolls up. */
let following = true;

const follow = () => following && (log.scrollTop = log.scrollHeight);

function logInSight() {
  const box = log.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.bottom < innerHeight;
}

/** Keeps the lines that the room does, so that everyone reads the same, whenever they came. @param {View} view */
function trim(view) {
  for (const kind of [".said", ".notice"]) for (const old of all(kind, log).slice(0, -keptLines)) old.remove();
  if (view.chat.length >= keptLines) log.prepend(trimmed);
}

/** A press on the name offers to mute its owner, who may have left the roster. @param {View["chat"][0]} said */
function drawLine({ number, member: id, name, text }) {
  const onclick = () => id !== state.view?.me && offerToMute(id, name);
  return h("p", { class: "said", "data-number": number }, h("bdi", { class: "speaker", "--seat": seatColor(member(id)?.seat), onclick }, name), " ", h("bdi", {}, text));
}

/** Takes out the lines of those who are muted, and puts back those of anyone who no longer is. @param {View["chat"]} lines all but the new */
function followMutes(lines) {
  const drawn = new Map(all(".said", log).map((said) => [Number(said.dataset.number), said]));
  for (const [number, said] of drawn) if (!lines.some((kept) => kept.number === number)) said.remove();
  let next = null;
  for (const said of lines.toReversed()) next = drawn.get(said.number) ?? log.insertBefore(drawLine(said), next);
}

function render() {
  const { view } = state;
  const screen = onOwnScreen() && view ? "match" : currentScreen();
  const home = screen === "lobby" ? byId("chat-card") : drawer;
  if (byId("chat").parentElement !== home) {
    home.append(byId("chat"));
    following = true;
    follow();
  }
  if (screen !== "match" && screen !== "results" && !drawer.hidden) toggleChat(false);
  if (!view) {
    if (seen) log.replaceChildren();
    seen = null;
    return;
  }

  show(byId("say"), !view.noChat);
  setText(byId("unsent"), view.chatUnsent ? t("chat.unsent", { n: view.chatUnsent }) : "");

  const last = seen ?? { chat: -1, notice: -1 };
  followMutes(view.chat.filter(({ number }) => number <= last.chat));
  const notices = view.notices.filter(({ number }) => number > last.notice);
  const chat = view.chat.filter(({ number }) => number > last.chat);
  if (notices.length || chat.length) {
    for (const { text } of notices) {
      // People who are building fleets would otherwise push the chat out of sight.
      all(".notice", log).find((old) => old.textContent === text)?.remove();
      log.append(h("p", { class: "notice" }, text));
    }
    log.append(...chat.map(drawLine));
    trim(view);
    following ||= chat.some((said) => said.member === view.me);
    follow();
    const news = chat.filter(({ old }) => !old);
    if (seen && !logInSight()) {
      for (const { text } of notices) toast(text);
      for (const { name, text } of news) toast(`${isolated(name)}: ${isolated(text)}`);
      if (news.length) opener.classList.add("unread");
    }
  }
  seen = { chat: chat.at(-1)?.number ?? last.chat, notice: notices.at(-1)?.number ?? last.notice };
}

/** Opens or closes the drawer. In the lobby, opening goes to the card. @param {boolean} open */
function toggleChat(open) {
  show(drawer, open && drawer.contains(log));
  opener.setAttribute("aria-expanded", String(!drawer.hidden));
  if (open) {
    clearToasts();
    byId("chat").scrollIntoView({ block: "nearest" });
    following = true;
    follow();
    line.focus();
  } else if (currentScreen() === "match" || onOwnScreen()) {
    byId(onOwnScreen() ? "own" : "match").focus();
  }
}

export function setUpChat() {
  subscribe(render);
  // A change of size makes scroll events too, and those say nothing of the player.
  let height = 0;
  log.onscroll = () => log.clientHeight === height && (following = log.scrollHeight - log.scrollTop - height < 40);
  new ResizeObserver(() => {
    height = log.clientHeight;
    follow();
  }).observe(log);
  opener.onclick = () => toggleChat(Boolean(drawer.hidden));
  new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && opener.classList.remove("unread")).observe(line);
  drawer.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    toggleChat(false);
  };
  onSubmit(byId("say", HTMLFormElement), () => {
    // A refused line stays in the field, to be mended.
    if (line.value.trim() && !send({ do: "say", text: line.value })) return;
    line.value = "";
    if (state.view?.phase === "playing") toggleChat(false);
  });
}
