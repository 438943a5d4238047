// A chart by round that follows the scrubber, and moves it when clicked.
import { isBoosted } from "../../core/wording.js";
import { createChart } from "../../ui/chart.js";
import { watcher } from "../../ui/dom.js";
import { theme } from "../../ui/theme.js";

/** @param {number} length */
export const counting = (length) => Array.from({ length }, (_, at) => at + 1);

/** An upright line. @param {number} x @param {object} line */
export const rule = (x, line) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line, layer: "below" });

/**
 * @template Reply
 * @param {string} title
 * @param {[HTMLElement, Lab, import("./index.js").Scrubber]} view
 * @param {(frame: Frame) => Wanted} want
 * @param {(reply: Reply, frame: Frame, round: number) => ChartSpec} describe
 */
export function createRoundChart(title, [root, lab, { place, go }], want, describe) {
  const chart = createChart(title, 270);
  const changed = watcher();
  /** @type {[Reply, Frame] | undefined} */
  let shown;

  function update() {
    const { round } = place();
    if (!shown || !changed(shown, round)) return;
    const [reply, frame] = shown;
    chart.draw(() => {
      const { layout, ...spec } = describe(reply, frame, round);
      const shapes = [rule(round, { color: theme().ink, width: 1 }), ...(layout?.shapes ?? [])];
      return { ...spec, layout: { ...layout, shapes, hovermode: "x" } };
    });
  }
  chart.on("plotly_click", ({ points: [{ x, data }] }) => !data.xaxis && x >= 1 && go(x));
  const feed = lab.feed(root, (frame) => (isBoosted(frame) ? want(frame) : null), (reply, frame) => {
    shown = [reply, frame];
    update();
  });
  return { element: chart.element, update, feed };
}
