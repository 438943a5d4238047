// Where the open part of a tree goes. Subtrees are pushed together until their outlines touch.

/** @typedef {{node: TreeNode, x: number, children: Placed[]}} Placed */

/**
 * The visible nodes, parents first and left before right. `x` is in node widths, from 0.
 * @param {Map<number, TreeNode>} nodes
 * @param {(node: TreeNode) => boolean} isOpen
 */
export function layOut(nodes, isOpen) {
  /** @type {Placed[]} */
  const order = [];
  const place = (/** @type {number | null} */ id) => {
    const node = nodes.get(id ?? -1);
    return node ? [{ node, x: 0, children: [] }] : [];
  };
  /** @type {Placed[]} */
  const stack = place(0);
  for (let placed; (placed = stack.pop());) {
    order.push(placed);
    const children = [...place(placed.node.left), ...place(placed.node.right)];
    if (children.length === 2 && isOpen(placed.node)) placed.children = children;
    stack.push(...placed.children.toReversed());
  }

  /** Per level under a node, how far its subtree reaches either way. @type {Map<Placed, number[][]>} */
  const outlines = new Map();
  for (const placed of order.toReversed()) {
    const [left = [], right = []] = placed.children.map((child) => outlines.get(child));
    const overlaps = left.slice(0, right.length).map(([, edge], level) => edge - right[level][0]);
    const half = (1 + Math.max(0, ...overlaps)) / 2;
    placed.children.forEach((child, side) => {
      child.x = side ? half : -half;
      outlines.delete(child);
    });
    const levels = Array.from({ length: Math.max(left.length, right.length) }, (_, level) => [
      left[level] ? left[level][0] - half : right[level][0] + half,
      right[level] ? right[level][1] + half : left[level][1] - half,
    ]);
    outlines.set(placed, [[0, 0], ...levels]);
  }

  order[0].x = -Math.min(...(outlines.get(order[0]) ?? []).map(([edge]) => edge));
  for (const { x, children } of order) for (const child of children) child.x += x;
  return order;
}
