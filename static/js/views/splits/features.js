// Every feature's gains in small, best first, on one scale.
import { button, h, svg } from "../../ui/dom.js";
import { createTable } from "../../ui/table.js";

/** @param {FeatureGains} feature @param {number} top */
function sparkline({ thresholds, gains, allowed, candidate }, top) {
  const [low, high] = [thresholds[0] / 2, thresholds[thresholds.length - 1] / 2];
  const points = gains.map((gain, at) => {
    const x = high > low ? (thresholds[at] / 2 - low) / (high - low) : 0.5;
    return `${(2 + 60 * x).toFixed(1)} ${(21 - (allowed[at] ? (20 * gain) / top : 0)).toFixed(1)}`;
  });
  const path = svg("path", { d: ["M0 21", ...points, "64 21"].join("L") });
  return svg("svg", { class: `spark${candidate ? " drawn" : ""}`, viewBox: "0 0 64 22", "aria-hidden": true }, path);
}

/** @param {Splits} splits @param {FeatureGains} feature */
function standing({ winner, excluded, node }, { feature, candidate }) {
  if (feature === winner?.feature) return h("b", {}, "★ winner");
  if (feature === excluded?.feature) return h("b", { class: "excluded" }, "better, not drawn");
  if (candidate) return "candidate";
  return node.candidates?.length ? "not drawn" : "";
}

/** @param {(feature: FeatureGains) => void} onPick */
export function createFeatureList(onPick) {
  const table = createTable("Features by their best gain", 10);
  return {
    element: h("section", { class: "features" }, h("h3", {}, "Every feature"), table.element),
    /** @param {Frame} frame @param {Splits} splits @param {number} picked */
    draw({ dataset }, splits, picked) {
      const gain = (/** @type {FeatureGains} */ { best }) => best?.gain ?? 0;
      const ranked = splits.features.toSorted((a, b) => gain(b) - gain(a));
      const hadFocus = table.element.querySelector("tbody :focus");
      table.setLazy({
        columns: ["Feature", "Gains", "Best"],
        length: ranked.length,
        marked: ranked.findIndex(({ feature }) => feature === picked),
        row(at) {
          const one = ranked[at];
          const pick = button(dataset.features[one.feature].name, () => onPick(one), { class: "link", "aria-current": one.feature === picked });
          return [
            [pick, h("p", { class: "note" }, standing(splits, one))],
            sparkline(one, gain(ranked[0]) || 1),
            Number(gain(one).toPrecision(3)),
          ];
        },
      });
      if (hadFocus) table.element.querySelector(".picked")?.querySelector("button")?.focus();
    },
  };
}
