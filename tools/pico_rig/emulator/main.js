// usage: node main.js BUILT FLASH PIN...
// An emulated Pico in lockstep with ../emulated.py: a line of JSON comes in, and one goes out.

import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Chip, nothingSeen } from "./chip.js";

const LONGEST_RUN_NS = 1_000_000; // Then USB's queue is filled again.

/**
 * @typedef {object} Order
 * @property {number} nanoseconds to run for. A reset ends that sooner
 * @property {boolean} untilItSpeaks
 * @property {number} slowness
 * @property {number} hostDelay
 * @property {string} received in hexadecimal
 * @property {[number, number][]} closed
 */

const [built, flashFile, ...pins] = process.argv.slice(2);
let chip = new Chip(built, readFileSync(flashFile), pins.map(Number));

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Order} */
  const { nanoseconds, untilItSpeaks, slowness, hostDelay, received, closed } = JSON.parse(line);
  const [began, seen] = [chip.now, nothingSeen()];
  Object.assign(chip, { seen, closed, hostDelay });
  chip.inbox.push(...Buffer.from(received, "hex"));
  while (chip.now < began + nanoseconds && !chip.hasReset && !(untilItSpeaks && seen.sent.length)) {
    chip.run(Math.min(began + nanoseconds - chip.now, LONGEST_RUN_NS), slowness, untilItSpeaks);
  }
  const { now, isOnUsb, hasReset } = chip;
  const sent = Buffer.from(seen.sent).toString("hex");
  console.log(JSON.stringify({ ...seen, sent, now, isOnUsb, hasReset }));
  if (hasReset) chip = new Chip(built, chip.flash, pins.map(Number));
}
writeFileSync(flashFile, chip.flash);
