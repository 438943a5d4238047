// Training rows as marks on a map.
import {
  classColor,
  classSymbol,
  signedColor,
  theme,
  translucent,
  valueColor,
} from "../ui/theme.js";
import { scatteredPlace } from "./axes.js";

/** @typedef {import("./axes.js").Axis} Axis */
/** @typedef {{row: Row, at: number, x: number, y: number}} Mark */
/** @typedef {import("./map.js").MapSpec} MapSpec */

/**
 * The rows that have a place on both axes. With one feature, the target is the upright one.
 * @param {MapSpec} spec
 * @param {Axis[]} axes
 */
export function marksOf({ dataset, map, targets, signed }, [across, up]) {
  /** @type {Mark[]} */
  const marks = [];
  if (map.y_feature === null && signed && !targets) return marks;
  dataset.rows.forEach((row, at) => {
    const height =
      map.y_feature === null ? (targets?.[at] ?? row.target) : row.values[map.y_feature];
    const x = scatteredPlace(across, row.values[map.x_feature], (row.id - 1) * 0.7549 + 0.5);
    const y = scatteredPlace(up, height, (row.id - 1) * 0.5698 + 0.5);
    if (x !== null && y !== null) marks.push({ row, at, x, y });
  });
  return marks;
}

/**
 * @param {MapSpec} spec
 * @param {Mark[]} marks
 */
export function pointsTrace({ dataset, map, weights, targets }, marks) {
  const { ink, panel, muted, dark } = theme();
  const { classes, target_range: range } = dataset;
  const reach = Math.max(0, ...(targets ?? []).map(Math.abs));
  const size = Math.max(3.5, 15.5 - 3.6 * Math.log10(marks.length || 1));
  /** @param {Mark} mark */
  function colorOf({ row, at }) {
    if (map.y_feature === null && !classes) return translucent(muted, 0.45);
    if (targets) return signedColor(targets[at], reach);
    return range ? valueColor(row.target, range) : classColor(row.target);
  }
  const colors = marks.map(colorOf);
  const symbols = marks.map(({ row }) => classSymbol(classes ? row.target : 0));
  const isOut = (/** @type {Mark} */ { at }) => weights?.[at] === 0;
  const onNumbers = map.y_feature !== null && Boolean(targets ?? range);
  const rim = onNumbers || dark ? translucent(ink, 0.75) : panel;
  return {
    type: "scatter",
    mode: "markers",
    showlegend: false,
    x: marks.map(({ x }) => x),
    y: marks.map(({ y }) => y),
    marker: {
      opacity: 1,
      symbol: symbols,
      // A mark's area is in proportion to its weight. Plotly draws triangles small.
      size: marks.map(({ at }, place) => {
        const weight = Math.min(16, Math.max(0.16, weights?.[at] || 1));
        return size * Math.sqrt(weight) * (symbols[place].startsWith("triangle") ? 1.25 : 1);
      }),
      color: marks.map((mark, at) => (isOut(mark) ? "rgba(0,0,0,0)" : colors[at])),
      line: {
        width: marks.map((mark) => (isOut(mark) ? 1.3 : size / 10)),
        color: marks.map((mark, at) => (isOut(mark) && !onNumbers ? colors[at] : rim)),
      },
    },
  };
}
