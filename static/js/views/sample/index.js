// Which rows each tree drew, and what the trees that left a row out say about it.
import { noBootstrapPhrase } from "../../core/wording.js";
import { createChart } from "../../ui/chart.js";
import { fill, h, watcher } from "../../ui/dom.js";
import { capitalized } from "../../ui/format.js";
import { createPager } from "../../ui/table.js";
import { drawsSpec, leftOutSpec } from "./charts.js";
import { createRowPanel } from "./row.js";

export const lede = () =>
  "Each tree draws some rows twice and misses others. The trees that missed a row can judge it as if it were new.";

/** Whether an imported forest records its draws is for the server to say. @param {Frame} frame */
export const unavailable = (frame) =>
  frame.method === "forest" && frame.settings.bootstrap !== false ? null : noBootstrapPhrase(frame);

/** A page of trees or rows, which turns to whichever is picked. @param {string} noun @param {number} size @param {Lab} lab */
function createWindow(noun, size, lab) {
  let start = 0;
  const moved = watcher();
  const pager = createPager(noun, size, (first) => {
    start = first;
    lab.refresh();
  });
  pager.element.prepend(capitalized(noun));
  return {
    element: pager.element,
    size,
    /** The first to list, from 1. @param {number} picked @param {number} total */
    first(picked, total) {
      if (moved(picked)) start = Math.max(0, picked - 1);
      start = Math.floor(Math.min(start, total - 1) / size) * size;
      pager.set(start, total);
      return start + 1;
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const [draws, leftOut] = [createChart("Draws of each row by each tree", 280), createChart("Share of rows left out", 240)];
  const [trees, rows] = [createWindow("trees", 25, lab), createWindow("rows", root.clientWidth > 600 ? 60 : 20, lab)];
  /** @type {Sample | undefined} */
  let shown;
  /** The picked row, or else one that some tree left out. @param {Frame} frame */
  function pickedRow({ dataset }) {
    const row = lab.integer("row") || (shown && (shown.rows.find((one) => one.n_trees)?.id ?? 1));
    return row ? Math.min(row, dataset.n_rows) : null;
  }
  const panel = createRowPanel(lab, pickedRow);
  draws.on("plotly_click", ({ points: [{ x, y }] }) => lab.set({ row: x, tree: y }));
  draws.area.after(h("div", { class: "pagers" }, trees.element, rows.element));
  fill(root, draws.element, h("div", { class: "grid" }, panel.element, leftOut.element));

  lab.feed(
    root,
    (frame) => {
      const window = {
        first_tree: trees.first(frame.picked, frame.n_trees), max_trees: trees.size,
        first_row: rows.first(lab.integer("row") ?? 1, frame.dataset.n_rows), max_rows: rows.size,
      };
      return { path: "sample", params: lab.modelParams(window) };
    },
    (/** @type {Sample} */ sample, frame) => {
      shown = sample;
      leftOut.draw(() => leftOutSpec(sample.left_out, frame.dataset.n_rows));
      lab.refresh();
    },
  );

  const changed = watcher();
  return {
    update(frame) {
      const [row, sample] = [pickedRow(frame), shown];
      if (sample && changed(sample, row, frame.picked)) draws.draw(() => drawsSpec(sample, frame.picked, row));
    },
  };
}
