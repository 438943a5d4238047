// Numbers as text, the same in every view and locale.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

export const count = (/** @type {number} */ value) => grouped.format(value);

/** To `digits` significant digits, but never rounding the whole part. @param {number | null} value */
export function number(value, digits = 4) {
  if (value == null) return "–";
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits)) || 0;
  const extreme = size >= 1e12 || (size > 0 && size < 1e-4);
  const plain = size >= 10 ** digits ? Math.round(value) : rounded;
  return (extreme ? rounded.toExponential() : count(plain)).replace("-", "−");
}

export const signed = (/** @type {number} */ value, digits = 4) =>
  (value > 0 ? "+" : "") + number(value, digits);

/** Never says 0% or 100% of a share that is neither. @param {number | null} share */
export function percent(share, decimals = 0) {
  if (share == null) return "–";
  const rounded = (places = decimals) => Number((share * 100).toFixed(places));
  if (share <= 0 || share >= 1 || rounded() % 100) return `${rounded().toFixed(decimals)}%`;
  if (rounded(1) % 100) return `${rounded(1)}%`;
  return share < 0.5 ? "<0.1%" : ">99.9%";
}

/** @param {string} metric r2 or accuracy @param {number | null} [score] */
export const scoreText = (metric, score = null) =>
  metric === "r2" && score !== null ? score.toFixed(3).replace("-", "−") : percent(score, 1);

/** The server's rules are plain text; on screen they take the minus sign of the axes. @param {string} rule */
export const ruleText = (rule) => rule.replace(/([=≤>] )-(?=\d)/g, "$1−");

/** Those of the sentences that apply, as one text. @param {unknown[]} all */
export const sentences = (all) => all.filter(Boolean).join(" ");

/** @param {number} amount @param {string} noun */
export const plural = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** A feature's value. @param {Value} value */
export const valueText = (value) =>
  typeof value === "number" ? number(value, 6) : (value ?? "missing");

/** @param {string} text @param {number} length */
export const clip = (text, length) =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;

export const capitalized = (/** @type {string} */ text) => text[0].toUpperCase() + text.slice(1);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** A power of ten that cuts a range into 100 to 1,000 steps. @param {Range2} range */
export const fineStep = ([low, high]) => Number(`1e${Math.floor(Math.log10(high - low || 1)) - 2}`);

/** The nearest multiple of `step`, free of binary dust. @param {number} value @param {number} step */
export const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(15));
