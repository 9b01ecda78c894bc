// @ts-check
// The form for a new game: which one, who plays, and how hard it is.

import { h, icon } from "./dom.js";
import { choice } from "./fields.js";
import { emblemOf } from "./games.js";
import { ANYONE, choose, command } from "./link.js";
import { button } from "./panel.js";
import { redraw, seats, setUi, state } from "./state.js";
import { t, titleOf } from "./words.js";

const LONGEST_NAME = 20;

/** @type {ReturnType<typeof lineupOf> & Pick<Daemon.FamilyChoices, "names" | "bots">} */
let draft;

export function openSetup() {
  const { game, names, bots } = state.family;
  draft = { ...lineupOf(game), names: [...names], bots: [...bots] };
  setUi({ dialog: "setup" });
}

/** @param {string} game */
const variantsOf = (game) => [
  ...state.table.games[game].bot_variants,
  ...(state.pages[game].setup?.unseated ?? []),
];

/** @param {string} name */
function lineupOf(name) {
  const game = state.games[name];
  const inPlay = !state.family.new && !game.paused && state.pages[name].setup?.variantOf(game);
  const { players = 2, difficulty = "normal" } = game.view;
  return { game: name, variant: inPlay || variantsOf(name)[0], players, difficulty };
}

export function setup() {
  const games = Object.keys(state.table.games);
  const form = state.pages[draft.game].setup;
  return h(
    "form",
    { on: { submit: start } },
    games.length > 1 && field("game", games, titleOf, emblemOf),
    form && gameFields(form),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "main", "data-button": "start" }, t("do.start")),
      form && !state.family.new && button({ name: "keep", act: keep }),
    ),
  );
}

/** @param {SetupForm<Game>} form */
function gameFields({ unseated, pawn }) {
  const { game, variant, players, difficulty } = draft;
  return [
    field("variant", variantsOf(game), (each) => t(`variants.${each}`, {}, game)),
    h("p", { class: "note" }, t(`about.${variant}`, {}, game)),
    !unseated?.includes(variant) && [
      field("players", [2, 3, 4], String),
      seats(players).map((player) => seat(player, pawn(player))),
    ],
    field("difficulty", ["easy", "normal", "hard"], (level) => t(`difficulties.${level}`)),
    h("p", { class: "note" }, t(`about.${difficulty}`, {}, game)),
  ];
}

/**
 * @template T
 * @param {keyof typeof draft} name
 * @param {T[]} values
 * @param {(value: T) => string} label
 * @param {(value: T) => Content} [picture]
 */
function field(name, values, label, picture) {
  /** @param {T} value */
  const change = (value) =>
    Object.assign(draft, name === "game" ? lineupOf(String(value)) : { [name]: value });
  const options = values.map((value) => ({
    value,
    label: label(value),
    picture: picture?.(value),
  }));
  return choice({ name, options, chosen: draft[name], change });
}

/**
 * @param {number} player
 * @param {string} pawn
 */
function seat(player, pawn) {
  const at = player - 1;
  /** @param {{target: HTMLInputElement}} event */
  const rename = ({ target }) => {
    draft.names[at] = target.value;
  };
  /** @param {{target: HTMLSelectElement}} event */
  const reseat = ({ target }) => {
    draft.bots[at] = target.value === "person" ? null : target.value;
    redraw();
  };
  const options = ["person", "gentle", "strong"].map((value) =>
    h("option", { value, selected: value === (draft.bots[at] ?? "person") }, t(`seat.${value}`)),
  );
  return h(
    "div",
    { class: "seat", "data-key": player },
    icon(pawn),
    h("input", {
      name: `name${player}`,
      value: draft.names[at],
      placeholder: t(draft.bots[at] ? "seat.robot" : "seat.player", { player }),
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      "aria-label": t("seat.name", { player }),
      on: { input: rename },
    }),
    h(
      "select",
      { name: `bot${player}`, "aria-label": t("seat.kind", { player }), on: { input: reseat } },
      options,
    ),
  );
}

/**
 * The names and bots change, and the game in play goes on.
 * @param {Event} event
 */
function keep(event) {
  event.preventDefault();
  choose({ game: draft.game, names: draft.names, bots: draft.bots });
  setUi({ dialog: null });
}

/** @param {Event} event */
function start(event) {
  keep(event);
  const form = state.pages[draft.game].setup;
  if (!form) return;
  command(ANYONE, "new", draft.variant, draft.players, draft.difficulty);
  form.onStart?.(draft.variant);
}
