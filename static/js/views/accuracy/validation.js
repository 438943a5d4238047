// Cross-validation: choosing a setting, and the leak between frames of one scene.
import { createChart } from "../../ui/chart.js";
import { button, fill, h, show } from "../../ui/dom.js";
import { segmentedField, switchField } from "../../ui/fields.js";
import { count } from "../../ui/format.js";
import { theme, tint } from "../../ui/theme.js";
import { scoreAxis, scoreText } from "./curve.js";

const SWEPT = [
  { value: "max_depth", label: "Depth" },
  { value: "min_samples_leaf", label: "Leaf size" },
  { value: "max_features", label: "Candidates" },
];
// A sweep trains some forty models.
const QUICK_ROWS = 2000;

const swept = (/** @type {string | null} */ name) => SWEPT.find(({ value }) => value === name) ?? SWEPT[0];

/** @param {Validation} validation @returns {ChartSpec} */
function sweepSpec({ metric, sweep, values, scores, fold_scores: folds, train_scores: train, best, by_group: grouped, notes }) {
  const { accent, muted } = theme();
  const x = values.map((value) => String(value ?? "none"));
  const { label } = swept(sweep);
  return {
    traces: [
      { name: "One fold", x: folds.flatMap((each, at) => each.map(() => x[at])), y: folds.flat(), mode: "markers", hoverinfo: "skip", marker: { color: accent, opacity: 0.35, size: 5 } },
      { name: "Training", x, y: train, mode: "lines", line: { color: muted, dash: "dot" } },
      { name: "Held out", x, y: scores, line: { color: accent, width: 3 }, marker: { opacity: 1, size: x.map((_, at) => (at === best ? 16 : 8)), symbol: x.map((_, at) => (at === best ? "star" : "circle")) } },
    ],
    layout: { hovermode: "x unified", xaxis: { type: "category", title: { text: label } }, yaxis: scoreAxis(metric) },
    summary: [
      best !== null && `${label} ${x[best]} does best, at ${scoreText(metric, scores[best])}; a lead smaller than the spread of the folds may be luck.`,
      `The training rows are cut into ${folds[0].length} folds${grouped ? ", keeping groups whole" : ""}. No test row is used.`,
      ...notes,
    ].filter(Boolean).join(" "),
    table: () => ({ columns: [label, "Held out", "Training"], rows: x.map((value, at) => [value, scores[at], train[at]]) }),
  };
}

/** @param {Lab} lab */
export function createSweep(lab) {
  const chart = createChart("Cross-validation", 300);
  const picker = segmentedField({ label: "Setting to vary", choices: SWEPT, onChange: (sweep) => lab.set({ sweep }) });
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
  lab.feed(
    chart.element,
    ({ dataset }) => {
      const sweep = swept(lab.link.get("sweep")).value;
      picker.set(sweep);
      show(slow.element, dataset.n_rows > QUICK_ROWS);
      return { path: "validation", params: lab.modelParams({ sweep, max_rows: everyRow ? null : QUICK_ROWS }) };
    },
    (/** @type {Validation} */ validation) => {
      const { sweep, values, best } = validation;
      const fixed = [...(lab.options.locked ?? []), ...(lab.options.hidden ?? [])].includes(sweep);
      const value = values[best ?? 0] ?? "none";
      const hadFocus = adopt.matches(":focus-within");
      fill(adopt, best !== null && !fixed && button(`Use ${swept(sweep).label.toLowerCase()} ${value}`, () => lab.set({ [sweep]: value })));
      if (hadFocus) adopt.querySelector("button")?.focus();
      chart.draw(() => sweepSpec(validation));
    },
  );
  return chart.element;
}

/** @param {Leak} leak @returns {ChartSpec} */
function leakSpec({ metric, random_folds: random, oob, group_folds: grouped, test, n_groups: groups }) {
  const { accent, muted } = theme();
  const [seen, unseen] = [{ "Random folds": random, "Out of bag": oob }, { "Folds by scene": grouped, "Test rows": test }]
    .map((scores) => Object.entries(scores).filter(([, score]) => score !== null));
  /** @param {string} name @param {typeof seen} these @param {string} color */
  function trace(name, these, color) {
    return {
      name, type: "bar", orientation: "h", hoverinfo: "skip", y: these.map(([label]) => label), x: these.map(([, score]) => score),
      text: these.map(([, score]) => scoreText(metric, score)), marker: { color },
    };
  }
  return {
    traces: [trace("Scene seen in training", seen, tint(muted, 0.4)), trace("Scene never seen", unseen, accent)],
    layout: { barmode: "overlay", bargap: 0.35, xaxis: scoreAxis(metric), yaxis: { autorange: "reversed", ticksuffix: " " } },
    summary: `Random folds score ${scoreText(metric, random)}, but a held-out row has others of its scene in training. Keeping each of the ${count(groups)} scenes whole gives ${scoreText(metric, grouped)}, the estimate for a new scene.`,
    table: () => ({ columns: ["Estimate", "Score"], rows: [...seen, ...unseen] }),
  };
}

/** @param {Lab} lab */
export function createLeak(lab) {
  const chart = createChart("Four estimates of one score", 260);
  lab.feed(chart.element, () => ({ path: "leak", params: lab.modelParams() }), (leak) => chart.draw(() => leakSpec(leak)));
  return chart.element;
}
