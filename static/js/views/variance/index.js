// Why averaging helps: the formula, the same thing measured, and where the error lies.
import { isSingleTree } from "../../core/wording.js";
import { createChart } from "../../ui/chart.js";
import { button, fill, h, setText, show, watcher } from "../../ui/dom.js";
import { sliderField } from "../../ui/fields.js";
import { number, percent, plural } from "../../ui/format.js";
import { classColor, theme } from "../../ui/theme.js";
import { linkShare } from "../shared.js";
import { createErrorMaps } from "./maps.js";

/** @typedef {Reply<"variance">} Variance */
/** @typedef {Variance["forests"][number]} Forest */

const TICKS = [1, 3, 10, 30, 100, 300, 1000];
const TREES = Array.from({ length: 61 }, (_, step) => 10 ** (step / 20));
const TREES_AXIS = {
  type: "log",
  title: { text: "Trees averaged, B" },
  tickvals: TICKS,
  range: [-0.08, 3.08],
};

/** The variance of the average, as a share of one tree's. @param {number} rho @param {number} trees */
const remaining = (rho, trees) => rho + (1 - rho) / trees;

/** @param {number} rho @param {number} sigma2 @param {string} color */
const curve = (rho, sigma2, color, width = 2.5) => ({
  x: TREES,
  y: TREES.map((trees) => sigma2 * remaining(rho, trees)),
  mode: "lines",
  line: { color, width },
  hoverinfo: "skip",
  showlegend: false,
});

/** @param {Lab} lab */
function createFormula(lab) {
  const chart = createChart("The formula: ρσ² + (1 − ρ)σ²/B", 226);
  const slider = sliderField({
    label: "Correlation ρ",
    minimum: 0,
    maximum: 1,
    step: 0.01,
    onChange: (rho, live) => lab.set({ rho }, live),
  });
  chart.area.before(slider.element);
  const changed = watcher();

  /** @param {Snapshot} snapshot */
  function update(snapshot) {
    const rho = linkShare(lab, "rho", 0.3);
    const trees = snapshot.capabilities.averages_trees ? Math.min(snapshot.n_trees, 1000) : 100;
    if (!changed(rho, trees)) return;
    slider.set(rho);
    chart.draw(() => {
      const { accent, muted } = theme();
      const floor = {
        x: [1, 1000],
        y: [rho, rho],
        mode: "lines",
        line: { color: muted, width: 1, dash: "dash" },
        hoverinfo: "skip",
      };
      const here = {
        x: [trees],
        y: [remaining(rho, trees)],
        marker: { size: 10, color: accent },
        hovertemplate: "%{y:.1%}<extra></extra>",
      };
      return {
        traces: [floor, curve(rho, 1, accent), here],
        layout: {
          showlegend: false,
          xaxis: TREES_AXIS,
          yaxis: {
            title: { text: "Variance, as a share of σ²" },
            tickformat: ".0%",
            range: [-0.04, 1.04],
          },
        },
        summary: `With ρ = ${number(rho)}, an average of ${plural(trees, "tree")} keeps ${percent(remaining(rho, trees), 1)} of one tree’s variance σ². The floor, dashed, is ${percent(rho, 1)}.`,
        table: () => ({
          columns: ["Trees", "Share of σ²"],
          rows: TICKS.map((tick) => [tick, remaining(rho, tick)]),
        }),
      };
    });
  }
  return { element: chart.element, update };
}

/** @param {Variance} reply @param {Forest} own @returns {ChartSpec} */
function averages({ sets, tree_counts: counts, forests }, own) {
  // The two ends of the range stand beside the model's own number of candidates.
  const shown = forests.filter(
    (forest, at) => forest === own || at === 0 || at === forests.length - 1,
  );
  const traces = shown.flatMap((forest) => {
    const end = forest.max_features === 1 ? 0 : 1;
    const [color, symbol, size] =
      forest === own
        ? [theme().accent, "circle", 8]
        : [classColor(end), ["square", "diamond"][end], 6];
    const name = plural(forest.max_features, "candidate");
    const dots = {
      name,
      x: counts,
      y: forest.observed,
      mode: "markers",
      marker: { color, symbol, size },
      hovertemplate: "B = %{x}: %{y:.3~g}<extra></extra>",
    };
    return [curve(forest.rho ?? 0, forest.sigma2, color, size / 3 - 0.5), dots];
  });
  const figures =
    own.rho === null
      ? "these trees never vary"
      : `ρ\xa0=\xa0${number(own.rho, 2)} and σ²\xa0=\xa0${number(own.sigma2, 3)}`;
  return {
    traces,
    layout: {
      showlegend: true,
      xaxis: TREES_AXIS,
      yaxis: { title: { text: "Variance of the average" }, rangemode: "tozero" },
    },
    summary: `Marks are observed over ${sets} fresh training sets, and lines are the formula. With ${plural(own.max_features, "candidate")}, ${figures}.`,
    table: () => ({
      columns: ["Trees", "Observed", "Formula"],
      rows: counts.map((trees, at) => [trees, own.observed[at], own.predicted[at]]),
    }),
  };
}

/** @param {Variance} reply @param {Forest} own @returns {ChartSpec} */
function tradeOff({ forests, caption }, own) {
  const { accent, panel } = theme();
  const marker = {
    size: 9,
    color: forests.map((forest) => (forest === own ? accent : panel)),
    line: { color: accent, width: 1.5 },
  };
  /** @param {"rho" | "sigma2"} key @param {string} yaxis */
  const trace = (key, yaxis) => ({
    x: forests.map((forest) => forest.max_features),
    y: forests.map((forest) => forest[key]),
    yaxis,
    mode: "lines+markers",
    line: { color: accent },
    marker,
    cliponaxis: false,
    hovertemplate: "%{y:.3~g}<extra></extra>",
  });
  /** @param {string} text @param {number[]} domain */
  const axis = (text, domain) => ({ title: { text }, domain, rangemode: "tozero", nticks: 4 });
  return {
    traces: [trace("rho", "y2"), trace("sigma2", "y")],
    layout: {
      showlegend: false,
      xaxis: {
        title: { text: "Candidate features" },
        dtick: 1,
        tickangle: 0,
        range: [0.5, forests.length + 0.5],
      },
      yaxis: axis("One tree’s σ²", [0, 0.45]),
      yaxis2: axis("Correlation ρ", [0.55, 1]),
    },
    summary: caption,
    table: () => ({
      columns: ["Candidates", "ρ", "σ²", "Floor ρσ²"],
      rows: forests.map((forest) => [
        forest.max_features,
        forest.rho ?? "–",
        forest.sigma2,
        forest.floor,
      ]),
    }),
  };
}

/** @param {Lab} lab */
function createMeasured(lab) {
  const charts = [
    createChart("Measured on fresh training sets"),
    createChart("ρ and σ² by candidates"),
  ];
  const changed = watcher();
  /** @type {Variance | undefined} */
  let latest;
  /** @type {Forest | undefined} */
  let own;
  const borrow = button("Put this ρ in the formula", () =>
    lab.set({ rho: Number((own?.rho ?? 0).toFixed(3)) }),
  );
  charts[0].element.append(borrow);

  /** @param {Snapshot} snapshot */
  function update({ settings }) {
    const [reply, forest] = [latest, latest?.forests[Number(settings.max_features) - 1]];
    if (!reply || !forest || !changed(forest)) return;
    own = forest;
    charts[0].draw(() => averages(reply, forest));
    charts[1].draw(() => tradeOff(reply, forest));
  }
  // One reply holds every number of trees and of candidates.
  const want = () =>
    lab.ask("variance", { n_trees: null, max_features: null, sets: lab.integer("sets") });
  lab.subscribe(charts[0].element, want, (reply) => {
    latest = reply;
    lab.refresh();
  });
  return { elements: charts.map(({ element }) => element), update };
}

export const intro = () =>
  "Averaging removes only the variance that trees do not share: more trees bring it down to ρσ², and no further.";

/** Why a part cannot be measured, and a way to where it can. @param {Snapshot} snapshot @returns {[string, string, Params] | null} */
function obstacle({ settings, capabilities }) {
  if (!("data_seed" in settings)) {
    return [
      "ρ, bias and variance describe what changes from one training set to the next. These rows are the only ones there are, so measuring needs a generated dataset.",
      "Measure on Signal and noise",
      { dataset: "signal-noise", model: null },
    ];
  }
  if (settings.edits)
    return [
      "Fresh training sets would not hold your drawn points.",
      "Remove the drawn points",
      { edits: null },
    ];
  if (capabilities.averages_trees) return null;
  const why = isSingleTree({ capabilities })
    ? "One tree has no other to be correlated with"
    : "Boosted trees each correct the last, and are added up, not averaged";
  return [
    `${why}, so ρ is measured only for a forest.`,
    "Switch to a forest",
    { method: "forest" },
  ];
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [formula, measured, maps] = [createFormula(lab), createMeasured(lab), createErrorMaps(lab)];
  /** @type {Params} */
  let remedy = {};
  const [reason, way] = [h("p", { class: "story" }), button("", () => lab.set(remedy))];
  const instead = h("div", {}, h("h3", {}, "Measured on fresh training sets"), reason, way);
  fill(root, h("div", { class: "grid" }, formula.element, measured.elements, instead), maps);

  return {
    update(snapshot) {
      const found = obstacle(snapshot);
      show(instead, found);
      for (const element of measured.elements) show(element, !found);
      show(maps, "data_seed" in snapshot.settings && !snapshot.settings.edits);
      formula.update(snapshot);
      if (!found) return measured.update(snapshot);
      setText(reason, found[0]);
      setText(way, found[1]);
      remedy = found[2];
      show(way, Object.keys(remedy).every(lab.isFree));
    },
  };
}
