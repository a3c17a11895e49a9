// A worker that runs a second copy of the program, for the game's Think. Its first message has
// what it takes to start that, and each later one is a question.

/** @typedef {(question: Uint8Array) => Uint8Array | string | undefined} Answerer */

const ended = "its program ended; the browser's console may say why";

/** Ebitengine sets up its canvas as the program starts. This gives it a page that takes anything, and does nothing. */
function pretendPage() {
  /** @type {unknown} */
  const nothing = new Proxy(() => {}, { get: () => nothing, set: () => true, apply: () => nothing });
  const Document = class { get hidden() { return true; } };
  Object.assign(self, { window: self, document: nothing, Document, screen: { width: 1, height: 1 }, innerWidth: 1, innerHeight: 1, devicePixelRatio: 1 });
}

/**
 * @param {{module: WebAssembly.Module, exec: string, files: {name: string, url: string}[]}} program
 * @returns {Promise<Answerer>}
 */
async function start({ module, exec, files }) {
  pretendPage();
  importScripts(exec);
  const loaded = await Promise.all(files.map(async ({ name, url }) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    return { name, data: new Uint8Array(await response.arrayBuffer()) };
  }));
  const go = new self.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  return new Promise((serve, refused) => {
    Object.assign(self, { hindsightPage: { files: loaded, serve, refused } });
    go.run(instance).then(() => refused(new Error(ended)), refused);
  });
}

/** @type {Promise<Answerer> | undefined} */
let started;

/** A program that exits in a call returns nothing from it. @param {Answerer} answer @param {Uint8Array} question */
function ask(answer, question) {
  const reply = answer(question);
  if (reply === undefined) throw new Error(ended);
  postMessage(reply);
}

// An error here ends in the page's onerror, which starts a new worker for the next question.
addEventListener("message", ({ data }) => {
  if (started) started.then((answer) => ask(answer, data)).catch(reportError);
  else started = start(data);
});
