// Shows a state as a tree. What is open stays open from frame to frame, and what changed stands out.
/** @import {TreeNode} from "./types.js" */
import { byId, h } from "../page/base/dom.js";

/** The paths, as JSON, of the nodes that are open. @type {Set<string>} */
const open = new Set();

/** The value that each path was last shown with. @type {Map<string, string>} */
let shown = new Map();

/** @param {(path: string[]) => TreeNode[]} below */
export function drawTree(below) {
  const before = shown;
  shown = new Map();
  /** @param {string[]} parent @returns {HTMLElement[]} */
  const level = (parent) => below(parent).map(({ name, value, opens }) => {
    const path = [...parent, name];
    const key = JSON.stringify(path);
    const changed = before.has(key) && before.get(key) !== value;
    shown.set(key, value);
    const line = [h("b", {}, name), " ", h("span", { class: changed ? "changed" : "" }, value)];
    if (!opens) return h("div", { class: "leaf" }, ...line);

    const children = h("div", {}, ...(open.has(key) ? level(path) : []));
    const node = h("details", { open: open.has(key) }, h("summary", {}, ...line), children);
    node.ontoggle = () => {
      if (node.open && !children.firstChild) children.append(...level(path));
      if (node.open) open.add(key);
      else open.delete(key);
    };
    return node;
  });
  byId("tree").replaceChildren(...level([]));
}
