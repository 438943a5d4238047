// What a threshold costs in misses and false alarms, and whether fractions match frequencies.
import { fractionName } from "../../core/wording.js";
import { createChart, escapeLabel } from "../../ui/chart.js";
import { fill, h, watcher } from "../../ui/dom.js";
import { selectField, sliderField } from "../../ui/fields.js";
import { capitalized, clip, count, number, percent, plural, sentences } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { classColor, theme } from "../../ui/theme.js";
import { linkShare, marked } from "../shared.js";

/** @typedef {Reply<"confusion">} Confusion */
/** @typedef {Reply<"reliability">} Reliability */

/** The class to look for, if the link names one that exists. @param {Lab} lab @param {Snapshot} snapshot */
function positiveClass(lab, { dataset }) {
  const positive = lab.integer("positive") ?? Infinity;
  return { positive: positive < (dataset.classes?.length ?? 0) ? positive : null };
}

/** @param {Confusion | Reliability} reply @param {number} rows */
const basis = ({ on, n_unscored: unscored, notes }, rows) =>
  [
    `From ${plural(rows, on === "test" ? "test row" : "out-of-bag row")}${unscored ? `, leaving out ${count(unscored)} that every tree drew` : ""}.`,
    ...notes,
  ].join(" ");

/** @param {Snapshot} snapshot @param {number} positive @param {Confusion["by_threshold"][number]} outcome */
function outcomeTable(
  snapshot,
  positive,
  { hits, misses, false_alarms: alarms, correct_rejections: rest, precision, recall },
) {
  /** @param {number} amount @param {string} name @param {boolean} [wrong] */
  const cell = (amount, name, wrong) =>
    h("td", { class: wrong && "wrong" }, h("b", {}, count(amount)), name);
  const other = snapshot.dataset.classes?.length === 2 ? marked(snapshot, 1 - positive) : "another";
  const row = (/** @type {Child} */ name, /** @type {Child[]} */ ...cells) =>
    h("tr", {}, h("th", { scope: "row" }, "Is ", name), cells);
  return [
    h(
      "table",
      { class: "outcomes" },
      h(
        "tr",
        {},
        h("td"),
        ["Flagged", "Not flagged"].map((name) => h("th", { scope: "col" }, name)),
      ),
      row(marked(snapshot, positive), cell(hits, "hits"), cell(misses, "misses", true)),
      row(other, cell(alarms, "false alarms", true), cell(rest, "rightly passed")),
    ),
    h(
      "p",
      {},
      h("b", {}, `Precision ${percent(precision, 1)}`),
      `: ${count(hits)} of the ${count(hits + alarms)} flagged are right.`,
    ),
    h(
      "p",
      {},
      h("b", {}, `Recall ${percent(recall, 1)}`),
      `: ${count(hits)} of the ${count(hits + misses)} were found.`,
    ),
  ];
}

/** @param {Lab} lab */
export function createConfusion(lab) {
  /** @type {{confusion: Confusion, snapshot: Snapshot} | undefined} */
  let shown;
  const slider = sliderField({
    label: "Decision threshold",
    minimum: 0,
    maximum: 1,
    step: 0.01,
    onChange: (value, live) => lab.set({ threshold: Math.round(100 * Number(value)) / 100 }, live),
  });
  const [chooser, counts, matrixBox] = [
    h("div"),
    h("div", { class: "bagged" }),
    h("div", { class: "bagged" }),
  ];
  const matrix = createTable("Confusion matrix of all classes", 10);
  const element = h(
    "section",
    {},
    h("h3", {}, "Confusion matrix"),
    chooser,
    slider.element,
    counts,
    matrixBox,
  );
  const [classesChanged, changed] = [watcher(), watcher()];
  let select = selectField({ label: "", choices: [], onChange() {} });

  lab.subscribe(
    element,
    (snapshot) => lab.ask("confusion", positiveClass(lab, snapshot)),
    (confusion, snapshot) => {
      shown = { confusion, snapshot };
      const classes = snapshot.dataset.classes ?? [];
      if (classesChanged(JSON.stringify(classes))) {
        const choices = classes.map((label, at) => ({ label, value: String(at) }));
        select = selectField({
          label: "Class to look for",
          choices,
          onChange: (positive) => lab.set({ positive }),
        });
        fill(chooser, select.element);
      }
      select.set(String(confusion.positive));
      matrix.set({
        columns: ["Is", ...classes.map((name) => `Said ${name}`)],
        rows: confusion.matrix.map((row, at) => [marked(snapshot, at), ...row]),
      });
      fill(
        matrixBox,
        classes.length > 2 && [
          h("p", { class: "note" }, "With no threshold, the leading class wins:"),
          matrix.element,
        ],
      );
      lab.refresh();
    },
  );
  lab.listen(() => {
    const step = Math.round(100 * linkShare(lab, "threshold", 0.5));
    slider.set(step / 100);
    if (!shown || !changed(shown, step)) return;
    const { confusion, snapshot } = shown;
    const positive = confusion.positive ?? 0;
    const rule = `A row is flagged when its ${fractionName(snapshot)} for ${snapshot.dataset.classes?.[positive]} is above ${step}%.`;
    fill(
      counts,
      outcomeTable(snapshot, positive, confusion.by_threshold[step]),
      h("p", { class: "note" }, `${rule} ${basis(confusion, confusion.n_rows)}`),
    );
  });
  return element;
}

/** @param {Reliability} reply @param {Snapshot} snapshot @returns {ChartSpec} */
function reliabilitySpec(reply, snapshot) {
  const { n_rows: sizes, predicted, observed, low, high } = reply;
  const positive = reply.positive ?? 0;
  const { accent, muted } = theme();
  const { classes, target } = snapshot.dataset;
  const color = classes ? classColor(positive) : accent;
  const name = clip(String(classes?.[positive] ?? target), 20);
  const titles = classes
    ? [`${capitalized(fractionName(snapshot))} for ${name}`, `Share that are ${name}`]
    : ["Mean prediction", `Mean ${name}`];
  const axis = (/** @type {number} */ at) => ({
    title: { text: escapeLabel(titles[at]) },
    ...(classes && { range: [-0.03, 1.03], tickformat: ".0%" }),
  });
  const ends = classes ? [0, 1] : [predicted[0], predicted.at(-1)];
  const reach = (/** @type {(number | null)[]} */ edge) =>
    edge.map((value, at) => Math.abs((value ?? observed[at]) - observed[at]));
  const text = classes ? percent : (/** @type {number} */ value) => number(value, 3);
  const gaps = predicted.map((value, at) => sizes[at] * Math.abs(value - observed[at]));
  const worst = gaps.indexOf(Math.max(...gaps));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return {
    traces: [
      {
        x: ends,
        y: ends,
        mode: "lines",
        hoverinfo: "skip",
        line: { color: muted, width: 1, dash: "dash" },
      },
      {
        x: predicted,
        y: observed,
        customdata: sizes,
        mode: "lines+markers",
        line: { color },
        hovertemplate: "%{customdata} rows: %{x}, %{y}<extra></extra>",
        marker: { size: sizes.map((size) => 5 + 16 * Math.sqrt(size / total)), opacity: 1 },
        error_y: {
          array: reach(high),
          arrayminus: reach(low),
          symmetric: false,
          color,
          thickness: 1,
          width: 0,
        },
      },
    ],
    layout: { showlegend: false, xaxis: axis(0), yaxis: axis(1) },
    summary: sentences([
      classes
        ? `On the diagonal, ${fractionName(snapshot)} could be read as probability.`
        : "On the diagonal, predictions are right on average.",
      total > 0 &&
        `Where it is about ${text(predicted[worst])}, the observed ${classes ? "share" : "mean"} is ${text(observed[worst])}.`,
      "Bars are 95% intervals.",
      basis(reply, total),
    ]),
    table: () => ({
      columns: ["Rows", ...titles, "Low", "High"],
      rows: sizes.map((size, at) => [size, predicted[at], observed[at], low[at], high[at]]),
    }),
  };
}

/** @param {Lab} lab */
export function createReliability(lab) {
  const chart = createChart("Reliability", 300);
  lab.subscribe(
    chart.element,
    (snapshot) => lab.ask("reliability", positiveClass(lab, snapshot)),
    (reply, snapshot) => chart.draw(() => reliabilitySpec(reply, snapshot)),
  );
  return chart.element;
}
