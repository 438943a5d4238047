// Train, test and validation loss by round, and on request the forest's beside them.
import { button, h, setText, show } from "../../ui/dom.js";
import { switchField } from "../../ui/fields.js";
import { capitalized, number, percent, plural } from "../../ui/format.js";
import { theme } from "../../ui/theme.js";
import { counting, createRoundChart, rule } from "./chart.js";

/**
 * @typedef {{train: number[], test: number[] | null}} Curves
 * @typedef {Curves & {loss: string, n_rounds: number, forest: Curves | null,
 *   early_stopping: {best_round: number, n_rows: number, validation: number[]} | null}} Losses
 */

/** @param {Losses} reply */
function summarise({ loss, train, test, forest, early_stopping: stop, n_rounds: rounds }) {
  const text = (/** @type {number[]} */ curve, round = curve.length) =>
    loss === "error_rate" ? percent(curve[round - 1], 1) : number(curve[round - 1], 3);
  const both = (/** @type {Curves} */ curves) => `${text(curves.train)} on training rows${curves.test ? ` and ${text(curves.test)} on test rows` : ""}`;
  const facts = [
    `After ${plural(rounds, "round")}: ${both({ train, test })}.`,
    stop
      ? `A second model, trained without ${plural(stop.n_rows, "validation row")}, does best on them at round ${stop.best_round}` +
        `${test ? `, where the test figure is ${text(test, stop.best_round)}` : ""}.`
      : "There are too few rows to set some aside for early stopping.",
    forest && `The forest ends at ${both(forest)}.`,
  ];
  return facts.filter(Boolean).join(" ");
}

/** @param {Losses} reply @returns {ChartSpec} */
function describe(reply) {
  const { train, test, forest, early_stopping: stop, n_rounds: rounds, loss } = reply;
  const { muted, accent, ink } = theme();
  const [trainLine, testLine, heldLine] = [{ color: muted, dash: "dash", width: 1.5 }, { color: accent, width: 2.5 }, { color: ink, dash: "dot", width: 1.5 }];
  const onForest = { xaxis: "x2", showlegend: false };
  const traces = [
    { name: "Train", y: train, line: trainLine },
    { name: "Test", y: test, line: testLine },
    { name: "Validation", y: stop?.validation, line: heldLine },
    { name: "Forest train", y: forest?.train, line: trainLine, ...onForest },
    { name: "Forest test", y: forest?.test, line: testLine, ...onForest },
  ].flatMap(({ y, ...trace }) => (y ? [{ ...trace, x: counting(y.length), y, mode: y.length > 1 ? "lines" : "markers", marker: trace.line }] : []));
  // Most of the change comes in the first rounds.
  const axis = (/** @type {string} */ text, /** @type {Range2} */ domain) => ({
    title: { text }, domain, type: "log", showgrid: false, tickvals: rounds > 100 ? [1, 10, 100, 1000] : [1, 2, 5, 10, 20, 50, 100], tickangle: 0,
  });
  const isRate = loss === "error_rate";
  const isLate = stop && stop.best_round ** 2 > rounds;
  return {
    traces,
    layout: {
      showlegend: true,
      legend: { itemclick: false, itemdoubleclick: false, font: { size: 11 } },
      xaxis: axis("Boosting round", [0, forest ? 0.57 : 1]),
      ...(forest && { xaxis2: { ...axis("Forest trees", [0.64, 1]), tickvals: [1, 10, 100, 1000] } }),
      yaxis: { title: { text: capitalized(loss.replace("_", " ")) }, rangemode: "tozero", ticklabelstandoff: 4, tickformat: isRate ? "~%" : "", hoverformat: isRate ? ".1%" : ".3~g" },
      shapes: stop && [rule(stop.best_round, heldLine)],
      annotations: stop ? [{ x: Math.log10(stop.best_round), yref: "paper", y: 1, yanchor: "top", text: "early stop", bgcolor: theme().paper, xshift: isLate ? -2 : 2, showarrow: false, xanchor: isLate ? "right" : "left" }] : [],
    },
    summary: summarise(reply),
    table: () => ({
      columns: ["Round", ...traces.map(({ name }) => name)],
      rows: counting(Math.max(...traces.map(({ y }) => y.length))).map((round) => [round, ...traces.map(({ y }) => y[round - 1] ?? "")]),
    }),
  };
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Scrubber} scrubber */
export function createLosses(root, lab, scrubber) {
  const isBeside = () => (lab.link.get("beside") ?? `${lab.frame?.dataset.id === "outliers"}`) === "true";
  const beside = switchField({ label: "Forest beside it", onChange: (on) => lab.set({ beside: on }) });
  let best = 0;
  const jump = button("", () => scrubber.go(best), { hidden: true });
  const chart = createRoundChart(
    "Loss by round",
    [root, lab, scrubber],
    () => ({ path: "rounds", params: lab.modelParams({ forest: isBeside() }) }),
    (/** @type {Losses} */ reply) => {
      best = reply.early_stopping?.best_round ?? 0;
      setText(jump, `Go to round ${best}, the early stop`);
      show(jump, best);
      return describe(reply);
    },
  );
  chart.element.append(h("div", { class: "bar" }, jump, beside.element));
  return {
    ...chart,
    update() {
      beside.set(isBeside());
      chart.update();
    },
  };
}
