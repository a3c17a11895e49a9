// Turns the mouse, touches and keys on the shared table into commands.
/** @import {Point, Table} from "../types.js" */
import { all, byId, setText } from "../base/dom.js";
import { me, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { trySend } from "../room/room.js";

/** @type {Record<string, Point>} */
const arrows = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

const restingHint = t("table.resting");

/**
 * @typedef {object} Drag
 * @property {number} piece
 * @property {HTMLElement} element
 * @property {Point} at where the piece is
 * @property {Point} grip from the piece to the pointer
 * @property {number} [pointer] its ID; absent for the keyboard
 */

/** @param {HTMLElement} surface @param {Table} table */
export function setUpDragging(surface, table) {
  /** @type {Drag | null} */
  let drag = null;
  let pointedAt = 0;
  /** The number of the latest notice about the player's own move. @type {number | undefined} */
  let noticed;

  /** @param {string} text @param {boolean} [warning] */
  function hint(text, warning = false) {
    setText(byId("table-hint"), text);
    byId("table-hint").classList.toggle("warning", warning);
  }

  /** @param {Point} point */
  const onTable = ({ x, y }) => ({
    x: Math.round(Math.min(Math.max(x, 0), table.width)),
    y: Math.round(Math.min(Math.max(y, 0), table.height)),
  });

  /** @param {PointerEvent} event */
  function positionOf({ clientX, clientY }) {
    const box = surface.getBoundingClientRect();
    return { x: ((clientX - box.left) / box.width) * table.width, y: ((clientY - box.top) / box.height) * table.height };
  }

  /** @param {Event} event */
  const pieceOf = ({ target }) => (target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(".piece")) : null);

  /** @param {HTMLElement} element @param {PointerEvent} [event] */
  function grab(element, event) {
    const piece = state.view?.pieces.find(({ id }) => String(id) === element.dataset.piece);
    if (!piece) return;
    const refusal = trySend({ do: "grab", index: piece.id });
    if (refusal) return hint(refusal, true);
    const from = event ? positionOf(event) : piece;
    drag = { piece: piece.id, element, at: piece, grip: { x: from.x - piece.x, y: from.y - piece.y }, pointer: event?.pointerId };
    surface.classList.add("dragging");
    if (event) surface.setPointerCapture(event.pointerId);
    hint(event ? t("table.zones") : t("table.moving"));
  }

  /** @param {Point} to */
  function move(to) {
    if (!drag) return;
    drag.at = onTable(to);
    trySend({ do: "drag", ...drag.at });
  }

  function release() {
    if (!drag) return;
    const at = onTable(drag.at);
    stop();
    const refusal = trySend({ do: "release", ...at });
    hint(refusal || restingHint, Boolean(refusal));
  }

  function stop() {
    drag = null;
    surface.classList.remove("dragging");
  }

  surface.onpointerdown = (event) => {
    const element = pieceOf(event);
    if (drag?.pointer !== undefined || event.button !== 0) return;
    release();
    if (element) grab(element, event);
  };
  surface.onpointermove = (event) => {
    const at = positionOf(event);
    if (drag?.pointer === event.pointerId) move({ x: at.x - drag.grip.x, y: at.y - drag.grip.y });
    if (event.timeStamp - pointedAt < 40 || (me()?.seat ?? -1) < 0) return;
    pointedAt = event.timeStamp;
    trySend({ do: "point", ...onTable(at) });
  };
  surface.onpointerup = surface.onpointercancel = (event) => drag?.pointer === event.pointerId && release();

  // A click with no pointer is Enter, Space, or a screen reader.
  surface.onclick = (event) => {
    const element = pieceOf(event);
    if (event.detail !== 0 || !element) return;
    if (drag) release();
    else grab(element);
  };
  surface.onkeydown = (event) => {
    const arrow = arrows[event.key];
    const element = pieceOf(event);
    if (event.key === "Escape") release();
    if (!arrow || !element) return;
    event.preventDefault();
    if (drag) {
      const step = Math.max(table.width / (event.shiftKey ? 250 : 50), 1);
      move({ x: drag.at.x + arrow.x * step, y: drag.at.y + arrow.y * step });
    } else {
      const order = all(".piece", surface);
      order.at((order.indexOf(element) + arrow.x + arrow.y) % order.length)?.focus();
    }
  };
  surface.addEventListener("focusin", (event) => {
    for (const element of all(".piece", surface)) element.tabIndex = element === event.target ? 0 : -1;
  });
  surface.addEventListener("focusout", () => drag?.pointer === undefined && release());
  addEventListener("blur", release);

  subscribe(() => {
    const { view } = state;
    if (drag && view?.dragging !== drag.piece) {
      // Another player got there first, and a notice says who.
      drag.element.animate({ opacity: [1, 0.2, 1] }, 500);
      stop();
      hint(restingHint);
    }
    const notice = view?.notices.findLast((n) => n.table);
    if (notice?.number === noticed) return;
    noticed = notice?.number;
    hint(notice?.text ?? restingHint, Boolean(notice));
  });
  hint(restingHint);
}
