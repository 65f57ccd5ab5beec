// The types of a game exported by Hoyle. Moves, views, events and components are plain JSON, with
// the keys that Python and `hoyle engine` give them. Their text is text: escape it in a page.

/** Loads the export. A seating is loaded when it is first used, or by `prepare`. */
export function load(options?: {
  /** Gives a file's bytes by its name, if the files are not where the scripts expect them. */
  read?: (name: string) => Promise<ArrayBuffer | Uint8Array> | ArrayBuffer | Uint8Array;
  /** If false, as it is by default where `read` gives promises, every seating is loaded at once. */
  lazy?: boolean;
}): Promise<Rules>;

/** The viewer who sees everything. */
export const REFEREE: unique symbol;
/** A seat, `null` for a spectator, or the referee. */
export type Viewer = string | null | typeof REFEREE;
/** How many play, or their seats. */
export type Players = number | readonly string[];
/** A number, a flag, a thing by its name, or `null` for none. */
export type Value = number | boolean | string | null;
/** A card, seat, piece, place or route, with its table's columns. A card may have a `text`. */
export type Thing = { name: string; [column: string]: Value | Value[] };
/** How a game ended, or `null` until then. Only one that is "won" has winners. */
export type Result = "won" | "drawn" | "lost" | "scored" | null;
/** What is set into a sentence, by placeholder. Nothing in it is hidden from its reader. */
export type Values = Record<string, Value | Value[]>;
/** A sentence, with its stable key and its values. */
export type Said = { text: string; key: string; values: Values };

export interface Rules {
  readonly name: string;
  readonly title: string;
  /** The code of the language that it was exported in. */
  readonly language: string;
  readonly variants: string[];
  readonly settings: Record<string, Value>;
  /** The numbers of players that were exported, ascending. */
  readonly players: number[];
  /** The seats of each exported seating. */
  readonly seatings: string[][];
  /** Loads a seating ahead of its first use, which would otherwise block while it does so. */
  prepare(players?: Players): Promise<void>;
  /** By default the fewest play, and the seed is random. With "manual", the caller plays chance. */
  newGame(options?: {
    players?: Players;
    seed?: number | bigint;
    chance?: "auto" | "manual";
  }): Game;
  /** Opens what `dumps` gave, here or in Python, for the same rule texts and settings. */
  restore(text: string): Game;
  /** The game at the position that `snapshot` gave, here or in Python. It has no past. */
  resume(snapshot: string): Game;
  components(players?: Players): Components;
}

/** Whoever holds a game is its referee. `seat` is optional where only one is to move. */
export interface Game {
  readonly seats: string[];
  /** The seats that owe a decision, or `["chance"]`, or none once the game is over. */
  readonly toMove: string[];
  readonly over: boolean;
  readonly result: Result;
  readonly winners: string[];
  /** Each seat's score, which may count what is hidden. */
  readonly scores: Record<string, number>;
  readonly resigned: string[];
  /** How many moves have been played, with one for each `resign` or `end`. */
  readonly movesMade: number;
  legalMoves(seat?: string): Move[];
  /** The legal move that some text means. If there is none, it throws `IllegalMove`. */
  parseMove(move: Move | string, seat?: string): Move;
  /** `null` if `play` would accept the move, and otherwise what it would throw. */
  whyNot(move: Move | string, seat?: string): IllegalMove | null;
  /** Makes a move, and gives what followed as the mover saw it. If it throws, nothing changes. */
  play(move: Move | string, seat?: string): GameEvent[];
  /** Takes a seat out, at any moment. The others play on, unless only one side is left. */
  resign(seat: string): GameEvent[];
  /** Stops the game, as on a time-out. With no winners it is drawn. Everybody is told the reason. */
  end(winners: Iterable<string>, reason?: string): GameEvent[];
  /** The first of the events that `play` would give: those that the mover can be sure of. */
  preview(move: Move | string, seat?: string): GameEvent[];
  /** The position as a viewer sees it, who is by default a spectator. */
  view(viewer?: Viewer): View;
  /** Every event so far, but for the first `since`. */
  history(viewer?: Viewer, options?: { since?: number }): GameEvent[];
  /** The events of the latest move, or else of the set-up. */
  lastEvents(viewer?: Viewer): GameEvent[];
  /**
   * A good move, found by search from only what the seat has seen. By default it tries 1,000
   * `playouts` with the `seed` 0, so that the same game gets the same answer.
   */
  suggest(seat?: string, options?: { playouts?: number; seed?: number | bigint }): Move;
  /** An independent game with the same past. Its chance falls alike, unless given a seed. */
  copy(options?: { seed?: number | bigint }): Game;
  /** The referee's undo of the latest move, with the chance that followed it. */
  undo(): Move;
  /**
   * Whether the latest move is the seat's own, and neither chance nor a secret came of it. Where a
   * host allows it `freely`, the seat need only have made a move.
   */
  canTakeBack(seat: string, options?: { freely?: boolean }): boolean;
  /** Undoes the seat's latest move and all that followed it, or else throws `IllegalMove`. */
  takeBack(seat: string, options?: { freely?: boolean }): Move;
  /** The position without its past, as short text for `resume`. It holds every secret. */
  snapshot(): string;
  /** The game as JSON text. It holds every secret, and the seed. */
  dumps(): string;
}

export interface Move {
  seat: string;
  action: string;
  /** Text that `play` accepts. */
  text: string;
  /** A few words for a button or a menu. */
  label: string;
  /** The label's stable key, unless it is only the action and its arguments. */
  label_key?: string;
  description: string;
  args: Argument[];
  /** The odds of a move by chance, such as "1/52". */
  probability?: string;
}

export interface Argument {
  name: string;
  value: Value;
  sort: "card" | "seat" | "piece" | "place" | "route" | "link" | "thing" | "number" | "flag";
  /** If the value is a card's position, the zone that it counts in, such as `hand`. */
  zone?: string;
}

export interface View {
  seat: string | null;
  to_move: string[];
  over: boolean;
  result: Result;
  winners: string[];
  resigned: string[];
  /** `null` until the game is over. */
  scores: Record<string, number> | null;
  /** What the viewer is asked, if it is to move. */
  prompt: Prompt | null;
  zones: Record<string, Zone>;
  pieces: Record<string, Record<string, Value>>;
  vars: Record<string, Value>;
  /** The value of each figure that the viewer sees, keyed like `vars`. */
  shown: Record<string, Value>;
  /** Those of them that have a label, which one that is `false` or `null` does not. */
  figures: Record<string, Figure>;
}

export interface Prompt {
  /** All that the seat should be told. `key` and `values` are those of the question in it. */
  text: string;
  key: string;
  values: Record<string, Value>;
  /** The action that this choice is part of. */
  action: string | null;
  /** The seat whose move or turn it is, if that is another. */
  asked_by: string | null;
  /** The zone that is chosen from. */
  zone: string | null;
  /** How many cards are wanted. */
  wanted: { least: number; most: number | null } | null;
  sum: { column: string; needed: number; reached: number } | null;
  only_pass: boolean;
  /** The actions on offer, with their sentences. */
  actions: Record<string, string>;
  picked: Thing[];
}

export interface Figure {
  name: string;
  subject: string | null;
  about: "seat" | "piece" | "place" | null;
  text: string;
  key: string;
  values: Record<string, Value>;
}

export interface Zone {
  count: number;
  /** Those that the viewer sees, from the bottom up if the zone is ordered. */
  cards: Thing[];
  /** If it is ordered or its copies have state, an entry for each position, from the bottom up. */
  copies?: { card: string | null; face_up: boolean; vars: Record<string, Value> }[];
}

/**
 * Something that happened. A field that the viewer did not see is left out.
 * `story` says whether a player should be told of it.
 */
export type GameEvent = Said & { rule: string; story: boolean } & (
  | { kind: "move"; seat: string; action: string; args: Record<string, Value> }
  | {
      kind: "card";
      from: string;
      to: string;
      card?: string;
      from_position?: number;
      to_position?: number;
      face_down?: boolean;
    }
  | { kind: "cards"; from: string; to: string; count: number; cards?: string[] }
  | { kind: "piece"; piece: string; from: string | null; to: string | null; path?: Value[] }
  | { kind: "set"; var: string; value?: Value; piece?: string; zone?: string; position?: number }
  | { kind: "roll"; value?: Value }
  | { kind: "show"; zone: string; cards?: Value[]; position?: number }
  | { kind: "shuffle"; zone: string }
  | { kind: "flip"; zone: string; card?: string; face_down: boolean; position?: number }
  | { kind: "say" }
  | { kind: "reveal"; var: string; value: Value; piece?: string }
  | { kind: "hide"; var?: string; piece?: string; zone?: string }
  | { kind: "turn" | "out" | "back"; seat: string }
  | { kind: "end"; winners: string[] }
);

export interface Components {
  title: string;
  seats: Thing[];
  teams: string[][];
  cards: Record<string, Thing[]>;
  zones: {
    name: string;
    /** The seats that always see it. Others may join them in play. */
    seen_by: string[];
    public: boolean;
    /** These two are there if its views have `copies`. */
    ordered?: boolean;
    top_seen_by?: string[];
  }[];
  pieces: Thing[];
  /** The sentence of each table, zone, variable and shape that has one, by its name. */
  texts: Record<string, string>;
  /** The variables that are dice. */
  dice: string[];
  /** The words for each name that has no parts, such as a column's, and for each action. */
  words: { names: Record<string, string>; actions: Record<string, string> };
  board: {
    surface: string;
    /** The variables of places that hold seats or pieces, with all that each can hold. */
    standing: { name: string; values: Thing[] }[];
    shapes: {
      form: "ring" | "line" | "grid" | "hex" | "place" | "places";
      /** For a grid, the names of its columns from the left, and of its rows from the bottom. */
      columns?: string[];
      rows?: string[];
      name: string;
      places: string[];
    }[];
    places: Thing[];
    positions: Record<string, [x: number, y: number]>;
    links: [from: string, to: string][];
    /** The rows of the tables of links. Each joins two places both ways. */
    named_links: Link[];
    /** The variables of links that hold seats or pieces, each with all that it can hold. */
    claims: { name: string; values: Thing[] }[];
    picture: Picture;
    routes: Route[];
  };
  /** An entry for the name of each thing, zone and variable, but for routes that are their own words. */
  names: Record<string, NameParts>;
}

/** All that it takes to draw a board, besides its positions and a view. Paths are as in SVG. */
export interface Picture {
  outlines: Record<string, string>;
  spots: Record<string, { figure: string; seat?: string; dark?: boolean; stack?: Point; name_at?: Point }>;
  labels: { text: string; at: Point }[];
  strokes: { path: string; seat: string | null }[];
  lanes: [from: string, to: string][];
  tracks: Record<string, { ends: [Point, Point]; dashes: string }>;
  variables: Record<string, { at: string; role: "piece" | "count" | "note"; seat: string | null; letter: string }>;
  signs: Record<string, { seat: string | null; letter: string; symbol: string }>;
  key: string;
  dice: Record<string, Point>;
}
export type Point = [x: number, y: number];

export interface Link {
  name: string;
  table: string;
  from: string;
  to: string;
  columns: Record<string, Value | Value[]>;
}

/** A way along the links, or a line of a grid. `places` has both ends. */
export type Route = Thing & { start: string; end: string; places: string[]; length: number };

/** `pawn.red.2` has the base "pawn", the owner "red", the indexes [2] and the words "red's pawn 2". */
export interface NameParts {
  base: string;
  /** The first index, if that is a seat. */
  owner: string | null;
  /** The other indexes: numbers, and things by name. */
  indexes: (string | number)[];
  words: string;
}

export class HoyleError extends Error {}
/** A call asks for a seat or a seating that the export does not have. */
export class UsageError extends HoyleError {}
/** A save or a snapshot is cut short, altered, or of other rules. */
export class SaveError extends HoyleError {}
/** A move is refused. `message` is for the player. */
export class IllegalMove extends HoyleError {
  rule: string;
  /** The rule's file and line. */
  where: string;
  /** The stable key of the message. */
  key: string;
  values: Values;
}
/** A rule went wrong in play, as by dividing by zero. */
export class PlayFault extends HoyleError {
  problems: { file: string; line: number; column: number; message: string; hint: string }[];
}
