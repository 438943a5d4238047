// The query's prediction, built up from the start one round at a time.
import { fractionName } from "../../core/wording.js";
import { escapeLabel } from "../../ui/chart.js";
import { capitalized, clip, number, percent, signed } from "../../ui/format.js";
import { classColor, theme } from "../../ui/theme.js";
import { counting, createRoundChart } from "./chart.js";

// Past this many, bars are thinner than the line that joins them.
const MOST_BARS = 200;

/**
 * @typedef {{for_class: number | null, against_class: number | null, start: number, steps: number[],
 *   totals: number[], decision: Verdict}} Waterfall
 */

/** What the totals are. @param {Waterfall} reply @param {Frame} frame */
function totalName({ for_class: favoured, against_class: other }, { dataset: { classes, target }, method }) {
  if (!classes || favoured === null) return `predicted ${target}`;
  if (other === null) return `raw score of ${classes[favoured]}`;
  return method === "adaboost" ? `lead of ${classes[favoured]} over ${classes[other]}` : `log odds of ${classes[favoured]}`;
}

/** What the last total means for a class. @param {Waterfall} reply @param {Frame} frame */
function outcome({ decision: { vote_fractions: shares, prediction, label }, for_class: favoured, against_class: other }, frame) {
  if (!shares || favoured === null) return "";
  if (other !== null) return `, so ${label} wins with a ${fractionName(frame)} of ${percent(shares[prediction])}`;
  const winner = favoured === prediction ? "which wins" : `while ${label} wins with ${percent(shares[prediction])}`;
  return `. Set against the other classes’, that is a score of ${percent(shares[favoured])}, ${winner}`;
}

/** @param {Waterfall} reply @param {Frame} frame @param {number} asked @returns {ChartSpec} */
function describe(reply, frame, asked) {
  const { start, steps, totals, for_class: favoured, against_class: other } = reply;
  const { muted, ink, accent } = theme();
  const round = Math.min(asked, steps.length);
  const [rounds, path, name] = [counting(steps.length), [start, ...totals], totalName(reply, frame)];
  const [up, down] = [classColor(favoured ?? 1), favoured !== null && other === null ? muted : classColor(other ?? 0)];
  const hasBars = steps.length <= MOST_BARS;
  const bars = {
    type: "bar", x: rounds, y: steps, base: path.slice(0, -1), hoverinfo: "skip",
    marker: { color: steps.map((step) => (step > 0 ? up : down)) },
  };
  const line = {
    x: [0, ...rounds], y: path, mode: "lines", zorder: -1,
    line: { shape: "hv", ...(hasBars ? { color: muted, width: 1 } : { color: accent, width: 2 }) },
    hovertemplate: "%{y:.4~g}<extra></extra>",
  };
  const marked = [0, round, steps.length];
  const dots = { x: marked, y: marked.map((at) => path[at]), mode: "markers", marker: { color: ink, size: 7 }, hoverinfo: "skip" };
  return {
    traces: [line, ...(hasBars ? [bars] : []), dots],
    layout: {
      showlegend: false,
      bargap: 0.15,
      xaxis: { title: { text: "Round" }, showgrid: false, tickformat: ",d", dtick: steps.length < 8 ? 1 : undefined },
      yaxis: { title: { text: escapeLabel(clip(capitalized(name), 36)) }, zeroline: favoured !== null, zerolinecolor: muted },
    },
    summary:
      `The ${name} starts at ${number(start, 3)}. Round ${round} adds ${signed(steps[round - 1], 3)}, making ${number(path[round], 3)}. ` +
      `It ends at ${number(path[steps.length], 3)}${outcome(reply, frame)}.`,
    table: () => ({ columns: ["Round", "Adds", name], rows: path.map((total, at) => [at, steps[at - 1] ?? "start", total]) }),
  };
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Scrubber} scrubber */
export const createWaterfall = (root, lab, scrubber) =>
  createRoundChart(
    "The query, round by round",
    [root, lab, scrubber],
    ({ point }) => ({ path: "waterfall", params: lab.modelParams({ point, for_class: scrubber.place().column }) }),
    describe,
  );
