// Panic Cafard's screen.

import { board, spotsOf, sprite } from "../board.js";
import { classes, h, icon } from "../dom.js";
import { command, move, press } from "../link.js";
import * as ui from "../panel.js";
import { isBot, mayAct, seats, state } from "../state.js";
import { nameOf, placeName, t } from "../words.js";

const START_ANGLE = 90;
const PIVOT_REACH = 38;
const TRAPS_TO_WIN = 5;
const SQUARE = /^kitchen\.[a-f][1-6]$/;

const reed = (square) => `kitchen.${square}`;
const servo = (utensil) => `kitchen.servo.${utensil}`;

export function kitchen(game) {
  const { view } = game;
  const scene = {
    name: "kitchen",
    under: [...goals(view), ...ui.choreMarks(game)],
    props: cutlery(game),
    pieces: [bug(game)],
    targets: state.table.simulated && mayAct(view.player) && view.begun ? [...squares(game), ...pivots(view)] : shownMoves(view),
    over: ui.victory(view, `player-${view.winner}`, view.variant),
  };
  return [board(scene), ui.panel({ ...prompt(game), dice: dice(game), buttons: buttons(view), players: players(view) })];
}

/** Whether a hint would have something to show on the board. */
export const wantsHint = (view) => mayAct(view.player) && Boolean(view.face) && !view.spent && !view.astray;

function goals(view) {
  if (view.winner) return [];
  const { places } = state.table.games.cafard;
  const flag = (place, player) => ({ at: reed(places[place]), look: "goal", shapes: sprite(`player-${player}`, 36) });
  return view.variant === "hunt" ? view.menus.map(([trap], at) => flag(trap, at + 1)) : [flag(view.wants, view.player)];
}

function cutlery({ view, outputs, angles }) {
  return Object.entries(state.table.games.cafard.utensils).map(([name, { kind, lies }]) => {
    // A released servo stays where it was last driven, which for one that waits is not its aim.
    const resting = view.turning.includes(name) ? (angles[servo(name)] ?? START_ANGLE) : view.angles[name];
    const turn = (angles[servo(name)] = outputs[servo(name)] ?? resting) - START_ANGLE + (lies === "vertical" ? 90 : 0);
    return { key: name, at: servo(name), look: "utensil", turn, shapes: sprite(kind, 180, 40) };
  });
}

function bug({ view, outputs }) {
  const look = classes("bug", outputs["kitchen.motor"] && "shivering", !view.bug && view.lift && "lifted");
  const movable = state.table.simulated && mayAct(view.player) && view.begun && view.variant !== "hunt";
  return { key: "bug", sprite: "bug", at: reed(view.bug ?? view.square), size: 84, look, movable };
}

function squares({ view, closed }) {
  if (view.variant === "hunt") return [];
  const off = closed.filter((name) => SQUARE.test(name));
  return Object.keys(spotsOf("kitchen")).filter((name) => SQUARE.test(name)).map((at) => ({
    ...marked(view, at),
    isStep: true,
    act: () => move(view.player, off, [at]),
  }));
}

function marked(view, at) {
  const cost = view.reach[placeName(at)];
  return { at, ...(cost && { look: classes("step", hinted("carry", at)), text: String(cost), label: t("aim.square", { place: placeName(at), cost }) }) };
}

function pivots(view) {
  return Object.keys(view.angles).map((name) => ({
    ...pivot(view, name),
    within: PIVOT_REACH,
    act: () => press(view.player, `kitchen.button.${name}`),
  }));
}

function pivot(view, name) {
  const look = view.turnable.includes(name) ? classes("pivot", hinted("turn", name)) : undefined;
  // On a real table, the number tells which button to press.
  const text = look && (state.table.simulated ? "↻" : name.slice(1));
  return { at: servo(name), look, text, label: t("aim.utensil", { number: name.slice(1) }) };
}

/** What may be done, by the real pieces or by a bot. */
function shownMoves(view) {
  if (isBot(view.player)) return [];
  return [...Object.keys(view.reach).map((square) => marked(view, reed(square))), ...view.turnable.map((name) => pivot(view, name))];
}

const hinted = (verb, word) => state.ui.hint?.verb === verb && state.ui.hint.words[0] === word && "hinted";
const isBestToStop = () => state.ui.hint && !["carry", "turn"].includes(state.ui.hint.verb);

const isChefsGo = (view) => view.next_die === "chef" && view.spent && !view.last_roll;

function prompt(game) {
  const { view } = game;
  if (view.winner) return ui.winnerPrompt(view);
  if (view.variant === "simultaneous" && isBot(view.player) && mayAct(view.chef) && !game.wishes[view.player] && !view.lift) {
    return { picture: `player-${view.chef}`, headline: t("say.chef", { name: nameOf(view.chef) }), advice: t("kitchen.keep_rolling") };
  }
  const player = isChefsGo(view) ? view.chef : view.player;
  const headline = t(isChefsGo(view) ? "say.chef" : "say.turn", { name: nameOf(player) });
  return { picture: `player-${player}`, headline, advice: advice(game, player) };
}

function advice({ view, wishes }, player) {
  if (view.lift_unseen) return t("kitchen.lift_unseen", { number: view.lift.slice(1) });
  if (view.lift) return t("kitchen.lift");
  if (view.astray) return t("kitchen.astray", { place: view.square });
  if (view.home) return t("kitchen.home");
  if (wishes[player]) return t("kitchen.carry", { name: nameOf(player), place: placeName(wishes[player]) });
  if (isBot(player)) return t("say.thinking");
  if (isChefsGo(view)) return t("kitchen.roll_chef");
  if (view.spent) return ui.rollAdvice();
  if (isBestToStop()) return t("kitchen.best_done");
  const steps = view.steps && t(view.steps > 1 ? "kitchen.steps" : "kitchen.step", { steps: view.steps });
  const turn = view.may_turn && t("kitchen.turn", { utensil: t(`faces.${view.face}`) });
  return [steps, turn].filter(Boolean).join(" ");
}

function dice({ view, counts }) {
  return [view.face && ui.die(view.face, `roll ${counts.roll}`), view.chef_face && ui.die(view.chef_face, `chef ${counts.chef}`)];
}

function buttons(view) {
  if (view.winner) return [];
  const die = (name, player, enabled) => ui.dieButtons({
    name,
    key: name[0],
    picture: icon(name === "chef" ? "chef" : "any"),
    faces: view.faces[name],
    enabled: enabled && mayAct(player) && view.due.includes(name),
    roll: () => (state.table.simulated ? press(player, `kitchen.button.${name}`) : command(player, name)),
    enter: (face) => command(player, name, face),
  });
  const racing = view.variant === "simultaneous";
  const mayStop = mayAct(view.player) && !view.spent && !view.astray;
  return [
    // "Done" never takes a die's place: a double tap must not cost a roll.
    !isChefsGo(view) && die("roll", view.player, racing || view.spent),
    (racing || isChefsGo(view)) && die("chef", view.chef, true),
    !racing && ui.button({ name: "done", key: "d", hinted: isBestToStop(), act: mayStop ? () => command(view.player, "done") : null }),
    view.variant !== "hunt" && ui.undoButton(view),
    ui.hintButton(view, view.player, wantsHint(view)),
  ];
}

function players(view) {
  return seats(view.players).map((player) => {
    const [menu, score] = [view.menus[player - 1], view.scores[player - 1]];
    const counting = view.variant === "simultaneous" && player === view.chef;
    return ui.playerRow(player, { picture: `player-${player}`, playing: player === view.player },
      counting && h("span", { class: "count" }, icon("chef", t("faces.chef")), `${view.chef_count}/${view.chef_limit}`),
      view.variant === "hunt"
        ? h("span", { class: "count" }, icon(menu[0], t(`places.${menu[0]}`)), `${score}/${TRAPS_TO_WIN}`)
        : [...menu, "hole"].map((course, at) => dish(course, at - score - (view.winner === player))),
    );
  });
}

/** `wait` is how many courses come before it: below 0, it is eaten. */
function dish(course, wait) {
  const look = wait < 0 ? "eaten" : wait === 0 ? "next" : "later";
  return h("span", { class: `dish ${look}` }, icon(course, t(`kitchen.${look}`, { food: t(`places.${course}`) })));
}
