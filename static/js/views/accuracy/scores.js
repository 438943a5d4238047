// Scores: by tree count, row by row, and by cross-validation.
import { isBoosted, modelName } from "../../core/wording.js";
import { createChart } from "../../ui/chart.js";
import { button, fill, h, show } from "../../ui/dom.js";
import { segmentedField, switchField } from "../../ui/fields.js";
import { count, plural, scoreText, sentences } from "../../ui/format.js";
import { signedColor, theme, tint } from "../../ui/theme.js";

/** @typedef {Reply<"scores">} Scores */

const NAMES = /** @type {const} */ ([
  ["train", "Training"],
  ["oob", "Out of bag"],
  ["test", "Test"],
]);

const scoreAxis = (/** @type {Scores["metric"]} */ metric) =>
  metric === "r2" ? { title: { text: "R²" } } : { title: { text: "Accuracy" }, tickformat: ".1~%" };

/** @param {Scores} scores */
export const headline = (scores) => [
  h("span", { class: scores.metric !== "r2" && "unseen" }, scoreAxis(scores.metric).title.text),
  NAMES.map(
    ([key, name]) =>
      scores[key] !== null &&
      h("span", {}, `${name} `, h("b", {}, scoreText(scores.metric, scores[key]))),
  ),
];

/** @param {Scores} scores @param {Snapshot} snapshot @returns {ChartSpec} */
function curveSpec(scores, snapshot) {
  const { metric, curve, single_trees: single, oob_unscored: unscored } = scores;
  const { accent, ink, muted } = theme();
  const lines = {
    train: { color: muted, dash: "dot" },
    oob: { color: ink, width: 1.25 },
    test: { color: accent, width: 3 },
  };
  const x = curve.n_trees;
  const drawn = NAMES.filter(([key]) => curve[key]);
  const unit = isBoosted(snapshot) ? "Rounds" : "Trees";
  const cloud = single && {
    name: "One tree",
    x,
    y: single.scores,
    mode: "markers",
    marker: { color: accent, opacity: 0.35, size: 5 },
  };
  const judge = single?.on ?? "test";
  return {
    traces: [
      ...(cloud ? [cloud] : []),
      ...drawn.map(([key, name]) => ({
        name,
        x,
        y: curve[key],
        mode: x.length > 12 ? "lines" : "lines+markers",
        line: lines[key],
      })),
    ],
    layout: {
      showlegend: true,
      hovermode: "x unified",
      xaxis: { title: { text: unit }, ...(x.length < 8 && { dtick: 1 }) },
      yaxis: scoreAxis(metric),
    },
    summary: sentences([
      single &&
        x.length > 1 &&
        `${judge === "test" ? "On the test rows" : "Out of bag"}, one tree averages ${scoreText(metric, single.mean)} and the ${modelName(snapshot)} scores ${scoreText(metric, scores[judge])}.`,
      !single && "A boosted tree only corrects the others, so it has no score of its own.",
      unscored &&
        `Every tree drew ${plural(unscored, "row")}, which the out-of-bag score leaves out.`,
      ...scores.notes,
    ]),
    table: () => ({
      columns: [
        unit,
        ...drawn.map(([, name]) => name),
        ...(curve.oob_rows ? ["Rows out of bag"] : []),
        ...(single ? ["That tree alone"] : []),
      ],
      rows: x.map((trees, at) => [
        trees,
        ...[...drawn.map(([key]) => curve[key]), curve.oob_rows, single?.scores].flatMap(
          (column) => (column ? [column[at] ?? "–"] : []),
        ),
      ]),
    }),
  };
}

/** @param {Lab} lab */
export function createCurve(lab) {
  const chart = createChart("Score by tree count", 300);
  chart.on("plotly_click", ({ points: [{ x }] }) =>
    lab.set({ tree: (x - 1) * (lab.snapshot?.trees_per_round ?? 1) + 1 }),
  );
  return {
    element: chart.element,
    draw: (/** @type {Scores} */ scores, /** @type {Snapshot} */ snapshot) =>
      chart.draw(() => curveSpec(scores, snapshot)),
  };
}

/** @param {Reply<"mistakes">} mistakes @param {Snapshot} snapshot @returns {ChartSpec} */
function mistakesSpec({ rows, trees, errors, model_errors: whole, cumulative, thinned }, snapshot) {
  const { accent, ink } = theme();
  const { classes, n_test_rows: total } = snapshot.dataset;
  const sizes = errors
    .flat()
    .map(Math.abs)
    .sort((a, b) => a - b);
  const reach = sizes[Math.floor(0.98 * (sizes.length - 1))] || 1;
  const colors = (/** @type {string} */ wrong) =>
    classes
      ? {
          zmin: 0,
          zmax: 1,
          colorscale: [
            [0, tint(accent, 0.06)],
            [1, wrong],
          ],
        }
      : {
          zmin: -reach,
          zmax: reach,
          colorscale: [-1, 0, 1].map((side) => [(side + 1) / 2, signedColor(side, 1)]),
        };
  const line = cumulative ? "Round" : "Tree";
  const grid = {
    type: "heatmap",
    x: rows.map(String),
    showscale: false,
    hovertemplate: "Test row %{x}, %{y}: error %{z:.3~g}<extra></extra>",
  };
  const wrong = whole.filter(Boolean).length;
  const outvoted = whole.filter((error, at) => !error && errors.some((each) => each[at])).length;
  const name = modelName(snapshot);
  return {
    traces: [
      { ...grid, ...colors(accent), y: trees, z: errors },
      { ...grid, ...colors(ink), y: ["All"], z: [whole], yaxis: "y2" },
    ],
    layout: {
      xaxis: {
        type: "category",
        anchor: "y2",
        showticklabels: false,
        ticks: "",
        showgrid: false,
        title: { text: "Test rows, hardest first" },
      },
      yaxis: {
        domain: [0.1, 1],
        autorange: "reversed",
        showgrid: false,
        title: { text: line },
        ...(trees.length < 8 && { dtick: 1 }),
      },
      yaxis2: { domain: [0, 0.07], showgrid: false },
    },
    summary: sentences([
      classes
        ? `A filled cell is a mistake. The ${name} gets ${count(wrong)} of ${plural(rows.length, "row")} wrong.`
        : "Orange is too high and blue too low.",
      cumulative
        ? "Each line is the model after that round."
        : classes &&
          trees.length > 1 &&
          `On ${count(outvoted)} more, the trees that err are outvoted.`,
      thinned &&
        `Drawn: an even sample of ${plural(trees.length, line.toLowerCase())} and ${count(rows.length)} of ${plural(total, "row")}.`,
    ]),
    table: () => ({
      columns: ["Test row", "Whole model", ...trees.map((tree) => `${line} ${tree}`)],
      rows: rows.map((row, at) => [row, whole[at], ...errors.map((each) => each[at])]),
    }),
  };
}

/** @param {Lab} lab */
export function createMistakes(lab) {
  const chart = createChart("Mistakes, row by row", 300);
  chart.on(
    "plotly_click",
    ({ points: [{ y }] }) =>
      y > 0 && lab.set({ tree: (y - 1) * (lab.snapshot?.trees_per_round ?? 1) + 1 }),
  );
  lab.subscribe(
    chart.element,
    () => lab.ask("mistakes"),
    (mistakes, snapshot) => chart.draw(() => mistakesSpec(mistakes, snapshot)),
  );
  return chart.element;
}

/** @type {{value: Reply<"validation">["sweep"], label: string}[]} */
const SWEPT = [
  { value: "max_depth", label: "Depth" },
  { value: "min_samples_leaf", label: "Leaf size" },
  { value: "max_features", label: "Candidates" },
];
// A sweep trains some forty models.
const QUICK_ROWS = 2000;

const swept = (/** @type {string | null} */ name) =>
  SWEPT.find(({ value }) => value === name) ?? SWEPT[0];

/** @param {Reply<"validation">} validation @returns {ChartSpec} */
function sweepSpec({
  metric,
  sweep,
  values,
  scores,
  fold_scores: folds,
  train_scores: train,
  best,
  by_group: grouped,
  notes,
}) {
  const { accent, muted } = theme();
  const x = values.map((value) => String(value ?? "none"));
  const { label } = swept(sweep);
  return {
    traces: [
      {
        name: "One fold",
        x: folds.flatMap((each, at) => each.map(() => x[at])),
        y: folds.flat(),
        mode: "markers",
        hoverinfo: "skip",
        marker: { color: accent, opacity: 0.35, size: 5 },
      },
      { name: "Training", x, y: train, mode: "lines", line: { color: muted, dash: "dot" } },
      {
        name: "Held out",
        x,
        y: scores,
        line: { color: accent, width: 3 },
        marker: {
          opacity: 1,
          size: x.map((_, at) => (at === best ? 16 : 8)),
          symbol: x.map((_, at) => (at === best ? "star" : "circle")),
        },
      },
    ],
    layout: {
      hovermode: "x unified",
      xaxis: { type: "category", title: { text: label } },
      yaxis: scoreAxis(metric),
    },
    summary: sentences([
      best !== null &&
        `${label} ${x[best]} does best, at ${scoreText(metric, scores[best])}; a lead smaller than the spread of the folds may be luck.`,
      `The training rows are cut into ${folds[0].length} folds${grouped ? ", keeping groups whole" : ""}. No test row is used.`,
      ...notes,
    ]),
    table: () => ({
      columns: [label, "Held out", "Training"],
      rows: x.map((value, at) => [value, scores[at], train[at]]),
    }),
  };
}

/** @param {Lab} lab */
export function createSweep(lab) {
  const chart = createChart("Cross-validation", 300);
  const picker = segmentedField({
    label: "Setting to vary",
    choices: SWEPT,
    onChange: (sweep) => lab.set({ sweep }),
  });
  let everyRow = false;
  const slow = switchField({
    label: "Use every row (slower)",
    onChange(on) {
      everyRow = on;
      lab.refresh();
    },
  });
  const adopt = h("div");
  chart.area.before(h("div", { class: "pickers-row" }, picker.element, adopt, slow.element));
  lab.subscribe(
    chart.element,
    ({ dataset }) => {
      const sweep = swept(lab.link.get("sweep")).value;
      picker.set(sweep);
      show(slow.element, dataset.n_rows > QUICK_ROWS);
      return lab.ask("validation", { sweep, max_rows: everyRow ? null : QUICK_ROWS });
    },
    (validation) => {
      const { sweep, values, best } = validation;
      const value = values[best ?? 0] ?? "none";
      const hadFocus = adopt.matches(":focus-within");
      fill(
        adopt,
        best !== null &&
          lab.isFree(sweep) &&
          button(`Use ${swept(sweep).label.toLowerCase()} ${value}`, () =>
            lab.set({ [sweep]: value }),
          ),
      );
      if (hadFocus) adopt.querySelector("button")?.focus();
      chart.draw(() => sweepSpec(validation));
    },
  );
  return chart.element;
}

/** @param {Reply<"leak">} leak @returns {ChartSpec} */
function leakSpec({
  metric,
  random_folds: random,
  oob,
  group_folds: grouped,
  test,
  n_groups: groups,
}) {
  const { accent, muted } = theme();
  const [seen, unseen] = [
    { "Random folds": random, "Out of bag": oob },
    { "Folds by scene": grouped, "Test rows": test },
  ].map((scores) => Object.entries(scores).filter(([, score]) => score !== null));
  /** @param {string} name @param {typeof seen} these @param {string} color */
  function trace(name, these, color) {
    return {
      name,
      type: "bar",
      orientation: "h",
      hoverinfo: "skip",
      y: these.map(([label]) => label),
      x: these.map(([, score]) => score),
      text: these.map(([, score]) => scoreText(metric, score)),
      marker: { color },
    };
  }
  return {
    traces: [
      trace("Scene seen in training", seen, tint(muted, 0.4)),
      trace("Scene never seen", unseen, accent),
    ],
    layout: {
      barmode: "overlay",
      bargap: 0.35,
      xaxis: scoreAxis(metric),
      yaxis: { autorange: "reversed", ticksuffix: " " },
    },
    summary: `Random folds score ${scoreText(metric, random)}, but a held-out row has others of its scene in training. Keeping each of the ${count(groups)} scenes whole gives ${scoreText(metric, grouped)}, the estimate for a new scene.`,
    table: () => ({ columns: ["Estimate", "Score"], rows: [...seen, ...unseen] }),
  };
}

/** @param {Lab} lab */
export function createLeak(lab) {
  const chart = createChart("Four estimates of one score", 260);
  lab.subscribe(
    chart.element,
    () => lab.ask("leak"),
    (leak) => chart.draw(() => leakSpec(leak)),
  );
  return chart.element;
}
