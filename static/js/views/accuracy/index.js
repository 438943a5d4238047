// How often the model is right on rows that it has not seen, and how it goes wrong.
import { hasBootstrap } from "../../core/wording.js";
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
  lab.subscribe(
    element,
    () => lab.ask("sample", { max_trees: MOST_TREES }),
    ({ trees, rows, draws, votes }, snapshot) => {
      const each = snapshot.n_trees <= MOST_TREES;
      const names = each
        ? trees.map((tree) => `Tree ${tree}`)
        : (snapshot.dataset.classes ?? []).map((name) => `Votes for ${name}`);
      const drew = () => h("span", { class: "note" }, "drew it");
      table.set({
        columns: ["Row", "Is", "Out-of-bag prediction", ...names],
        rows: rows.map(({ id, target, prediction, vote_counts: counts }, row) => [
          String(id),
          marked(snapshot, target),
          prediction === null
            ? h("i", {}, "none: every tree drew it")
            : h("b", {}, marked(snapshot, prediction)),
          ...(each
            ? draws.map((times, tree) => (times[row] ? drew() : marked(snapshot, votes[tree][row])))
            : (counts ?? [])),
        ]),
      });
    },
  );
  return element;
}

export const intro = () =>
  "Trust only scores on rows that the model has not seen: the training score is too optimistic.";

const noHeldOut = (/** @type {Snapshot} */ snapshot) =>
  !snapshot.dataset.n_test_rows &&
  !hasBootstrap(snapshot) &&
  "This needs test rows or out-of-bag rows, and there are neither.";
const noTraining = (/** @type {Snapshot} */ snapshot) =>
  !snapshot.capabilities.can_retrain &&
  "Cross-validation trains afresh, which an imported model cannot.";

/** A section, or in its place the reason that it does not apply. @param {HTMLElement} section @param {(snapshot: Snapshot) => unknown} whyNot */
function guarded(section, whyNot) {
  const note = h("p", { class: "intro unavailable" });
  return {
    element: h("div", {}, note, section),
    update(/** @type {Snapshot} */ snapshot) {
      const reason = whyNot(snapshot);
      setText(note, `${reason || ""}`);
      show(note, reason);
      show(section, !reason);
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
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
      guarded(createConfusion(lab), (snapshot) =>
        snapshot.dataset.classes
          ? noHeldOut(snapshot)
          : "The target is a number, so there are no classes to confuse.",
      ),
      guarded(createReliability(lab), noHeldOut),
    ],
    Tuning: [guarded(createSweep(lab), noTraining)],
    Leak: [
      guarded(createLeak(lab), (snapshot) =>
        snapshot.dataset.has_groups
          ? noTraining(snapshot)
          : "No column says which rows belong together, so this check cannot look for a leak. Choose a group column when you upload, or try the Robot runs dataset.",
      ),
    ],
  }).map(([label, sections]) => ({
    label,
    sections,
    value: label.toLowerCase(),
    element: h(
      "div",
      { class: "grid" },
      sections.map(({ element }) => element),
    ),
  }));
  const picker = segmentedField({
    label: "Check",
    choices: checks,
    onChange: (check) => lab.set({ check: check === "scores" ? null : check }),
  });
  const [figures, conclusion] = [h("p", { class: "headline" }), h("p")];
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
    h("div", { class: "bar story" }, conclusion, larger),
    votes,
  );
  fill(root, measured, tooFew);

  lab.subscribe(
    root,
    () => lab.ask("scores"),
    (scores, snapshot) => {
      show(measured, !scores.too_few_rows);
      show(tooFew, scores.too_few_rows);
      setText(
        conclusion,
        `With only ${plural(snapshot.dataset.n_rows, "row")}, no score would say how good this model is. It takes a larger dataset.`,
      );
      if (!scores.too_few_rows) {
        fill(figures, headline(scores));
        curve.draw(scores, snapshot);
      }
      lab.refresh();
    },
  );

  return {
    update(snapshot) {
      const current = checks.find(({ value }) => value === lab.link.get("check")) ?? checks[0];
      picker.set(current.value);
      show(votes, hasBootstrap(snapshot));
      for (const check of checks) {
        show(check.element, check === current);
        for (const section of check.sections) section.update(snapshot);
      }
    },
  };
}
