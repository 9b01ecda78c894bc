// The page's own types. Those in `Daemon` are generated from the Python: see tools/page.

/** What may go inside an element. A string is text, and whatever is falsy is left out. */
type Content = Node | string | number | false | null | undefined | Content[];

/** The keys of a view that mean the same in every game. A paused game has only `actors`. */
interface View {
  actors: number[];
  difficulty?: string;
  players?: number;
  player?: number;
  winner?: number | null;
  can_undo?: boolean;
}

/** One game's updates, merged, and what the page remembers of them. */
interface Game<V = View> extends Omit<Daemon.GameState, "view"> {
  view: V;
  story: (Daemon.ToldEvent & { number: number })[];
  /** How many events of each name there have been. */
  counts: Record<string, number>;
}

/** The default export of a game's `page/game.js`. While the game is paused, nothing draws it. */
interface GamePage<G = Game> {
  /** The children of <main>: usually a board and a panel. */
  screen(game: G): Content;
  /** The picture on its tab. */
  emblem?(): Content;
  /** The text of "How to play". */
  rules?(game: G): Content;
  /** Without this, the game has no form for a new game. */
  setup?: SetupForm<G>;
  /** The sprite of each face of its dice, apart from numbers. */
  faces?: Record<string, string>;
  /** The events that clear the story. */
  beginnings?: string[];
  /** The events that the story leaves out. */
  untold?: string[];
  /** Whether the page should do nothing about this event but count it. */
  ignores?(event: Daemon.ToldEvent, game: G): boolean;
  /** What to call a part that has a fault. */
  partName?(part: string): string;
  /** The update has been merged into the game. */
  onUpdate?(game: G, update: Update): void;
}

/** The form gives the command `new VARIANT PLAYERS DIFFICULTY`. Bots can play `bot_variants`. */
interface SetupForm<G> {
  /** The ways to play that have no seats. */
  unseated?: string[];
  variantOf(game: G): string;
  /** The sprite of a player. */
  pawn(player: number): string;
  onStart?(variant: string): void;
}

type Update = Daemon.Update & Partial<Omit<Game, "story" | "counts">>;
type Message = Daemon.Hello | Daemon.FamilyChoices | Update | Daemon.Advice | Daemon.Rejection;

interface Ui {
  dialog: "setup" | "settings" | "rules" | "maker" | null;
  drag: { key?: string; far: boolean } | null;
  /** The one that was picked. */
  piece: string | number | null;
  hint: Daemon.Advice | null;
  /** It is a function so that it follows a change of language. */
  complaint: (() => string) | null;
}

interface State {
  /** Until this is true, `table`, `family` and `games` may be empty. */
  online: boolean;
  closedBecause: "crowded" | "lost" | null;
  table: Daemon.Hello;
  family: Daemon.FamilyChoices;
  games: Record<string, Game>;
  pages: Record<string, GamePage>;
  ui: Ui;
}
