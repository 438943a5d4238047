import { count, percent, plural } from "../../ui/format.js";
import { theme, tint } from "../../ui/theme.js";

const STRENGTHS = [0, 0.22, 0.45, 0.72, 1];

/** @param {Sample} sample @param {number} tree @param {number | null} row @returns {ChartSpec} */
export function drawsSpec({ trees, rows, draws }, tree, row) {
  const { accent, ink, line } = theme();
  const ids = rows.map(({ id }) => id);
  const small = ids.length <= 20 && trees.length <= 12;
  const axis = (/** @type {number[]} */ all, /** @type {string} */ text) => ({
    title: { text }, showgrid: false, tickformat: "d", ...(all.length <= 12 && { dtick: 1 }),
  });
  const span = (/** @type {number[]} */ all) => [all[0] - 0.5, all[all.length - 1] + 0.5];
  /** @param {number[]} across @param {number[]} down @param {number} width */
  const outline = (across, down, width) => {
    const [[x0, x1], [y0, y1]] = [span(across), span(down)];
    return { type: "rect", x0, x1, y0, y1, line: { color: ink, width } };
  };
  const missed = draws.flat().filter((times) => !times).length;
  return {
    traces: [{
      type: "heatmap", x: ids, y: trees, z: draws, zmin: -0.5, zmax: 4.5, xgap: 1, ygap: 1,
      colorscale: STRENGTHS.flatMap((strength, at) => [at, at + 1].map((edge) => [edge / 5, tint(accent, strength)])),
      colorbar: { thickness: 8, xpad: 4, outlinecolor: line, tickvals: [0, 1, 2, 3, 4], ticktext: ["0", "1", "2", "3", "4+"] },
      texttemplate: small ? "%{z}" : "", textfont: { size: 12 },
      hovertemplate: "Draws of row %{x} by tree %{y}: %{z}<extra></extra>",
    }],
    layout: {
      xaxis: { ...axis(ids, "Row"), range: span(ids) },
      yaxis: { ...axis(trees, "Tree"), range: span(trees).reverse() },
      shapes: [trees.includes(tree) && outline(ids, [tree], 1), row && ids.includes(row) && outline([row], trees, 2)].filter(Boolean),
    },
    summary: `Cells at 0 are rows left out: ${count(missed)} of the ${count(ids.length * trees.length)} shown. Click a cell to pick its row and tree.`,
    table: () => ({
      columns: ["Row", ...trees.map((one) => `Tree ${one}`)],
      rows: ids.map((id, at) => [id, ...draws.map((times) => times[at])]),
    }),
  };
}

/** @param {LeftOut} leftOut @param {number} rows @returns {ChartSpec} */
export function leftOutSpec({ by_tree: shares, mean, expected, limit, n_draws: draws, curve, curve_rows: sizes }, rows) {
  const { accent, ink, muted } = theme();
  const [formula, end] = draws === rows ? ["(1 − 1/n)ⁿ", "1/e"] : ["Expected", "Limit"];
  return {
    traces: [
      { name: "Each tree", x: shares.map((_, at) => rows * 1.25 ** (((at * 0.618) % 1) - 0.5)), y: shares, mode: "markers", marker: { color: accent, opacity: 0.35, size: 5 } },
      { name: formula, x: sizes, y: curve, mode: "lines", line: { color: ink, width: 2 } },
      { name: end, x: sizes, y: sizes.map(() => limit), mode: "lines", line: { color: muted, width: 1, dash: "dash" } },
      { name: "Mean", x: [rows], y: [mean], mode: "markers", marker: { color: accent, size: 11, symbol: "diamond", line: { color: ink, width: 1 } } },
    ],
    layout: { hovermode: false, xaxis: { type: "log", dtick: 1, title: { text: "Rows, n" } }, yaxis: { tickformat: ".1~%" } },
    summary: `${plural(shares.length, "tree")} left out ${percent(mean, 1)} of the rows on average. ${plural(draws, "draw")} from ${plural(rows, "row")} should leave out ${percent(expected, 1)}, which rises towards ${percent(limit, 1)} as n grows.`,
    table: () => ({ columns: ["Tree", "Share left out"], rows: shares.map((share, at) => [at + 1, share]) }),
  };
}
