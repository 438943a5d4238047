// What a threshold costs in misses and false alarms, and whether fractions match frequencies.
import { classOrder, fractionName, hasBootstrap } from "../../core/wording.js";
import { createChart, escapeLabel } from "../../ui/chart.js";
import { fill, h, show, watcher } from "../../ui/dom.js";
import { selectField, sliderField } from "../../ui/fields.js";
import { capitalized, clip, count, numberIn, percent, plural, sentences } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { term } from "../../ui/term.js";
import { classColor, theme } from "../../ui/theme.js";
import { axis, fact, notes, tableOf } from "../charts.js";
import { seeItOn } from "../pages.js";
import { changingField, classChoices, linkShare, marked } from "../shared.js";

/** @typedef {Reply<"confusion">} Confusion */

/** The class to look for, if the link names one that exists. @param {Lab} lab @param {Snapshot} snapshot */
function positiveClass(lab, { dataset }) {
  const positive = lab.integer("positive") ?? Infinity;
  return { positive: positive < (dataset.classes?.length ?? 0) ? positive : null };
}

/** @param {Confusion} reply @param {Snapshot} snapshot @param {number} step the threshold, in hundredths */
function outcomes(reply, snapshot, step) {
  const { hits, misses, false_alarms, correct_rejections, precision, recall } =
    reply.by_threshold[step];
  const [positive, classes] = [reply.positive ?? 0, snapshot.dataset.classes ?? []];
  const name = classes[positive];
  const sides = [
    marked(snapshot, positive),
    classes.length === 2 ? marked(snapshot, 1 - positive) : "another",
  ];
  /** @param {number} amount @param {string} ours @param {string} textbook */
  const cell = (amount, ours, textbook) =>
    h(
      "td",
      { class: textbook.startsWith("False") && "wrong" },
      h("b", {}, count(amount)),
      term(ours, `${textbook}, in a textbook.`),
    );
  const rows = [
    [cell(hits, "hits", "True positives"), cell(misses, "misses", "False negatives")],
    [
      cell(false_alarms, "false alarms", "False positives"),
      cell(correct_rejections, "rightly passed", "True negatives"),
    ],
  ];
  const says = sides.map((_, at) => h("th", { scope: "col" }, at ? "Says no" : "Says yes"));
  const nRight = hits + correct_rejections;
  return [
    h(
      "table",
      { class: "outcomes" },
      h("tr", {}, h("td"), says),
      rows.map((cells, at) => h("tr", {}, h("th", { scope: "row" }, "Truth: ", sides[at]), cells)),
    ),
    fact(
      "Precision",
      percent(precision, 1),
      `${count(hits)} of the ${count(hits + false_alarms)} yes answers are right.`,
    ),
    fact(
      "Recall",
      percent(recall, 1),
      `${count(hits)} of the ${count(hits + misses)} rows of ${name} are found.`,
    ),
    classes.length === 2 &&
      fact(
        "Accuracy",
        percent(nRight / reply.n_rows, 1),
        `${count(nRight)} of all ${count(reply.n_rows)} answers are right.`,
      ),
    notes([
      sentences([
        `The model says yes when its ${fractionName(snapshot)} for ${name} is above ${step}%.`,
        step === 50 && classes.length === 2 && "A tie goes to the class that it predicts.",
      ]),
    ]),
  ];
}

/** @param {Lab} lab */
function createConfusion(lab) {
  /** @type {[Confusion, Snapshot] | undefined} */
  let shown;
  const slider = sliderField({
    label: "Decision threshold",
    minimum: 0,
    maximum: 1,
    step: 0.01,
    onChange: (value, live) => lab.set({ threshold: Math.round(100 * Number(value)) / 100 }, live),
  });
  const chooser = changingField(selectField, "Class to look for", (positive) =>
    lab.set({ positive }),
  );
  const [counts, matrix] = [h("div", { class: "details" }), createTable("All classes", 10)];
  const allClasses = h(
    "details",
    {},
    h("summary", {}, "All classes, with no threshold"),
    matrix.element,
  );
  const element = h(
    "section",
    { class: "confusion" },
    h("h3", {}, "Right and wrong answers (confusion matrix)"),
    h("div", { class: "confusion-fields" }, slider.element, chooser.element),
    counts,
    allClasses,
  );
  const changed = watcher();

  function update() {
    const step = Math.round(100 * linkShare(lab, "threshold", 0.5));
    slider.set(step / 100);
    if (shown && changed(shown, step)) fill(counts, outcomes(...shown, step));
  }
  lab.subscribe(
    element,
    (snapshot) => lab.ask("confusion", positiveClass(lab, snapshot)),
    (reply, snapshot) => {
      const { dataset } = snapshot;
      const order = classOrder(dataset);
      shown = [reply, snapshot];
      chooser.set(classChoices(dataset), reply.positive);
      show(allClasses, order.length > 2);
      matrix.set({
        columns: ["Truth", ...order.map((at) => `Says ${dataset.classes?.[at]}`)],
        rows: order.map((truth) => [
          marked(snapshot, truth),
          ...order.map((said) => reply.matrix[truth][said]),
        ]),
      });
      update();
    },
  );
  return { element, update };
}

/** @param {Reply<"reliability">} reply @param {Snapshot} snapshot @returns {ChartSpec} */
function describeReliability(reply, snapshot) {
  const { n_rows: sizes, predicted, observed, low, high, n_unscored: unscored } = reply;
  const { classes, target, target_range: range } = snapshot.dataset;
  const color = classes ? classColor(reply.positive ?? 0) : theme().accent;
  const name = clip(classes?.[reply.positive ?? 0] ?? target, 24);
  const titles = classes
    ? [`${capitalized(fractionName(snapshot))} for ${name}`, `Rows that truly are ${name}`]
    : ["Mean prediction", `True mean of ${name}`];
  const [xaxis, yaxis] = titles.map((title) =>
    axis(escapeLabel(title), classes ? { range: [-0.03, 1.03], tickformat: ".0%" } : {}),
  );
  const ends = classes ? [0, 1] : [predicted[0], predicted.at(-1)];
  const [arrayminus, array] = [low, high].map((edge) =>
    edge.map((value, at) => Math.abs((value ?? observed[at]) - observed[at])),
  );
  const text = (/** @type {number} */ value) =>
    classes ? percent(value) : numberIn(value, range, 3);
  const gaps = predicted.map((value, at) => sizes[at] * Math.abs(value - observed[at]));
  const worst = gaps.indexOf(Math.max(...gaps));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const diagonal = { color: theme().muted, width: 1, dash: "dash" };
  return {
    traces: [
      { x: ends, y: ends, mode: "lines", hoverinfo: "skip", line: diagonal },
      {
        x: predicted,
        y: observed,
        customdata: sizes,
        mode: "lines+markers",
        line: { color },
        hovertemplate: "%{customdata} rows: %{x}, %{y}<extra></extra>",
        marker: { size: sizes.map((size) => 5 + 16 * Math.sqrt(size / total)), opacity: 1 },
        error_y: { array, arrayminus, symmetric: false, color, thickness: 1, width: 0 },
      },
    ],
    layout: { showlegend: false, xaxis, yaxis },
    summary: sentences([
      `On the dashed line, ${classes ? `the ${fractionName(snapshot)} can be read as a probability` : "predictions are right on average"}.`,
      total > 0 &&
        `Where the model says about ${text(predicted[worst])}, the truth is ${text(observed[worst])}.`,
      `Bars are 95% intervals, from ${plural(total, reply.on === "test" ? "test row" : "out-of-bag row")}.`,
      unscored && `This leaves out ${plural(unscored, "row")} that every tree drew.`,
      ...reply.notes,
    ]),
    table: () =>
      tableOf([
        ["Rows", sizes],
        [titles[0], predicted],
        [titles[1], observed],
        ["Low", low],
        ["High", high],
      ]),
  };
}

/** @type {import("../pages.js").Page} */
export const decisions = {
  value: "decisions",
  label: "Decisions",
  intro: ({ dataset }) =>
    dataset.classes
      ? "Move the threshold: fewer misses cost more false alarms."
      : "The target is a number, so there are no classes to confuse. Are the predictions right on average?",
  unavailable: (snapshot) =>
    snapshot.dataset.n_test_rows || hasBootstrap(snapshot)
      ? null
      : {
          reason: "This needs test rows or out-of-bag rows, and there are neither.",
          ...seeItOn("Rare class", "rare-class", { check: "decisions" }),
        },
  mount(root, lab) {
    const [confusion, chart] = [
      createConfusion(lab),
      createChart("Is it as sure as it should be? (calibration)"),
    ];
    root.append(h("div", { class: "scene halves" }, confusion.element, chart.element));
    lab.subscribe(
      root,
      (snapshot) => lab.ask("reliability", positiveClass(lab, snapshot)),
      (reply, snapshot) => chart.draw(() => describeReliability(reply, snapshot)),
    );
    return {
      update({ dataset }) {
        show(confusion.element, dataset.classes);
        confusion.update();
      },
    };
  },
};
