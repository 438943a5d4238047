// The nodes of the picked tree that have arrived so far. Deep trees come a branch at a time.
import { h, watcher } from "../ui/dom.js";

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

/** @param {TreeNode} split @param {Value} value of its feature */
export function goesLeft({ missing, left_categories: categories, threshold }, value) {
  if (value === null) return missing === "left";
  if (typeof value === "string") return Boolean(categories?.includes(value));
  return value <= (threshold ?? Infinity);
}

/**
 * Whether a node has a region on the map, where all features but the axes are held at the query.
 * @param {Snapshot} snapshot @param {Map<number, TreeNode>} nodes @param {number} id
 */
export const isInSlice = ({ point, x_feature, y_feature }, nodes, id) =>
  splitsAbove(nodes, id).every(({ split, left }) => {
    if (split.feature === x_feature || split.feature === y_feature) return true;
    return left === goesLeft(split, point[Number(split.feature)]);
  });

/**
 * Fetch the branch under whichever node `pickRoot` names.
 * @param {HTMLElement} element @param {Lab} lab @param {number} levels
 * @param {(nodes: Map<number, TreeNode>, tree: Tree) => number | undefined} pickRoot
 */
export function subscribeBranches(element, lab, levels, pickRoot) {
  const subscription = lab.subscribe(
    element,
    ({ tree }) => {
      const root = tree && pickRoot(knownNodes(tree), tree);
      return tree && root != null
        ? lab.ask("trees/{tree}", { tree: tree.tree, root, levels })
        : null;
    },
    (reply, { tree }) => {
      if (tree) knownNodes(tree, reply.nodes);
      lab.refresh();
    },
  );
  // A tree that comes a second time has lost its branches.
  const changed = watcher();
  lab.listen(() => changed(lab.snapshot?.tree) && subscription.retry());
}

/** Keep the way to the link's node loaded, however deep it lies. @param {Lab} lab */
export function followPickedNode(lab) {
  lab.add({ needs: () => (lab.link.has("node") ? ["tree"] : []) });
  subscribeBranches(h("div"), lab, 1000, (nodes, tree) => {
    const id = lab.integer("node") ?? 0;
    if (nodes.has(id) || id >= tree.n_nodes) return undefined;
    // Nodes are numbered depth first, so the number says which way to turn.
    let deepest = 0;
    for (
      let node = nodes.get(0);
      node;
      node = nodes.get((id < Number(node.right) ? node.left : node.right) ?? -1)
    )
      deepest = node.node;
    return deepest;
  });
}
