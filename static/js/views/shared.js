// Parts that several views use.
import { classOrder, targetLabel } from "../core/wording.js";
import { fill, h, show, watcher } from "../ui/dom.js";
import { sliderField } from "../ui/fields.js";
import { clamp } from "../ui/format.js";
import { createPager } from "../ui/table.js";
import { classGlyph } from "../ui/theme.js";

const CHIPS_A_PAGE = 40;

/** A class with its mark, or a number. @param {Snapshot} snapshot @param {number} value */
export const marked = (snapshot, value) => [
  snapshot.dataset.classes && classGlyph(value),
  targetLabel(snapshot, value),
];

/** A share from the link, kept within 0 and 1. @param {Lab} lab @param {string} name @param {number} usual */
export function linkShare(lab, name, usual) {
  const typed = parseFloat(lab.link.get(name) ?? "");
  return Number.isNaN(typed) ? usual : clamp(typed, 0, 1);
}

/**
 * A field whose choices depend on the data. It is made again only when they change.
 * @param {typeof import("../ui/fields.js").selectField} create @param {string} label @param {(value: string) => void} onChange
 */
export function changingField(create, label, onChange) {
  const [element, changed] = [h("div"), watcher()];
  /** @type {ReturnType<typeof create>} */
  let field;
  return {
    element,
    set(/** @type {{value: string, label: string}[]} */ choices, /** @type {unknown} */ value) {
      if (changed(JSON.stringify(choices))) {
        field = create({ label, choices, onChange });
        fill(element, field.element);
      }
      field.set(String(value));
    },
  };
}

/** @param {Dataset} dataset */
export const classChoices = (dataset) =>
  classOrder(dataset).map((at) => ({ value: String(at), label: String(dataset.classes?.[at]) }));

/** The number of a round's tree. @param {Lab} lab @param {number} round @param {number} [column] its place in the round */
export const treeOfRound = (lab, round, column = 0) =>
  (round - 1) * (lab.snapshot?.trees_per_round ?? 1) + column + 1;

/**
 * A box for the number of a tree, node or row. A number past the last picks the last.
 * @param {string} label @param {number} first @param {() => number | undefined} last @param {(value: number) => void} onPick
 */
export const pickBox = (label, first, last, onPick) =>
  sliderField({
    label,
    minimum: first,
    maximum: 1e7,
    whole: true,
    boxOnly: true,
    onChange: (value) => onPick(Math.min(value ?? first, last() ?? first)),
  });

/** The box for the picked tree, shown where there is a choice. @param {Lab} lab @param {Params} [more] further changes on a pick */
export function createTreeBox(lab, more) {
  const { element, set } = pickBox(
    "Tree number",
    1,
    () => lab.snapshot?.n_trees,
    (tree) => lab.set({ tree, ...more }),
  );
  return {
    element,
    update(/** @type {Snapshot} */ snapshot) {
      set(snapshot.picked);
      show(element, snapshot.n_trees > 1);
    },
  };
}

/**
 * A captioned list of buttons, built a page at a time.
 * @param {string} caption @param {string} noun @param {number[]} ids @param {(id: number, at: number) => Element} chip
 */
export function chipList(caption, noun, ids, chip) {
  const chips = h("div", { class: "chips", role: "group", "aria-label": caption });
  const pager = createPager(noun, CHIPS_A_PAGE, turnTo);
  /** @param {number} start */
  function turnTo(start) {
    fill(
      chips,
      ids.slice(start, start + CHIPS_A_PAGE).map((id, at) => chip(id, start + at)),
    );
    pager.set(start, ids.length);
  }
  turnTo(0);
  return h(
    "div",
    {},
    h("div", { class: "bar" }, h("p", { class: "note" }, caption), pager.element),
    chips,
  );
}
