// Features down the side of a chart.
import { escapeLabel } from "../../ui/chart.js";
import { clamp, shortNames } from "../../ui/format.js";
import { textZoom } from "../../ui/theme.js";

export const FEATURES_A_PAGE = 15;
const PIXELS_A_LETTER = 7;

/** Positions, from the largest value down. @param {number[]} values */
export const ranked = (values) =>
  [...values.keys()].sort((one, other) => values[other] - values[one]);

/**
 * An upright axis with a row for each chosen feature. Names take up to a third of the width, and
 * the style sheet keeps a few rows from being stretched over the whole stage.
 * @param {HTMLElement} area @param {string[]} names @param {number[]} chosen
 */
export function featureRows(area, names, chosen) {
  area.style.setProperty("--rows", String(chosen.length));
  const room = Math.round(area.clientWidth / 3 / PIXELS_A_LETTER / textZoom());
  const short = shortNames(names, clamp(room, 19, 48));
  return {
    tickvals: [...chosen.keys()],
    ticktext: chosen.map((at) => `${escapeLabel(short[at])} `),
    range: [chosen.length - 0.5, -0.5],
    showgrid: false,
  };
}
