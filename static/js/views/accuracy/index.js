// How often the model is right on rows that it has not seen, and how it goes wrong.
import { mayHaveBootstrap } from "../../core/wording.js";
import { button, fill, h, setText, show } from "../../ui/dom.js";
import { segmentedField } from "../../ui/fields.js";
import { plural } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { marked } from "../shared.js";
import { createConfusion, createReliability } from "./decisions.js";
import { createCurve, createLeak, createMistakes, createSweep, headline } from "./scores.js";

const MOST_TREES = 12;

/** Where rows are too few for a score: what the trees that left each out say of it. @param {Lab} lab */
function createVotes(lab) {
  const table = createTable("Out-of-bag votes", 15);
  const element = h("section", {}, h("h3", {}, "Out-of-bag votes"), table.element);
  lab.feed(
    element,
    () => ({ path: "sample", params: lab.modelParams({ max_trees: MOST_TREES }) }),
    (/** @type {Sample} */ { trees, rows, draws, votes }, frame) => {
      const each = frame.n_trees <= MOST_TREES;
      const names = each
        ? trees.map((tree) => `Tree ${tree}`)
        : (frame.dataset.classes ?? []).map((name) => `Votes for ${name}`);
      const drew = () => h("span", { class: "note" }, "drew it");
      table.set({
        columns: ["Row", "Is", "Out-of-bag prediction", ...names],
        rows: rows.map(({ id, target, prediction, vote_counts: counts }, row) => [
          String(id),
          marked(frame, target),
          prediction === null
            ? h("i", {}, "none: every tree drew it")
            : h("b", {}, marked(frame, prediction)),
          ...(each
            ? draws.map((times, tree) => (times[row] ? drew() : marked(frame, votes[tree][row])))
            : (counts ?? [])),
        ]),
      });
    },
  );
  return element;
}

export const lede = () =>
  "Trust only scores on rows that the model has not seen: the training score flatters.";

const noHeldOut = (/** @type {Frame} */ frame) =>
  !frame.dataset.n_test_rows &&
  !mayHaveBootstrap(frame) &&
  "This needs test rows or out-of-bag rows, and there are neither.";
const noTraining = (/** @type {Frame} */ frame) =>
  frame.imported && "Cross-validation trains afresh, which an imported model cannot.";

/** A panel, or in its place the reason that it does not apply. @param {HTMLElement} panel @param {(frame: Frame) => unknown} whyNot */
function guarded(panel, whyNot) {
  const note = h("p", { class: "lede unavailable" });
  return {
    element: h("div", {}, note, panel),
    update(/** @type {Frame} */ frame) {
      const reason = whyNot(frame);
      setText(note, `${reason || ""}`);
      show(note, reason);
      show(panel, !reason);
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Piece} */
export function mount(root, lab) {
  const curve = createCurve(lab);
  const checks = Object.entries({
    Scores: [
      guarded(curve.element, () => false),
      guarded(
        createMistakes(lab),
        ({ dataset }) => !dataset.n_test_rows && "There are no test rows to make mistakes on.",
      ),
    ],
    Decisions: [
      guarded(createConfusion(lab), (frame) =>
        frame.dataset.classes
          ? noHeldOut(frame)
          : "The target is a number, so there are no classes to confuse.",
      ),
      guarded(createReliability(lab), noHeldOut),
    ],
    Tuning: [guarded(createSweep(lab), noTraining)],
    Leak: [
      guarded(createLeak(lab), (frame) =>
        frame.dataset.has_groups
          ? noTraining(frame)
          : "These rows share no scenes, so nothing leaks between them. Try the Robot runs dataset.",
      ),
    ],
  }).map(([label, panels]) => ({
    label,
    panels,
    value: label.toLowerCase(),
    element: h(
      "div",
      { class: "grid" },
      panels.map(({ element }) => element),
    ),
  }));
  const picker = segmentedField({
    label: "Check",
    choices: checks,
    onChange: (check) => lab.set({ check: check === "scores" ? null : check }),
  });
  const [figures, verdict] = [h("p", { class: "headline" }), h("p")];
  const larger =
    lab.isFree("dataset") &&
    button("Measure on XOR", () => lab.set({ dataset: "xor", model: null }));
  const votes = createVotes(lab);
  const measured = h(
    "div",
    { hidden: true },
    h("div", { class: "bar" }, picker.element, figures),
    checks.map(({ element }) => element),
  );
  const tooFew = h(
    "div",
    { hidden: true },
    h("div", { class: "bar story" }, verdict, larger),
    votes,
  );
  fill(root, measured, tooFew);

  lab.feed(
    root,
    () => ({ path: "scores", params: lab.modelParams() }),
    (/** @type {Scores} */ scores, frame) => {
      show(measured, !scores.too_few_rows);
      show(tooFew, scores.too_few_rows);
      setText(
        verdict,
        `With only ${plural(frame.dataset.n_rows, "row")}, no score would say how good this model is. It takes a larger dataset.`,
      );
      if (!scores.too_few_rows) {
        fill(figures, headline(scores));
        curve.draw(scores, frame);
      }
      lab.refresh();
    },
  );

  return {
    update(frame) {
      const current = checks.find(({ value }) => value === lab.link.get("check")) ?? checks[0];
      picker.set(current.value);
      show(votes, mayHaveBootstrap(frame));
      for (const check of checks) {
        show(check.element, check === current);
        for (const panel of check.panels) panel.update(frame);
      }
    },
  };
}
