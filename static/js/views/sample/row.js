// One row, judged by the trees that left it out.
import { voteLabel } from "../../core/wording.js";
import { button, fill, h } from "../../ui/dom.js";
import { sliderField } from "../../ui/fields.js";
import { count, plural } from "../../ui/format.js";
import { createPager } from "../../ui/table.js";
import { classGlyph } from "../../ui/theme.js";

const PAGE = 40;

/** A class with its mark, or a number. @param {Frame} frame @param {number} vote */
export const marked = (frame, vote) => [frame.dataset.classes && classGlyph(vote), voteLabel(frame, vote)];

/** @param {Frame} frame @param {BaggedRow} row */
function verdict(frame, { id, target, n_trees: trees, prediction, vote_counts: counts }) {
  if (prediction === null) return h("p", {}, `Every tree drew row ${count(id)}, so it has no out-of-bag prediction and is left out of the score.`);
  const tally = counts?.map((votes, at) => votes > 0 && h("span", {}, marked(frame, at), `: ${plural(votes, "vote")}`));
  const how = { shares: "Their mean leaf shares give ", mean: "Their mean is " }[String(frame.combine)] ?? "Their vote gives ";
  const tied = frame.combine === "vote" && counts?.some((votes, at) => at !== prediction && votes === counts[prediction]);
  return [
    h(
      "p",
      {},
      `Row ${count(id)} was left out by ${count(trees)} of ${plural(frame.n_trees, "tree")}. ${how}`,
      h("b", {}, marked(frame, prediction)), tied && " (a tie goes to the first class)",
      `. Its true ${counts ? "class" : "value"} is `, h("b", {}, marked(frame, target)), ".",
    ),
    h("p", { class: "legend" }, tally),
  ];
}

/** @param {Lab} lab @param {(frame: Frame) => number | null} pickedRow */
export function createRowPanel(lab, pickedRow) {
  const box = sliderField({
    label: "Row", minimum: 1, maximum: 1e7, whole: true, boxOnly: true,
    onChange: (row) => lab.set({ row: Math.min(row ?? 1, lab.frame?.dataset.n_rows ?? 1) }),
  });
  const body = h("div", { class: "bagged" });
  const element = h("section", {}, h("div", { class: "bar pickers-row" }, h("h3", {}, "Out-of-bag prediction"), box.element), body);

  lab.feed(
    element,
    (frame) => {
      const row = pickedRow(frame);
      return row ? { path: `sample/rows/${row}`, params: lab.modelParams() } : null;
    },
    (/** @type {BaggedRow & {trees: number[], votes: number[]}} */ row, frame) => {
      const chips = h("div", { class: "chips" });
      const pager = createPager("votes", PAGE, turnTo);
      /** @param {number} start */
      function turnTo(start) {
        const chip = (/** @type {number} */ tree, /** @type {number} */ at) => {
          const vote = row.votes[start + at];
          const label = frame.dataset.classes ? [classGlyph(vote), tree] : `${tree}: ${voteLabel(frame, vote)}`;
          return button(label, () => lab.set({ tree }), { class: "chip", "aria-label": `Tree ${tree}: ${voteLabel(frame, vote)}` });
        };
        fill(chips, row.trees.slice(start, start + PAGE).map(chip));
        pager.set(start, row.trees.length);
      }
      turnTo(0);
      box.set(row.id);
      const caption = h("div", { class: "bar" }, h("p", { class: "note" }, "Each of those trees, with what it says:"), pager.element);
      fill(body, verdict(frame, row), row.n_trees > 0 && [caption, chips]);
    },
  );
  return { element };
}
