// @ts-check
// What opens over the game: its set-up, the settings, the rules and the maker's view.

import { h, morph } from "./dom.js";
import { choice } from "./fields.js";
import { choose } from "./link.js";
import { maker } from "./maker.js";
import { button } from "./panel.js";
import { setup } from "./setup.js";
import { isSounding } from "./sound.js";
import { device, setDevice, setUi, shown, shownPage, state } from "./state.js";
import { LANGUAGES, nameOfLanguage, t } from "./words.js";

const CONTENTS = { setup, settings, rules, maker };
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));

dialog.addEventListener("cancel", () => setUi({ dialog: null }));

export function drawDialog() {
  const name = state.online && state.ui.dialog;
  const close = { click: () => setUi({ dialog: null }) };
  morph(
    dialog,
    name &&
      h(
        "div",
        { "data-key": name, class: name },
        h(
          "header",
          {},
          h("h2", { id: "dialog-title" }, t(`dialogs.${name}`)),
          h("button", { "data-button": "close", "aria-label": t("do.close"), on: close }, "✕"),
        ),
        CONTENTS[name](),
      ),
  );
  if (name && !dialog.open) dialog.showModal();
  if (!name && dialog.open) dialog.close();
}

function settings() {
  const { volume, real_dice } = state.family;
  /** @param {{target: HTMLInputElement}} event */
  const setVolume = ({ target }) => choose({ volume: Number(target.value) });
  return [
    h(
      "label",
      { class: "slider" },
      t("fields.volume", { volume }),
      h("input", {
        type: "range",
        name: "volume",
        min: 0,
        max: 100,
        step: 10,
        value: volume,
        on: { input: setVolume },
      }),
    ),
    either("sound", isSounding(), (sound) => setDevice({ sound })),
    either("real_dice", real_dice, (real_dice) => choose({ real_dice })),
    choice({
      name: "language",
      options: LANGUAGES.map((value) => ({ value, label: nameOfLanguage(value) })),
      chosen: device.language,
      change: (/** @type {string} */ language) => setDevice({ language }),
    }),
    h(
      "div",
      { class: "buttons" },
      button({ name: "maker", act: () => setUi({ dialog: "maker" }) }),
    ),
  ];
}

/**
 * @param {string} name
 * @param {boolean} chosen
 * @param {(value: boolean) => void} change
 */
function either(name, chosen, change) {
  const options = [false, true].map((value) => ({ value, label: t(`fields.${name}_${value}`) }));
  return choice({ name, options, chosen, change });
}

function rules() {
  return !shown().paused && shownPage().rules?.(shown());
}

/**
 * The game's words for `rules.VARIANT`, which have a rule on each line.
 * @param {string} variant
 */
export function numberedRules(variant) {
  const lines = t(`rules.${variant}`).trim().split("\n");
  const items = lines.map((line) => h("li", {}, line));
  return [h("ol", {}, items), h("p", { class: "note" }, t("rules.keys"))];
}
