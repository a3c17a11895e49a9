// Types for <hindsight-game>, which embed.js defines.

export type Phase = "loading" | "home" | "lobby" | "playing" | "paused" | "results" | "error";

/** A member's state in numbers. Later releases may add fields, here and in events. */
export interface Status {
  phase: Phase;
  room: string;
  /** -1 for a spectator. */
  seat: number;
  players: number;
  admin: boolean;
  /** A hash of the agreed lobby data. */
  setup: string;
  frame: number;
  confirmed: number;
  rollbacks: number;
  rollbackFrames: number;
  stalls: number;
  inputDelay: number;
  desyncs: number;
  resyncs: number;
  malformed: number;
  peers: Peer[];
  /** Frame number to checksum, for the last 32 confirmed multiples of 60. */
  checksums: Record<string, string>;
}

/** The link to another member. */
export interface Peer {
  id: number;
  name: string;
  seat: number;
  rttMs: number;
  loss: number;
  route: "direct" | "turn" | "relay";
}

export interface Joined {
  room: string;
  /** The link to give to friends. */
  invite: string;
  seat: number;
}

export interface MatchStart {
  room: string;
  seat: number;
  /** In seat order. */
  players: { name: string }[];
}

export interface MatchEnd {
  room: string;
  seat: number;
  /** Tells the matches of a room apart. */
  match: number;
  frames: number;
  checksum: string;
  /** The players agreed to stop before the rules ended the match. */
  stopped: boolean;
  /** The last player won because the others had left for good. */
  forfeit: boolean;
  /** The match went on from a save. */
  continued: boolean;
  /** The players won or lost together. */
  cooperative: boolean;
  /** The game's own words for the result, or "". */
  headline: string;
  /** In seat order. Nobody has won in a draw, or in a cooperative game that was lost. */
  players: { name: string; won: boolean; score: number; team: string }[];
}

/** One page of the game's public rooms. Those that can be joined come first. */
export interface RoomList {
  rooms: PublicRoom[];
  pages: number;
}

export interface PublicRoom {
  /** Its code, for join(). */
  room: string;
  /** Its admin's name. */
  admin: string;
  /** Computer players count too. */
  players: number;
  free: number;
  playing: boolean;
  /** A newcomer gets a seat now. */
  canJoin: boolean;
  /** A newcomer gets in at all. */
  canWatch: boolean;
  /** About the round trip to its admin, by way of the server. */
  pingMs: number;
}

export interface Problem {
  /** A stable name for the cause, such as "no-room". */
  code: string;
  /** The cause and the next step, in words fit for a player. */
  text: string;
}

/** Its promises reject with an Error that has the `code` of a Problem. */
export interface HindsightGameElement extends HTMLElement {
  /** Enters the room with that code or link. With no argument, creates one. */
  join(room?: string): Promise<Joined>;
  /** Gives up the seat and goes to the home screen. */
  leave(): Promise<void>;
  status(): Promise<Status>;
  /** Reads a page of the public rooms, counted from 0. */
  publicRooms(page?: number): Promise<RoomList>;
}

declare global {
  interface HTMLElementTagNameMap {
    "hindsight-game": HindsightGameElement;
  }
  interface GlobalEventHandlersEventMap {
    "hindsight-join": CustomEvent<Joined>;
    "hindsight-leave": CustomEvent<{ room: string }>;
    "hindsight-start": CustomEvent<MatchStart>;
    "hindsight-end": CustomEvent<MatchEnd>;
    /** The game needs a fresh token in the attribute `token`. */
    "hindsight-token": CustomEvent<null>;
    "hindsight-error": CustomEvent<Problem>;
  }
}
