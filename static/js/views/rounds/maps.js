// One round in four pictures: the model so far, what it gets wrong, the tree fitted to that, and the sum.
import { isBoosted, sliceNote } from "../../core/wording.js";
import { createSmallMap, sliceParams, smallMarks } from "../../maps/small.js";
import { h, setText, show } from "../../ui/dom.js";
import { count, number, percent, sentences } from "../../ui/format.js";

/** @typedef {Reply<"rounds/{round}">} Round */

/** @param {number} least @param {number} most */
const weightsSentence = (least, most) =>
  least === most
    ? "Every row weighs the same."
    : `Weights run from ${number(least, 2)} to ${number(most, 2)}.`;

/** The rows, sized by weight or by residual. Sizes keep one scale through all rounds. @param {Round} reply @param {Dataset} dataset */
function rowsChart(reply, dataset) {
  const { residuals, tree_map: map, drawn } = reply;
  const first = reply.first_mean_residual ?? 0;
  const values = residuals ?? reply.weights ?? [];
  const largest = Math.max(...values.map(Math.abs));
  const reach = 1.1 * Math.max(largest, first) || 1;
  // One feature leaves the upright axis free for the values themselves.
  const flat = map.y_feature === null;
  const weights = values.map(
    (value, at) =>
      drawn[at] * smallMarks(dataset)[at] * Math.max(0.01, Math.abs(value) / (first || 1)),
  );
  const name = residuals ? "residual" : "weight";
  /** @type {import("../../maps/map.js").Bare} */
  const bare = {
    name,
    range: [residuals ? -reach : 0, reach],
    summary: residuals
      ? `Mean size ${number(reply.mean_residual, 3)}${reply.round > 1 ? `, from ${number(first, 3)} at first` : ""}.`
      : weightsSentence(Math.min(...values), largest),
    table: () => ({
      columns: ["Row", name, "In this round"],
      rows: values.map((value, at) => [dataset.rows[at].id, value, drawn[at] ? "yes" : "no"]),
    }),
  };
  return { dataset, map, weights, targets: flat ? values : residuals, bare };
}

/** @param {Round} reply @param {Snapshot} snapshot */
function caption(reply, snapshot) {
  const { dataset, settings, trees_per_round: perRound } = snapshot;
  const label = reply.for_class !== null && dataset.classes?.[reply.for_class];
  const rate = settings.learning_rate;
  const facts = reply.residuals
    ? [
        label === false
          ? "A residual is the target minus the prediction."
          : `A residual is 1 for ${label}, or else 0, minus the score for ${label}.`,
        reply.tree_map.y_feature !== null &&
          "Larger marks are further from 0: orange above, blue below.",
        `The tree’s map is what it adds${label === false ? "" : ` to the ${perRound > 1 ? "raw score" : "log odds"} of ${label}`}${rate ? `: ${percent(rate, rate < 0.01 ? 1 : 0)} of its full correction` : ""}.`,
        perRound > 1 && `The sum takes in all ${perRound} trees of the round.`,
        reply.drawn.includes(0) && "Hollow rows sat this round out.",
      ]
    : [
        `A mark’s area is its row’s weight, which is 1 on average. This tree misses ${percent(reply.error, 1)} of the weight, and its vote counts ${number(reply.tree_weight, 3)}.`,
      ];
  facts.push(
    ...reply.notes,
    sliceNote(snapshot),
    dataset.thinned && `Showing ${count(dataset.rows.length)} of ${count(dataset.n_rows)} rows.`,
  );
  return sentences(facts);
}

/** @param {HTMLElement} root @param {Lab} lab @param {() => import("./index.js").Place} place */
export function createRoundMaps(root, lab, place) {
  const headings = [h("h3"), h("h3"), h("h3"), h("h3")];
  const rows = createSmallMap(lab, "What the tree is fitted to", headings[1]);
  const before = createSmallMap(lab, "Model so far", headings[0]);
  const tree = createSmallMap(lab, "This round’s tree", headings[2]);
  const after = createSmallMap(lab, "Model after this round", headings[3]);
  const nothing = h(
    "div",
    { hidden: true },
    h("h3", {}, "So far: the start"),
    h(
      "p",
      { class: "note nothing" },
      "No trees yet. AdaBoost starts by giving every row the same weight.",
    ),
  );
  const note = h("p", { class: "note maps-note" });

  /** @param {Round} reply @param {Snapshot} snapshot */
  function draw(reply, snapshot) {
    const { dataset } = snapshot;
    const { round, residuals, drawn, tree_map: treeMap } = reply;
    const small = smallMarks(dataset);
    const titles = [
      round > 1 ? `So far: after round ${round - 1}` : "So far: the start",
      residuals ? "Its residuals" : "Row weights",
      `Tree ${reply.tree}, fitted to them`,
      `The sum: after round ${round}`,
    ];
    headings.forEach((heading, at) => setText(heading, titles[at]));
    show(nothing, !reply.before);
    show(before.element, reply.before);
    if (reply.before) before.draw({ dataset, map: reply.before, weights: small });
    rows.draw(rowsChart(reply, dataset));
    // Beside the residuals themselves, a curve scaled down by the learning rate would look flat.
    const targets = treeMap.y_feature === null ? null : residuals;
    tree.draw({
      dataset,
      map: treeMap,
      signed: Boolean(residuals),
      targets,
      weights: small.map((area, at) => area * (reply.weights ?? drawn)[at]),
    });
    after.draw({ dataset, map: reply.after, weights: small });
    setText(note, caption(reply, snapshot));
  }

  const subscription = lab.subscribe(
    root,
    (snapshot) => {
      const { round, column } = place();
      const wanted = lab.ask("rounds/{round}", {
        round,
        ...sliceParams(snapshot),
        for_class: column,
      });
      return isBoosted(snapshot) ? { ...wanted, work: JSON.stringify(snapshot.settings) } : null;
    },
    draw,
  );
  const maps = h(
    "div",
    { class: "four-maps" },
    nothing,
    [before, rows, tree, after].map(({ element }) => element),
  );
  return { element: h("div", {}, maps, note), subscription };
}
