// Governs all that the game sounds, whether through Hindsight or through ebiten/audio. It is
// heard only while it is on screen, and as loud as the player has set.
import { all, setIcon, setPressed, show } from "../base/dom.js";
import { remember } from "../base/profile.js";
import { showsGame, state, subscribe, update } from "../base/store.js";

/** The last node of each of the game's audio contexts. @type {Map<AudioContext, GainNode>} */
const outputs = new Map();

function govern() {
  const on = showsGame() && !document.hidden;
  // Otherwise an iPhone's silent switch mutes the game. That type stops the player's own music, so it lasts only while the game is heard.
  const type = on && !state.muted && outputs.size > 0 ? "playback" : "auto";
  if (navigator.audioSession && navigator.audioSession.type !== type) navigator.audioSession.type = type;
  for (const [context, { gain }] of outputs) {
    // Loudness is heard on a curve.
    gain.value = on && !state.muted ? state.volume ** 2 : 0;
    // Music waits where it is, and costs nothing meanwhile.
    if (!on && context.state === "running") context.suspend().catch(() => {});
    // iOS interrupts a page that is left. Asking before a gesture would only earn a warning.
    if (on && ["suspended", "interrupted"].includes(context.state) && navigator.userActivation?.hasBeenActive !== false) context.resume().catch(() => {});
  }
}

/** Has each context that the game makes play into a node of ours. */
function interpose() {
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      const output = new GainNode(this, { gain: 0 });
      output.connect(this.destination);
      Object.defineProperty(this, "destination", { value: output });
      outputs.set(this, output);
      this.addEventListener("statechange", govern);
      update();
    }
  };
}

function render() {
  govern();
  const { muted, volume } = state;
  const sounds = state.about?.sound || outputs.size > 0;
  state.program?.mute(muted);
  for (const element of all(".mute, .volume")) show(element, sounds);
  for (const button of all(".mute")) {
    setPressed(button, muted);
    setIcon(button, muted ? "muted" : "sound");
  }
  for (const slider of sliders()) slider.valueAsNumber = 100 * volume;
}

const sliders = () => /** @type {HTMLInputElement[]} */ (all(".volume input"));

export function setUpSound() {
  if ("AudioContext" in window) interpose();
  subscribe(render);
  document.addEventListener("visibilitychange", govern);
  for (const gesture of ["keydown", "pointerup", "touchend"]) addEventListener(gesture, govern);
  for (const button of all(".mute")) button.onclick = () => remember({ muted: !state.muted });
  for (const slider of sliders()) slider.oninput = () => remember({ volume: slider.valueAsNumber / 100, muted: false });
}
