// Alarme's bank alone: the family moves its pawns as it likes, and the bank reacts.

import { corners, flash, lights, shakeButton, sirenPrompt } from "./alarm.js";
import { board, spotsOf } from "../board.js";
import { icon } from "../dom.js";
import { ANYONE, move } from "../link.js";
import { button, panel } from "../panel.js";
import { seats, setUi, state } from "../state.js";
import { nameOf, placeName, t } from "../words.js";

const SAFE = "bank.safe";

// By player: the reed that the pawn is on. Reeds can't tell pawns apart, so this is a good guess.
let pawns = [null, null, null, null];
// By player: a hideout. Two may run before the daemon has answered the first.
const claims = new Map();

const isPlace = (name) => name !== SAFE && name in spotsOf("bank") && !name.startsWith("bank.light.");
const chosen = () => Number(state.ui.piece) || 1;

export function bank(game) {
  const { view, closed } = game;
  follow(closed.filter(isPlace));
  const { simulated } = state.table;
  const scene = {
    name: "bank",
    under: lights(game),
    pieces: [...burglars(), { key: "ingot", sprite: "ingot", at: closed.includes(SAFE) && SAFE, size: 70 }],
    targets: simulated ? targets(closed) : [],
    over: [flash(game), simulated && race(game)],
  };
  return [board(scene), panel({ ...prompt(view), buttons: simulated && buttons(closed) })];
}

function prompt(view) {
  if (view.siren) return sirenPrompt(view);
  if (view.chase) return { picture: "policeman", headline: t("bank.chase"), advice: t("bank.chase_advice") };
  return { picture: "safe", headline: t("bank.armed"), advice: t(state.table.simulated ? "bank.tap_advice" : "bank.armed_advice") };
}

/** Take every burglar out, and put the ingot back. */
export const tidyBank = (closed) => move(ANYONE, closed.filter(isPlace), [SAFE]);

function follow(taken) {
  for (const [player, hideout] of claims) {
    if (taken.includes(hideout) && !pawns.includes(hideout)) pawns[player - 1] = hideout;
  }
  const arrived = taken.filter((place) => !pawns.includes(place));
  const gone = seats(4).filter((player) => pawns[player - 1] && !taken.includes(pawns[player - 1]));
  const outside = seats(4).filter((player) => !pawns[player - 1]).sort((a, b) => (b === chosen()) - (a === chosen()));
  pawns = pawns.map((place) => (taken.includes(place) ? place : null));
  for (const player of [...gone, ...outside]) pawns[player - 1] = arrived.shift() ?? null;
}

function burglars() {
  return seats(4).map((player) => ({
    key: `burglar-${player}`,
    sprite: `burglar-${player}`,
    at: pawns[player - 1],
    ...(state.table.simulated && { movable: player === chosen(), look: player === chosen() && "chosen", pick: () => setUi({ piece: player }) }),
  }));
}

const put = (player, place) => move(ANYONE, [pawns[player - 1]].filter(Boolean), [place].filter(Boolean));
const moveIngot = (closed) => (closed.includes(SAFE) ? move(ANYONE, [SAFE], []) : move(ANYONE, [], [SAFE]));

function targets(closed) {
  const free = Object.keys(spotsOf("bank")).filter((at) => isPlace(at) && !closed.includes(at));
  return [
    ...free.map((at) => ({ at, look: "free", label: placeName(at), isStep: true, act: () => put(chosen(), at) })),
    { at: SAFE, act: () => moveIngot(closed) },
  ];
}

function race({ view, closed }) {
  if (!view.siren) claims.clear();
  const lit = view.lit.map((colour) => `bank.hideout.${colour}`);
  const free = () => lit.find((hideout) => !closed.includes(hideout) && ![...claims.values()].includes(hideout));
  const racers = seats(4).filter((player) => pawns[player - 1] && !lit.includes(pawns[player - 1]));
  const run = (player) => {
    if (claims.has(player) || !free()) return;
    claims.set(player, free());
    put(player, claims.get(player));
  };
  return view.siren && free() && corners(racers, run);
}

function buttons(closed) {
  const pick = (player) => button({
    name: `pawn ${player}`,
    label: "",
    picture: icon(`burglar-${player}`, nameOf(player)),
    pressed: player === chosen(),
    act: () => setUi({ piece: player }),
  });
  return [
    seats(4).map(pick),
    button({ name: "take_out", act: pawns[chosen() - 1] ? () => put(chosen(), null) : null }),
    button({ name: closed.includes(SAFE) ? "take_ingot" : "put_ingot", picture: icon("ingot"), key: "i", act: () => moveIngot(closed) }),
    shakeButton(true),
  ];
}
