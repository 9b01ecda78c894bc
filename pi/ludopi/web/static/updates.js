// @ts-check
// Take the daemon's messages into the state.

import { loadGame } from "./games.js";
import { openSetup } from "./setup.js";
import { shownPage, state } from "./state.js";
import { hasWordsFor, sentenceOf, t } from "./words.js";

const STORY_LINES = 4;

let eventsSoFar = 0;
let hasOfferedSetup = false;

/** @param {Message} message */
export function receive(message) {
  switch (message.type) {
    case "hello":
      return hello(message);
    case "family":
      return family(message);
    case "update":
      return update(message);
    case "hint":
      return hint(message);
    case "refused":
      state.ui.complaint = () => t(`refused.${message.why}`);
  }
}

/** @param {Daemon.Hello} table */
async function hello(table) {
  // The daemon has come back with another kit, whose words and sprites this page lacks.
  if (!Object.keys(table.games).every(hasWordsFor)) location.reload();
  Object.assign(state, { table, games: {}, online: false });
  await Promise.all(Object.entries(table.games).map(([game, about]) => loadGame(game, about)));
}

/** @param {Daemon.FamilyChoices} chosen */
function family(chosen) {
  if (chosen.game !== state.family.game)
    Object.assign(state.ui, { piece: null, hint: null, complaint: null });
  // Another page has set up the first game. Starting this one's form would end it.
  if (state.family.new && !chosen.new && state.ui.dialog === "setup") state.ui.dialog = null;
  state.family = chosen;
}

/** @param {Update} message */
function update(message) {
  const { game: name, events, ...changes } = message;
  const before = state.games[name] ?? { story: [], counts: {} };
  const turnBefore = before.view?.player;
  const game = Object.assign(before, changes);
  state.games[name] = game;
  for (const event of events) hear(name, event);
  state.online = Object.keys(state.table.games).every((each) => each in state.games);
  if (state.online && state.family.new && !hasOfferedSetup && shownPage().setup) {
    hasOfferedSetup = true;
    openSetup();
  }
  if (name === state.family.game && changes.view) {
    state.ui.hint = null;
    if (game.view.player !== turnBefore) Object.assign(state.ui, { piece: null, complaint: null });
  }
  if (!game.paused) state.pages[name].onUpdate?.(game, message);
}

/**
 * @param {string} name
 * @param {Daemon.ToldEvent} event
 */
function hear(name, event) {
  const [game, page] = [state.games[name], state.pages[name]];
  const isRefusal = event.event === "refused";
  game.counts[event.event] = (game.counts[event.event] ?? 0) + 1;
  if (game.paused || page.ignores?.(event, game)) return;
  if (name === state.family.game) state.ui.complaint = isRefusal ? () => sentenceOf(event) : null;
  if (page.beginnings?.includes(event.event)) game.story = [];
  if (isRefusal || page.untold?.includes(event.event)) return;
  game.story = [...game.story, { ...event, number: ++eventsSoFar }].slice(-STORY_LINES);
}

/** @param {Daemon.Advice} advice */
function hint(advice) {
  if (advice.game === state.family.game && advice.verb)
    Object.assign(state.ui, { hint: advice, piece: null });
}
