import { pause } from "../core/activity.js";
import { button, setText } from "./dom.js";

const slowAtFirst = (/** @type {number} */ step) => Math.max(16, 600 / Math.max(1, step / 3));

/**
 * A Play button that counts up. Pause keeps the place, and Play goes on from it.
 * @param {object} options
 * @param {() => number} options.current where the count stands
 * @param {() => number} [options.first] where a new run should start
 * @param {(step: number) => number} [options.pace] milliseconds to stay on a step
 * @param {() => number} options.last where a new run should end
 * @param {(step: number, live: boolean) => void} options.onStep
 * @param {() => boolean} options.isWaiting whether the last step is still being fetched
 */
export function playButton({
  current,
  first = () => 1,
  pace = slowAtFirst,
  last,
  onStep,
  isWaiting,
}) {
  let run = 0;
  let playing = false;
  let step = 0;
  let end = 0;
  const element = button("Play", () => (playing ? stop() : play()), { class: "play" });

  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on;
    run += 1;
    setText(element, on ? "Pause" : "Play");
    element.classList.toggle("playing", on);
  }
  function stop() {
    setPlaying(false);
    if (current() === step) onStep(step, false);
  }
  async function play() {
    if (step !== current() || step >= end) [step, end] = [first() - 1, last()];
    setPlaying(true);
    const mine = run;
    do {
      onStep(++step, true);
      await pause(pace(step));
      while (isWaiting()) await pause(16);
      if (run !== mine) return;
      // Any other hand on the count ends the run, and so does going out of sight.
    } while (step < end && current() === step && element.checkVisibility() && !document.hidden);
    stop();
  }
  return element;
}
