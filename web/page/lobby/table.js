// Draws the shared table: its zones, its pieces and everyone's pointer.
/** @import {Piece, Point, Table, View} from "../types.js" */
import { byId, h, picture, redraw, setPressed, setText, show } from "../base/dom.js";
import { currentScreen, member, seatColor, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { running } from "../program/program.js";
import { setUpDragging } from "./dragging.js";

const surface = byId("table");

/** @type {Map<number, HTMLElement>} */
const pieces = new Map();
/** @type {Map<number, HTMLElement>} */
const pointers = new Map();
const deckLabel = h("span", { class: "deck-label" });

/** @param {HTMLElement} element @param {Table} table @param {Point} at @param {number} [radius] */
function place(element, table, { x, y }, radius) {
  element.style.left = `${(100 * x) / table.width}%`;
  element.style.top = `${(100 * y) / table.height}%`;
  if (radius) element.style.width = `${(200 * radius) / table.width}%`;
  return element;
}

/**
 * Keeps one element for each item. Elements are never moved in the document,
 * which would end a drag and lose the focus.
 * @template T
 * @param {Map<number, HTMLElement>} elements
 * @param {Map<number, T>} items
 * @param {(id: number) => HTMLElement} create
 * @param {(element: HTMLElement, item: T) => void} refresh
 */
function mirror(elements, items, create, refresh) {
  for (const [id, element] of elements) {
    if (items.has(id)) continue;
    element.remove();
    elements.delete(id);
  }
  for (const [id, item] of items) {
    const element = elements.get(id) ?? surface.appendChild(create(id));
    elements.set(id, element);
    refresh(element, item);
  }
}

/** @param {HTMLElement} element @param {Piece} piece @param {Table} table @param {View} view */
function drawPiece(element, piece, table, view) {
  const kind = table.kinds?.[piece.kind];
  const holder = member(piece.holder);
  const theirs = holder && holder.id !== view.me;
  const label = kind?.label ?? t("table.face-down");
  redraw(element, [piece.kind, theirs && holder.name], () => [
    kind ? picture(kind) : h("span", { class: "face-down" }, "?"),
    theirs && h("bdi", { class: "tag" }, holder.name),
  ]);
  place(element, table, piece, kind?.radius ?? table.width / 36);
  element.title = label;
  element.setAttribute("aria-label", theirs ? t("table.held-by", { piece: label, name: holder.name }) : label);
  setPressed(element, piece.id === view.dragging);
  element.classList.toggle("held", Boolean(holder));
  element.style.setProperty("--seat", seatColor(holder?.seat));
  element.style.zIndex = String(view.pieces.indexOf(piece) + 1);
}

/** @param {Table} table @param {View} view */
function draw(table, view) {
  // Of the deck only the top piece can be seen or taken.
  const deck = view.pieces.filter((p) => p.kind < 0 && !p.holder && p.x === table.deck.x && p.y === table.deck.y);
  const buried = deck.slice(0, -1);
  setText(deckLabel, deck.length ? t("table.left", { n: deck.length }) : "");

  mirror(pieces, new Map(view.pieces.filter((p) => !buried.includes(p)).map((p) => [p.id, p])),
    (id) => h("button", { class: "piece", "data-piece": id, tabindex: -1 }),
    (element, piece) => drawPiece(element, piece, table, view));
  // The table is one stop for Tab. The arrow keys go from piece to piece.
  if (!surface.querySelector(".piece[tabindex='0']")) surface.querySelector(".piece")?.setAttribute("tabindex", "0");

  mirror(pointers, new Map(view.pointers.filter((p) => p.member !== view.me).map((p) => [p.member, p])),
    () => h("span", { class: "pointer", "aria-hidden": true }, h("bdi", { class: "tag" })),
    (element, pointer) => {
      const who = member(pointer.member);
      place(element, table, pointer).style.setProperty("--seat", seatColor(who?.seat));
      setText(element.children[0], view.pieces.some((p) => p.holder === pointer.member) ? "" : (who?.name ?? ""));
    });
}

export async function setUpTable() {
  await running;
  const table = state.about?.lobby.table;
  if (!table) return;
  show(byId("table-card"), true);
  surface.style.setProperty("--shape", String(table.width / table.height));
  for (const zone of table.reserved ?? []) {
    surface.append(place(h("span", { class: "zone", title: t("table.reserved", { zone: zone.label }) }), table, zone, zone.radius));
  }
  surface.append(place(deckLabel, table, table.deck));
  let drawn = state.view;
  subscribe(() => {
    if (!state.view || state.view === drawn || currentScreen() !== "lobby") return;
    drawn = state.view;
    draw(table, drawn);
  });
  setUpDragging(surface, table);
}
