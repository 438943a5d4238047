// Drawings are laid out in sixteenths of a rem, so that they grow with the page's text.
import { h } from "../../ui/dom.js";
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

/** Long names often differ only at the end, so letters go from the middle. @param {string} text @param {number} size @param {number} room */
export function fitText(text, size, room) {
  const letters = [...text];
  let shown = text;
  for (let kept = Math.min(letters.length - 1, 80); kept > 0; kept--) {
    if (textWidth(shown, size) <= room) break;
    const tail = letters.slice(letters.length - Math.floor(kept * 0.4));
    shown = [...letters.slice(0, kept - tail.length), "…", ...tail].join("");
  }
  return shown;
}

/** A question on one line if it fits, or else its feature above its test. @param {Dataset} dataset @param {TreeNode} node @param {number} size @param {number} room */
export function questionLines({ features }, { feature, test, rule }, size, room) {
  if (textWidth(`${rule}?`, size) <= room) return [`${rule}?`];
  const [name, asked] = [features[feature ?? 0].name, `${test}?`];
  return [fitText(name, size, room), fitText(asked, size, room)];
}
