// The nodes of the picked tree that have arrived so far. Deep trees come a piece at a time.

/** @type {WeakMap<Tree, Map<number, TreeNode>>} */
const known = new WeakMap();

/**
 * @param {Tree} tree
 * @param {TreeNode[]} [more] further nodes of the same tree, which are remembered
 */
export function knownNodes(tree, more = []) {
  const nodes = known.get(tree) ?? new Map(tree.nodes.map((node) => [node.node, node]));
  known.set(tree, nodes);
  for (const node of more) nodes.set(node.node, node);
  return nodes;
}

/**
 * The splits above a node, nearest first, each with the side that leads to it.
 * @param {Map<number, TreeNode>} nodes
 * @param {number} id
 */
export function splitsAbove(nodes, id) {
  const splits = [];
  let child = nodes.get(id);
  while (child) {
    const split = nodes.get(child.parent ?? -1);
    if (split) splits.push({ split, left: split.left === child.node });
    child = split;
  }
  return splits;
}
