// The labelled places along an axis.
import { clamp, number, shortNames, snap } from "../ui/format.js";
import { placeAt, shareOf } from "./axes.js";

/** @typedef {import("./axes.js").Axis} Axis */

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 15,
});

/** The least of 1, 2, 5, 10, 20 and so on that is at least `size`. @param {number} size */
export function roundStep(size) {
  const power = Math.floor(Math.log10(size));
  const steps = [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`));
  return steps.find((step) => step >= size) ?? size;
}

/** The number with the fewest digits from `low` to `high`. @param {number} low @param {number} high */
function roundestBetween(low, high) {
  let step = roundStep(Math.max(-low, high));
  while (step > high - low && Math.ceil(low / step) * step > high) step = roundStep(step / 2.6);
  return snap(Math.ceil(low / step) * step, step);
}

/** About `most` round places. @param {Axis} axis @param {number} most */
function roundPlaces(axis, most) {
  const [low, high] = [axis.knots[0], axis.knots[axis.knots.length - 1]];
  const [least, greatest] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  if (axis.scale === "log" && greatest - least >= 2) {
    const every = Math.ceil((greatest - least + 1) / most);
    const length = Math.floor((greatest - least) / every) + 1;
    return Array.from({ length }, (_, at) => Number(`1e${least + at * every}`));
  }
  if (axis.scale) {
    return Array.from({ length: most }, (_, at) => {
      const [from, to] = [0.15, 0.85].map((part) => placeAt(axis, (at + part) / most).place);
      return roundestBetween(from, to);
    });
  }
  const step = roundStep(0.8 * (high / most - low / most));
  const first = Math.ceil(low / step);
  const places = Array.from({ length: 2 * most }, (_, at) => snap((first + at) * step, step));
  return [...new Set(places)].filter((place) => place <= high);
}

/** In full, so that close values stay distinct; thousands and millions by letter. @param {number[]} places */
function numberLabels(places) {
  const largest = Math.max(...places.map(Math.abs));
  if (largest < 1e4) return places.map((place) => number(place, 15).replace(",", ""));
  const short = places.map((place) => compact.format(place).replace("-", "−"));
  const isShort = largest < 1e15 && short.every(({ length }) => length <= 6);
  return isShort ? short : places.map((place) => number(place, 15));
}

/**
 * As many ticks as have room.
 * @param {Axis} axis
 * @param {number} length of the axis, in widths of a letter
 * @param {number} [longest] letters in a label, if the labels stand one above another
 */
export function ticksOf(axis, length, longest) {
  const { categories } = axis;
  if (categories) {
    const needed = longest
      ? 2.4
      : Math.min(9, Math.max(...categories.map((one) => one.length)) + 1);
    const every = Math.ceil((categories.length * needed) / length);
    const room = longest ?? Math.floor((length * every) / categories.length) - 1;
    const places = [...categories.keys()].filter((at) => at % every === 0);
    const names = places.map((at) => categories[at]);
    return shortNames(names, room).map((text, at) => ({ share: shareOf(axis, places[at]), text }));
  }
  for (let most = clamp(Math.round(length / (longest ? 7 : 9)), 4, 10); ; most--) {
    const places = roundPlaces(axis, most);
    const ticks = numberLabels(places).map((text, at) => ({
      share: shareOf(axis, places[at]),
      text,
    }));
    const fits = ticks
      .slice(1)
      .every(
        ({ share, text }, at) =>
          (share - ticks[at].share) * length > (longest ? 2 : text.length + 1),
      );
    if (fits || most === 1) return ticks;
  }
}
