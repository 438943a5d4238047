// One tree, bagging, a forest and boosting, on the same rows and query.
import { fractionName, sliceNote } from "../../core/wording.js";
import { createSmallMap, sliceParams, smallMarks } from "../../maps/small.js";
import { fill, h, setText, show } from "../../ui/dom.js";
import { count, percent, plural, scoreText, sentences } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { marked } from "../shared.js";

/**
 * @typedef {{name: keyof typeof TITLES, settings: Record<string, any>, combine: Frame["combine"], n_trees: number,
 *   n_leaves: number, prediction: number, fraction: number | null, train: number | null,
 *   test: number | null, map: PackedMap}} Contender
 * @typedef {{metric: string, models: Contender[], notes: string[]}} Comparison
 */

const TITLES = {
  tree: "One tree",
  bagging: "Bagging",
  forest: "Random forest",
  boosting: "Gradient boosting",
};

const titleOf = (/** @type {Contender} */ { name, settings }) =>
  settings.method === "adaboost" ? "AdaBoost" : TITLES[name];

export const lede = () =>
  "Four ways to use trees on the same rows: compare their edges, and judge them on test rows rather than training rows.";

/** @param {Contender} model @param {Frame} frame */
function answer({ name, prediction, fraction, combine }, frame) {
  const strength =
    fraction !== null &&
    name !== "tree" &&
    `, ${percent(fraction)} ${fractionName({ ...frame, combine })}`;
  return ["At the query: ", h("b", {}, marked(frame, prediction)), strength];
}

/** @param {Comparison} reply @param {Dataset} dataset @returns {TableData} */
function scoreTable({ metric, models }, { features }) {
  const unit = metric === "r2" ? "R²" : "accuracy";
  return {
    columns: [
      "Method",
      `Train ${unit}`,
      `Test ${unit}`,
      "Trees",
      "Leaves",
      "Depth limit",
      "Candidate features",
    ],
    rows: models.map((model) => [
      titleOf(model),
      scoreText(metric, model.train),
      scoreText(metric, model.test),
      count(model.n_trees),
      count(model.n_leaves),
      String(model.settings.max_depth ?? "none"),
      `${count(model.settings.max_features)} of ${count(features.length)}`,
    ]),
  };
}

/** @param {Comparison} reply @param {Frame} frame */
function caption({ metric, models, notes }, { dataset, imported }) {
  const best = Math.max(...models.map(({ test }) => test ?? -Infinity));
  const leaders = models.filter(({ test }) => test === best).map(titleOf);
  const [, bagging, forest] = models.map(({ settings }) => JSON.stringify(settings));
  const facts = [
    leaders.length > 0 &&
      `Highest on the ${plural(dataset.n_test_rows, "test row")}, at ${scoreText(metric, best)}: ${leaders.join(", ")}. Another seed or sample can change the order.`,
    !dataset.n_test_rows &&
      "This dataset has no test rows, and training scores flatter every method.",
    bagging === forest
      ? "With every feature a candidate, this forest is bagging."
      : "Bagging is a forest in which every feature is a candidate.",
    imported && "All were trained here, on the imported model’s rows.",
    ...notes,
  ];
  return sentences(facts);
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const panels = Object.values(TITLES).map((title) => {
    const [heading, verdict] = [h("h3", {}, title), h("p", { class: "note" }, "\u00a0")];
    return {
      heading,
      verdict,
      ...createSmallMap(lab, `${title} map`, h("div", {}, heading, verdict)),
    };
  });
  const table = createTable("Scores by method");
  const [slice, note] = [h("p", { class: "note" }), h("p", { class: "note round-note" })];
  const scores = h("div", {}, table.element, note);
  fill(
    root,
    h(
      "div",
      { class: "four-maps" },
      panels.map(({ element }) => element),
    ),
    slice,
    scores,
  );

  /**
   * Each part has its own request, so that a drag neither repaints nor rescores.
   * @param {(frame: Frame) => Params} params
   * @param {(reply: Comparison, frame: Frame) => void} onReply
   */
  const supply = (params, onReply, errors = h("div")) =>
    lab.feed(
      errors,
      (frame) =>
        root.closest("[hidden]")
          ? null
          : { path: "compare", params: lab.modelParams(params(frame)) },
      onReply,
    );

  // The three fail for the same reasons, and one message is enough.
  supply(
    (frame) => ({ part: "map", ...sliceParams(frame) }),
    ({ models }, frame) => {
      panels.forEach(({ element }, at) => show(element, models[at]));
      models.forEach((model, at) => {
        setText(panels[at].heading, titleOf(model));
        panels[at].draw({
          dataset: frame.dataset,
          map: model.map,
          weights: smallMarks(frame.dataset),
        });
      });
      setText(slice, sliceNote(frame));
    },
  );
  supply(
    ({ point }) => ({ part: "prediction", point }),
    ({ models }, frame) =>
      models.forEach((model, at) => fill(panels[at].verdict, answer(model, frame))),
  );
  supply(
    () => ({ part: "scores" }),
    (reply, frame) => {
      table.set(scoreTable(reply, frame.dataset));
      setText(note, caption(reply, frame));
    },
    /** @type {HTMLDivElement} */ (root),
  );
  return {};
}
