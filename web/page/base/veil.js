// Where strangers' pages share this one's storage, nothing there may lead into a room. They don't
// know its code, so that is never stored, and serves as the key to what is.
import { boot } from "./store.js";

const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** Stands for a room in storage. It is far too short to give the code away. @param {string} room */
export function tagOf(room) {
  if (!boot.sharedOrigin) return room;
  return String([...room].reduce((sum, symbol) => (sum * 31 + symbol.charCodeAt(0)) % 4093, 0));
}

/**
 * Shifts each digit of a token by a symbol of the code. Any code gives some token, so only the server can tell which is right.
 * @param {string} token
 * @param {string} room
 * @param {1 | -1} way
 */
function shift(token, room, way) {
  if (!boot.sharedOrigin) return token;
  const key = room.replaceAll("-", "");
  return [...token].map((digit, i) => digits[(digits.indexOf(digit) + way * parseInt(key[i % key.length], 36)) & 31]).join("");
}

/** @param {string} token @param {string} room */
export const veil = (token, room) => shift(token, room, 1);

/** @param {string} token @param {string} room */
export const unveil = (token, room) => shift(token, room, -1);
