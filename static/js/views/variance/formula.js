// The variance of an average of B trees, for any correlation.
import { h, watcher } from "../../ui/dom.js";
import { sliderField } from "../../ui/fields.js";
import { count, number, percent, plural } from "../../ui/format.js";
import { theme, translucent } from "../../ui/theme.js";
import { axis, createScene, fact } from "../charts.js";
import { linkShare } from "../shared.js";

const TICKS = [1, 3, 10, 30, 100, 300, 1000];
const TREES = Array.from({ length: 61 }, (_, step) => 10 ** (step / 20));
export const TREES_AXIS = axis("Trees averaged, B", {
  type: "log",
  tickvals: TICKS,
  range: [-0.05, 3.05],
});

/** The variance of the average, as a share of one tree's. @param {number} rho @param {number} trees */
const remaining = (rho, trees) => rho + (1 - rho) / trees;

/** @param {number} rho @param {number} sigma2 @param {object} line */
export const formulaCurve = (rho, sigma2, line) => ({
  x: TREES,
  y: TREES.map((trees) => sigma2 * remaining(rho, trees)),
  mode: "lines",
  line,
  hoverinfo: "skip",
  showlegend: false,
});

/** @param {number} rho @param {number} trees @returns {import("../charts.js").SceneSpec} */
function describe(rho, trees) {
  const { accent, muted } = theme();
  /** @param {string} name @param {string} color @param {string} fill */
  const band = (name, color, fill) => ({
    name,
    fill,
    fillcolor: translucent(color, color === accent ? 0.35 : 0.1),
    showlegend: true,
  });
  const floor = formulaCurve(1, rho, { color: muted, width: 1, dash: "dash" });
  const left = remaining(rho, trees);
  return {
    traces: [
      { ...floor, ...band("Shared: it stays", muted, "tozeroy") },
      {
        ...formulaCurve(rho, 1, { color: accent, width: 3 }),
        ...band("Not shared: it shrinks", accent, "tonexty"),
      },
      {
        x: [trees],
        y: [left],
        mode: "markers",
        showlegend: false,
        marker: { size: 12, color: accent },
        hovertemplate: "%{y:.1%}<extra></extra>",
      },
    ],
    layout: {
      xaxis: TREES_AXIS,
      yaxis: axis("Variance left", { tickformat: ".0%", range: [0, 1.04] }),
      legend: { itemclick: false, itemdoubleclick: false },
    },
    finding: [
      `An average of ${plural(trees, "tree")} keeps `,
      h("b", {}, percent(left, 1)),
      " of one tree’s variance.",
    ],
    details: [
      h("p", { class: "formula" }, "ρσ² + (1 − ρ)σ² / B"),
      fact(
        "Variance, σ²",
        null,
        "How much one tree’s prediction changes from one training set to the next.",
      ),
      fact(
        "Correlation, ρ",
        number(rho),
        "How much of that change two trees share. At 1, they always change together.",
      ),
      fact("Trees, B", count(trees), "More trees shrink only the second term."),
    ],
    summary: `No number of trees gets below the dashed floor, at ${percent(rho, 1)}.`,
    table: () => ({
      columns: ["Trees", "Share of σ²"],
      rows: TICKS.map((tick) => [tick, remaining(rho, tick)]),
    }),
  };
}

/** @type {import("../pages.js").Page} */
export const formula = {
  value: null,
  label: "Formula",
  intro: () =>
    "Averaging removes only the variance that trees do not share. Move the correlation, and watch the floor.",
  mount(root, lab) {
    const slider = sliderField({
      label: "Correlation ρ",
      minimum: 0,
      maximum: 1,
      step: 0.01,
      onChange: (rho, live) => lab.set({ rho }, live),
    });
    const [scene, changed] = [
      createScene(root, "Variance of an average of trees", slider.element),
      watcher(),
    ];
    return {
      update({ capabilities, n_trees }) {
        const rho = linkShare(lab, "rho", 0.3);
        const trees = capabilities.averages_trees ? Math.min(n_trees, 1000) : 100;
        slider.set(rho);
        if (changed(rho, trees)) scene.draw(() => describe(rho, trees));
      },
    };
  },
};
