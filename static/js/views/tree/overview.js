// The whole tree in small: a row for each level, and each node as wide as its draws.
import { knownNodes, splitsAbove } from "../../core/nodes.js";
import { h, setAttributes, show, svg, fill, watcher } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { theme, tint } from "../../ui/theme.js";
import { colorCauses, voteColors } from "./colors.js";

/** @typedef {Reply<"trees/{tree}/outline">} Outline */

const [WIDTH, HEIGHT] = [300, 120];

/** @param {Lab} lab @param {() => import("./layout.js").Placed[]} shown the nodes in the diagram */
export function createOverview(lab, shown) {
  const [blocks, marks] = [svg("g"), svg("g", { fill: "none" })];
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", onclick },
    blocks,
    marks,
  );
  const element = h(
    "figure",
    { class: "overview extra", hidden: true },
    h("h3", {}, "The whole tree"),
    picture,
    h("figcaption", { class: "note" }, "Click to move the frame."),
  );
  /** @type {{outline: Outline, tree: Tree} | undefined} */
  let held;
  const [blocksChanged, marksChanged] = [watcher(), watcher()];

  const subscription = lab.subscribe(
    element,
    ({ tree }) => tree && lab.ask("trees/{tree}/outline", { tree: tree.tree }),
    (outline, { tree }) => {
      if (tree) held = { outline, tree };
      lab.refresh();
    },
  );

  /** Go to the node under the pointer, or else the deepest above it. @param {MouseEvent} event */
  function onclick({ clientX, clientY }) {
    if (!held) return;
    const { nodes, depths, starts, draws } = held.outline;
    const { left, top, width, height } = picture.getBoundingClientRect();
    const across = ((clientX - left) / width) * draws[0];
    const down = ((clientY - top) / height) * (held.tree.depth + 1);
    const node = nodes.findLast(
      (_, at) => depths[at] <= down && starts[at] <= across && across < starts[at] + draws[at],
    );
    lab.set({ node: node || null });
  }

  /** One path for each colour, so that thousands of nodes are a few elements. @param {Snapshot} snapshot @param {Outline} outline @param {number} level */
  function drawBlocks(snapshot, { depths, starts, draws, votes }, level) {
    const [colorOf, unit] = [voteColors(snapshot), WIDTH / draws[0]];
    const byColor = Map.groupBy(votes.keys(), (at) => colorOf(votes[at]));
    const block = (/** @type {number} */ at) => {
      const width = draws[at] * unit - Math.min(0.7, (draws[at] * unit) / 3);
      return `M${starts[at] * unit} ${depths[at] * level}h${width}v${level > 3 ? level - 0.7 : level}h${-width}z`;
    };
    fill(
      blocks,
      [...byColor].map(([color, all]) =>
        svg("path", { d: all.map(block).join(""), fill: tint(color, 0.6) }),
      ),
    );
  }

  /** @param {Tree} tree @param {TreePath} path @param {number} level */
  function drawMarks(tree, path, level) {
    const [nodes, unit, { ink }] = [knownNodes(tree), WIDTH / tree.n_draws, theme()];
    const [top, depths] = [shown()[0].node, shown().map(({ node }) => node.depth)];
    /** The left edge of each node on the way down to one. @param {number} id */
    function wayTo(id) {
      let start = 0;
      const above = splitsAbove(nodes, id).toReversed();
      const way = above.map(({ split, left }) => {
        const node = nodes.get(Number(left ? split.left : split.right)) ?? split;
        if (!left) start += split.draws - node.draws;
        return { node, start };
      });
      return [{ node: tree.nodes[0], start: 0 }, ...way];
    }
    const points = wayTo(path.leaf.node).map(
      ({ node, start }) => `${(start + node.draws / 2) * unit},${(node.depth + 0.5) * level}`,
    );
    const width = Math.max(5, top.draws * unit);
    const height = Math.max(5, (Math.max(...depths) - top.depth + 1) * level);
    const middle = ((wayTo(top.node).at(-1)?.start ?? 0) + top.draws / 2) * unit;
    fill(
      marks,
      svg("polyline", { points: points.join(" "), stroke: ink }),
      svg("rect", { class: "frame", x: middle - width / 2, y: top.depth * level, width, height }),
    );
  }

  const treeChanged = watcher();
  return {
    element,
    /** @param {Snapshot} snapshot @param {Tree} tree @param {TreePath} path */
    update(snapshot, tree, path) {
      if (treeChanged(tree)) subscription.retry();
      if (!shown().length) return;
      show(element, shown().length < tree.n_nodes && !lab.isHidden("extras"));
      if (held?.tree !== tree) return;
      const level = HEIGHT / (tree.depth + 1);
      if (blocksChanged(held, ...colorCauses(snapshot))) {
        drawBlocks(snapshot, held.outline, level);
        setAttributes(picture, { "aria-label": `All ${count(tree.n_nodes)} nodes, by level` });
      }
      if (marksChanged(held, shown(), theme())) drawMarks(tree, path, level);
    },
  };
}
