// Small helpers for building and updating the document.

/**
 * Finds an element that index.html is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/** @param {string} selector @param {ParentNode} [root] */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Builds an element. Strings among the children become text, never markup.
 * Attributes named "--x" are CSS variables, and onclick and onchange take functions.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | EventListener>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== false || name.startsWith("aria-")) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @param {string} tag @param {Record<string, string>} attributes @param {...Node} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} name */
export const icon = (name) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

/** @param {Element} button @param {string} name */
export function setIcon(button, name) {
  const use = button.querySelector("use");
  if (use && use.getAttribute("href") !== `#i-${name}`) use.setAttribute("href", `#i-${name}`);
}

/** An SVG document shown as an image can run no script. @param {string} source */
export const imageURL = (source) => `data:image/svg+xml,${encodeURIComponent(source)}`;

/** Shows a game's picture of something, or else its initial. @param {{label: string, picture: string}} thing */
export function picture({ label, picture: source }) {
  if (!source) return h("span", { class: "picture initial", "aria-hidden": true }, [...label][0]);
  return h("img", { class: "picture", src: imageURL(source), alt: "", draggable: "false" });
}

/** Sets text only if it differs, so that screen readers don't repeat it. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLElement} element @param {unknown} shown */
export function show(element, shown) {
  element.toggleAttribute("hidden", !shown);
}

/** @param {Element} button @param {boolean} pressed */
export function setPressed(button, pressed) {
  if (button.ariaPressed !== String(pressed)) button.setAttribute("aria-pressed", String(pressed));
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Brings an element's children up to date when their data has changed. Those that stay are changed in
 * place, so that a click, the focus, the caret and the scroll position outlast it. A child that can move
 * among its siblings needs a data-key.
 * @param {Element} parent
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function redraw(parent, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  patchChildren(parent, present(build()).map((child) => (typeof child === "string" ? new Text(child) : child)));
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element && node.getAttribute("data-key")) || "";

/** @param {Node} parent @param {Node[]} wanted */
function patchChildren(parent, wanted) {
  const old = [...parent.childNodes];
  for (const node of wanted) {
    const at = old.findIndex((other) => other.nodeName === node.nodeName && keyOf(other) === keyOf(node));
    if (at < 0 || (at > 0 && !keyOf(node))) {
      parent.insertBefore(node, old[0] ?? null);
      continue;
    }
    for (const skipped of old.splice(0, at)) skipped.remove();
    patch(old.splice(0, 1)[0], node);
  }
  for (const left of old) left.remove();
}

/** @param {Node} node @param {Node} model */
function patch(node, model) {
  if (!(node instanceof Element && model instanceof Element)) {
    node.nodeValue = model.nodeValue;
    return;
  }
  const value = Reflect.get(model, "value");
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const text = model.getAttribute(name);
    if (text === null) node.removeAttribute(name);
    else if (name === "style") Reflect.set(node, name, text); // The page's policy forbids the attribute.
    else if (text !== node.getAttribute(name)) node.setAttribute(name, text);
  }
  for (const handler of ["onclick", "onchange"]) Reflect.set(node, handler, Reflect.get(model, handler));
  patchChildren(node, [...model.childNodes]);
  if (node.matches("select, input:not(:focus)")) Reflect.set(node, "value", value);
}

/** @param {HTMLFormElement} form @param {(fields: Record<string, string>, button: string) => void} submit */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    submit(fields, event.submitter?.getAttribute("value") ?? "");
  });
}

/** @param {string} src */
export function loadScript(src) {
  return new Promise((resolve, reject) => {
    document.head.append(Object.assign(h("script", { src }), { onload: resolve, onerror: () => reject(new Error(src)) }));
  });
}

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
