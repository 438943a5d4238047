// Which part of a tree is on show, and where it goes. As much is opened as fits the room.
import { splitsAbove } from "../../core/nodes.js";

/** @typedef {{node: TreeNode, x: number, width: number, children: Placed[]}} Placed */
/** @typedef {(node: TreeNode, isOpen: boolean) => number} WidthOf */

const GAP = 10;

/**
 * Subtrees are pushed together until their outlines touch. Parents come first, and left before right.
 * @param {Map<number, TreeNode>} nodes @param {TreeNode} top @param {Set<number>} open @param {WidthOf} widthOf
 */
function layOut(nodes, top, open, widthOf) {
  /** @type {Placed[]} */
  const order = [];
  /** Gives, for each level from the node's own, how far its subtree reaches either way. @param {TreeNode} node @returns {[Placed, number[][]]} */
  function place(node) {
    const isOpen = open.has(node.node);
    /** @type {Placed} */
    const placed = { node, x: 0, width: widthOf(node, isOpen), children: [] };
    const own = [-placed.width / 2, placed.width / 2];
    order.push(placed);
    if (!isOpen) return [placed, [own]];
    const [[first, left], [second, right]] = childrenOf(nodes, node).map(place);
    const overlaps = left.slice(0, right.length).map(([, edge], level) => edge - right[level][0]);
    const half = (GAP + Math.max(...overlaps)) / 2;
    [first.x, second.x, placed.children] = [-half, half, [first, second]];
    const below = Array.from({ length: Math.max(left.length, right.length) }, (_, level) => [
      left[level] ? left[level][0] - half : right[level][0] + half,
      right[level] ? right[level][1] + half : left[level][1] - half,
    ]);
    return [placed, [own, ...below]];
  }
  const edges = place(top)[1].flat();
  order[0].x = -Math.min(...edges);
  for (const { x, children } of order) for (const child of children) child.x += x;
  return { order, width: Math.max(...edges) - Math.min(...edges) };
}

/** Those that have arrived. @param {Map<number, TreeNode>} nodes @param {TreeNode} node */
const childrenOf = (nodes, { left, right }) =>
  [left, right].flatMap((id) => nodes.get(id ?? -1) ?? []);

/**
 * The part of a tree around `focus`. The way to it opens first, then the query's path, then the
 * nodes with most draws. `lacking` is a node that would open if its children had arrived.
 * @param {Map<number, TreeNode>} nodes
 * @param {TreeNode} focus
 * @param {Set<number>} lit the nodes on the query's path
 * @param {{width: number, levels: number}} room for how many levels of questions
 * @param {WidthOf} widthOf
 */
export function chooseWindow(nodes, focus, lit, room, widthOf) {
  const way = [focus, ...splitsAbove(nodes, focus.node).map(({ split }) => split)].filter(
    ({ rule }) => rule,
  );
  // The top moves down a page at a time, and the focus keeps its parent in sight.
  const [depth, page] = [way[0]?.depth ?? 0, Math.max(1, room.levels - 1)];
  const toFocus = way.slice(0, depth && 2 + ((depth - 1) % page));
  const open = new Set(toFocus.map(({ node }) => node));
  const lacks = (/** @type {TreeNode} */ node) => childrenOf(nodes, node).length < 2;
  let lacking = toFocus.find(lacks)?.node;
  open.delete(lacking ?? -1);
  const layOutFrom = (/** @type {TreeNode} */ node) => layOut(nodes, node, open, widthOf);
  while (toFocus.length > 1 && layOutFrom(toFocus[toFocus.length - 1]).width > room.width)
    toFocus.pop();
  const top = toFocus.at(-1) ?? way[0] ?? focus;

  let laidOut = layOutFrom(top);
  const tried = new Set(open);
  for (;;) {
    const [next] = laidOut.order
      .map(({ node }) => node)
      .filter(
        ({ node, rule, depth }) => rule && !tried.has(node) && depth < top.depth + room.levels,
      )
      .sort((a, b) => Number(lit.has(b.node)) - Number(lit.has(a.node)) || b.draws - a.draws);
    if (!next) return { ...laidOut, lacking };
    tried.add(next.node);
    if (lacks(next)) {
      lacking ??= next.node;
      continue;
    }
    open.add(next.node);
    const wider = layOutFrom(top);
    if (wider.width <= room.width || next === top) laidOut = wider;
    else open.delete(next.node);
  }
}
