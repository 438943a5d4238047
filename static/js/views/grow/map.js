// The map of a tree that is partly made: its regions so far, and the cut that is being tried.
import { goesLeft } from "../../core/nodes.js";
import { featureAxis, makeAxis, shareOf, sharesOn, spansOf } from "../../maps/axes.js";
import { ticksOf } from "../../maps/ticks.js";
import { svg } from "../../ui/dom.js";
import { clamp } from "../../ui/format.js";
import { theme, tint } from "../../ui/theme.js";
import { voteColors } from "../tree/colors.js";
import { SMALL_PRINT, fitText } from "../tree/measure.js";

/** @typedef {import("./scene.js").Moment} Moment */
/** @typedef {import("../tree/distribution.js").Box} Box */

const LETTER_WIDTH = 6.5;

/** The features to draw across and up. The split at work is always on one of them. @param {Moment} moment */
function chooseFeatures({ snapshot, growth, step }) {
  const { x_feature: across, y_feature: up, dataset } = snapshot;
  if (dataset.features.length <= 2) return [across, up];
  const splits = [growth.splits[0], step.split, ...growth.splits];
  const used = splits.flatMap((split) => split?.winner.feature ?? []);
  return [...new Set([...used, across, up])].slice(0, 2);
}

/** @param {Moment} moment @param {Box} box */
export function layOutMap(moment, box) {
  const { snapshot, step, nodes, isSplit } = moment;
  const { dataset } = snapshot;
  const { ink, muted, panel } = theme();
  const features = chooseFeatures(moment);
  const isCurve = features[1] === null && dataset.target_range !== null;
  // With one feature, the upright axis is the target, or else just room for the rows to spread.
  const spare = dataset.target_range
    ? makeAxis(dataset.target, null, dataset.target_range)
    : makeAxis("", [""], [0, 1]);
  const axes = features.map((at) => (at === null ? spare : featureAxis(dataset.features[at])));
  const toX = (/** @type {number} */ share) => box.x + clamp(share, 0, 1) * box.width;
  const toY = (/** @type {number} */ share) => box.y + (1 - clamp(share, 0, 1)) * box.height;
  const focus = nodes.get(step.split?.node ?? -1);

  /** Null where a value is missing. @param {Value[]} values @param {number} target @param {number} [id] */
  function spotOf(values, target, id) {
    const onSpare = isCurve ? target : "";
    const pair = features.map((at) => (at === null ? onSpare : values[at]));
    const [across, up] = sharesOn(axes, pair, id);
    return across === null || up === null ? null : [toX(across), toY(up)];
  }

  /** @param {TreeNode} node @returns {Box[]} */
  function boxesOf({ node }) {
    const [across, up] = axes.map((axis, at) => spansOf(axis, features[at], nodes, node));
    return across.flatMap(([left, right]) =>
      up.map(([low, high]) => ({
        x: toX(left),
        y: toY(high),
        width: toX(right) - toX(left),
        height: toY(low) - toY(high),
      })),
    );
  }

  /** At a split on any other feature, the map follows the node at work, or else the query. */
  function regions() {
    const found = [];
    const stack = [moment.growth.nodes[0]];
    for (let node; (node = stack.pop());) {
      const children = [node.left, node.right].flatMap((id) => nodes.get(id ?? -1) ?? []);
      // New regions appear over the ones that they divide.
      if (!isSplit(node) || (node.depth && !isCurve && moment.isNew(children[0]))) found.push(node);
      if (!isSplit(node)) continue;
      if (features.includes(node.feature)) stack.push(...children);
      else if (focus && moment.holds(node, focus.node) && focus !== node)
        stack.push(children[Number(focus.node >= children[1].node)]);
      else stack.push(children[Number(!goesLeft(node, snapshot.point[Number(node.feature)]))]);
    }
    return found;
  }

  const colorOf = voteColors(snapshot);
  /** With one feature and a number, a region is a level line. @param {TreeNode} node */
  function paint(node) {
    const level = toY(shareOf(spare, node.vote));
    const timing = {
      class: moment.isNew(node) && "appear",
      style: `--turn:${moment.turnOf(node)}`,
    };
    const look = {
      fill: tint(colorOf(node.vote), 0.3),
      stroke: tint(ink, 0.4),
      "stroke-width": 0.7,
    };
    return boxesOf(node).map((area) =>
      isCurve
        ? svg("path", {
            ...timing,
            d: `M${area.x} ${level}h${area.width}`,
            stroke: ink,
            "stroke-width": 3,
          })
        : svg("rect", { ...timing, ...area, ...look }),
    );
  }

  /** The line sweeps across the node's region, and comes to rest at the best cut. @param {TreeNode} node */
  function cut(node) {
    const at = features.indexOf(node.feature);
    const yes = nodes.get(Number(node.left));
    if (node.threshold === null)
      return yes && boxesOf(yes).map((area) => svg("rect", { ...area, class: "cut appear" }));
    const place = (at ? toY : toX)(shareOf(axes[at], node.threshold));
    return boxesOf(node).map(({ x, y, width, height }) => {
      const [from, to] = at
        ? [`0 ${y + height - place}px`, `0 ${y - place}px`]
        : [`${x - place}px`, `${x + width - place}px`];
      const d = at ? `M${x} ${place}h${width}` : `M${place} ${y}v${height}`;
      return svg("path", { d, class: "cut sweep", style: `--from:${from};--to:${to}` });
    });
  }

  /** @param {import("../../maps/axes.js").Axis} axis @param {number} at */
  function labels(axis, at) {
    const length = at ? box.height : box.width;
    const [near, far] = at ? [-5, -19] : [13, 27];
    const isDrawn = step.kind !== "divide" && focus?.candidates?.includes(features[at] ?? -1);
    const title = { x: length / 2, y: far, class: isDrawn ? "axis drawn" : "axis" };
    return svg(
      "g",
      {
        transform: `translate(${box.x} ${box.y + box.height}) rotate(${-90 * at})`,
        "font-size": SMALL_PRINT,
        fill: muted,
      },
      ticksOf(axis, length / LETTER_WIDTH).map(({ share, text }) =>
        svg("text", { x: share * length, y: near }, text),
      ),
      svg("text", title, fitText(axis.name, 12, length + 20)),
    );
  }

  const painted = step.made > 0 && regions().map(paint);
  const isSlice = step.made === Infinity && dataset.features.length > 2;
  const slice = {
    x: box.x,
    y: box.y - 4,
    class: "remark",
    "text-anchor": "start",
    "font-size": SMALL_PRINT,
  };
  const query = step.kind === "query" || step.kind === "tally";
  const querySpot = query && spotOf(snapshot.point, snapshot.path?.vote ?? 0);
  const outlined = step.kind === "query" ? nodes.get(snapshot.path?.leaf.node ?? -1) : focus;
  return {
    spotOf,
    under: [
      svg("rect", { ...box, fill: panel, stroke: tint(muted, 0.5) }),
      !isCurve && painted,
      isSlice && svg("text", slice, "A slice: the other features are held at the query."),
      axes.map(labels),
    ],
    over: [
      isCurve && painted,
      outlined && boxesOf(outlined).map((area) => svg("rect", { ...area, class: "focus" })),
      step.kind === "cut" && focus && cut(focus),
      querySpot && queryMark({ transform: `translate(${querySpot})` }),
    ],
  };
}

/** @param {Record<string, any>} attributes */
export const queryMark = (attributes) =>
  svg("g", attributes, svg("circle", { class: "query-ring", r: 8 }), svg("circle", { r: 2.5 }));
