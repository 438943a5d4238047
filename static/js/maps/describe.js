// A map in words and numbers: its legend, summary and table.
import { h } from "../ui/dom.js";
import { number, percent } from "../ui/format.js";
import { escapeLabel } from "../ui/plot.js";
import { classColor, classGlyph, classSymbol } from "../ui/theme.js";
import { decode, valueAt, valueRange } from "./raster.js";

/** @typedef {import("./map.js").MapSpec} MapSpec */

const MOST_UNFOLDED = 8;
const MOST_CATEGORIES = 50;
const RAMP_STOPS = [0, 0.25, 0.5, 0.75, 1];

/** @param {MapSpec} spec @param {number} cell */
export function cellText({ dataset, map }, cell) {
  const value = valueAt(map, cell);
  if (!map.winner) return number(value, 3);
  return `${dataset.classes?.[decode(map.winner)[cell]]} ${percent(value)}`;
}

/** @param {MapSpec} spec */
export function mapSummary({ dataset, map, mask }) {
  if (!dataset.n_rows) return "No model yet.";
  if (!map.winner) {
    const [low, high] = valueRange(map).map((end) => number(end, 3));
    return low === high ? `About ${low} everywhere.` : `Runs from ${low} to ${high}.`;
  }
  const winners = decode(map.winner);
  const areas = new Uint32Array(dataset.classes?.length ?? 0);
  for (let cell = 0; cell < winners.length; cell++) areas[winners[cell]]++;
  const top = areas.indexOf(Math.max(...areas));
  const hatched = mask && decode(mask).filter(Boolean).length;
  if (hatched !== undefined)
    return `Votes and leaf shares disagree on ${percent(hatched / winners.length, 1)}, hatched.`;
  return `${dataset.classes?.[top]} wins ${percent(areas[top] / winners.length)} of the map.`;
}

/** An even sample of the cells, laid out as on the map. @param {MapSpec} spec @returns {TableData} */
export function mapTable(spec) {
  const {
    dataset: { features, target },
    map,
  } = spec;
  /** @param {number[]} centres @param {number} feature @param {number} most */
  function sample(centres, feature, most) {
    const { categories } = features[feature];
    const length = Math.min(categories ? MOST_CATEGORIES : most, centres.length);
    return Array.from({ length }, (_, step) => {
      const at = Math.floor(((step + 0.5) * centres.length) / length);
      return { at, label: categories?.[centres[at]] ?? number(centres[at], 3) };
    });
  }
  const across = features[map.x_feature].name;
  if (map.y_feature === null) {
    const rows = sample(map.x, map.x_feature, 20).map(({ at, label }) => [
      label,
      cellText(spec, at),
    ]);
    return { columns: [across, target], rows };
  }
  const columns = sample(map.x, map.x_feature, 5);
  return {
    columns: [
      `${features[map.y_feature].name} ↓ ${across} →`,
      ...columns.map(({ label }) => label),
    ],
    rows: sample(map.y, map.y_feature, 10)
      .reverse()
      .map((row) => [
        row.label,
        ...columns.map(({ at }) => cellText(spec, row.at * map.x.length + at)),
      ]),
  };
}

/** @param {MapSpec} spec @param {import("./raster.js").Scale} scale */
export function mapLegend({ dataset, map }, { color, range }) {
  if (map.winner && dataset.classes) {
    const entries = dataset.classes.map((label, at) => h("span", {}, classGlyph(at), label));
    if (entries.length <= MOST_UNFOLDED) return entries;
    return h(
      "details",
      {},
      h("summary", {}, `${entries.length} classes`),
      h("div", { class: "legend" }, entries),
    );
  }
  if (map.y_feature === null) return null;
  const stops = RAMP_STOPS.map((place) => color(0, place));
  const ramp = h("i", { class: "ramp", style: `background:linear-gradient(90deg,${stops})` });
  return h("span", { class: "scale" }, number(range[0], 3), ramp, number(range[1], 3));
}

/** The legend as empty traces, for a download. @param {MapSpec} spec @param {import("./raster.js").Scale} scale */
export function legendTraces({ dataset, map }, { color, range: [cmin, cmax] }) {
  const empty = { type: "scatter", mode: "markers", x: [null], y: [null] };
  if (map.winner && dataset.classes) {
    return dataset.classes.map((label, at) => ({
      ...empty,
      name: escapeLabel(label),
      marker: { color: classColor(at), symbol: classSymbol(at), size: 10 },
    }));
  }
  const colorscale = RAMP_STOPS.map((place) => [place, color(0, place)]);
  const marker = {
    color: [cmin],
    cmin,
    cmax,
    colorscale,
    colorbar: { thickness: 12, outlinewidth: 0 },
  };
  return map.y_feature === null ? [] : [{ ...empty, showlegend: false, marker }];
}
