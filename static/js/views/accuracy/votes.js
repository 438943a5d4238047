// Where rows are too few for a score: just what the trees that left each row out say of it.
import { h } from "../../ui/dom.js";
import { createTable } from "../../ui/table.js";
import { marked } from "../sample/row.js";

const MOST_TREES = 12;

/** @param {Lab} lab */
export function createVotes(lab) {
  const table = createTable("Out-of-bag votes", 15);
  const element = h("section", {}, h("h3", {}, "Out-of-bag votes"), table.element);
  lab.feed(
    element,
    () => ({ path: "sample", params: lab.modelParams({ max_trees: MOST_TREES }) }),
    (/** @type {Sample} */ { trees, rows, draws, votes }, frame) => {
      const each = frame.n_trees <= MOST_TREES;
      const names = each ? trees.map((tree) => `Tree ${tree}`) : (frame.dataset.classes ?? []).map((name) => `Votes for ${name}`);
      const drew = () => h("span", { class: "note" }, "drew it");
      table.set({
        columns: ["Row", "Is", "Out-of-bag prediction", ...names],
        rows: rows.map(({ id, target, prediction, vote_counts: counts }, row) => [
          String(id),
          marked(frame, target),
          prediction === null ? h("i", {}, "none: every tree drew it") : h("b", {}, marked(frame, prediction)),
          ...(each ? draws.map((times, tree) => (times[row] ? drew() : marked(frame, votes[tree][row]))) : (counts ?? [])),
        ]),
      });
    },
  );
  return element;
}
