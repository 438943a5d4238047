// One tree, bagging, a forest and boosting, on the same rows and query.
import { NO_LIMIT } from "../../core/link.js";
import { fractionName, isSingleTree, sliceNote } from "../../core/wording.js";
import { createSmallMap, sliceParams } from "../../maps/small.js";
import { button, fill, h, setText, show } from "../../ui/dom.js";
import { count, percent, plural, scoreText, sentences } from "../../ui/format.js";
import { metricName } from "../charts.js";
import { marked } from "../shared.js";

/** @typedef {Reply<"compare">} Comparison */
/** @typedef {Comparison["models"][number]} Contender */

const METHODS = {
  "One tree": "One tree, grown on all the rows.",
  Bagging: "Many trees, each on a random sample of rows.",
  "Random forest": "Bagging, with random features at each split.",
  Boosting: "Small trees, each correcting the ones before.",
};

export const intro = () =>
  "Four ways to use trees on the same rows. Compare their maps, and judge them by their test scores.";

/** @param {string} name @param {Child} value */
const line = (name, value) => h("p", { class: "bar" }, h("span", {}, name), h("span", {}, value));

/** @param {Contender} model @param {Snapshot} snapshot */
function answer({ capabilities, prediction, fraction, combine }, snapshot) {
  const hasStrength = fraction !== null && !isSingleTree({ capabilities });
  const title = fractionName({ ...snapshot, combine });
  return line("At the query", [
    h("b", {}, marked(snapshot, prediction)),
    hasStrength && h("span", { title }, ` (${percent(fraction)})`),
  ]);
}

/** Opens exactly this model, where its settings may change. @param {Lab} lab @param {Contender} model */
function opener(lab, { settings, title }) {
  const names = lab.table.filter(({ group }) => group === "model").map(({ name }) => name);
  if (!lab.isFree("method") || !lab.snapshot?.capabilities.can_retrain || names.some(lab.isLocked))
    return null;
  const inForce = Object.entries(settings).filter(([name]) => names.includes(name));
  const changes = Object.fromEntries(
    inForce.map(([name, value]) => [name, `${value ?? NO_LIMIT}`]),
  );
  return button("Use this model", () => lab.set(changes), {
    "aria-label": `Use this model: ${title}`,
  });
}

/** @param {Contender} model @param {Dataset} dataset */
const size = ({ n_trees, n_leaves, settings }, { features }) => [
  line("Trees", count(n_trees)),
  line("Leaves", count(n_leaves)),
  line("Depth limit", settings.max_depth ?? "none"),
  line("Candidates", `${settings.max_features} of ${count(features.length)}`),
];

/** @param {Comparison} reply @param {Contender[]} leaders @param {Snapshot} snapshot */
function caption({ models, notes }, leaders, { dataset, capabilities }) {
  const [, bagging, forest] = models.map(({ settings }) => JSON.stringify(settings));
  return sentences([
    leaders.length > 0 &&
      `Highest on the ${plural(dataset.n_test_rows, "test row")}: ${leaders.map(({ title }) => title).join(", ")}. Another seed or sample can change the order.`,
    !dataset.n_test_rows &&
      "This dataset has no test rows, and training scores are too optimistic.",
    bagging === forest && "Every feature is a candidate here, so this forest is bagging.",
    !capabilities.can_retrain && "All were trained here, on the imported model’s rows.",
    ...notes,
  ]);
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const cards = Object.entries(METHODS).map(([name, idea]) => {
    const [title, score, conclusion, figures] = [
      h("h3", {}, name),
      h("p", { class: "test-score" }),
      h("div"),
      h("div"),
    ];
    const [map, label] = [
      createSmallMap(lab, `${name} map`, h("div", {}, title, score)),
      h("b", {}, name),
    ];
    const details = h(
      "div",
      { class: "contender" },
      label,
      h("p", { class: "note" }, idea),
      conclusion,
      figures,
    );
    return { title, label, score, conclusion, figures, map, details };
  });
  const [slice, note] = [h("span"), h("span")];
  const maps = h(
    "div",
    { class: "small-maps" },
    cards.map(({ map }) => map.element),
  );
  const details = h(
    "div",
    { class: "contenders" },
    cards.map((card) => card.details),
  );
  root.append(
    h("div", { class: "pages" }, maps, details, h("p", { class: "note" }, note, " ", slice)),
  );

  // Each part has its own request, so that a drag neither repaints nor rescores.
  lab.subscribe(
    root,
    (snapshot) => lab.ask("compare", { part: ["map"], ...sliceParams(snapshot) }),
    ({ models }, snapshot) => {
      const { dataset } = snapshot;
      cards.forEach((card, at) => {
        const { map, title } = models[at] ?? {};
        for (const part of [card.map.element, card.details]) show(part, map);
        if (!map) return;
        for (const part of [card.title, card.label]) setText(part, title);
        card.map.draw({ dataset, map });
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
      const { metric, models } = reply;
      const best = Math.max(...models.map(({ test }) => test ?? -Infinity));
      const leaders = models.filter(
        ({ test }) => test !== null && scoreText(metric, test) === scoreText(metric, best),
      );
      const focused = cards.find(({ figures }) => figures.matches(":focus-within"));
      const unit = metric === "r2" ? metricName(metric) : "accuracy";
      models.forEach((model, at) => {
        const { score, figures } = cards[at];
        const test = h(leaders.includes(model) ? "mark" : "b", {}, scoreText(metric, model.test));
        fill(score, model.test !== null && [test, ` test ${unit}`]);
        fill(
          figures,
          line(`Training ${unit}`, scoreText(metric, model.train)),
          size(model, snapshot.dataset),
          opener(lab, model),
        );
      });
      focused?.figures.querySelector("button")?.focus();
      setText(note, caption(reply, leaders, snapshot));
    },
  );
  return {};
}
