// The two charts by round: the query's waterfall, and the loss. Each follows the scrubber, and moves it when clicked.
import { fractionName, isBoosted, targetLabel } from "../../core/wording.js";
import { createChart, escapeLabel } from "../../ui/chart.js";
import { button, h, setText, show, watcher } from "../../ui/dom.js";
import { switchField } from "../../ui/fields.js";
import { capitalized, clip, number, percent, plural, sentences, signed } from "../../ui/format.js";
import { classColor, theme } from "../../ui/theme.js";

/** @param {number} length */
const counting = (length) => Array.from({ length }, (_, at) => at + 1);

/** An upright line. @param {number} x @param {object} line */
const rule = (x, line) => ({
  type: "line",
  x0: x,
  x1: x,
  yref: "paper",
  y0: 0,
  y1: 1,
  line,
  layer: "below",
});

/**
 * @template T
 * @param {string} title
 * @param {[HTMLElement, Lab, import("./index.js").Scrubber]} view
 * @param {(snapshot: Snapshot) => Wanted<T>} want
 * @param {(reply: T, snapshot: Snapshot, round: number) => ChartSpec} describe
 */
function createRoundChart(title, [root, lab, { place, go }], want, describe) {
  const chart = createChart(title, 270);
  const changed = watcher();
  /** @type {[T, Snapshot] | undefined} */
  let shown;

  function update() {
    const { round } = place();
    if (!shown || !changed(shown, round)) return;
    const [reply, snapshot] = shown;
    chart.draw(() => {
      const { layout, ...spec } = describe(reply, snapshot, round);
      const shapes = [rule(round, { color: theme().ink, width: 1 }), ...(layout?.shapes ?? [])];
      return { ...spec, layout: { ...layout, shapes, hovermode: "x" } };
    });
  }
  chart.on("plotly_click", ({ points: [{ x, data }] }) => !data.xaxis && x >= 1 && go(x));
  lab.subscribe(
    root,
    (snapshot) => (isBoosted(snapshot) ? want(snapshot) : null),
    (reply, snapshot) => {
      shown = [reply, snapshot];
      update();
    },
  );
  return { element: chart.element, update };
}

// Past this many, bars are thinner than the line that joins them.
const MOST_BARS = 200;

/** @typedef {Reply<"waterfall">} Waterfall */

/** What the totals are. @param {Waterfall} reply @param {Snapshot} snapshot */
function totalName(
  { for_class: favoured, against_class: other },
  { dataset: { classes, target }, capabilities },
) {
  if (!classes || favoured === null) return `predicted ${target}`;
  if (other === null) return `raw score of ${classes[favoured]}`;
  return capabilities.has_row_weights
    ? `lead of ${classes[favoured]} over ${classes[other]}`
    : `log odds of ${classes[favoured]}`;
}

/** What the last total means for a class. @param {Waterfall} reply @param {Snapshot} snapshot */
function outcome(
  { decision: { vote_fractions: shares, prediction }, for_class: favoured, against_class: other },
  snapshot,
) {
  if (!shares || favoured === null) return "";
  const label = targetLabel(snapshot, prediction);
  if (other !== null)
    return `, so ${label} wins with a ${fractionName(snapshot)} of ${percent(shares[prediction])}`;
  const winner =
    favoured === prediction
      ? "which wins"
      : `while ${label} wins with ${percent(shares[prediction])}`;
  return `. Set against the other classes’, that is a score of ${percent(shares[favoured])}, ${winner}`;
}

/** @param {Waterfall} reply @param {Snapshot} snapshot @param {number} asked @returns {ChartSpec} */
function drawWaterfall(reply, snapshot, asked) {
  const { start, steps, totals, for_class: favoured, against_class: other } = reply;
  const { muted, ink, accent } = theme();
  const round = Math.min(asked, steps.length);
  const [rounds, path, name] = [
    counting(steps.length),
    [start, ...totals],
    totalName(reply, snapshot),
  ];
  const [up, down] = [
    classColor(favoured ?? 1),
    favoured !== null && other === null ? muted : classColor(other ?? 0),
  ];
  const hasBars = steps.length <= MOST_BARS;
  const bars = {
    type: "bar",
    x: rounds,
    y: steps,
    base: path.slice(0, -1),
    hoverinfo: "skip",
    marker: { color: steps.map((step) => (step > 0 ? up : down)) },
  };
  const line = {
    x: [0, ...rounds],
    y: path,
    mode: "lines",
    zorder: -1,
    line: { shape: "hv", ...(hasBars ? { color: muted, width: 1 } : { color: accent, width: 2 }) },
    hovertemplate: "%{y:.4~g}<extra></extra>",
  };
  const marked = [0, round, steps.length];
  const dots = {
    x: marked,
    y: marked.map((at) => path[at]),
    mode: "markers",
    marker: { color: ink, size: 7 },
    hoverinfo: "skip",
  };
  return {
    traces: [line, ...(hasBars ? [bars] : []), dots],
    layout: {
      showlegend: false,
      bargap: 0.15,
      xaxis: {
        title: { text: "Round" },
        showgrid: false,
        tickformat: ",d",
        dtick: steps.length < 8 ? 1 : undefined,
      },
      yaxis: {
        title: { text: escapeLabel(clip(capitalized(name), 36)) },
        zeroline: favoured !== null,
        zerolinecolor: muted,
      },
    },
    summary:
      `The ${name} starts at ${number(start, 3)}. Round ${round} adds ${signed(steps[round - 1], 3)}, making ${number(path[round], 3)}. ` +
      `It ends at ${number(path[steps.length], 3)}${outcome(reply, snapshot)}.`,
    table: () => ({
      columns: ["Round", "Adds", name],
      rows: path.map((total, at) => [at, steps[at - 1] ?? "start", total]),
    }),
  };
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Scrubber} scrubber */
export const createWaterfall = (root, lab, scrubber) =>
  createRoundChart(
    "The query, round by round",
    [root, lab, scrubber],
    ({ point }) => lab.ask("waterfall", { point, for_class: scrubber.place().column }),
    drawWaterfall,
  );

/** @typedef {Reply<"rounds">} Losses */
/** @typedef {Pick<Losses, "train" | "test">} Curves */

/** @param {Losses} reply @param {Snapshot} snapshot */
function summarise(
  { loss, train, test, forest, early_stopping: stop, n_rounds: rounds },
  { capabilities },
) {
  const text = (/** @type {Curves["train"]} */ curve, round = curve.length) =>
    loss === "error_rate" ? percent(curve[round - 1], 1) : number(curve[round - 1], 3);
  const both = (/** @type {Curves} */ curves) =>
    `${text(curves.train)} on training rows${curves.test ? ` and ${text(curves.test)} on test rows` : ""}`;
  const noStop = !capabilities.can_retrain
    ? "An imported model is not trained again to find an early stop."
    : "There are too few rows to set some aside for early stopping.";
  const facts = [
    `After ${plural(rounds, "round")}: ${both({ train, test })}.`,
    stop
      ? `A second model, trained without ${plural(stop.n_rows, "validation row")}, does best on them at round ${stop.best_round}` +
        `${test ? `, where the test figure is ${text(test, stop.best_round)}` : ""}.`
      : noStop,
    forest && `The forest ends at ${both(forest)}.`,
  ];
  return sentences(facts);
}

/** @param {Losses} reply @param {Snapshot} snapshot @returns {ChartSpec} */
function drawLosses(reply, snapshot) {
  const { train, test, forest, early_stopping: stop, n_rounds: rounds, loss } = reply;
  const { muted, accent, ink } = theme();
  const [trainLine, testLine, heldLine] = [
    { color: muted, dash: "dot" },
    { color: accent, width: 3 },
    { color: ink, width: 1.25 },
  ];
  const onForest = { xaxis: "x2", showlegend: false };
  const traces = [
    { name: "Training", y: train, line: trainLine },
    { name: "Test", y: test, line: testLine },
    { name: "Validation", y: stop?.validation, line: heldLine },
    { name: "Forest training", y: forest?.train, line: trainLine, ...onForest },
    { name: "Forest test", y: forest?.test, line: testLine, ...onForest },
  ].flatMap(({ y, ...trace }) =>
    y
      ? [
          {
            ...trace,
            x: counting(y.length),
            y,
            mode: y.length > 1 ? "lines" : "markers",
            marker: trace.line,
          },
        ]
      : [],
  );
  // Most of the change comes in the first rounds.
  const axis = (/** @type {string} */ text, /** @type {Range2} */ domain) => ({
    title: { text },
    domain,
    type: "log",
    showgrid: false,
    tickvals: rounds > 100 ? [1, 10, 100, 1000] : [1, 2, 5, 10, 20, 50, 100],
    tickangle: 0,
  });
  const isRate = loss === "error_rate";
  const isLate = stop && stop.best_round ** 2 > rounds;
  return {
    traces,
    layout: {
      showlegend: true,
      legend: { itemclick: false, itemdoubleclick: false, font: { size: 11 } },
      xaxis: axis("Boosting round", [0, forest ? 0.57 : 1]),
      ...(forest && {
        xaxis2: { ...axis("Forest trees", [0.64, 1]), tickvals: [1, 10, 100, 1000] },
      }),
      yaxis: {
        title: { text: capitalized(loss.replace("_", " ")) },
        rangemode: "tozero",
        ticklabelstandoff: 4,
        tickformat: isRate ? "~%" : "",
        hoverformat: isRate ? ".1%" : ".3~g",
      },
      shapes: stop && [rule(stop.best_round, { ...heldLine, dash: "dash" })],
      annotations: stop
        ? [
            {
              x: Math.log10(stop.best_round),
              yref: "paper",
              y: 1,
              yanchor: "top",
              text: "early stop",
              bgcolor: theme().paper,
              xshift: isLate ? -2 : 2,
              showarrow: false,
              xanchor: isLate ? "right" : "left",
            },
          ]
        : [],
    },
    summary: summarise(reply, snapshot),
    table: () => ({
      columns: ["Round", ...traces.map(({ name }) => name)],
      rows: counting(Math.max(...traces.map(({ y }) => y.length))).map((round) => [
        round,
        ...traces.map(({ y }) => y[round - 1] ?? ""),
      ]),
    }),
  };
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Scrubber} scrubber */
export function createLosses(root, lab, scrubber) {
  const isBeside = () =>
    (lab.link.get("beside") ?? `${lab.snapshot?.dataset.id === "outliers"}`) === "true";
  const beside = switchField({
    label: "Forest beside it",
    onChange: (on) => lab.set({ beside: on }),
  });
  let best = 0;
  const jump = button("", () => scrubber.go(best), { hidden: true });
  const chart = createRoundChart(
    "Loss by round",
    [root, lab, scrubber],
    () => lab.ask("rounds", { forest: isBeside() }),
    (reply, snapshot) => {
      best = reply.early_stopping?.best_round ?? 0;
      setText(jump, `Go to round ${best}, the early stop`);
      show(jump, best);
      return drawLosses(reply, snapshot);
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
