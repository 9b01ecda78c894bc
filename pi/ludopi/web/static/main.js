// @ts-check
// The page: a header, and the screen of the game that is on show.

import { stepByKey } from "./board.js";
import { drawDialog } from "./dialogs.js";
import { h, listen, morph } from "./dom.js";
import { definePictures, emblemOf } from "./games.js";
import { choose, connect } from "./link.js";
import { openSetup } from "./setup.js";
import { sound, wakeSound } from "./sound.js";
import { device, drawWith, redraw, setUi, shown, shownPage, state } from "./state.js";
import { receive } from "./updates.js";
import { placeName, t, titleOf } from "./words.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));

function draw() {
  document.documentElement.lang = device.language;
  morph(app, header(), body());
  drawDialog();
  sound();
}

function body() {
  if (!state.online) return notice(state.closedBecause ?? "connecting");
  if (shown().paused) return notice("starting");
  const name = state.family.game;
  const isShaken = shown().closed.includes(state.table.games[name].tilt_switch ?? "");
  definePictures(name);
  return [
    faults(),
    h(
      "main",
      { "data-key": name, "data-game": name, class: isShaken && "tilted" },
      shownPage().screen(shown()),
    ),
  ];
}

/** @param {string} why */
const notice = (why) => h("p", { class: "offline", role: "alert" }, t(`link.${why}`));

function header() {
  const games = state.online ? Object.keys(state.table.games) : [];
  return h(
    "header",
    {},
    h("h1", {}, "ludopi"),
    h("nav", {}, games.length > 1 && games.map(tab)),
    state.online && [
      shownPage().setup && opener("setup", "+", openSetup),
      opener("rules", "?"),
      opener("settings", "⚙\uFE0E"),
    ],
  );
}

/** @param {string} game */
function tab(game) {
  const on = { click: () => choose({ game }) };
  const attributes = {
    "data-button": game,
    "aria-pressed": String(game === state.family.game),
    on,
  };
  return h("button", attributes, emblemOf(game), h("span", {}, titleOf(game)));
}

/**
 * @param {Ui["dialog"]} dialog
 * @param {string} mark
 */
function opener(dialog, mark, click = () => setUi({ dialog })) {
  return h(
    "button",
    { "data-key": dialog, "data-button": dialog, "aria-haspopup": "dialog", on: { click } },
    h("b", { "aria-hidden": "true" }, mark),
    h("span", {}, t(`dialogs.${dialog}`)),
  );
}

function faults() {
  const { partName = placeName } = shownPage();
  const parts = Object.keys(shown().faults).map(partName).join(", ");
  return parts && h("p", { class: "faults", role: "alert" }, t("say.fault", { parts }));
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const isBusy = event.ctrlKey || event.metaKey || event.altKey || event.repeat || state.ui.dialog;
  if (isBusy) return;
  const key = CSS.escape(event.key.toLowerCase());
  /** @type {HTMLElement | null} */
  const button = app.querySelector(`button[aria-keyshortcuts=${key}]`);
  button?.click();
  if (button || (app.querySelector(".board") && stepByKey(event.key))) event.preventDefault();
}

let inbox = Promise.resolve();

/**
 * Each waits for the one before, because `hello` has the games' scripts to load.
 * @param {Message} message
 */
function enqueue(message) {
  inbox = inbox
    .then(() => receive(message))
    .catch(reportError)
    .then(() => {
      sound(); // At once: a note is shorter than a frame, and a hidden tab draws none.
      redraw();
    });
}

listen(document.body, "click", "keydown", "input", "submit");
listen(document.body, "pointerdown", "pointermove", "pointerup", "pointercancel");
addEventListener("keydown", pressKey);
for (const gesture of ["click", "keyup"]) addEventListener(gesture, wakeSound);
drawWith(draw);
redraw();
connect(enqueue);
