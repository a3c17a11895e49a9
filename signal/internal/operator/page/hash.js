// SHA-256, HMAC and PBKDF2. A page on plain http has no crypto.subtle.

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) {
  if (primes.every((p) => n % p !== 0)) primes.push(n);
}

// FIPS 180-4 takes its constants from the fractions of the primes' roots.
const fraction = (/** @type {number} */ x) => (x % 1) * 2 ** 32;
const initial = Int32Array.from(primes.slice(0, 8), (p) => fraction(Math.sqrt(p)));
const constants = Int32Array.from(primes, (p) => fraction(Math.cbrt(p)));

const rotate = (/** @type {number} */ x, /** @type {number} */ n) => (x >>> n) | (x << (32 - n));

/**
 * Hashes the block in w's first 16 words. Its other 48 are scratch space.
 * @param {Int32Array} state
 * @param {Int32Array} w
 * @param {Int32Array} next receives the new state; it may be state or w
 */
function compress(state, w, next) {
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + w[i - 7] + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) + (rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10));
  }
  let a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
  for (let i = 0; i < 64; i++) {
    const t = (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + w[i]) | 0;
    const u = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = (d + t) | 0;
    d = c; c = b; b = a; a = (t + u) | 0;
  }
  next[0] = state[0] + a; next[1] = state[1] + b; next[2] = state[2] + c; next[3] = state[3] + d;
  next[4] = state[4] + e; next[5] = state[5] + f; next[6] = state[6] + g; next[7] = state[7] + h;
}

/** @param {ArrayLike<number>} bytes */
const toWords = (bytes) => Int32Array.from({ length: bytes.length / 4 },
  (_, i) => (bytes[4 * i] << 24) | (bytes[4 * i + 1] << 16) | (bytes[4 * i + 2] << 8) | bytes[4 * i + 3]);

/** @param {Int32Array} words */
const toBytes = (words) => Uint8Array.from({ length: words.length * 4 }, (_, i) => words[i >> 2] >>> (24 - 8 * (i & 3)));

/**
 * Returns the state after whole blocks.
 * @param {Int32Array} words
 */
function absorb(words) {
  const state = initial.slice(), w = new Int32Array(64);
  for (let at = 0; at < words.length; at += 16) {
    w.set(words.subarray(at, at + 16));
    compress(state, w, state);
  }
  return state;
}

/** @param {ArrayLike<number>} bytes */
export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const words = toWords(padded);
  words[words.length - 1] = bytes.length * 8;
  return toBytes(absorb(words));
}

/**
 * Returns HMAC's inner and outer blocks.
 * @param {Uint8Array} key
 */
function pads(key) {
  const block = new Uint8Array(64);
  block.set(key.length > 64 ? sha256(key) : key);
  return [block.map((b) => b ^ 0x36), block.map((b) => b ^ 0x5c)];
}

/**
 * @param {Uint8Array} key
 * @param {Iterable<number>} message
 */
export function hmac(key, message) {
  const [inner, outer] = pads(key);
  return sha256([...outer, ...sha256([...inner, ...message])]);
}

/**
 * Derives 32 bytes, and lets the page run meanwhile.
 * @param {Uint8Array} password
 * @param {Uint8Array} salt
 * @param {number} iterations
 */
export async function pbkdf2(password, salt, iterations) {
  const [inner, outer] = pads(password).map((pad) => absorb(toWords(pad)));
  const sum = toWords(hmac(password, [...salt, 0, 0, 0, 1]));
  // Each later hash is of a pad and a digest, so the rest of its last block is fixed.
  const w = new Int32Array(64);
  w.set(sum);
  w[8] = 1 << 31;
  w[15] = (64 + 32) * 8;
  for (let round = 1; round < iterations; round++) {
    compress(inner, w, w);
    compress(outer, w, w);
    for (let i = 0; i < 8; i++) sum[i] ^= w[i];
    if (round % 16384 === 0) await new Promise((resume) => setTimeout(resume));
  }
  return toBytes(sum);
}
