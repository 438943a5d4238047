// One tree, bagging, a forest and boosting, on the same rows and query.
import { fractionName, sliceNote } from "../../core/wording.js";
import { createMap } from "../../maps/map.js";
import { steerQuery } from "../../maps/steer.js";
import { fill, h, setText, show } from "../../ui/dom.js";
import { count, number, percent, plural } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { classGlyph } from "../../ui/theme.js";
import { sliceParams, smallMarks } from "./small.js";

/**
 * @typedef {{name: keyof typeof TITLES, settings: Record<string, any>, combine: Frame["combine"], n_trees: number,
 *   n_leaves: number, prediction: number, label: string, fraction: number | null, train: number | null,
 *   test: number | null, map: PackedMap}} Contender
 * @typedef {{metric: string, models: Contender[]}} Comparison
 */

const TITLES = { tree: "One tree", bagging: "Bagging", forest: "Random forest", boosting: "Gradient boosting" };

const titleOf = (/** @type {Contender} */ { name, settings }) => (settings.method === "adaboost" ? "AdaBoost" : TITLES[name]);

export const lede = () => "Four ways to use trees on the same rows: compare their edges, and judge them on test rows rather than training rows.";

/** @param {Contender} model @param {Frame} frame */
function answer({ name, prediction, label, fraction, combine }, frame) {
  if (fraction === null) return ["At the query: ", h("b", {}, number(prediction))];
  const strength = name !== "tree" && `, ${percent(fraction)} ${fractionName({ ...frame, combine })}`;
  return ["At the query: ", classGlyph(prediction), h("b", {}, String(label)), strength];
}

/** @param {Comparison} reply @param {Dataset} dataset @returns {TableData} */
function scoreTable({ metric, models }, { features }) {
  const unit = metric === "r2" ? "R²" : "accuracy";
  const text = scoreText(metric);
  return {
    columns: ["Method", `Train ${unit}`, `Test ${unit}`, "Trees", "Leaves", "Depth limit", "Candidate features"],
    rows: models.map((model) => [
      titleOf(model), text(model.train), text(model.test), count(model.n_trees), count(model.n_leaves),
      String(model.settings.max_depth ?? "none"), `${count(model.settings.max_features)} of ${count(features.length)}`,
    ]),
  };
}

/** @param {string} metric */
const scoreText = (metric) => (/** @type {number | null} */ score) =>
  metric === "r2" && score !== null ? score.toFixed(3).replace("-", "−") : percent(score, 1);

/** @param {Comparison} reply @param {Frame} frame */
function caption({ metric, models }, { dataset, imported }) {
  const best = Math.max(...models.map(({ test }) => test ?? -Infinity));
  const leaders = models.filter(({ test }) => test === best).map(titleOf);
  const [, bagging, forest] = models.map(({ settings }) => JSON.stringify(settings));
  const facts = [
    leaders.length > 0 && `Highest on the ${plural(dataset.n_test_rows, "test row")}, at ${scoreText(metric)(best)}: ${leaders.join(", ")}. Another seed or sample can change the order.`,
    !dataset.n_test_rows && "This dataset has no test rows, and training scores flatter every method.",
    bagging === forest ? "With every feature a candidate, this forest is bagging." : "Bagging is a forest in which every feature is a candidate.",
    imported && "All were trained here, on the imported model’s rows.",
  ];
  return facts.filter(Boolean).join(" ");
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const panels = Object.values(TITLES).map((title) => {
    const [map, heading, verdict] = [createMap(`${title} map`, 250), h("h3", {}, title), h("p", { class: "note" }, "\u00a0")];
    steerQuery(map, lab);
    return { map, heading, verdict, element: h("div", {}, heading, verdict, map.element) };
  });
  const table = createTable("Scores by method");
  const [slice, note] = [h("p", { class: "note" }), h("p", { class: "note round-note" })];
  const scores = h("div", {}, table.element, note);
  fill(root, h("div", { class: "four-maps" }, panels.map(({ element }) => element)), slice, scores);

  function update() {
    for (const { map } of panels) {
      map.markQuery(lab.point);
      map.markRow(lab.integer("row"));
    }
  }
  /**
   * Each part has its own request, so that a drag neither repaints nor rescores.
   * @param {(frame: Frame) => Params} params
   * @param {(reply: Comparison, frame: Frame) => void} onReply
   */
  const supply = (params, onReply, errors = h("div")) =>
    lab.feed(errors, (frame) => (root.closest("[hidden]") ? null : { path: "compare", params: lab.modelParams(params(frame)) }), onReply);

  // The three fail for the same reasons, and one message is enough.
  supply((frame) => ({ part: "map", ...sliceParams(frame) }), ({ models }, frame) => {
    panels.forEach(({ element }, at) => show(element, models[at]));
    models.forEach((model, at) => {
      setText(panels[at].heading, titleOf(model));
      panels[at].map.draw({ dataset: frame.dataset, map: model.map, weights: smallMarks(frame.dataset) });
    });
    setText(slice, sliceNote(frame));
    update();
  });
  supply(({ point }) => ({ part: "prediction", point }), ({ models }, frame) =>
    models.forEach((model, at) => fill(panels[at].verdict, answer(model, frame))),
  );
  supply(() => ({ part: "scores" }), (reply, frame) => {
    table.set(scoreTable(reply, frame.dataset));
    setText(note, caption(reply, frame));
  }, /** @type {HTMLDivElement} */ (root));
  return { update };
}
