// Colours and shapes, the same in every view. Surface colours come from the stylesheet.
import { h, svg } from "./dom.js";
import { clamp } from "./format.js";

const TOKENS = /** @type {const} */ (["paper", "panel", "ink", "muted", "line", "accent"]);
// The first six follow the hues of Okabe and Ito, which stay apart under colour blindness.
const CLASS_COLORS = [
  "2b7bba",
  "e2761b",
  "12997a",
  "c760a0",
  "c2a000",
  "55b7e6",
  "8a5a3c",
  "7a68d8",
  "66798a",
  "d43d3d",
  "7fb541",
  "4457c9",
];
const VALUE_RAMP = ["3d3a7c", "2f6f9a", "2f9e93", "8cc473", "f3df6b"].map(fromHex);
/** Plotly's symbol names, with the same outlines in a box from −6 to 6. */
const SHAPES = Object.entries({
  circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "triangle-up": "M0-5.5L6 5H-6z",
  square: "M-4.5-4.5h9v9h-9z",
  diamond: "M0-6L6 0L0 6L-6 0z",
  "triangle-down": "M0 5.5L6-5H-6z",
  cross: "M-2-6h4v4h4v4H2v4h-4V2h-4v-4h4z",
  pentagon: "M0-6L6-1.5L3.6 5.4h-7.2L-6-1.5z",
});

const changes = new EventTarget();
const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @typedef {Record<typeof TOKENS[number], string> & {dark: boolean, font: string}} Theme */
/** @type {Theme | null} */
let current = null;

function announce() {
  current = null;
  changes.dispatchEvent(new Event("change"));
}
systemDark.addEventListener("change", announce);
const whenDisplayed = new ResizeObserver(([{ contentRect }]) => {
  if (!contentRect.width) return;
  whenDisplayed.disconnect();
  announce();
});

export const onThemeChange = (/** @type {() => void} */ listener) =>
  changes.addEventListener("change", listener);

/** @param {string | null} name light or dark; anything else follows the system */
export function setTheme(name) {
  const { dataset } = document.documentElement;
  const chosen = name === "light" || name === "dark" ? name : "auto";
  if (dataset.theme === chosen) return;
  dataset.theme = chosen;
  announce();
}

/** The colours in force. It is the same object until they change. */
export function theme() {
  if (current) return current;
  const probe = document.body.appendChild(h("i"));
  const colors = TOKENS.map((token) => {
    probe.style.color = `var(--${token})`;
    return [token, getComputedStyle(probe).color];
  });
  const { theme: chosen } = document.documentElement.dataset;
  const dark = chosen === "auto" ? systemDark.matches : chosen === "dark";
  const font = getComputedStyle(probe).fontFamily;
  probe.remove();
  // Firefox computes no style in a frame that is not displayed. Grey will do until it is.
  const isComputed = colors.every(([, color]) => color);
  const filled = colors.map(([token, color]) => [token, color || "rgb(128,128,128)"]);
  const found = /** @type {Theme} */ ({ ...Object.fromEntries(filled), dark, font });
  if (isComputed) current = found;
  else whenDisplayed.observe(document.documentElement);
  return found;
}

/** How much larger than usual the page's text is. Sizes in pixels are multiplied by it. */
export const textZoom = () =>
  (parseFloat(getComputedStyle(document.documentElement).fontSize) || 16) / 16;

/** @param {string} hex */
function fromHex(hex) {
  return /** @type {Rgb} */ ([0, 2, 4].map((at) => parseInt(hex.slice(at, at + 2), 16)));
}

export const toRgb = (/** @type {string} */ color) =>
  /** @type {Rgb} */ (
    color
      .match(/[\d.]+/g)
      ?.slice(0, 3)
      .map(Number)
  );

/** @param {string} color */
export const translucent = (color, alpha = 0.2) => `rgba(${toRgb(color)},${alpha})`;

/** @param {Rgb} from @param {Rgb} to @param {number} share */
const blend = (from, to, share) =>
  `rgb(${from.map((channel, at) => Math.round(channel + (to[at] - channel) * share))})`;

/** A colour thinned towards the panel's. @param {string} color @param {number} strength 0 to 1 */
export const tint = (color, strength) => blend(toRgb(theme().panel), toRgb(color), strength);

/** @param {number} position */
export function classColor(position) {
  if (position < CLASS_COLORS.length) return `rgb(${fromHex(CLASS_COLORS[position])})`;
  // Golden-angle hues at a few depths never repeat.
  const hue = position * 2.39996;
  const middle = 90 + 20 * (position % 4);
  return `rgb(${[0, 2.094, 4.189].map((shift) => Math.round(middle + 90 * Math.cos(hue - shift)))})`;
}

export const classSymbol = (/** @type {number} */ position) => SHAPES[position % SHAPES.length][0];
export const classShape = (/** @type {number} */ position) => SHAPES[position % SHAPES.length][1];

/** A class's mark, to set in text. @param {number} position */
export const classGlyph = (position) =>
  svg(
    "svg",
    { class: "glyph", viewBox: "-6 -6 12 12", "aria-hidden": true },
    svg("path", { d: classShape(position), fill: classColor(position) }),
  );

/** A number's colour, dark for low and light for high. @param {number} value @param {Range2} range */
export function valueColor(value, [low, high]) {
  const place = clamp((value - low) / (high - low || 1), 0, 1) * (VALUE_RAMP.length - 1);
  const below = Math.min(Math.floor(place), VALUE_RAMP.length - 2);
  return blend(VALUE_RAMP[below], VALUE_RAMP[below + 1], place - below);
}

/** Blue below zero and orange above, as the first two classes are. @param {number} value @param {number} reach */
export const signedColor = (value, reach) =>
  tint(classColor(value > 0 ? 1 : 0), 0.8 * Math.min(1, Math.abs(value) / (reach || 1)));
