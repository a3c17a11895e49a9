// A client of the socket, as docs/signalling.md describes it.

const app = 0x48494e44, version = 2;
const ping = 0, pong = 1;

const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);
const toBase64 = (/** @type {Uint8Array} */ bytes) => btoa(String.fromCharCode(...bytes));
const fromBase64 = (/** @type {string} */ text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
const random = () => crypto.getRandomValues(new Uint8Array(16));

/** @param {Uint8Array<ArrayBuffer>} key @param {Uint8Array<ArrayBuffer>} message */
async function hmac(key, message) {
  // WebCrypto takes no empty key, and HMAC pads any with zeros.
  const imported = await crypto.subtle.importKey("raw", key.length ? key : new Uint8Array(1), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", imported, message));
}

/** @param {string} password @param {Uint8Array<ArrayBuffer>} salt @param {number} iterations */
async function pbkdf2(password, salt, iterations) {
  const imported = await crypto.subtle.importKey("raw", utf8(password), "PBKDF2", false, ["deriveBits"]);
  return new Uint8Array(await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt, iterations }, imported, 256));
}

/** Its message is a sentence for the user. */
export class Refusal extends Error {
  /** @param {{code: string, text: string, retry?: boolean}} refusal */
  constructor({ code, text, retry = false }) {
    super(text);
    this.code = code;
    this.retry = retry;
  }
}

const lost = { code: "unreachable", retry: true, text: "The server can't be reached. Check your network." };
const impostor = { code: "wrong-login", text: "The server could not prove that it knows your account. Check its address." };

/**
 * @param {string} purpose
 * @param {string} secret
 * @param {string} serverSalt
 */
async function prove(purpose, secret, serverSalt) {
  const salt = random();
  const proof = await hmac(utf8(secret), Uint8Array.of(...utf8(purpose), ...fromBase64(serverSalt), ...salt));
  return { salt: toBase64(salt), proof: toBase64(proof) };
}

/** Maps and normalizes a password as SASLprep does. */
const prepare = (/** @type {string} */ password) => password
  .replace(/\u1680/g, " ")
  .replace(/\u034f|[\u180b-\u180d]|[\ufe00-\ufe0f]|[\u00ad\u1806\u200b-\u200d\u2060\ufeff]/g, "")
  .normalize("NFKC");

export class Session {
  /** @type {WebSocket} */
  #socket;
  /** @type {((message: any) => void)[]} who waits for an answer, in order */
  #waiting = [];
  /** @type {Promise<never>} fails with the reason when the socket ends */
  ended;

  constructor() {
    const url = new URL("../ws", location.href);
    this.#socket = new WebSocket(url.href.replace(/^http/, "ws"));
    this.#socket.binaryType = "arraybuffer";
    this.ended = new Promise((_, fail) => {
      this.#socket.onclose = () => fail(new Refusal(lost));
      this.#socket.onmessage = ({ data }) => {
        if (typeof data !== "string") {
          if (new Uint8Array(data)[0] === ping) this.#socket.send(Uint8Array.of(pong));
          return;
        }
        const message = JSON.parse(data);
        if (message.error) fail(new Refusal(message.error));
        else this.#waiting.shift()?.(message);
      };
    });
    this.ended.catch(() => {}); // Nobody need be waiting.
  }

  close() {
    this.#socket.close();
  }

  /**
   * @param {object} message
   * @returns {Promise<any>}
   */
  #exchange(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
    return Promise.race([new Promise((answer) => this.#waiting.push(answer)), this.ended]);
  }

  /** @param {object} request */
  async ask(request) {
    const { reply } = await this.#exchange({ request });
    if (reply.refusal) throw new Refusal(reply.refusal);
    return reply;
  }

  /**
   * Passes the connection stage.
   * @param {string} secret
   */
  async connect(secret) {
    await Promise.race([new Promise((open) => { this.#socket.onopen = open; }), this.ended]);
    const { challenge } = await this.#exchange({ hello: { app, version } });
    if (challenge.policy.secret && secret === "") {
      throw new Refusal({ code: "secret-needed", text: "This server needs its secret too. Enter it, then log in." });
    }
    await this.#exchange({ answer: await prove("hindsight connect", challenge.policy.secret ? secret : "", challenge.salt) });
  }

  /**
   * Logs in by SCRAM-SHA-256, and returns the token that does so again.
   * @param {string} name
   * @param {string} password
   * @returns {Promise<string>}
   */
  async login(name, password) {
    const nonce = toBase64(random());
    const first = `n=${name.replaceAll("=", "=3D").replaceAll(",", "=2C")},r=${nonce}`;
    /** @type {{scram: string}} */
    const { scram: challenge } = await this.ask({ do: "login", scram: "n,," + first });
    const [nonces, salt, iterations] = challenge.split(",").map((field) => field.slice(2));
    if (!nonces.startsWith(nonce) || !(Number(iterations) >= 4096)) throw new Refusal(impostor);

    const salted = await pbkdf2(prepare(password), fromBase64(salt), Number(iterations));
    const final = "c=biws,r=" + nonces;
    const transcript = utf8([first, challenge, final].join(","));
    const clientKey = await hmac(salted, utf8("Client Key"));
    const storedKey = new Uint8Array(await crypto.subtle.digest("SHA-256", clientKey));
    const proof = (await hmac(storedKey, transcript)).map((b, i) => b ^ clientKey[i]);
    const { scram: signature, identity } = await this.ask({ do: "verify", scram: `${final},p=${toBase64(proof)}` });
    if (signature !== "v=" + toBase64(await hmac(await hmac(salted, utf8("Server Key")), transcript))) throw new Refusal(impostor);
    return identity.token;
  }

  /**
   * Passes the status challenge.
   * @param {string} secret
   */
  async elevate(secret) {
    const { salt } = await this.ask({ do: "elevate" });
    await this.ask({ do: "attest", answer: await prove("hindsight operate", secret, salt) });
  }
}
