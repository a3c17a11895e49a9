// Draws a QR code (ISO/IEC 18004) in byte mode at error correction level L, up to
// version 13: 425 bytes. A library would cost every player ten times the download.

/** For each version from 1: codewords in all, blocks, and correction codewords a block. */
const versions = [
  [26, 1, 7], [44, 1, 10], [70, 1, 15], [100, 1, 20], [134, 1, 26], [172, 2, 18], [196, 2, 20],
  [242, 2, 24], [292, 2, 30], [346, 4, 18], [404, 4, 20], [466, 4, 24], [532, 4, 26],
];

/** @type {((x: number, y: number) => boolean)[]} */
const masks = [(x, y) => (x + y) % 2 === 0, (_, y) => y % 2 === 0, (x) => x % 3 === 0, (x, y) => (x + y) % 3 === 0];

/** Returns an SVG document, or "" if the text is too long. @param {string} text */
export function qrCode(text) {
  const bytes = new TextEncoder().encode(text);
  const version = 1 + versions.findIndex(([total, blocks, extra], i) => bytes.length + (i < 9 ? 2 : 3) <= total - blocks * extra);
  if (version === 0) return "";
  const bits = codewords(bytes, version).map((word) => binary(word, 8)).join("");
  const rows = masks.map((_, mask) => layOut(bits, version, mask)).reduce((a, b) => (penalty(b) < penalty(a) ? b : a));
  const path = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x + 4} ${y + 4}h1v1h-1z` : ""))).join("");
  const side = rows.length + 8;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${side} ${side}" shape-rendering="crispEdges">` +
    `<path fill="#fff" d="M0 0h${side}v${side}H0z"/><path d="${path}"/></svg>`;
}

/** @param {number} value @param {number} width */
const binary = (value, width) => value.toString(2).padStart(width, "0");

/** Pads the data, splits it into blocks, and interleaves those and their correction. @param {Uint8Array} bytes @param {number} version */
function codewords(bytes, version) {
  const [total, count, extra] = versions[version - 1];
  const capacity = total - count * extra;
  const bits = `0100${binary(bytes.length, version < 10 ? 8 : 16)}${[...bytes].map((byte) => binary(byte, 8)).join("")}0000`;
  const data = (bits.match(/.{8}/g) ?? []).map((word) => parseInt(word, 2));
  for (let i = 0; data.length < capacity; i++) data.push(i % 2 ? 0x11 : 0xec);

  const blocks = Array.from({ length: count }, (_, i) => data.splice(0, Math.floor(data.length / (count - i))));
  /** @param {number[][]} lists */
  const interleave = (lists) => lists[count - 1].flatMap((_, i) => lists.flatMap((list) => list.slice(i, i + 1)));
  return [...interleave(blocks), ...interleave(blocks.map((block) => reedSolomon(block, extra)))];
}

/** Multiplies in GF(256). @param {number} a @param {number} b */
function times(a, b) {
  let product = 0;
  for (; b > 0; b >>= 1, a = (a << 1) ^ (a & 0x80 ? 0x11d : 0)) if (b & 1) product ^= a;
  return product;
}

/** @param {number[]} data @param {number} degree */
function reedSolomon(data, degree) {
  let generator = [1];
  for (let i = 0, root = 1; i < degree; i++, root = times(root, 2)) {
    const previous = generator;
    generator = [...previous, 0].map((term, j) => term ^ times(previous[j - 1] ?? 0, root));
  }
  const rest = [...data, ...Array(degree).fill(0)];
  for (let i = 0; i < data.length; i++) {
    const factor = rest[i];
    generator.forEach((term, j) => (rest[i + j] ^= times(term, factor)));
  }
  return rest.slice(data.length);
}

/** Appends the BCH check bits of a generator polynomial. @param {number} value @param {number} generator */
function withCheck(value, generator) {
  const degree = 31 - Math.clz32(generator);
  let rest = value;
  for (let i = 0; i < degree; i++) rest = (rest << 1) ^ ((rest >> (degree - 1)) * generator);
  return (value << degree) | rest;
}

/** The modules that carry no data. The rest are left undefined. @param {number} version @param {number} mask */
function patterns(version, mask) {
  const size = 17 + 4 * version;
  /** @type {(boolean | undefined)[][]} */
  const rows = Array.from({ length: size }, () => Array(size).fill(undefined));
  /** @param {number} cx @param {number} cy @param {number[]} rings which are dark, from the middle out */
  const target = (cx, cy, rings) => rows.forEach((row, y) => row.forEach((_, x) => {
    const ring = Math.max(Math.abs(x - cx), Math.abs(y - cy));
    if (ring < rings.length) row[x] = rings[ring] === 1;
  }));

  for (const [x, y] of [[3, 3], [size - 4, 3], [3, size - 4]]) target(x, y, [1, 1, 0, 1, 0]);
  const centres = version < 7 ? [size - 7] : [6, (size - 1) / 2, size - 7];
  for (const y of centres) for (const x of centres) if (version > 1 && rows[y][x] === undefined) target(x, y, [1, 0, 1]);
  for (let i = 8; i < size - 8; i++) rows[6][i] = rows[i][6] = i % 2 === 0;

  const format = withCheck(0b01000 | mask, 0x537) ^ 0x5412;
  for (let i = 0; i < 15; i++) {
    const dark = Boolean((format >> i) & 1);
    rows[i < 6 ? i : i < 8 ? i + 1 : size - 15 + i][8] = dark;
    rows[8][i < 8 ? size - 1 - i : i === 8 ? 7 : 14 - i] = dark;
  }
  rows[size - 8][8] = true;
  for (let i = 0; i < 18 && version >= 7; i++) {
    const [a, b] = [size - 11 + (i % 3), Math.floor(i / 3)];
    rows[a][b] = rows[b][a] = Boolean((withCheck(version, 0x1f25) >> i) & 1);
  }
  return rows;
}

/** Snakes the bits through the free modules, two columns at a time. @param {string} bits @param {number} version @param {number} mask */
function layOut(bits, version, mask) {
  const rows = patterns(version, mask);
  const size = rows.length;
  let next = 0;
  for (let right = size - 1, up = true; right > 0; right -= right === 8 ? 3 : 2, up = !up) {
    for (let step = 0; step < size; step++) {
      const y = up ? size - 1 - step : step;
      for (const x of [right, right - 1]) rows[y][x] ??= (bits[next++] === "1") !== masks[mask](x, y);
    }
  }
  return rows;
}

/** Scores long runs and false finder patterns, which make a code hard to scan. @param {(boolean | undefined)[][]} rows */
function penalty(rows) {
  const lines = [...rows, ...rows.map((_, x) => rows.map((row) => row[x]))].map((line) => line.map(Number).join("")).join(" ");
  const runs = (lines.match(/0{5,}|1{5,}/g) ?? []).reduce((sum, run) => sum + run.length - 2, 0);
  return runs + 40 * (lines.match(/00001011101|10111010000/g)?.length ?? 0);
}
