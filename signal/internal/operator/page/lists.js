// Draws players' reports, the rooms and the bans. Players' text only ever becomes text nodes.

/**
 * @typedef {{id: number, name: string, address: string, account: boolean, admin: boolean, seated: boolean, online: boolean,
 *   bystanders?: number, someBystanders?: string[]}} Member
 * @typedef {{code: string, id: string, game: string, playing: boolean, locked: boolean, members: Member[]}} Room
 * @typedef {{subject: string, name: string, created: string}} Ban
 * @typedef {{id: string, created: string, game: string, by: string, name: string, subject: string, account: number,
 *   lines: {text: string, confirmed: boolean}[] | null}} Report
 * @typedef {{connections: number, roomCount: number, rooms: Room[], bans: Ban[], reports: Report[], omitted: number,
 *   nodes: number, out: string[] | null}} Overview
 * @typedef {(request: object, question?: string) => void} Act sends a request, after asking any question
 */

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const facts = (/** @type {(string | false)[]} */ ...all) => element("span", "muted", all.filter(Boolean).join(" · "));

/**
 * @param {string} text
 * @param {string} object completes the accessible name
 * @param {() => void} onclick
 */
function button(text, object, onclick) {
  return Object.assign(element("button", "", text), { ariaLabel: `${text} ${object}`, onclick });
}

/**
 * @param {Room} room
 * @param {Member} m
 * @param {Act} act
 */
function memberRow(room, m, act) {
  const target = { room: room.code, member: m.id };
  const row = element("div", "row",
    element("bdi", "", m.name),
    facts(m.account ? "account" : "guest", m.admin ? "admin" : m.seated ? "player" : m.online && "spectator", m.online ? m.address : "away"),
    button("Kick", m.name, () => act({ do: "kick", ...target }, `Remove ${m.name} from the room?`)));
  if (m.online) {
    row.append(button("Ban", m.name, () => act({ do: "ban", ...target }, banQuestion(m))));
  }
  return row;
}

/** Says whom a ban would hit. @param {Member} m */
function banQuestion({ name, account, address, bystanders = 0, someBystanders = [] }) {
  if (account) return `Ban the account ${name}?`;
  const more = bystanders - someBystanders.length;
  const names = new Intl.ListFormat("en").format(more ? [...someBystanders, `${more} more`] : someBystanders);
  const now = bystanders ? `That also hits ${names}, who can play on until they next connect.` : "No other guest is there now.";
  return `Ban ${name}, and every other guest at ${address}? ${now}`;
}

/**
 * @param {Room} room
 * @param {Act} act
 */
export function roomCard(room, act) {
  const head = element("div", "row",
    element("h3", "", room.code),
    facts(room.game, room.playing ? "playing" : "lobby", room.locked && "locked", `${room.id} in the log`),
    button("Close room", room.code, () => act({ do: "close-room", room: room.code }, `Close ${room.code} for everyone in it?`)));
  return element("section", "card", head, ...room.members.map((m) => memberRow(room, m, act)));
}

/**
 * @param {Ban} ban
 * @param {Act} act
 */
export function banCard(ban, act) {
  return element("div", "card row",
    element("bdi", "", ban.name),
    facts(ban.subject, `since ${new Date(ban.created).toLocaleString()}`),
    button("Unban", ban.name, () => act({ do: "unban", subject: ban.subject })));
}

/**
 * @param {Report} report
 * @param {Act} act
 */
export function reportCard({ id, created, game, by, name, subject, account, lines }, act) {
  const question = account ? `Ban the account ${name}?` : `Ban ${name}, and every other guest at that ${subject}?`;
  const head = element("div", "row",
    element("bdi", "", name),
    facts(`reported by ${by}`, game, new Date(created).toLocaleString()),
    button("Dismiss", `the report of ${name}`, () => act({ do: "dismiss", subject: id })),
    button("Ban", `${name} for this`, () => act({ do: "ban", subject: id }, question)));
  return element("section", "card", head, ...(lines ?? []).map(({ text, confirmed }) =>
    element("div", "row", element("bdi", "", text), facts(!confirmed && "the server has not seen this line"))));
}

/** @type {WeakMap<Element, string>} what each card was drawn from */
const drawnFrom = new WeakMap();

/**
 * Leaves unchanged cards alone, so that focus and selections survive.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
export function update(list, items, draw) {
  const old = new Map([...list.children].map((card) => [drawnFrom.get(card), card]));
  const cards = items.map((item) => {
    const key = JSON.stringify(item), card = old.get(key) ?? draw(item);
    drawnFrom.set(card, key);
    return card;
  });
  if (cards.length === 0) cards.push(element("p", "muted", "None."));
  for (const card of [...list.children]) {
    if (!cards.includes(card)) card.remove();
  }
  cards.forEach((card, i) => {
    if (list.children[i] !== card) list.insertBefore(card, list.children[i] ?? null);
  });
}
