// @ts-check
// The page's words, in this browser's language. A game's own come before the shared ones.

import { device, isBot, state } from "./state.js";

/** @type {Record<string, Daemon.Catalogue>} */
const catalogues = await (await fetch("words.json")).json();

export const LANGUAGES = Object.keys(catalogues);

/** @param {string} language */
export const nameOfLanguage = (language) => catalogues[language].shared.language;

/** @param {string} game */
export const hasWordsFor = (game) => game in catalogues[device.language].games;

/**
 * @param {string} key
 * @returns {string | undefined}
 */
export function lookUp(key, game = state.family.game) {
  const { games, shared } = catalogues[device.language];
  return games[game]?.[key] ?? shared[key];
}

/**
 * French puts a space before these marks, where a line must not break.
 * @param {string} text
 */
const unbroken = (text) => text.replace(/ ([!?:;%])/g, "\u00a0$1");

/**
 * @param {string} key
 * @param {Record<string, string | number>} fields
 */
export function t(key, fields = {}, game = state.family.game) {
  const text = unbroken(lookUp(key, game) ?? key);
  return text.replace(/\{(\w+)\}/g, (blank, field) => String(fields[field] ?? blank));
}

/** @param {string} game */
export const titleOf = (game) => (lookUp("title", game) ? t("title", {}, game) : game);

/** @param {number} player */
export function nameOf(player) {
  return (
    state.family.names[player - 1] || t(isBot(player) ? "seat.robot" : "seat.player", { player })
  );
}

/** @param {string} place */
export function placeName(place) {
  const name = place.slice(place.lastIndexOf(".") + 1);
  return lookUp(`places.${name}`) ? t(`places.${name}`) : name;
}

/**
 * The table's own sentence for an event, with names in place of "player 2".
 * @param {Daemon.ToldEvent} event
 */
export function sentenceOf(event) {
  const swaps = catalogues[device.language].names;
  const numbered = new RegExp(`\\b(${Object.keys(swaps).join("|")}) ([1-4])\\b`, "gi");
  return unbroken(event.says[device.language]).replace(numbered, (whole, before, player) =>
    state.family.names[player - 1] || isBot(player)
      ? swaps[before.toLowerCase()] + nameOf(player)
      : whole,
  );
}
