// @ts-check
// How any button is worked: by several fingers at once, by a double click, or by a key.

import { stepByKey } from "./board.js";
import { state } from "./state.js";

const DOUBLE_MS = 500;
const DOUBLE_PX = 24;

/**
 * By pointer: the button that it came down on.
 * @type {Map<number, HTMLButtonElement>}
 */
const pressing = new Map();
let lastPress = { until: 0, x: 0, y: 0 };
let ignoresClick = false;

/** @param {EventTarget | null} target */
const buttonAt = (target) => (target instanceof Element ? target.closest("button") : null);

export function listenToControls() {
  addEventListener("pointerdown", pointerDown, { capture: true });
  addEventListener("pointerup", pointerUp, { capture: true });
  addEventListener("pointercancel", ({ pointerId }) => pressing.delete(pointerId));
  addEventListener("click", (event) => ignoresClick && event.detail && drop(event), true);
  // `pointerUp` has clicked already.
  addEventListener("touchend", (event) => {
    if (buttonAt(event.target) && event.cancelable) event.preventDefault();
  });
  addEventListener("keydown", pressKey);
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * A double click is one action, whatever has taken the button's place in between.
 * @param {PointerEvent} event
 */
function pointerDown(event) {
  const isNear = Math.hypot(event.x - lastPress.x, event.y - lastPress.y) < DOUBLE_PX;
  const button = buttonAt(event.target);
  ignoresClick = isNear && event.timeStamp < lastPress.until;
  pressing.delete(event.pointerId);
  if (ignoresClick) drop(event);
  else if (button && !button.disabled) pressing.set(event.pointerId, button);
}

/**
 * While another finger is down, a browser sends no click.
 * @param {PointerEvent} event
 */
function pointerUp({ pointerId, pointerType, timeStamp, x, y }) {
  const button = pressing.get(pointerId);
  pressing.delete(pointerId);
  if (!button) return;
  if (!button.hasAttribute("data-repeats")) lastPress = { until: timeStamp + DOUBLE_MS, x, y };
  if (pointerType === "touch") button.click();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || state.ui.dialog) return;
  // A held Enter must not work each control that the focus moves on to.
  if (event.repeat) return event.key === "Enter" && event.preventDefault();
  // On a French keyboard, the row of digits types them only with Shift.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  /** @type {HTMLElement | null} */
  const button = document.querySelector(`main button[aria-keyshortcuts="${CSS.escape(key)}"]`);
  button?.click();
  if (button || (document.querySelector(".board") && stepByKey(event.key))) event.preventDefault();
}

const NEXT_FOCUS = [".corner", ".target[role=button]", ".rolls :enabled", ".prompt"];

/**
 * If the control that has the focus goes, the nearest thing to do next gets it.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const was = before?.closest("main") && before.getBoundingClientRect();
  redraw();
  if (!before || !was || state.ui.dialog) return;
  const isUsable = before.isConnected && !before.matches(":disabled, .prompt, [aria-hidden]");
  const found = NEXT_FOCUS.map((selector) => [...document.querySelectorAll(`main ${selector}`)]);
  /** @param {Element} element */
  const gap = (element) => {
    const { x, y } = element.getBoundingClientRect();
    return Math.hypot(x - was.x, y - was.y);
  };
  const next = isUsable
    ? before
    : found.find((each) => each.length)?.sort((a, b) => gap(a) - gap(b))[0];
  if (next !== document.activeElement)
    /** @type {HTMLElement | undefined} */ (next)?.focus({ preventScroll: true });
}
