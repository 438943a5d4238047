// One tree, bagging, a forest and boosting, on the same rows and query.
import { NO_LIMIT } from "../../core/link.js";
import { fractionName, isSingleTree, sliceNote } from "../../core/wording.js";
import { createSmallMap, sliceParams, smallMarks } from "../../maps/small.js";
import { button, fill, h, setText, show } from "../../ui/dom.js";
import { count, percent, plural, scoreText, sentences } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { marked } from "../shared.js";

/** @typedef {Reply<"compare">} Comparison */
/** @typedef {Comparison["models"][number]} Contender */

/** Until the reply gives its own. */
const TITLES = ["One tree", "Bagging", "Random forest", "Gradient boosting"];

export const intro = () =>
  "Four ways to use trees on the same rows: compare their edges, and judge them on test rows rather than training rows.";

/** @param {Contender} model @param {Snapshot} snapshot */
function answer({ capabilities, prediction, fraction, combine }, snapshot) {
  const strength =
    fraction !== null &&
    !isSingleTree({ capabilities }) &&
    `, ${percent(fraction)} ${fractionName({ ...snapshot, combine })}`;
  return ["At the query: ", h("b", {}, marked(snapshot, prediction)), strength];
}

/** A model's name, as a button that opens it where its settings may change. @param {Lab} lab @param {Contender} model */
function opener(lab, model) {
  const names = lab.table.filter(({ group }) => group === "model").map(({ name }) => name);
  const inForce = Object.entries(model.settings).filter(([name]) => names.includes(name));
  const canOpen =
    lab.isFree("method") && lab.snapshot?.capabilities.can_retrain && !names.some(lab.isLocked);
  if (!canOpen) return model.title;
  const changes = Object.fromEntries(
    inForce.map(([name, value]) => [name, `${value ?? NO_LIMIT}`]),
  );
  return button(model.title, () => lab.set(changes), {
    class: "link",
    "aria-label": `Open ${model.title}`,
  });
}

/** @param {Lab} lab @param {Comparison} reply @param {Dataset} dataset @returns {TableData} */
function scoreTable(lab, { metric, models }, { features }) {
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
      opener(lab, model),
      scoreText(metric, model.train),
      scoreText(metric, model.test),
      count(model.n_trees),
      count(model.n_leaves),
      String(model.settings.max_depth ?? "none"),
      `${count(Number(model.settings.max_features))} of ${count(features.length)}`,
    ]),
  };
}

/** @param {Comparison} reply @param {Snapshot} snapshot */
function caption({ metric, models, notes }, { dataset, capabilities }) {
  const best = Math.max(...models.map(({ test }) => test ?? -Infinity));
  const leaders = models.filter(({ test }) => test === best).map(({ title }) => title);
  const [, bagging, forest] = models.map(({ settings }) => JSON.stringify(settings));
  const facts = [
    leaders.length > 0 &&
      `Highest on the ${plural(dataset.n_test_rows, "test row")}, at ${scoreText(metric, best)}: ${leaders.join(", ")}. Another seed or sample can change the order.`,
    !dataset.n_test_rows &&
      "This dataset has no test rows, and training scores are too optimistic for every method.",
    bagging === forest
      ? "With every feature a candidate, this forest is bagging."
      : "Bagging is a forest in which every feature is a candidate.",
    !capabilities.can_retrain && "All were trained here, on the imported model’s rows.",
    ...notes,
  ];
  return sentences(facts);
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const cards = TITLES.map((title) => {
    const [heading, conclusion] = [h("h3", {}, title), h("p", { class: "note" }, "\u00a0")];
    return {
      heading,
      conclusion,
      ...createSmallMap(lab, `${title} map`, h("div", {}, heading, conclusion)),
    };
  });
  const table = createTable("Scores by method");
  const [slice, note] = [h("p", { class: "note" }), h("p", { class: "note maps-note" })];
  const scores = h("div", {}, table.element, note);
  fill(
    root,
    h(
      "div",
      { class: "four-maps" },
      cards.map(({ element }) => element),
    ),
    slice,
    scores,
  );

  // Each part has its own request, so that a drag neither repaints nor rescores.
  lab.subscribe(
    root,
    (snapshot) => lab.ask("compare", { part: ["map"], ...sliceParams(snapshot) }),
    ({ models }, snapshot) => {
      cards.forEach(({ element }, at) => show(element, models[at]));
      models.forEach((model, at) => {
        setText(cards[at].heading, model.title);
        if (model.map)
          cards[at].draw({
            dataset: snapshot.dataset,
            map: model.map,
            weights: smallMarks(snapshot.dataset),
          });
      });
      setText(slice, sliceNote(snapshot));
    },
  );
  lab.subscribe(
    root,
    ({ point }) => lab.ask("compare", { part: ["prediction"], point }),
    ({ models }, snapshot) =>
      models.forEach((model, at) => fill(cards[at].conclusion, answer(model, snapshot))),
  );
  lab.subscribe(
    root,
    () => lab.ask("compare", { part: ["scores"] }),
    (reply, snapshot) => {
      table.set(scoreTable(lab, reply, snapshot.dataset));
      setText(note, caption(reply, snapshot));
    },
  );
  return {};
}
