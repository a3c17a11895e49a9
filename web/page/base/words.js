// The player's language, and the catalogue of all that they read in it. Its format is that of internal/words.
import { all, h, loadScript } from "./dom.js";
import { saved } from "./storage.js";
import { boot, query } from "./store.js";

/** A choice outranks the ?lang that it was made under. */
const choiceKey = `language ${query.get("lang") ?? ""}`;

/** Returns a tag's language and its likely script, which tell zh-TW from zh-CN. @param {string} tag */
function writing(tag) {
  try {
    const locale = new Intl.Locale(tag).maximize();
    return `${locale.language}-${locale.script ?? ""}`;
  } catch {
    return ""; // ?lang can be any text.
  }
}

/** Returns the language for a tag, or else one that differs only in its region, or else in its script too. @param {string | null} wanted */
function offered(wanted) {
  const tag = (wanted ?? "").trim().replace("_", "-").toLowerCase();
  const alike = (/** @type {(tag: string) => string} */ part) => boot.languages.find((one) => part(one.tag) === part(tag));
  return alike((text) => text.toLowerCase()) ?? alike(writing) ?? alike((text) => text.split("-")[0]);
}

const [chosen] = [saved.get(choiceKey), query.get("lang"), ...navigator.languages, "en"].flatMap((tag) => offered(tag) ?? []);

export const language = chosen.tag;

await loadScript(chosen.url);
const catalogue = new Map(Object.entries(window.hindsightWords));

const rightToLeft = catalogue.get("language.direction") === "rtl";
const plurals = new Intl.PluralRules(language);

/** @param {string[]} items @param {"conjunction" | "disjunction"} [type] */
export const listOf = (items, type = "conjunction") => new Intl.ListFormat(language, { type }).format(items);

/** @param {number} ms since 1970 */
export const dateOf = (ms) => new Date(ms).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/** Keeps text that runs the other way from reordering the sentence around it. @param {string} text */
export const isolated = (text) => (text && (rightToLeft || /[\u0590-\u08ff\u202a-\u202e]/.test(text)) ? `\u2068${text}\u2069` : text);

/** @param {string} key @param {Record<string, string | number | string[]>} [args] */
export function t(key, args = {}) {
  const entry = catalogue.get(key) ?? key;
  const form = typeof entry === "string" ? entry : (entry[`=${String(args.n)}`] ?? entry[plurals.select(Number(args.n))] ?? entry.other);
  return form.replace(/\{(\w+)\}/g, (_, name) => {
    const value = args[name] ?? "";
    return typeof value === "number" ? String(value) : typeof value === "string" ? isolated(value) : listOf(value.map(isolated));
  });
}

/** The game's own texts that have a part that varies, as in "Fell in wave {n}". */
const patterns = [...catalogue.keys()].filter((key) => key.includes("{")).map((key) => ({
  key,
  shape: new RegExp(`^${key.replace(/[.*+?^$(){}|[\]\\]/g, "\\$&").replace(/\\\{([A-Za-z]\w*)\\\}/g, "(?<$1>.+)")}$`),
}));

/** Returns a text of the game's own, as the game has translated it. @param {string} text */
export function translated(text) {
  if (catalogue.has(text)) return t(text);
  const pattern = patterns.find(({ shape }) => shape.test(text));
  return pattern ? t(pattern.key, pattern.shape.exec(text)?.groups) : text;
}

/** In index.html, a key in braces stands for its sentence. */
function fillIn() {
  const fill = (/** @type {Node} */ node) => {
    const key = /^\{([a-z]+\.[a-z-]+)\}$/.exec(node.nodeValue ?? "")?.[1];
    if (key) node.nodeValue = t(key);
  };
  for (const element of all("body *")) [...element.attributes, ...element.childNodes].forEach(fill);
}

/** The page starts again, and gets its seat back. @param {string} tag */
function choose(tag) {
  const url = new URL(location.href);
  url.searchParams.set("lang", tag);
  if (saved.set(choiceKey, tag)) location.reload();
  else location.replace(url);
}

export function setUpWords() {
  Object.assign(document.documentElement, { lang: language, dir: rightToLeft ? "rtl" : "ltr" });
  fillIn();
  for (const select of /** @type {HTMLSelectElement[]} */ (all(".language"))) {
    select.append(...boot.languages.map(({ tag, name }) => h("option", { value: tag, lang: tag, selected: tag === language }, name)));
    select.onchange = () => choose(select.value);
  }
}
