// Chat and the room's notices. The lobby has them in a card, and a match in a
// drawer. Lines that arrive while neither is in sight appear as toasts.
import { byId, h, onSubmit, show } from "./dom.js";
import { toast } from "./popups.js";
import { send } from "./room.js";
import { currentScreen, member, seatColor, state, subscribe } from "./store.js";

const keptLines = 300;

const log = byId("log");
const line = byId("line", HTMLInputElement);
const drawer = byId("drawer");

/** The numbers of the latest line and notice, or null outside a room. @type {{chat: number, notice: number} | null} */
let seen = null;

function logInSight() {
  const box = log.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.bottom < innerHeight;
}

function render() {
  const { view } = state;
  const screen = currentScreen();
  const home = screen === "lobby" ? byId("chat-card") : drawer;
  if (byId("chat").parentElement !== home) {
    home.append(byId("chat"));
    log.scrollTop = log.scrollHeight;
  }
  if (screen !== "match" && screen !== "results" && !drawer.hidden) toggleChat(false);
  if (!view) {
    if (seen) log.replaceChildren();
    seen = null;
    return;
  }

  const last = seen ?? { chat: -1, notice: -1 };
  const notices = view.notices.filter(({ number }) => number > last.notice);
  const chat = view.chat.filter(({ number }) => number > last.chat);
  if (notices.length || chat.length) {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    for (const { text } of notices) {
      // Someone who is building a fleet would otherwise push the chat out of sight.
      if (log.querySelector(".notice:last-child")?.textContent === text) log.lastElementChild?.remove();
      log.append(h("p", { class: "notice" }, text));
    }
    log.append(
      ...chat.map(({ member: id, name, text }) =>
        h("p", { class: "said" }, h("bdi", { class: "speaker", "--seat": seatColor(member(id)?.seat) }, name), " ", h("bdi", {}, text))),
    );
    while (log.children.length > keptLines) log.firstElementChild?.remove();
    if (following || chat.some((said) => said.member === view.me)) log.scrollTop = log.scrollHeight;
    if (seen && !logInSight()) {
      for (const { text } of notices) toast(text);
      for (const { name, text } of chat) toast(`${name}: ${text}`);
    }
  }
  seen = { chat: chat.at(-1)?.number ?? last.chat, notice: notices.at(-1)?.number ?? last.notice };
}

/** Opens or closes the drawer. @param {boolean} open */
export function toggleChat(open) {
  show(drawer, open);
  byId("open-drawer").setAttribute("aria-expanded", String(open));
  if (open) {
    log.scrollTop = log.scrollHeight;
    line.focus();
  } else if (currentScreen() === "match") {
    byId("match").focus();
  }
}

export function setUpChat() {
  subscribe(render);
  byId("open-drawer").onclick = () => toggleChat(Boolean(drawer.hidden));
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
