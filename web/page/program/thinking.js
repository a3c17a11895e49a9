// Has a worker run the game's Think, so that the page goes on meanwhile.
import { boot } from "../base/store.js";

/** @type {WebAssembly.Module} */
let module;

/** It stays for the next question, unless it was stopped at its work. @type {Worker | null} */
let idle = null;

/** @param {WebAssembly.Module} compiled is the program */
export function thinkWith(compiled) {
  module = compiled;
}

function startWorker() {
  const worker = new Worker(new URL("../workers/thinker.js", import.meta.url));
  const absolute = (/** @type {string} */ url) => new URL(url, location.href).href;
  worker.postMessage({ module, exec: absolute(boot.exec), files: (boot.files ?? []).map(({ name, url }) => ({ name, url: absolute(url) })) });
  return worker;
}

/** @type {import("../types.js").Listener["think"]} */
export function think(question, reply) {
  /** @type {Worker} */
  let worker;
  try {
    worker = idle ?? startWorker();
  } catch {
    reply(null); // A sandboxed frame may not have one.
    return () => {};
  }
  idle = null;
  const stop = () => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
  };
  worker.onmessage = ({ data }) => {
    worker.onmessage = worker.onerror = null;
    idle = worker;
    reply(data);
  };
  worker.onerror = ({ message }) => {
    stop();
    reply(message || null); // One that was refused, or did not load, has no message.
  };
  worker.postMessage(question);
  return () => {
    if (worker !== idle) stop();
  };
}
