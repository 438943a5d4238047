// Words that explain themselves where they stand: on hover, on keyboard focus and on a tap.
import { fill, h } from "./dom.js";
import { clamp } from "./format.js";

const MARGIN = 8;
/** Milliseconds in which the pointer can cross from a word to its tip. */
const LINGER = 150;

/** The page's one tip. As a popover it is above dialogs, and no scrolling box can clip it. */
const tip = h("div", {
  class: "tip",
  popover: "auto",
  "aria-hidden": true,
  onpointerenter: () => clearTimeout(timer),
  onpointerleave: hideTip,
});
let timer = 0;

/** @param {Element} anchor @param {Child} explanation */
export function showTip(anchor, explanation) {
  clearTimeout(timer);
  (anchor.closest("dialog") ?? document.body).append(fill(tip, explanation));
  tip.showPopover();
  const [word, { width, height }] = [anchor.getBoundingClientRect(), tip.getBoundingClientRect()];
  const fitsAbove = word.top > height + 2 * MARGIN;
  const mostLeft = document.documentElement.clientWidth - width - MARGIN;
  tip.style.left = `${clamp(word.left, MARGIN, mostLeft)}px`;
  tip.style.top = `${fitsAbove ? word.top - height - MARGIN : word.bottom + MARGIN}px`;
}

export function hideTip() {
  clearTimeout(timer);
  timer = setTimeout(() => tip.remove(), LINGER);
}

/**
 * A word with its explanation.
 * @param {Child} text
 * @param {string} explanation
 * @param {Record<string, any>} [attributes]
 */
export function term(text, explanation, attributes) {
  const explain = () => showTip(word, explanation);
  const word = h(
    "span",
    {
      class: "term",
      tabindex: 0,
      "aria-description": explanation,
      onmouseenter: explain,
      onmouseleave: hideTip,
      onfocus: explain,
      onblur: hideTip,
      // Inside a label or a summary, a tap must not also work the control.
      onclick(/** @type {Event} */ event) {
        event.preventDefault();
        explain();
      },
      ...attributes,
    },
    text,
  );
  return word;
}
