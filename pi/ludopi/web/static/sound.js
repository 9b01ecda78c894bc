// @ts-check
// The buzzer, heard through this device.

import { device, state } from "./state.js";

const LOUDEST = 0.2;
const GLIDE_SECONDS = 0.004; // Without it, each note would begin with a click.

/** @type {{audio: AudioContext, oscillator: OscillatorNode, gain: GainNode} | undefined} */
let voice;

/** Beside a real buzzer, it would only be an echo. */
export const isSounding = () => device.sound ?? state.table.simulated;

/** Browsers allow sound only once the page has been touched. */
export function wakeSound() {
  // Only "playback" gets past an iPhone's silent mode. It also stops the phone's music, so a page
  // that is quiet gives it up.
  if (navigator.audioSession) navigator.audioSession.type = isSounding() ? "playback" : "auto";
  if (!isSounding()) return voice?.audio.suspend();
  voice ??= newVoice();
  voice.audio.resume();
}

function newVoice() {
  const audio = new AudioContext();
  const oscillator = new OscillatorNode(audio, { type: "triangle" });
  const gain = new GainNode(audio, { gain: 0 });
  oscillator.connect(gain).connect(audio.destination);
  oscillator.start();
  return { audio, oscillator, gain };
}

export function sound() {
  if (!voice) return;
  const { audio, oscillator, gain } = voice;
  const outputs = (state.online && state.games[state.family.game]?.outputs) || {};
  const [, pitch] = Object.entries(outputs).find(([name]) => name.split(".")[1] === "buzzer") ?? [];
  const level = pitch && isSounding() ? LOUDEST * (state.family.volume / 100) ** 2 : 0;
  if (pitch) oscillator.frequency.setValueAtTime(pitch, audio.currentTime);
  gain.gain.setTargetAtTime(level, audio.currentTime, GLIDE_SECONDS);
}
