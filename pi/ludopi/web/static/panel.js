// @ts-check
// What stands beside a board: what to do now, the dice, the buttons, the players and the story.

import { classes, h, icon, s } from "./dom.js";
import { ANYONE, askHint, command } from "./link.js";
import { isBot, shown, shownPage, state } from "./state.js";
import { nameOf, placeName, sentenceOf, t } from "./words.js";

// biome-ignore format: the places of the pips on a grid of three by three, for each face.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {object} parts
 * @param {string} parts.picture
 * @param {string} parts.headline
 * @param {string} [parts.advice]
 * @param {Content} [parts.dice]
 * @param {Content} [parts.buttons]
 * @param {Content} [parts.players]
 */
export function panel({ picture, headline, advice, dice = [], buttons, players }) {
  const { view } = shown();
  const complaint = view.winner ? null : state.ui.complaint;
  const prompt = h(
    "div",
    { class: "prompt" },
    icon(picture),
    h(
      "div",
      { role: "status" },
      h("h2", {}, headline),
      h("p", { class: classes("advice", complaint && "complaint") }, complaint?.() ?? advice),
    ),
    !view.winner && dice,
  );
  return h(
    "section",
    { class: "panel" },
    h("div", {}, prompt, h("div", { class: "buttons" }, buttons)),
    h("div", {}, players && h("ul", { class: "players" }, players), story()),
  );
}

export function story() {
  const lines = shown().story.map((event) =>
    h("li", { "data-key": event.number }, sentenceOf(event)),
  );
  return h("ol", { class: "story", role: "log" }, lines);
}

/** @param {{winner: number}} view */
export const winnerPrompt = ({ winner }) => ({
  picture: "trophy",
  headline: t("say.wins", { name: nameOf(winner) }),
});
export const rollAdvice = () => t(state.family.real_dice ? "say.enter_face" : "say.roll");

/**
 * `name` tells it from the others, in any language. `key` is its shortcut.
 * @param {{name: string, label?: string, picture?: Content, key?: string}
 *   & {main?: boolean, hinted?: boolean, pressed?: boolean}
 *   & {act: ((event: Event) => void) | null}} options
 */
export function button({
  name,
  label = t(`do.${name}`),
  picture,
  main,
  hinted,
  key,
  pressed,
  act,
}) {
  const attributes = {
    "data-key": name,
    "data-button": name,
    class: classes(main && "main", hinted && "hinted"),
    "aria-keyshortcuts": key,
    "aria-pressed": pressed === undefined ? null : String(pressed),
    disabled: !act,
    on: { click: act },
  };
  return h(
    "button",
    attributes,
    picture,
    label,
    key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase()),
  );
}

/**
 * It tumbles whenever `count` changes, even to the same face.
 * @param {string | number} face
 * @param {string} [count]
 */
export function die(face, count) {
  const pips = PIPS[Number(face)]?.map((at) =>
    s("circle", { cx: 27 + 23 * (at % 3), cy: 27 + 23 * Math.floor(at / 3), r: 9 }),
  );
  const sprite = shownPage().faces?.[face];
  const picture = sprite && s("use", { href: `#${sprite}`, x: 10, y: 10, width: 80, height: 80 });
  const label = pips ? String(face) : t(`faces.${face}`);
  const attributes = {
    class: classes("die", count && "rolled"),
    viewBox: "0 0 100 100",
    "data-key": `die ${count}`,
  };
  return s(
    "svg",
    { ...attributes, role: "img", "aria-label": label },
    s("rect", { x: 3, y: 3, width: 94, height: 94, rx: 20 }),
    pips ?? picture,
  );
}

/**
 * One button that rolls; or with real dice, one for each face.
 * @template {string | number} Face
 * @param {{name: string, key: string, picture: Content, faces: Face[], enabled: boolean}
 *   & {roll: () => void, enter: (face: Face) => void}} options
 */
export function dieButtons({ name, key, picture, faces, enabled, roll, enter }) {
  if (!state.family.real_dice)
    return button({ name, key, picture, main: true, act: enabled ? roll : null });
  return h(
    "div",
    { class: "faces", "data-key": name, role: "group", "aria-label": t("do.enter_face") },
    faces.map((face) =>
      button({
        name: `${name} ${face}`,
        label: "",
        picture: die(face),
        act: enabled ? () => enter(face) : null,
      }),
    ),
  );
}

/** @param {View} view */
export function undoButton(view) {
  return button({
    name: "undo",
    key: "u",
    act: view.can_undo ? () => command(ANYONE, "undo") : null,
  });
}

/**
 * @param {View} view
 * @param {number} player
 * @param {boolean} enabled
 */
export function hintButton(view, player, enabled) {
  return (
    view.difficulty !== "hard" &&
    button({ name: "hint", key: "h", act: enabled ? () => askHint(player) : null })
  );
}

/**
 * @param {number} player
 * @param {{picture: string, playing: boolean}} look
 * @param {Content[]} details
 */
export function playerRow(player, { picture, playing }, ...details) {
  return h(
    "li",
    { "data-key": player, class: classes(playing && "playing"), "aria-current": playing && "true" },
    icon(picture),
    h("span", { class: "name" }, nameOf(player)),
    isBot(player) && icon("robot", t(`seat.${state.family.bots[player - 1]}`)),
    h("span", { class: "details" }, details),
  );
}

/**
 * On a real table: the pieces that it waits for someone to move.
 * @param {Game} game
 */
export function choreAdvice({ chore }) {
  if (!chore || state.table.simulated) return null;
  if (chore.open.length === 1 && chore.close.length === 1) {
    return t("chore.move", { from: placeName(chore.open[0]), to: placeName(chore.close[0]) });
  }
  /** @type {(what: string, places: string[]) => Content} */
  const ask = (what, places) =>
    places.length && t(`chore.${what}`, { places: places.map(placeName).join(", ") });
  return [ask("take", chore.open), ask("put", chore.close)].filter(Boolean).join(" ");
}

/** @param {Game} game */
export function choreMarks({ chore, wishes }) {
  if (state.table.simulated) return [];
  /** @type {(look: string, d: string) => (at: string) => object} */
  const mark = (look, d) => (at) => ({
    at,
    look: `chore ${look}`,
    shapes: [s("circle", { r: 42 }), s("path", { d })],
  });
  return [
    ...[...(chore?.close ?? []), ...Object.values(wishes)].map(
      mark("put", "M0-22V22M-18 4 0 22 18 4"),
    ),
    ...(chore?.open ?? []).map(mark("take", "M0 22V-22M-18-4 0-22 18-4")),
  ];
}

/**
 * @param {Required<View>} view
 * @param {string} picture
 * @param {string} variant
 */
export function victory(view, picture, variant) {
  if (!view.winner) return null;
  const again = () => command(ANYONE, "new", variant, view.players, view.difficulty);
  return h(
    "div",
    { class: "victory", "data-key": "victory" },
    h("div", { class: "podium" }, icon(picture), icon("trophy")),
    h("h2", {}, winnerPrompt({ winner: view.winner }).headline),
    button({ name: "again", key: "r", main: true, act: again }),
  );
}
