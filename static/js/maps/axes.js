// Where values lie on a map. A category's place is its position, in a band one unit wide.
import { splitsAbove } from "../core/nodes.js";
import { clamp, clip, fineStep, snap } from "../ui/format.js";
import { escapeLabel } from "../ui/plot.js";

/** @typedef {{name: string, categories: string[] | null, range: Range2}} Axis */

/** @param {string} name @param {string[] | null} categories @param {Range2} range @returns {Axis} */
export const makeAxis = (name, categories, range) => ({
  name,
  categories,
  range: categories ? [-0.5, categories.length - 0.5] : range,
});

/** @param {Feature} feature */
export const featureAxis = ({ name, categories, range }) => makeAxis(name, categories, range);

/** Null for a value that is missing or unseen. @param {Axis} axis @param {Value} value */
export function placeOf({ categories }, value) {
  if (typeof value !== "string") return value;
  const position = categories?.indexOf(value) ?? -1;
  return position < 0 ? null : position;
}

/** How far along an axis, from 0 to 1. @param {Axis} axis @param {number} place */
export const shareOf = ({ range: [low, high] }, place) => (place - low) / (high - low || 1);

/** @param {Axis} axis @param {number} share */
export function valueFromShare({ categories, range }, share) {
  const place = range[0] + clamp(share, 0, 1) * (range[1] - range[0]);
  if (!categories) return snap(place, fineStep(range));
  return categories[clamp(Math.round(place), 0, categories.length - 1)];
}

/** A place for a row's mark. Rows fan out within a category. @param {Axis} axis @param {Value} value @param {number} turn */
export function scatteredPlace(axis, value, turn) {
  const place = placeOf(axis, value);
  return place !== null && axis.categories ? place + 0.7 * ((turn % 1) - 0.5) : place;
}

/** @param {Axis} axis @param {boolean} upright */
export function axisLayout({ name, categories, range }, upright) {
  const every = Math.ceil((categories?.length ?? 0) / 8);
  const tickvals = categories?.map((_, at) => at).filter((at) => at % every === 0);
  const room = Math.floor(42 / (tickvals?.length ?? 1));
  return {
    title: { text: escapeLabel(clip(name, 44)) },
    range: [...range],
    showgrid: false,
    automargin: false,
    ticks: "outside",
    ticklen: 3,
    ticklabeloverflow: "allow",
    tickangle: upright && categories ? -90 : 0,
    ...(categories
      ? { tickvals, ticktext: tickvals?.map((at) => escapeLabel(clip(categories[at], room))) }
      : { exponentformat: "SI" }),
  };
}

/**
 * The stretches of one axis, as shares, that lead to a node.
 * @param {Axis} axis
 * @param {number | null} feature
 * @param {Map<number, TreeNode>} nodes
 * @param {number} id
 * @returns {Range2[]}
 */
export function spansOf(axis, feature, nodes, id) {
  const splits = splitsAbove(nodes, id).filter(({ split }) => split.feature === feature);
  if (axis.categories && splits.length) {
    return axis.categories.flatMap((name, at, { length }) =>
      splits.every(({ split, left }) => Boolean(split.left_categories?.includes(name)) === left)
        ? [[at / length, (at + 1) / length]]
        : [],
    );
  }
  let [low, high] = [0, 1];
  for (const { split, left } of splits) {
    const edge = shareOf(axis, split.threshold ?? Infinity);
    if (left) high = Math.min(high, edge);
    else low = Math.max(low, edge);
  }
  return low < high ? [[low, high]] : [];
}
