// One split's gain, worked with its real numbers.
import { sizePhrase, treesAdd } from "../../core/wording.js";
import { h } from "../../ui/dom.js";
import { number } from "../../ui/format.js";
import { classGlyph } from "../../ui/theme.js";

const MOST_CLASSES = 4;

/** @param {Frame} frame @param {string} title @param {SplitSide} side */
function card(frame, title, side) {
  const { class_counts: counts, weight, impurity } = side;
  const present = [...(counts ?? []).entries()].filter(([, amount]) => amount).sort((a, b) => b[1] - a[1]);
  const listed = present.slice(0, MOST_CLASSES).sort((a, b) => a[0] - b[0]);
  const more = present.length - listed.length;
  const squares = listed.map(([, amount]) => ` − (${number(amount)}/${number(weight)})²`).join("");
  const mix = counts
    ? [listed.map(([at, amount]) => h("span", {}, classGlyph(at), `${number(amount)} ${frame.dataset.classes?.[at]}`)), more > 0 && `and ${more} more`]
    : `Mean ${treesAdd(frame) ? "residual " : ""}${number(side.mean)}`;
  const working = counts ? `Gini = 1${squares}${more ? " − …" : ""} = ` : "Mean squared distance from it = ";
  const weighed = frame.combine === "weighted_vote" ? `, weighing ${number(weight)}` : "";
  return h(
    "div",
    {},
    h("p", { class: "note" }, h("b", {}, title), ` ${sizePhrase(side)}${weighed}`),
    side.rows > 0 && [h("p", { class: "legend" }, mix), h("p", {}, working, h("b", {}, number(impurity)))],
  );
}

/** @param {Frame} frame @param {Trial} trial */
export function arithmetic(frame, { whole, left, right, gain, allowed, rule }) {
  const term = (/** @type {SplitSide} */ side) => `${number(side.weight)}/${number(whole.weight)} × ${number(side.impurity)}`;
  const problem = left.rows && right.rows ? "a side is under the leaf size" : "a side is empty";
  return [
    h("h3", {}, `If it asks ${rule}`),
    h("div", { class: "cards" }, card(frame, "Before", whole), card(frame, "Yes: left", left), card(frame, "No: right", right)),
    h(
      "p",
      { class: "gain" },
      `Gain = ${number(whole.impurity)} − (${term(left)} + ${term(right)}) = `,
      h("b", {}, number(gain)),
      !allowed && `. Not allowed: ${problem}.`,
    ),
  ];
}
