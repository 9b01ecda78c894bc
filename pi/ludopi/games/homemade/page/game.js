// @ts-check
// The page of any homemade game: its board, its parts, its story and its rules.

import { board } from "../board.js";
import { classes, h, s } from "../dom.js";
import { ANYONE, move } from "../link.js";
import { story } from "../panel.js";
import { state } from "../state.js";
import { lookUp, t, titleOf } from "../words.js";
import { about, GAME, labelOf, labelWithState, tap, tray } from "./parts.js";

/** @type {GamePage} */
export default { screen, emblem, rules, partName: labelOf };

/** @param {Game} game */
function screen(game) {
  const hasBoard = "board" in about().pictures;
  const written =
    lookUp("rules") && h("div", { class: "leaflet" }, h("h3", {}, t("dialogs.rules")), rules());
  return [
    hasBoard ? squares(game) : tray(game),
    h("section", { class: "homemade" }, hasBoard && tray(game), storyCard(game), written),
  ];
}

/** Its initial tells it from other homemade games, on a tab too narrow for a title. */
function emblem() {
  const [initial] = GAME.toUpperCase();
  const badge = [s("circle", { cx: 50, cy: 50, r: 44 }), s("text", { x: 50, y: 70 }, initial)];
  return s("svg", { class: "icon initial", viewBox: "0 0 100 100", "aria-hidden": "true" }, badge);
}

function rules() {
  const text = t(lookUp("rules") ? "rules" : "homemade.no_rules");
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => h("p", {}, paragraph));
}

/** @param {Game} game */
function storyCard(game) {
  const { complaint } = state.ui;
  const welcome =
    game.story.length === 0 && t(state.table.simulated ? "homemade.tap" : "homemade.watch");
  const advice = complaint?.() ?? welcome;
  return h(
    "div",
    { class: "story-card" },
    h("h2", {}, emblem(), titleOf(GAME)),
    h(
      "div",
      {},
      story(),
      h("p", { class: classes("advice", complaint && "complaint"), role: "status" }, advice),
    ),
  );
}

/**
 * On the simulator, a tap puts a piece on or takes it off, and a drag moves it.
 * @param {Game} game
 */
function squares({ closed, faults }) {
  const { simulated } = state.table;
  const all = Object.entries(about().squares);
  const pieces = all
    .filter(([, name]) => closed.includes(name))
    .map(([at, name]) => ({ key: name, sprite: "counter", at, size: 76, movable: simulated }));
  const warnings = all
    .filter(([, name]) => name in faults)
    .map(([at]) => ({ at, look: "warning", shapes: s("text", { x: 34, y: -22 }, "⚠") }));
  const targets = all.map(([at, name]) => ({
    at,
    look: "tappable",
    label: labelWithState(name, closed.includes(name)),
    act(/** @type {string | undefined} */ dragged) {
      if (!dragged) tap(name);
      else if (!closed.includes(name)) move(ANYONE, [dragged], [name]);
    },
  }));
  return board({ name: "board", under: warnings, pieces, targets: simulated ? targets : [] });
}
