// What both ways to play Alarme show: the bank's lights, and the race for the hideouts.

import { sprite } from "../board.js";
import { h, icon, s } from "../dom.js";
import { shake } from "../link.js";
import { button } from "../panel.js";
import { state } from "../state.js";
import { nameOf, t } from "../words.js";

const HIDEOUTS = ["green", "red", "yellow"];
export const RACE_KEYS = ["a", "v", "n", "p"]; // Far apart, on French and English keyboards alike.

const RAYS = "M0-62V-80M44-44 57-57M62 0H80M44 44 57 57M0 62V80M-44 44-57 57M-62 0H-80M-44-44-57-57";

/** A light that is on has rays, so that it tells without its colour. */
export function lights({ view, outputs, rung }) {
  const lamp = (name, at) => {
    const level = outputs[`bank.light.${name}`];
    const shapes = [s("circle", { r: 58, opacity: 0.4 * level }), level === 1 && s("path", { d: RAYS })];
    return level && { at, look: `lamp ${name}`, shapes };
  };
  return [
    lamp("alarm", "bank.light.alarm"),
    ...HIDEOUTS.map((name) => lamp(name, `bank.hideout.${name}`)),
    view.siren && rung && rungMark(`bank.${rung}`),
  ].filter(Boolean);
}

export const flash = ({ view }) => view.siren && h("div", { class: "flash", "data-key": "flash" });

export function sirenPrompt({ lit }) {
  return { picture: "siren", headline: t("bank.siren"), advice: t(lit.length ? "bank.race_advice" : "bank.siren_advice") };
}

export const rungMark = (at) => ({ at, look: "rung", shapes: sprite("siren", 56) });

/** A corner and a key for each racer. It goes by the first touch, so that several fingers can race. */
export function corners(racers, run) {
  return h("div", { class: "corners", "data-key": "corners" },
    racers.map((player) => {
      const key = RACE_KEYS[player - 1];
      const on = { pointerdown: () => run(player), click: (event) => event.detail || run(player) };
      return h("button", { class: `corner seat-${player}`, "data-key": player, "data-button": `run ${player}`, "aria-keyshortcuts": key, on },
        icon(`burglar-${player}`),
        h("span", { class: "name" }, nameOf(player)),
        t("do.run"),
        h("kbd", { "aria-hidden": "true" }, key.toUpperCase()),
      );
    }),
  );
}

export const shakeButton = (main) => state.table.simulated && button({ name: "shake", key: "s", main, act: shake });
