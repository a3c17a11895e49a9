// Downloads and starts the Go program, and keeps it running.
/** @import {Errand, Program} from "../types.js" */
import { loadScript } from "../base/dom.js";
import { toast } from "../base/popups.js";
import { boot, state, subscribe, update } from "../base/store.js";
import { language, t, translated } from "../base/words.js";
import { loadRecords, storeRecord } from "./records.js";
import { think, thinkWith } from "./thinking.js";

/** That of wasm/internal/page/bridge_js.go. */
const bridgeVersion = 3;

/** @type {(program: Program) => void} */
let attached;

/** Resolves once the program runs. If it never does, state.failure says why. @type {Promise<Program>} */
export const running = new Promise((resolve) => (attached = resolve));

/**
 * @param {() => void} adoptCanvas called once the program has made its canvas
 * @param {() => void} onChange called when the room's view may differ
 * @param {(request: Errand) => void} onRequest called with what one of the game's own screens asks for
 */
export async function startProgram(adoptCanvas, onChange, onRequest) {
  if (!boot.wasm) return;

  // Nothing here calls back into Go before Go has returned.
  window.hindsightPage = {
    attach(program) {
      if (program.version !== bridgeVersion) {
        return fail("load-failed", t("failure.releases"));
      }
      adoptCanvas();
      queueMicrotask(() => {
        update({ program, about: JSON.parse(program.about(), inOwnLanguage) });
        attached(program);
      });
    },
    refused: (text) => fail("load-failed", t("failure.mistake", { detail: text.replace(/\.?$/, ".") })),
    changed: () => queueMicrotask(onChange),
    trouble: (trouble) => update({ trouble }),
    remark: (text) => queueMicrotask(() => toast(text)),
    language,
    say: (key, args) => t(key, JSON.parse(args)),
    translate: translated,
    typing: (typing) => update({ typing }),
    requested: (text) => queueMicrotask(() => onRequest(JSON.parse(text))),
    loadRecords,
    storeRecord,
    think,
    files: [],
  };

  startMetronome();

  let run;
  try {
    const [module, files] = await Promise.all([compile(), Promise.all((boot.files ?? []).map(loadFile)), loadScript(boot.exec)]);
    window.hindsightPage.files = files;
    thinkWith(module);
    const go = new window.Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    run = () => go.run(instance);
  } catch (error) {
    fail("load-failed", typeof WebAssembly === "undefined"
      ? t("failure.no-wasm")
      : t("failure.download", { detail: error instanceof Error ? error.message : String(error) }));
    return;
  }
  await run().catch(reportError);
  if (state.failure?.code === "load-failed") return;
  fail("crashed", `${state.trouble || t("failure.crashed")} ${t("failure.carry-on")}`);
}

/** Translates the texts among what the game says of itself. @param {string} field @param {unknown} value @returns {unknown} */
function inOwnLanguage(field, value) {
  if (field === "options" && Array.isArray(value)) return value.map((option) => inOwnLanguage("label", option));
  return typeof value === "string" && ["title", "label", "description"].includes(field) ? translated(value) : value;
}

/** @param {string} code @param {string} text */
function fail(code, text) {
  update({ program: null, failure: { code, text } });
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/** @param {{name: string, url: string}} file */
async function loadFile({ name, url }) {
  const response = await download(url);
  const [, data] = await Promise.all([showProgress(response.clone()), response.arrayBuffer()]);
  return { name, data: new Uint8Array(data) };
}

async function compile() {
  let response = await download(boot.wasm);
  if (boot.wasm.endsWith(".gz")) response = await unpack(response);
  // The compiler gets the response itself, which lets the browser cache the code.
  const [, module] = await Promise.all([showProgress(response.clone()), WebAssembly.compileStreaming(response)]);
  return module;
}

/**
 * A static site has the program gzipped. Some hosts have the browser undo that,
 * and some don't.
 * @param {Response} response
 */
async function unpack(response) {
  const peek = bodyOf(response.clone()).getReader();
  const gzipped = (await peek.read()).value?.[0] === 0x1f;
  peek.cancel().catch(() => {});
  const body = gzipped ? bodyOf(response).pipeThrough(new DecompressionStream("gzip")) : bodyOf(response);
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

/** @param {Response} response */
const bodyOf = (response) => response.body ?? new ReadableStream();

let bytesLoaded = 0;

/** @param {Response} response */
async function showProgress(response) {
  const reader = bodyOf(response).getReader();
  for (let chunk; !(chunk = await reader.read()).done; ) {
    bytesLoaded += chunk.value.length;
    const progress = Math.floor((50 * bytesLoaded) / boot.bytes) / 50;
    if (progress !== state.progress) update({ progress });
  }
}

/** Keeps the program's clock running while the tab is hidden. */
function startMetronome() {
  try {
    const worker = new Worker(new URL("../workers/metronome.js", import.meta.url));
    worker.onmessage = () => state.program?.wake();
    let period = 0;
    const adjust = () => {
      const needed = document.hidden && (state.view || state.entering) ? 8 : 0;
      if (needed !== period) worker.postMessage((period = needed));
    };
    document.addEventListener("visibilitychange", adjust);
    subscribe(adjust);
  } catch {
    // Without a worker a hidden tab falls behind, and catches up when shown.
  }
}
