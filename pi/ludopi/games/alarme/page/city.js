// The whole of Alarme, with a referee: the city around the bank.

import { corners, flash, lights, RACE_KEYS, rungMark, shakeButton, sirenPrompt } from "./alarm.js";
import { board, trail } from "../board.js";
import { classes, h, icon, s } from "../dom.js";
import { ANYONE, command } from "../link.js";
import * as ui from "../panel.js";
import { device, isBot, mayAct, seats, setDevice, setUi, state } from "../state.js";
import { nameOf, placeName, t } from "../words.js";

const POLICE = ["police1", "police2"];
const FACES = [1, 2, 3, 4, 5, 6];
const ROLLING = ["opening", "roll", "tries"];
const LENS = "M62 62 84 84M16 43a27 27 0 1 0 54 0 27 27 0 1 0-54 0M33 43H53M43 33V53";

let framed = { piece: null, places: [] };

export function city(game) {
  const { view } = game;
  const racers = state.table.simulated && view.phase === "race" ? view.racers.filter(mayAct) : [];
  const scene = {
    name: "city",
    under: [...memories(view), ...lights(game), ...trails(view), ...ui.choreMarks(game)],
    pieces: pieces(view),
    targets: isChoosing(view) ? targets(view) : [],
    closeUp: closeUp(view),
    over: [
      flash(game),
      racers.length > 0 && corners(racers, (player) => command(player, "run")),
      ui.victory(view, `burglar-${view.winner}`, view.mode),
    ],
  };
  const dice = view.die && ui.die(view.die, `roll ${game.counts.roll}`);
  return [board(scene), ui.panel({ ...prompt(game), dice, buttons: buttons(view), players: players(view) })];
}

const isChoosing = (view) => view.phase === "move" && mayAct(view.player) && !view.restart;
const placeOf = (view, piece) => (piece === "burglar" ? view.burglars[view.player - 1] : view.police[POLICE.indexOf(piece)]);

/** The one that was picked or hinted at, if it can move; or else the first that can. */
function chosen(view) {
  const movable = Object.keys(view.moves);
  return [state.ui.piece, hintedMove()?.[0], "burglar", ...movable].find((piece) => movable.includes(piece));
}

const hintedMove = () => (state.ui.hint?.verb === "move" ? state.ui.hint.words : null);

/** Wherever the chosen piece can go. It holds still from the first step of a move to the last. */
function closeUp(view) {
  if (isChoosing(view)) {
    const piece = chosen(view);
    const thief = view.holder ? [view.burglars[view.holder - 1]] : [];
    const places = [placeOf(view, piece), ...Object.values(view.moves[piece].ends).flat(), ...thief];
    framed = { piece, places: [...new Set([...(piece === framed.piece ? framed.places : []), ...places])] };
  } else if (view.phase !== "walk") {
    framed = { piece: null, places: [] };
  }
  return device.zoom ? framed.places : [];
}

/** Remembering is the game, so only the easy one does it for the players. */
function memories(view) {
  const tick = (at) => ({ at, look: "quiet", shapes: s("path", { d: "M16-29 25-20 40-39" }) });
  return view.difficulty === "easy" ? [...view.rang.map(rungMark), ...view.quiet.map(tick)] : [];
}

function trails(view) {
  const way = (look, piece, path) => [trail(look, [placeOf(view, piece), ...path])];
  if (view.walk) return way("walking", view.walk.piece, view.walk.path);
  const [piece, ...path] = hintedMove() ?? [];
  return piece && piece === chosen(view) ? way("hinted", piece, path) : [];
}

function pieces(view) {
  const handle = (piece) => isChoosing(view) && piece in view.moves && {
    movable: piece === chosen(view),
    look: piece === chosen(view) && "chosen",
    pick: () => setUi({ piece }),
  };
  const burglars = seats(view.players).map((player) => {
    const at = view.burglars[player - 1];
    const cellmates = seats(view.players).filter((other) => view.burglars[other - 1] === at);
    const look = cellmates.length > 1 && `cellmate-${cellmates.indexOf(player) + 1}`;
    return { key: `burglar-${player}`, sprite: `burglar-${player}`, at, size: 108, look, ...(player === view.player && handle("burglar")) };
  });
  const police = POLICE.map((key, at) => ({ key, sprite: "policeman", at: view.police[at], size: 108, text: key.at(-1), ...handle(key) }));
  const ingot = view.holder ? { at: view.burglars[view.holder - 1], look: "carried" } : { at: "bank.safe" };
  return [...burglars, ...police, { key: "ingot", sprite: "ingot", size: 72, ...ingot }];
}

/** A place one step away takes that step alone, so that a player can pick the route. */
function targets(view) {
  const piece = chosen(view);
  const { next, ends } = view.moves[piece];
  const paths = { ...ends, ...Object.fromEntries(next.map((place) => [place, [place]])) };
  const [hintedPiece, ...hintedPath] = hintedMove() ?? [];
  if (hintedPiece === piece) paths[hintedPath.at(-1)] = hintedPath;
  return Object.entries(paths).map(([at, path]) => {
    const isEnd = at in ends && (path.length > 1 || ends[at].length === 1);
    return {
      at,
      look: classes(isEnd ? "end" : "stride", hintedPiece === piece && at === hintedPath.at(-1) && "hinted"),
      label: t(isEnd ? "aim.end" : "aim.stride", { place: placeName(at) }),
      isStep: path.length === 1,
      act: () => command(view.player, "move", piece, ...path),
    };
  });
}

function prompt(game) {
  const { view } = game;
  const name = nameOf(view.player);
  const say = (picture, key, fields) => ({ picture, headline: t(`city.${key}`, fields), advice: t(`city.${key}_advice`, fields) });
  if (view.restart) return say("safe", "restart");
  if (view.winner) return ui.winnerPrompt(view);
  if (view.phase === "lost") return say("prison", "lost");
  if (view.phase === "hide") return say(`hideout-${view.hideout}`, "hide", { place: placeName(view.hideout) });
  if (view.siren) return sirenPrompt(view);
  const chasing = view.holder && view.holder !== view.player;
  return { picture: `burglar-${view.player}`, headline: t(chasing ? "city.chase" : "say.turn", { name }), advice: advice(game) };
}

function advice(game) {
  const { view } = game;
  const chore = ui.choreAdvice(game);
  if (chore) return chore;
  if (["walk", "wait"].includes(view.phase)) return "…";
  if (isBot(view.player)) return t("say.thinking");
  if (view.phase === "opening") return t("city.opening");
  if (view.phase === "tries") return t("city.tries", { tries: view.tries });
  if (view.phase === "roll") return ui.rollAdvice();
  const aim = view.holder === view.player ? "flee" : view.holder ? "arrest" : "rob";
  return `${t(view.left > 1 ? "city.steps" : "city.step", { steps: view.left })} ${t(`city.${aim}`)}`;
}

function buttons(view) {
  const answer = (verb, word) => ui.button({ name: word, main: true, act: () => command(ANYONE, verb, word) });
  const who = (verb, ...rest) => view.racers.map((player) => ui.button({
    name: `${verb} ${player}`,
    label: nameOf(player),
    picture: icon(`burglar-${player}`),
    main: true,
    act: () => command(ANYONE, verb, player, ...rest),
  }));
  if (view.restart) return [answer("restart", "yes"), answer("restart", "no")];
  if (view.phase === "lost") return who("lost");
  if (view.phase === "hide") return who("hide", view.hideout);
  if (view.winner) return [];
  const isRealWalk = view.phase === "walk" && !state.table.simulated;
  return [
    isChoosing(view) ? pieceButtons(view) : ui.dieButtons({
      name: "roll",
      key: "r",
      picture: ui.die(5),
      faces: FACES,
      enabled: ROLLING.includes(view.phase) && mayAct(view.player),
      roll: () => command(view.player, "roll"),
      enter: (face) => command(view.player, "roll", face),
    }),
    isRealWalk && ui.button({ name: "arrived", act: () => command(ANYONE, "arrived") }),
    ui.undoButton(view),
    ui.hintButton(view, view.player, isChoosing(view)),
    shakeButton(false),
    zoomButton(),
  ];
}

function zoomButton() {
  const picture = s("svg", { class: "icon", viewBox: "0 0 100 100", role: "img", "aria-label": t("do.zoom") }, s("path", { d: LENS }));
  return ui.button({ name: "zoom", label: "", picture, pressed: device.zoom, act: () => setDevice({ zoom: !device.zoom }) });
}

function pieceButtons(view) {
  return h("div", { class: "faces", "data-key": "pieces", role: "group", "aria-label": t("do.pick") },
    Object.keys(view.moves).map((piece) => ui.button({
      name: piece,
      label: piece === "burglar" ? "" : piece.at(-1),
      picture: piece === "burglar" ? icon(`burglar-${view.player}`, nameOf(view.player)) : icon("policeman", t("city.policeman")),
      pressed: piece === chosen(view),
      act: () => setUi({ piece }),
    })),
  );
}

function players(view) {
  const { prison } = state.table.games.alarme;
  return seats(view.players).map((player) =>
    ui.playerRow(player, { picture: `burglar-${player}`, playing: player === view.player },
      view.phase === "opening" && view.opening[player - 1] && ui.die(view.opening[player - 1]),
      view.holder === player && icon("ingot", t("city.holder")),
      view.burglars[player - 1] === prison && icon("prison", t("city.prisoner")),
      state.table.simulated && !isBot(player) && h("kbd", { title: t("city.key") }, RACE_KEYS[player - 1].toUpperCase()),
    ),
  );
}
