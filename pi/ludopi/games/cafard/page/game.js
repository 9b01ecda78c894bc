// @ts-check
// Panic Cafard, as the page finds it.

import { numberedRules } from "../dialogs.js";
import { icon } from "../dom.js";
import { askHint } from "../link.js";
import { state } from "../state.js";
import { kitchen, wantsHint } from "./kitchen.js";

/**
 * `angles` are those at which the servos were last drawn.
 * @type {GamePage<Game<Daemon.KitchenView> & {angles?: Record<string, number>}>}
 */
export default {
  screen: kitchen,
  emblem: () => icon("bug"),
  rules: ({ view }) => numberedRules(view.variant),
  setup: {
    variantOf: ({ view }) => view.variant,
    pawn: (player) => `player-${player}`,
  },
  faces: { knife: "face-knife", fork: "face-fork", spoon: "face-spoon", any: "any", chef: "chef" },
  beginnings: ["dealt"],
  untold: ["dealt", "won"],
  onUpdate(game, update) {
    game.angles ??= {};
    const { view } = game;
    const isNewOnShow = update.view && update.game === state.family.game;
    if (isNewOnShow && view.difficulty === "easy" && wantsHint(view)) askHint(view.player);
  },
};
