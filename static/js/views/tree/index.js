// The picked tree: its diagram, the query's path in words, and its bootstrap.
import { knownNodes } from "../../core/nodes.js";
import {
  candidatesPhrase,
  drawsCandidates,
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

export const lede = (/** @type {Frame} */ frame) =>
  `${frame.method === "tree" ? "The tree" : treeName(frame, frame.picked)} asks one question at a time. The bold path is the query’s; pick a node to see its region on the map.`;

/** @param {Frame} frame @param {TreeNode} leaf */
function leafItem(frame, leaf) {
  const { classes } = frame.dataset;
  return h(
    "li",
    { class: "leaf" },
    h(
      "b",
      {},
      classes && !treesAdd(frame) && classGlyph(leaf.vote),
      `The leaf ${votePhrase(frame, leaf.vote)}`,
    ),
    h("span", {}, `${sizePhrase(leaf)}${mixPhrase(frame, leaf)}. ${leaf.reason ?? ""}`),
  );
}

/** @param {Frame} frame @param {Step} step */
function stepItem(frame, { text, branch, candidates }) {
  const drew =
    candidates && drawsCandidates(frame) && ` ${capitalized(candidatesPhrase(frame, candidates))}.`;
  return h("li", {}, h("b", {}, ruleText(text)), h("span", {}, `Go ${branch}.`, drew));
}

/** What holds of every step is said once. @param {Frame} frame @param {Step | undefined} step */
function candidatesNote(frame, step) {
  if (!step || frame.method === "tree" || (step.candidates && drawsCandidates(frame))) return "";
  return `${capitalized(candidatesPhrase(frame, step.candidates))}.`;
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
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
    update(frame) {
      const { tree, path } = frame;
      if (!tree || !path) return;
      diagram.update(frame, tree, path);
      bootstrap.update(frame, tree);
      picker.update(frame);
      if (!changed(path)) return;
      setText(note, candidatesNote(frame, path.path[0]));
      const leaf = knownNodes(tree).get(path.leaf.node);
      fill(
        steps,
        path.path.map((step) => stepItem(frame, step)),
        leaf && leafItem(frame, leaf),
      );
    },
  };
}
