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
 * Attributes named "--x" are CSS variables, and functions are listeners.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | EventListener>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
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
 * Rebuilds an element's children when their data has changed. The focus stays
 * on the child with the same data-key.
 * @param {Element} parent
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function redraw(parent, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...present(build()));
  if (focused) all("[data-key]", parent).find((child) => child.dataset.key === focused)?.focus();
}

/** @param {HTMLFormElement} form @param {(fields: Record<string, string>, button: string) => void} submit */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    submit(fields, event.submitter?.getAttribute("value") ?? "");
  });
}

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
