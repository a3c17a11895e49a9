// The JSON that only /dev takes from Go.

/** Its twin is in wasm/internal/timeline. */
export interface Frame {
  number: number;
  lead: number;
  again: number;
  mispredicted: number[] | null;
  events: Record<"Kind" | "Seat" | "X" | "Y" | "Value", number>[] | null;
  commands: string[] | null;
}

/** Its twin is in wasm/internal/statetree. */
export interface TreeNode {
  name: string;
  value: string;
  opens: boolean;
}

/** An entry of a desync report. */
export interface Desync {
  player: string;
  firstFrame: number;
  fields: { field: string; got: string; want: string }[] | null;
}
