// @ts-check
// Alarme, as the page finds it.

import { numberedRules } from "../dialogs.js";
import { icon } from "../dom.js";
import { state } from "../state.js";
import { bank, tidyBank } from "./bank.js";
import { city } from "./city.js";

// With a referee, these are told better by it, or by the board.
const NO_NEWS = ["hid", "caught", "chase", "returned", "moved"];

/** @typedef {Daemon.BankView | Daemon.CityView} AlarmeView */
/** @typedef {Daemon.ToldEvent & {square?: string}} AlarmeEvent */

/**
 * `rung` is the square that set off the siren.
 * @type {GamePage<Game<AlarmeView> & {rung?: string | null}>}
 */
export default {
  screen: (game) => (game.view.mode === "refereed" ? city(game) : bank(game)),
  emblem: () => icon("burglar-1"),
  rules: ({ view }) => numberedRules(view.mode),
  setup: {
    unseated: ["table"],
    variantOf: ({ view }) => view.mode,
    pawn: (player) => `burglar-${player}`,
    onStart(variant) {
      // Another game may have had the bank until now.
      const closed = Object.values(state.games).flatMap((game) => game.closed);
      if (variant === "table" && state.table.simulated) tidyBank(closed);
    },
  },
  beginnings: ["armed"],
  untold: ["won"],
  ignores: ({ event }, { view }) => view.mode === "refereed" && NO_NEWS.includes(event),
  onUpdate(game, { events }) {
    /** @type {AlarmeEvent | undefined} */
    const alarm = events.findLast(({ event }) => event === "alarm");
    game.rung = alarm?.square ?? (game.view.siren ? game.rung : null);
  },
};
