// How often the model is right on rows that it has not seen, and how it goes wrong.
import { fill, h, setText, show } from "../../ui/dom.js";
import { segmentedField } from "../../ui/fields.js";
import { plural } from "../../ui/format.js";
import { unavailable as noBootstrap } from "../sample/index.js";
import { createCurve, createMistakes, headline } from "./curve.js";
import { createConfusion, createReliability } from "./decisions.js";
import { createLeak, createSweep } from "./validation.js";
import { createVotes } from "./votes.js";

export const lede = () => "Trust only scores on rows that the model has not seen: the training score flatters.";

const noHeldOut = (/** @type {Frame} */ frame) =>
  !frame.dataset.n_test_rows && noBootstrap(frame) && "This needs test rows or out-of-bag rows, and there are neither.";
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
      guarded(createMistakes(lab), ({ dataset }) => !dataset.n_test_rows && "There are no test rows to make mistakes on."),
    ],
    Decisions: [
      guarded(createConfusion(lab), (frame) => (frame.dataset.classes ? noHeldOut(frame) : "The target is a number, so there are no classes to confuse.")),
      guarded(createReliability(lab), noHeldOut),
    ],
    Tuning: [guarded(createSweep(lab), noTraining)],
    Leak: [
      guarded(createLeak(lab), (frame) =>
        frame.dataset.has_groups ? noTraining(frame) : "These rows share no scenes, so nothing leaks between them. Try the Robot runs dataset."),
    ],
  }).map(([label, panels]) => ({
    label, panels, value: label.toLowerCase(), element: h("div", { class: "grid" }, panels.map(({ element }) => element)),
  }));
  const picker = segmentedField({ label: "Check", choices: checks, onChange: (check) => lab.set({ check: check === "scores" ? null : check }) });
  const [figures, verdict] = [h("p", { class: "headline" }), h("p", { class: "story" })];
  const votes = createVotes(lab);
  const measured = h("div", { hidden: true }, h("div", { class: "bar" }, picker.element, figures), checks.map(({ element }) => element));
  const tooFew = h("div", { hidden: true }, verdict, votes);
  fill(root, measured, tooFew);

  lab.feed(
    root,
    () => ({ path: "scores", params: lab.modelParams() }),
    (/** @type {Scores} */ scores, frame) => {
      show(measured, !scores.too_few_rows);
      show(tooFew, scores.too_few_rows);
      setText(verdict, `With only ${plural(frame.dataset.n_rows, "row")}, no score would say how good this model is. Try a larger dataset, such as XOR.`);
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
      show(votes, !noBootstrap(frame));
      for (const check of checks) {
        show(check.element, check === current);
        for (const panel of check.panels) panel.update(frame);
      }
    },
  };
}
