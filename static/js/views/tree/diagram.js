// The picked tree as a diagram that folds, pans and takes the keyboard.
import { subscribeBranches, knownNodes, splitsAbove } from "../../core/nodes.js";
import { voteLabel } from "../../core/wording.js";
import { fill, h, setAttributes, watcher } from "../../ui/dom.js";
import { drawingImage, figureFooter } from "../../ui/figure.js";
import { clamp, count, ruleText } from "../../ui/format.js";
import { theme } from "../../ui/theme.js";
import { drawTree } from "./drawing.js";
import { layOut } from "./layout.js";

const SMALL_TREE = 19;
const DEEPEST_UNFOLDED = 40;

/** Drag to pan. Touch screens do it by themselves. @param {HTMLElement} element */
function panByMouse(element) {
  element.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) element.scrollBy(-movementX, -movementY);
  });
}

/** @param {Lab} lab */
export function createDiagram(lab) {
  const pane = h("div", {
    class: "diagram",
    onclick,
    onkeydown,
    onpointerover: hover,
    onfocusin: hover,
  });
  const footer = figureFooter("Tree diagram", (format) =>
    drawingImage(/** @type {SVGSVGElement} */ (pane.firstChild), format),
  );
  const element = h("figure", {}, pane, footer.element);
  const [treeChanged, pathChanged, shapeChanged, pickChanged] = [
    watcher(),
    watcher(),
    watcher(),
    watcher(),
  ];
  /** What the user has opened or folded. @type {Map<number, boolean>} */
  const folds = new Map();
  /** @type {Map<number, TreeNode>} */
  let nodes = new Map();
  /** @type {import("./layout.js").Placed[]} */
  let order = [];
  let edits = 0;
  panByMouse(pane);
  for (const leaving of ["pointerleave", "focusout"])
    pane.addEventListener(leaving, () => lab.hover(null));

  // Nodes below those that came with the snapshot are fetched when their parent is opened.
  subscribeBranches(
    element,
    lab,
    6,
    (known) => [...folds].find(([id, open]) => open && !known.has(known.get(id)?.left ?? 0))?.[0],
  );

  /** @param {number | null | undefined} id @returns {SVGElement | null} */
  const boxOf = (id) => pane.querySelector(`[data-node="${id}"]`);

  /** @param {EventTarget | null} target */
  function placedAt(target) {
    const id =
      target instanceof Element && target.closest("[data-node]")?.getAttribute("data-node");
    return id ? order.find(({ node }) => node.node === Number(id)) : undefined;
  }

  /** @param {Event} event */
  function hover({ target }) {
    lab.hover(placedAt(target)?.node.node ?? null);
  }

  /** @param {TreeNode} node @param {boolean} open */
  function fold(node, open) {
    folds.set(node.node, open);
    edits += 1;
    lab.refresh();
  }

  /** @param {TreeNode} node */
  const pick = ({ node }) => lab.set({ node: node === lab.integer("node") ? null : node });

  /** @param {MouseEvent} event */
  function onclick({ target }) {
    const placed = placedAt(target);
    if (!placed) return;
    if (/** @type {Element} */ (target).closest(".fold"))
      fold(placed.node, !placed.children.length);
    else pick(placed.node);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const placed = placedAt(event.target);
    if (!placed || event.altKey) return;
    const { node, children } = placed;
    const step = (/** @type {number} */ to) => boxOf(order[to]?.node.node)?.focus();
    const at = order.indexOf(placed);
    const act = {
      ArrowDown: () => step(at + 1),
      ArrowUp: () => step(at - 1),
      Home: () => step(0),
      End: () => step(order.length - 1),
      ArrowRight: () => (children.length ? step(at + 1) : node.rule && fold(node, true)),
      ArrowLeft: () => (children.length ? fold(node, false) : boxOf(node.parent)?.focus()),
      Enter: () => pick(node),
      " ": () => pick(node),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  /** @param {Snapshot} snapshot @param {Tree} tree @param {TreePath} path */
  function draw(snapshot, tree, path) {
    const lit = new Set([...path.path.map(({ node }) => node), path.leaf.node]);
    const toPicked = new Set(
      splitsAbove(nodes, lab.integer("node") ?? 0).map(({ split }) => split.node),
    );
    const focused = placedAt(document.activeElement)?.node.node;
    /** @param {TreeNode} node */
    const opensItself = ({ node, depth }) =>
      tree.n_nodes <= SMALL_TREE ||
      depth < 2 ||
      toPicked.has(node) ||
      (lit.has(node) && depth < DEEPEST_UNFOLDED);
    order = layOut(nodes, (node) => folds.get(node.node) ?? opensItself(node));
    fill(pane, drawTree(snapshot, order, lit));
    boxOf(focused)?.focus({ preventScroll: true });
    const folded =
      order.length < tree.n_nodes
        ? ` ${count(order.length)} of ${count(tree.n_nodes)} nodes are unfolded.`
        : "";
    footer.set(
      `${count(tree.n_leaves)} ${tree.n_leaves > 1 ? "leaves" : "leaf"}, depth ${count(tree.depth)}.${folded}`,
      () => ({
        columns: ["Node", "Parent", "Rule", "Says", "Draws", "Rows", "Impurity", "Why it stopped"],
        rows: order.map(({ node }) => [
          node.node,
          node.parent,
          node.rule && ruleText(node.rule),
          voteLabel(snapshot, node.vote),
          node.draws,
          node.rows,
          node.impurity,
          node.reason,
        ]),
      }),
    );
  }

  /** Bring as much of the lit path into the pane as fits, its leaf above all, without scrolling the page. */
  function showPath() {
    const boxes = [...pane.querySelectorAll(".node.lit")].map((box) => box.getBoundingClientRect());
    const [leaf, { left, width, bottom }] = [boxes[boxes.length - 1], pane.getBoundingClientRect()];
    const middle =
      (Math.min(...boxes.map((box) => box.left)) + Math.max(...boxes.map((box) => box.right))) / 2;
    const room = width / 2 - 16;
    pane.scrollBy(
      clamp(middle, leaf.right - room, leaf.left + room) - left - width / 2,
      leaf.bottom + 20 - bottom,
    );
  }

  return {
    element,
    /** @param {Snapshot} snapshot @param {Tree} tree @param {TreePath} path */
    update(snapshot, tree, path) {
      if (treeChanged(tree)) {
        folds.clear();
        // A folding tree keeps one height, so that the page holds still as the query moves.
        pane.classList.toggle("folding", tree.n_nodes > SMALL_TREE);
        pane.style.setProperty("--depth", String(tree.depth));
      }
      const moved = pathChanged(tree, path.leaf.node);
      if (moved) nodes = knownNodes(tree, path.nodes);
      const picked = lab.integer("node");
      const unseen = picked !== null && !boxOf(picked) && picked;
      if (shapeChanged(tree, path.leaf.node, edits, nodes.size, theme(), unseen))
        draw(snapshot, tree, path);
      if (moved) requestAnimationFrame(showPath);
      if (!pickChanged(order, picked)) return;
      const entry = boxOf(picked) ?? boxOf(0);
      for (const box of pane.querySelectorAll(".node")) {
        setAttributes(box, {
          "aria-selected": box === entry && picked !== null,
          tabindex: box === entry ? 0 : -1,
        });
      }
    },
  };
}
