// The picked tree: its diagram, the query's path in words, and its bootstrap.
import { knownNodes } from "../../core/nodes.js";
import { candidatesPhrase, mixPhrase, sizePhrase, treeName, treesAdd, votePhrase } from "../../core/wording.js";
import { fill, h, show, watcher } from "../../ui/dom.js";
import { sliderField } from "../../ui/fields.js";
import { capitalized } from "../../ui/format.js";
import { classGlyph } from "../../ui/theme.js";
import { createBootstrap } from "./bootstrap.js";
import { createDiagram } from "./diagram.js";

export const lede = (/** @type {Frame} */ frame) =>
  `${treeName(frame, frame.picked)} asks one question at a time. The bold path is the query’s; point at a node to see its region on the map.`;

/** @param {Frame} frame @param {TreeNode} leaf */
function leafItem(frame, leaf) {
  const { classes } = frame.dataset;
  return h(
    "li",
    { class: "leaf" },
    h("b", {}, classes && !treesAdd(frame) && classGlyph(leaf.vote), `The leaf ${votePhrase(frame, leaf.vote)}`),
    h("span", {}, `${sizePhrase(leaf)}${mixPhrase(frame, leaf)}. ${leaf.reason ?? ""}`),
  );
}

/** @param {Frame} frame @param {Step} step */
const stepItem = (frame, { text, branch, candidates }) =>
  h("li", {}, h("b", {}, text), h("span", {}, `Go ${branch}. ${capitalized(candidatesPhrase(frame, candidates))}.`));

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const [diagram, bootstrap] = [createDiagram(lab), createBootstrap(lab)];
  const steps = h("ol", { class: "steps", tabindex: 0, "aria-label": "The query’s path" });
  const picker = sliderField({
    label: "Tree number", minimum: 1, maximum: 50_000, whole: true, boxOnly: true,
    onChange: (tree) => lab.set({ tree: Math.min(tree ?? 1, lab.frame?.n_trees ?? 1) }),
  });
  const changed = watcher();
  const words = h("section", {}, h("div", { class: "bar" }, h("h3", {}, "The query’s path"), picker.element), steps);
  fill(root, h("div", { class: "columns" }, diagram.element, words), bootstrap.element);

  return {
    needs: () => ["tree", "path"],
    update(frame) {
      const { tree, path } = frame;
      if (!tree || !path) return;
      diagram.update(frame, tree, path);
      bootstrap.update(frame, tree);
      picker.set(frame.picked);
      show(picker.element, frame.n_trees > 1);
      if (!changed(path)) return;
      const leaf = knownNodes(tree).get(path.leaf.node);
      fill(steps, path.path.map((step) => stepItem(frame, step)), leaf && leafItem(frame, leaf));
    },
  };
}
