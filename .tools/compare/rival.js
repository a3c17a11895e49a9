// Two players of npm's rollback-netcode, for netcode/netsim/compare_test.go, which has
// the clock and the network. Each line of input is a player's tick, and gets one line back.
// The argument is a JSON object of settings that differ from the library's defaults.
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import { createSession, SessionState } from "rollback-netcode";

/** @import { Game, TransportAdapter } from "rollback-netcode" */
/**
 * Bytes are in base64.
 * @typedef {{ data: string, reliable: boolean }} Message
 * @typedef {{ seat: number, received: string[] | null, input: string }} Tick
 */

// Every packet has its sender's ID, so these are as short as can be.
const ids = ["a", "b"];

/** A game whose state depends on every input. @returns {Game} */
function tally() {
  const sum = new Uint32Array(1);
  return {
    serialize: () => new Uint8Array(sum.slice().buffer),
    deserialize: (data) => new Uint8Array(sum.buffer).set(data),
    step(inputs) {
      for (const id of [...inputs.keys()].sort()) {
        for (const byte of inputs.get(id) ?? []) sum[0] = Math.imul(sum[0], 31) + byte;
      }
    },
    hash: () => sum[0],
  };
}

/** @param {number} seat */
function player(seat) {
  const other = ids[1 - seat];
  /** @type {Message[]} */
  const sent = [];
  /** @type {TransportAdapter} */
  const transport = {
    localPeerId: ids[seat],
    connectedPeers: new Set([other]),
    onMessage: null,
    onConnect: null,
    onDisconnect: null,
    // The link is open from start to end.
    async connect() {},
    disconnect() {},
    disconnectAll() {},
    send: (_, data, reliable) => transport.broadcast(data, reliable),
    broadcast: (data, reliable) => sent.push({ data: Buffer.from(data).toString("base64"), reliable }),
  };
  const session = createSession({ game: tally(), transport, config: JSON.parse(process.argv[2]) });
  /** @type {string[]} */
  const problems = [];
  session.on("desync", (frame) => problems.push(`a desync at frame ${frame}`));
  session.on("error", (error) => problems.push(error.message));

  /** @param {Tick} tick */
  function run({ received, input }) {
    for (const data of received ?? []) transport.onMessage?.(other, new Uint8Array(Buffer.from(data, "base64")));
    if (session.isHost && session.state === SessionState.Lobby && session.players.size === ids.length) session.start();
    const { rollbackTicks = 0 } = session.tick(Buffer.from(input, "base64"));
    return { frame: session.currentTick, rollback: rollbackTicks, sent: sent.splice(0), problems: problems.splice(0) };
  }
  return { session, run };
}

const players = [player(0), player(1)];
await players[1].session.joinRoom(await players[0].session.createRoom(), ids[0]);
for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Tick} */
  const tick = JSON.parse(line);
  console.log(JSON.stringify(players[tick.seat].run(tick)));
}
