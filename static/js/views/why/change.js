// What would change the prediction: the nearest values, as arrows and as a list to go from.
import { classOrder, modelName, targetLabel } from "../../core/wording.js";
import { button, fill, h, setText, show, svg, watcher } from "../../ui/dom.js";
import { selectField, sliderField } from "../../ui/fields.js";
import { clamp, clip, count, digitsToTell, number, sentences } from "../../ui/format.js";
import { marked } from "../shared.js";
import { arrow, changeArrows } from "./marks.js";

/** @typedef {Reply<"counterfactuals">} Found */
/** @typedef {Found["changes"][number]} Change */

const [MOST_NAMED, LONGEST_NAME] = [2, 28];

/** A suggested number is never rounded again, or it might not do what it claims. @param {Value} value */
const inFull = (value) => (typeof value === "number" ? number(value, 17) : String(value));

/** @param {Found} found @param {Snapshot} snapshot */
function clause({ changes: [change] }, snapshot) {
  if (!change) return null;
  const { moves, prediction } = change;
  const named = moves.map(
    ({ feature, value }) =>
      `${clip(snapshot.dataset.features[feature].name, LONGEST_NAME)} = ${clip(inFull(value), LONGEST_NAME)}`,
  );
  const what =
    moves.length > MOST_NAMED ? `new values for ${moves.length} features` : named.join(" and ");
  return `with ${what} it would say ${targetLabel(snapshot, prediction)}`;
}

/** Says no more than is proven. @param {Found} found @param {Snapshot} snapshot @param {number} nFrozen */
function verdictOn({ changes, proof }, snapshot, nFrozen) {
  const [nMoves, free] = [changes[0]?.moves.length, nFrozen ? "free " : ""];
  if (proof === "impossible") return `No values of the ${free}features can do it.`;
  if (proof && !nMoves) return `The ${modelName(snapshot)} says so already.`;
  if (nMoves === 1) {
    const others = snapshot.dataset.features.length - nFrozen - changes.length;
    return sentences([
      changes.length > 1 ? "Each of these is enough alone." : "This is enough alone.",
      changes.some(({ moves }) => moves[0].threshold !== null) && "No nearer threshold works.",
      others > 0 &&
        `No value of the other ${others > 1 ? `${count(others)} ${free}features` : `${free}feature`} is enough alone.`,
    ]);
  }
  const claims = {
    smallest: "This is the smallest change of several: every combination was tried.",
    fewest_features: "These two together are. A nearer pair may exist.",
    none: nMoves
      ? `These ${nMoves} together are. A smaller change may exist.`
      : "The search found no change of several either, but one may exist.",
  };
  return `No ${free}feature is enough alone. ${claims[proof ?? "none"]}`;
}

/** A move as an arrow along its feature's range. @param {Feature} feature @param {Value} from @param {Value} to */
function track({ range: [low, high] }, from, to) {
  if (typeof from !== "number" || typeof to !== "number") return h("span");
  const [start, end] = [from, to].map((value) => ({
    x: `${100 * clamp((value / 2 - low / 2) / (high / 2 - low / 2), 0, 1)}%`,
    y: "50%",
  }));
  const rail = svg("line", { class: "rail", x2: "100%", y1: "50%", y2: "50%" });
  const dot = svg("circle", { cx: start.x, cy: "50%", r: 4 });
  return svg("svg", { "aria-hidden": true }, rail, dot, start.x !== end.x && arrow(start, end));
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Why} why @returns {Panel} */
export function mount(root, lab, why) {
  const [goalBox, note] = [h("div"), h("p", { class: "why-note" })];
  const list = h("ol", { class: "why-changes", tabindex: -1, "aria-label": "Changes" });
  const frozenChips = h("div", { class: "chips" });
  const amount = sliderField({
    label: "by at least",
    minimum: 0,
    maximum: 1,
    open: true,
    boxOnly: true,
    onChange: (by) => lab.set({ by: Math.abs(Number(by)) || null }),
  });
  const [datasetChanged, frozenChanged] = [watcher(), watcher()];
  /** @type {ReturnType<typeof selectField> | undefined} */
  let goal;
  /** The feature of the change that was last pointed at. */
  let wanted = -1;
  fill(root, h("div", { class: "why-goal" }, goalBox, amount.element), note, list, frozenChips);

  /** @param {Dataset} dataset */
  const frozenIn = ({ features }) =>
    [...new Set(lab.link.getAll("frozen").map(Number))].filter((at) => at < features.length);

  /** @param {Found} found @param {Snapshot} snapshot */
  function pick(found, snapshot) {
    const at = found.changes.findIndex(({ moves }) => moves[0].feature === wanted);
    const picked = Math.max(0, at);
    const change = found.changes.at(picked);
    [...list.children].forEach((item, place) => item.classList.toggle("picked", place === picked));
    why.mark(changeArrows(found, picked));
    if (!change) return why.light(null);
    const { classes, features } = snapshot.dataset;
    const cause = change.moves.length > 1 ? "values" : features[change.moves[0].feature].name;
    const way = classes ? ` towards ${classes[change.prediction]}` : "";
    const caption = `A bar is how far the tree moves${way} with the new ${cause}.`;
    return why.light({ amounts: change.by_tree, caption });
  }

  /** Turn the map, if it has to, so that the arrow is on it. @param {Change} change @param {number} feature */
  function showOnMap({ moves }, feature) {
    const axes = [lab.snapshot?.x_feature, lab.snapshot?.y_feature];
    if (axes.includes(feature) || !lab.isFree("axes")) return;
    const kept = axes.find((axis) => moves.some((move) => move.feature === axis)) ?? axes[0];
    lab.set({ x_feature: feature, y_feature: kept });
  }

  /** @param {Change} change @param {Found} found @param {Snapshot} snapshot */
  function item(change, found, snapshot) {
    const { dataset } = snapshot;
    const moves = change.moves.map(({ feature, value, threshold }) => {
      const [{ name }, was] = [dataset.features[feature], found.point[feature]];
      const from =
        typeof was === "number" ? number(was, digitsToTell([was, Number(value)], 4)) : was;
      const border =
        threshold !== null &&
        threshold !== value &&
        h("small", {}, `past ${number(threshold, digitsToTell([threshold, Number(value)], 4))}`);
      const freeze = () => lab.set({ frozen: [...frozenIn(dataset), feature] });
      return h(
        "div",
        { class: "why-move" },
        button(
          [
            h("b", {}, name),
            " ",
            h("span", {}, `${from ?? "missing"} → ${inFull(value)}`),
            " ",
            border,
          ],
          () => showOnMap(change, feature),
          { class: "why-name" },
        ),
        track(dataset.features[feature], was, value),
        button("Freeze", freeze, { class: "quiet", "aria-label": `Freeze ${name}` }),
      );
    });
    function point() {
      wanted = change.moves[0].feature;
      pick(found, snapshot);
    }
    const go = () => lab.set({ point: change.point, row: null });
    return h(
      "li",
      { onpointerenter: point, onfocusin: point },
      h("div", {}, moves),
      h("p", {}, marked(snapshot, change.prediction)),
      !lab.isLocked("point") && button("Go there", go),
    );
  }

  lab.subscribe(
    why.root,
    ({ dataset, point }) =>
      lab.ask("counterfactuals", {
        point,
        goal: /** @type {"up" | "down" | null} */ (lab.link.get("goal")),
        by: dataset.classes ? null : Math.abs(Number(lab.link.get("by"))) || null,
        frozen: frozenIn(dataset),
      }),
    (found, snapshot) => {
      if (list.contains(document.activeElement)) list.focus();
      amount.set(found.by);
      const proven = verdictOn(found, snapshot, frozenIn(snapshot.dataset).length);
      const canTurn = found.changes.length && snapshot.point.length > 2 && lab.isFree("axes");
      setText(note, sentences([proven, canTurn && "Click a name to see it on the map."]));
      fill(
        list,
        found.changes.map((change) => item(change, found, snapshot)),
      );
      why.say(clause(found, snapshot), snapshot);
      pick(found, snapshot);
    },
  );

  /** @param {Dataset} dataset */
  function goalField(dataset) {
    const { classes } = dataset;
    const choices = classes
      ? [["", "any other class"], ...classOrder(dataset).map((at) => [`${at}`, classes[at]])]
      : Object.entries({ "": "up or down", up: "up", down: "down" });
    return selectField({
      label: classes ? "Change it to" : "Move it",
      choices: choices.map(([value, label]) => ({ value, label })),
      onChange: (value) => lab.set({ goal: value || null }),
    });
  }

  return {
    update({ dataset }) {
      if (datasetChanged(dataset)) fill(goalBox, (goal = goalField(dataset)).element);
      goal?.set(lab.link.get("goal") ?? "");
      show(goalBox, dataset.classes?.length !== 2 || lab.link.has("goal"));
      show(amount.element, !dataset.classes);
      const frozen = frozenIn(dataset);
      if (!frozenChanged(dataset, `${frozen}`)) return;
      if (frozenChips.contains(document.activeElement)) list.focus();
      const chips = frozen.map((feature) => {
        const { name } = dataset.features[feature];
        const free = () => lab.set({ frozen: frozen.filter((other) => other !== feature) });
        return button(`${name} ×`, free, { "aria-label": `Unfreeze ${name}` });
      });
      fill(frozenChips, chips.length > 0 && h("span", { class: "note" }, "Frozen:"), chips);
    },
  };
}
