// The query's path through the picked tree, in words.
import {
  candidatesPhrase,
  drawsCandidates,
  mixPhrase,
  sizePhrase,
  votePhrase,
} from "../../core/wording.js";
import { button, fill, h, watcher } from "../../ui/dom.js";
import { capitalized, count, valueText } from "../../ui/format.js";
import { term } from "../../ui/term.js";
import { classGlyph } from "../../ui/theme.js";
import { holdsClasses } from "./colors.js";
import { nodesWithPath } from "./diagram.js";
import { withShortNames } from "./words.js";

/** A longer path leaves out its middle. */
const MOST_STEPS = 60;
const WHY_MISSING =
  "In training, the node sent its rows with no value to the side that gave the better split. If it had no such rows, a missing value goes to the larger side.";

/** The question above has named the feature, so the answer does not. @param {Dataset} dataset @param {Step} step */
function answer({ features }, { text, test, feature, branch, value }) {
  const word = branch === "left" ? "yes" : "no";
  if (value === null) {
    const missing = term("missing values", WHY_MISSING);
    return ["The query has no value. Here, ", missing, " count as ", h("b", {}, word), "."];
  }
  const reason = test
    ? text.slice(`${features[feature].name} = `.length)
    : `the query has ${valueText(value)}`;
  return [h("b", {}, capitalized(word)), `: ${reason}.`];
}

/** @param {Lab} lab */
export function createPath(lab) {
  const element = h("ol", { class: "steps", tabindex: 0, "aria-label": "The query’s path" });
  const changed = watcher();

  /** @param {TreeNode} node @param {Child} title @param {Child} words */
  const item = ({ node, depth, rule }, title, words) =>
    h(
      "li",
      { class: !rule && "leaf", "data-number": depth + 1 },
      button(title, () => lab.set({ node })),
      h("p", {}, words),
    );

  /** @param {Snapshot} snapshot @param {Snapshot} short with short names @param {Step} step @param {TreeNode} node */
  function stepItem(snapshot, short, step, node) {
    const drew =
      step.candidates && drawsCandidates(snapshot) && candidatesPhrase(short, step.candidates);
    return item(node, `${short.dataset.features[step.feature].name} ${node.test}?`, [
      answer(snapshot.dataset, step),
      drew && h("span", { class: "extra" }, `${capitalized(drew)}.`),
    ]);
  }

  return {
    element,
    /** @param {Snapshot} snapshot @param {Tree} tree @param {TreePath} path */
    update(snapshot, tree, path) {
      if (!changed(path)) return;
      const nodes = nodesWithPath(tree, path, snapshot.dataset);
      const [leaf, short] = [nodes.get(path.leaf.node), withShortNames(snapshot)];
      const items = (/** @type {Step[]} */ steps) =>
        steps.map((step) => stepItem(snapshot, short, step, nodes.get(step.node) ?? tree.nodes[0]));
      const skipped = Math.max(0, path.path.length - MOST_STEPS);
      fill(
        element,
        items(path.path.slice(0, MOST_STEPS / 2)),
        skipped > 0 &&
          h("li", { "data-number": "…" }, h("p", {}, `Questions not listed: ${count(skipped)}.`)),
        items(path.path.slice(MOST_STEPS / 2 + skipped)),
        leaf &&
          item(
            leaf,
            [
              holdsClasses(snapshot) && classGlyph(leaf.vote),
              `The leaf ${votePhrase(snapshot, leaf.vote)}`,
            ],
            `${sizePhrase(leaf)}${mixPhrase(snapshot, leaf)}. ${leaf.reason ?? ""}`,
          ),
      );
    },
  };
}
