// The picked tree: its diagram, the query's path in words, and its bootstrap.
import { knownNodes } from "../../core/nodes.js";
import {
  candidatesPhrase,
  drawsCandidates,
  isSingleTree,
  mixPhrase,
  sizePhrase,
  treeName,
  treesAdd,
  votePhrase,
} from "../../core/wording.js";
import { fill, h, setText, watcher } from "../../ui/dom.js";
import { capitalized, ruleText } from "../../ui/format.js";
import { classGlyph } from "../../ui/theme.js";
import { createTreeBox } from "../shared.js";
import { createBootstrap } from "./bootstrap.js";
import { createDiagram } from "./diagram.js";

export const intro = (/** @type {Snapshot} */ snapshot) =>
  `${isSingleTree(snapshot) ? "The tree" : treeName(snapshot, snapshot.picked)} asks one question at a time. The bold path is the query’s; pick a node to see its region on the map.`;

/** @param {Snapshot} snapshot @param {TreeNode} leaf */
function leafItem(snapshot, leaf) {
  const { classes } = snapshot.dataset;
  return h(
    "li",
    { class: "leaf" },
    h(
      "b",
      {},
      classes && !treesAdd(snapshot) && classGlyph(leaf.vote),
      `The leaf ${votePhrase(snapshot, leaf.vote)}`,
    ),
    h("span", {}, `${sizePhrase(leaf)}${mixPhrase(snapshot, leaf)}. ${leaf.reason ?? ""}`),
  );
}

/** @param {Snapshot} snapshot @param {Step} step @param {TreeNode} [node] */
function stepItem(snapshot, { text, branch, candidates, value, threshold }, node) {
  const drew =
    candidates &&
    drawsCandidates(snapshot) &&
    ` ${capitalized(candidatesPhrase(snapshot, candidates))}.`;
  // A comparison of two numbers shows its own question. A category or a missing value does not.
  const isComparison = typeof value === "number" && threshold !== null;
  const why = value === null ? "sends missing values" : "sends this answer";
  const way =
    isComparison || !node?.rule
      ? `Go ${branch}.`
      : `The question “${ruleText(node.rule)}?” ${why} ${branch}.`;
  return h("li", {}, h("b", {}, ruleText(text)), h("span", {}, way, drew));
}

/** What holds of every step is said once. @param {Snapshot} snapshot @param {Step | undefined} step */
function candidatesNote(snapshot, step) {
  if (!step || isSingleTree(snapshot) || (step.candidates && drawsCandidates(snapshot))) return "";
  return `${capitalized(candidatesPhrase(snapshot, step.candidates))}.`;
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [diagram, bootstrap] = [createDiagram(lab), createBootstrap(lab)];
  const steps = h("ol", { class: "steps", tabindex: 0, "aria-label": "The query’s path" });
  const [picker, note] = [createTreeBox(lab), h("p", { class: "note" })];
  const changed = watcher();
  const words = h(
    "section",
    {},
    h("div", { class: "bar pickers-row" }, h("h3", {}, "The query’s path"), picker.element),
    steps,
    note,
  );
  fill(root, h("div", { class: "columns" }, diagram.element, words), bootstrap.element);

  return {
    needs: () => ["tree", "path"],
    update(snapshot) {
      const { tree, path } = snapshot;
      if (!tree || !path) return;
      diagram.update(snapshot, tree, path);
      bootstrap.update(snapshot, tree);
      picker.update(snapshot);
      if (!changed(path)) return;
      setText(note, candidatesNote(snapshot, path.path[0]));
      const leaf = knownNodes(tree).get(path.leaf.node);
      fill(
        steps,
        path.path.map((step) => stepItem(snapshot, step, knownNodes(tree).get(step.node))),
        leaf && leafItem(snapshot, leaf),
      );
    },
  };
}
