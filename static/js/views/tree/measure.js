// Drawings are laid out in sixteenths of a rem, so that they grow with the page's text.
import { h } from "../../ui/dom.js";
import { clip, shortNames } from "../../ui/format.js";
import { theme } from "../../ui/theme.js";

const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/** Text of this size is set in the normal weight, and larger text in bold. */
export const SMALL_PRINT = 10;

/** @typedef {{width: number, height: number}} Size */

/** Update the lab whenever `element` changes size. Gives a way to read that size. @param {HTMLElement} element @param {Lab} lab */
export function watchSize(element, lab) {
  /** @type {Size | null} */
  let size = null;
  function measure() {
    const unit = parseFloat(getComputedStyle(element.ownerDocument.documentElement).fontSize) / 16;
    const [width, height] = [element.clientWidth / unit, element.clientHeight / unit];
    if (width && height && (width !== size?.width || height !== size.height))
      size = { width, height };
    return size;
  }
  new ResizeObserver(() => size !== measure() && lab.refresh()).observe(element);
  return () => size ?? measure();
}

/** @param {string} text @param {number} size */
export function textWidth(text, size) {
  ruler.font = `${size > SMALL_PRINT ? 600 : 400} ${size}px ${theme().font}`;
  return ruler.measureText(text).width * 1.04;
}

/** @param {(length: number) => string} shorten @param {number} size @param {number} room */
function longestThatFits(shorten, size, room) {
  let length = Math.ceil((2.2 * room) / size);
  while (length > 2 && textWidth(shorten(length), size) > room) length -= 1;
  return shorten(length);
}

/** @param {string} text @param {number} size @param {number} room */
export const fitText = (text, size, room) =>
  longestThatFits((length) => clip(text, length), size, room);

/** A feature's name, cut so that it still differs from the others. @param {Dataset} dataset @param {number} feature @param {number} size @param {number} room */
export function fitName({ features }, feature, size, room) {
  const names = features.map(({ name }) => name);
  if (textWidth(names[feature], size) <= room) return names[feature];
  return longestThatFits((length) => shortNames(names, length)[feature], size, room);
}

/** A question on one line if it fits, or else its feature above its test. @param {Dataset} dataset @param {TreeNode} node @param {number} size @param {number} room */
export function questionLines(dataset, { feature, test, rule, threshold }, size, room) {
  if (textWidth(`${rule}?`, size) <= room) return [`${rule}?`];
  // A list of categories may be cut short, but never a threshold.
  const asked = threshold === null ? fitText(`${test}?`, size, room) : `${test}?`;
  return [fitName(dataset, feature ?? 0, size, room), asked];
}
