// The JSON that crosses between the page and Go. The Go types document the
// fields: netcode.Lobby, netcode/ui, web's boot, wasm/internal/input, and wasm/play's bridge.
import type { MatchEnd, Phase, Problem, Status } from "../embed.js";

export type { Peer, Phase, Problem, PublicRoom, RoomList, Status } from "../embed.js";

export interface Boot {
  title: string;
  description: string;
  languages: { tag: string; name: string; url: string }[];
  edition: string;
  wasm: string;
  exec: string;
  files: { name: string; url: string }[] | null;
  bytes: number;
  publicURL: string;
  lanURL: string;
  server: string;
  watch: boolean;
  sharedOrigin: boolean;
}

export interface About {
  id: string;
  title: string;
  minPlayers: number;
  maxPlayers: number;
  tickRate: number;
  dropIn?: boolean;
  computer: boolean;
  saves: boolean;
  progress: boolean;
  /** Those that the game draws itself. */
  screens: string[];
  sound: boolean;
  controls: Control[];
  lobby: { settings: Setting[] | null; choices: Choice[] | null; table: Table | null };
}

export interface Control {
  kind: "button" | "trigger" | "stick" | "pointer";
  label: string;
  touch: boolean;
  digital: boolean;
  parts: Part[];
}

export interface Part {
  id: string;
  label: string;
  keys: string[] | null;
  gamepad: string[] | null;
}

export interface Choice {
  label: string;
  description: string;
  options: Option[];
  max: number;
  budget: number;
}

export interface Setting {
  label: string;
  options: string[];
}

export interface Option {
  label: string;
  description: string;
  picture: string;
  cost: number;
  stats: { label: string; rating: number }[] | null;
}

export interface Point {
  x: number;
  y: number;
}

export interface Table {
  width: number;
  height: number;
  kinds: { label: string; picture: string; radius: number }[] | null;
  reserved: (Point & { label: string; radius: number })[] | null;
  deck: Point & { count: number };
}

export interface View {
  phase: Phase;
  room: string;
  me: number;
  members: Member[];
  online: boolean;
  locked: boolean;
  public: boolean;
  canPublish: boolean;
  reserved: boolean;
  waiting: string;
  wantsToPlay: boolean;
  choosing: boolean;
  requeue: boolean;
  progress: number;
  warning: string;
  saved: Saved | null;
  canSave: boolean;
  saveID: string;
  otherProgressAtMs: number;
  progressUnsent: boolean;
  settings: number[];
  pieces: Piece[];
  pointers: (Point & { member: number })[];
  dragging: number;
  chat: { number: number; member: number; name: string; text: string; old: boolean }[];
  notices: { number: number; text: string; table: boolean }[];
  noChat: boolean;
  chatUnsent: number;
  pause: { text: string; canResume: boolean; canStop: boolean; starting: boolean; seconds: number } | null;
  outcome: Outcome | null;
  verdict: string;
  ruling: { replayID: string; rating: number; ratingChange: number } | null;
  resultsUnsent: number;
  fixedDelay: number;
  hasReplay: boolean;
  hasReport: boolean;
  problem: Problem | null;
}

export interface Saved {
  id: string;
  frame: number;
  names: string[];
}

/** A saved match in the browser's storage. */
export interface StoredSave extends Saved {
  key: string;
  game: string;
  /** When, in milliseconds. */
  at: number;
  /** It came from a file, and is not listed. */
  opened: boolean;
  data: Blob;
}

export interface Member {
  id: number;
  local?: number;
  name: string;
  account: boolean;
  seat: number;
  admin: boolean;
  computer: boolean;
  ready: boolean;
  interrupted: boolean;
  away: boolean;
  competes: boolean;
  muted: boolean;
  wins: number;
  choices: number[][] | null;
  wantsStop: boolean;
  wantsSeat: number;
}

export interface Piece extends Point {
  id: number;
  kind: number;
  holder: number;
}

export interface Outcome extends Omit<MatchEnd, "room" | "seat" | "players" | "forfeit" | "continued" | "cooperative" | "headline"> {
  continued?: boolean;
  forfeit?: boolean;
  cooperative?: boolean;
  headline?: string;
  players: { member: number; local?: number; name: string; won: boolean; score: number; team?: string }[];
}

export interface Command extends Partial<Point> {
  do:
    | "ready" | "unready" | "set" | "choose" | "sit" | "say" | "quickMatch" | "results" | "takeSeat" | "chooseProgress"
    | "mute" | "unmute" | "report" | "idle" | "addLocal" | "removeLocal" | "grab" | "drag" | "release" | "point"
    | "pause" | "resume" | "stop" | "swap" | "decline" | "delay" | "rematch" | "lobby"
    | "computers" | "removeComputer" | "lock" | "publish" | "kick" | "resync" | "abort";
  index?: number;
  value?: number;
  picks?: number[];
  text?: string;
  local?: number;
}

/** What one of the game's own screens asks for: an errand, or with none a command. */
export interface Errand {
  errand: "" | "create" | "join" | "quick" | "solo" | "continue" | "copy" | "leave";
  text: string;
  command: Command;
}

export type RecordKind = "report" | "progress";

/** What the players at this machine hold, the first player first, and what the others could. */
export interface Couch {
  places: Place[];
  choices: { device: number; label: string }[];
}

export interface Place {
  local: number;
  /** From 0 up for a gamepad. */
  device: number;
  half: "" | "left" | "right";
  keys: Record<string, string[] | null> | null;
}

export interface Playback {
  first: number;
  frame: number;
  /** What the rules know that frame by. */
  number: number;
  frames: number;
  paused: boolean;
  truncated: boolean;
  speed: number;
  problem: string;
  verdict: string;
  seated?: { seat: number; name: string }[] | null;
}

export interface Account {
  name: string;
  token: string;
}

export interface Policy {
  guests: boolean;
  registration: boolean;
  relayOnly: boolean;
}

export interface History {
  wins: number;
  losses: number;
  draws: number;
  matches: PastMatch[];
}

export interface PastMatch {
  ended: number;
  fate: "won" | "lost" | "drawn" | "stopped" | "left" | "disputed" | "practice";
  allies: string[] | null;
  opponents: string[] | null;
  replay: string;
  change: number | null;
}

export interface Ladder {
  ratings: Rungs;
  scores: Rungs;
}

export interface Rungs {
  players: number;
  top: Rung[] | null;
  own: Rung | null;
}

export interface Rung {
  place: number;
  name: string;
  value: number;
  matches?: number;
  replay?: string;
}

/**
 * What the Go program offers. Go's own types cross as JSON text. A method that
 * can be refused returns the reason, or "". Promises reject with a Problem.
 * Methods for a room or a replay return null when there is none.
 */
export interface Program {
  version: number;
  about(): string;
  parseCode(text: string): { code: string; problem: string };
  /** Resolves to the token that takes the seat back. */
  join(request: object): Promise<string>;
  /** Resolves to the number of results that the server has yet to hear of. */
  leave(keepSeat: boolean): Promise<number>;
  sendReports(request: object): Promise<number>;
  loadProgress(request: object): Promise<void>;
  describeSave(data: Uint8Array): string;
  present(front: { screen: string; name: string; invite: string; saves: Saved[] }): void;
  type(text: string): void;
  account(request: object): Promise<{ policy: Policy; account: (Account & { subject: string; room: string }) | null; history?: string }>;

  send(command: string): string | null;
  view(): string | null;
  status(): string | null;
  frameTime(): number | null;
  degrade(lagMs: number, loss: number): void;
  degraded(): boolean | null;
  corrupt(): void;
  wake(): void;
  replay(): Uint8Array<ArrayBuffer> | null;
  save(): Uint8Array<ArrayBuffer> | null;
  report(): Uint8Array<ArrayBuffer> | null;
  trace(): Uint8Array<ArrayBuffer> | null;

  watch(replay: Uint8Array): string;
  playback(): string | null;
  pause(paused: boolean): void;
  speed(factor: number): void;
  seek(frame: number): void;
  unwatch(): void;

  /** Takes how far each part is worked, from 0 to 1. */
  touch(parts: Record<string, number>): void;
  mute(muted: boolean): void;

  rooms(request: object): Promise<string>;
  ladder(request: object): Promise<string>;
  rename(name: string): Promise<void>;
  rebind(codes: Record<string, Record<string, string[]>>): void;
  couch(hasKeyboard: boolean): string;
  hand(local: number, device: number): void;
  /** Makes this one of the players of /dev, to whom the others apply. Call it before join. */
  develop(): void;
  steer(byHand: boolean): void;
  timeline(since: number): string;
  /** Gives one level of the replay's state. */
  inspect(path: string[]): string;
  cost(): string;
}

/** What the page offers to the Go program. */
export interface Listener {
  attach(program: Program): void;
  /** In place of attach: the game can't work. */
  refused(reason: string): void;
  /** The view may differ. */
  changed(): void;
  trouble(text: string): void;
  /** Something that needs saying only once. */
  remark(text: string): void;
  language: string;
  /** Takes its arguments as JSON. */
  say(key: string, args: string): string;
  translate(text: string): string;
  /** The game takes text, or no longer. */
  typing(wanted: boolean): void;
  /** Takes an Errand as JSON. */
  requested(request: string): void;
  loadRecords(kind: RecordKind): string[];
  /** An empty text forgets the record. It reports whether the browser took that. */
  storeRecord(kind: RecordKind, name: string, text: string): boolean;
  /** The reply is an answer, why there is none, or null if no worker may be had. It returns what abandons the question. */
  think(question: Uint8Array, reply: (answer: Uint8Array | string | null) => void): () => void;
  /** For package files, which takes them away. */
  files: { name: string; data: Uint8Array }[];
}

declare global {
  /** In a worker. */
  function importScripts(url: string): void;
  interface Navigator {
    audioSession?: { type: string };
    keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
  }
  interface Window {
    hindsight: { status(): Status };
    hindsightPage: Listener;
    hindsightWords: Record<string, string | Record<string, string>>;
    /** What a frame of /dev offers its parent. */
    hindsightPlayer?: Pick<typeof import("./base/store.js"), "state" | "status" | "subscribe" | "update"> &
      Pick<typeof import("./room/room.js"), "enter" | "leave" | "trySend"> & { running: Promise<Program> };
    /** Defined by wasm_exec.js. */
    Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  }
}
