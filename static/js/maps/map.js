// A PackedMap with the data on it, in three layers that each redraw only for their own changes:
// the cells on a canvas, the axes and points in Plotly, and the query and outlines as elements.
import { fill, h, setAttributes, setText, show, watcher } from "../ui/dom.js";
import { figureFooter } from "../ui/figure.js";
import { clamp } from "../ui/format.js";
import { createPlot } from "../ui/plot.js";
import { onThemeChange, theme } from "../ui/theme.js";
import {
  axisLayout,
  featureAxis,
  makeAxis,
  placeOf,
  shareOf,
  spansOf,
  valueFromShare,
} from "./axes.js";
import { cellText, legendTraces, mapLegend, mapSummary, mapTable } from "./describe.js";
import { marksOf, pointsTrace } from "./points.js";
import { paint, scaleOf, sizedContext, valueAt } from "./raster.js";

/**
 * @typedef {object} MapSpec
 * @property {Dataset} dataset
 * @property {PackedMap} map
 * @property {boolean} [signed] the numbers are amounts around zero, such as what a boosted tree adds
 * @property {Range2} [range] the numbers at the ends of the colour scale, to share one between maps
 * @property {number[] | null} [weights] per listed row: a mark's area, 1 being usual and 0 hollow
 * @property {number[] | null} [targets] per listed row: residuals, to show in place of the target
 * @property {Plane} [mask] cells to hatch
 */

export const MARGIN = { l: 46, r: 1, t: 6, b: 38 };
const REACH = 8;
const asPercent = (/** @type {number} */ share) => `${100 * clamp(share, 0, 1)}%`;

/** @param {MapSpec} spec */
function scaleFor({ dataset, map, signed, range }) {
  const scale = scaleOf(dataset, map, signed);
  return { ...scale, range: range ?? scale.range };
}

/** @param {string} title names the map to screen readers and in downloads */
export function createMap(title) {
  const inset = `inset:${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
  const canvas = h("canvas");
  const plotArea = h("div", { class: "plot", "aria-hidden": true });
  const [marker, ring] = ["query", "ring"].map((name) => h("i", { class: name, hidden: true }));
  const regions = h("div");
  const readout = h("span", { class: "readout", hidden: true, "aria-hidden": true });
  const area = h(
    "div",
    { class: "map-area", style: inset, role: "img", "aria-label": title },
    regions,
    ring,
    marker,
    readout,
  );
  const cells = h("div", { class: "map-cells", style: inset }, canvas);
  const stage = h("div", { class: "map" }, cells, plotArea, area);
  const legend = h("div", { class: "legend" });
  const plot = createPlot(plotArea, { staticPlot: true });
  const footer = figureFooter(title, image, legend);
  const [cellsChanged, pointsChanged, legendChanged] = [watcher(), watcher(), watcher()];

  /** @type {MapSpec | undefined} */
  let spec;
  /** @type {import("./axes.js").Axis[]} */
  let axes = [];
  /** @type {import("./points.js").Mark[]} */
  let marks = [];
  /** @type {Value[]} */
  let query = [];
  /** @type {number | undefined} */
  let queryValue;
  const isCurve = () => spec?.map.y_feature === null && !spec.map.winner;

  /** @param {MapSpec} next */
  function draw(next) {
    spec = next;
    const { dataset, map, mask, weights, targets } = next;
    const recolored = cellsChanged(map, mask, theme(), `${next.range}`);
    const curve = isCurve() && map;
    const replotted = pointsChanged(
      dataset,
      map.x_feature,
      map.y_feature,
      curve,
      weights,
      targets,
      theme(),
    );
    if (!recolored && !replotted) return;
    const scale = scaleFor(next);
    if (curve) sizedContext(canvas, 1, 1);
    else if (recolored) paint(canvas, map, scale, { mask });
    if (replotted) drawPoints(next, scale.range);
    if (legendChanged(dataset, scale.name, `${scale.range}`, theme()))
      fill(legend, mapLegend(next, scale));
    footer.set(mapSummary(next), () => mapTable(next));
  }

  /** @param {MapSpec} next @param {Range2} range */
  function drawPoints(next, range) {
    const { dataset, map, targets, signed } = next;
    const heights = [...range, ...(targets ?? [])];
    const [low, high] = [Math.min(...heights), Math.max(...heights)];
    const padding = 0.05 * (high - low || 1);
    const name = signed ? "amount added" : dataset.target;
    const upright = makeAxis(name, map.winner && dataset.classes, [low - padding, high + padding]);
    axes = [map.x_feature, map.y_feature].map((at) =>
      at === null ? upright : featureAxis(dataset.features[at]),
    );
    marks = marksOf(next, axes);
    /** @type {object[]} */
    const traces = [pointsTrace(next, marks)];
    if (isCurve()) {
      const line = { color: theme().accent, width: 2.5, shape: "hvh" };
      traces.push({
        type: "scatter",
        mode: "lines",
        showlegend: false,
        x: map.x,
        y: map.x.map((_, at) => valueAt(map, at)),
        line,
      });
    }
    const layout = { xaxis: axisLayout(axes[0], false), yaxis: axisLayout(axes[1], true) };
    plot.draw({ traces, layout: { ...layout, margin: MARGIN, showlegend: false } });
  }

  /** @param {number} across @param {number} up shares of the axes */
  function cellAt(across, up) {
    const { x, y } = spec?.map ?? { x: [], y: [] };
    const step = (/** @type {number} */ share, /** @type {number} */ length) =>
      clamp(Math.floor(share * length), 0, length - 1);
    return step(up, y.length) * x.length + step(across, x.length);
  }

  /** Where a point lies, as shares. A missing value has no place. @param {Value[]} point */
  function sharesOf(point) {
    if (!spec) return [null, null];
    const [across, up] = [spec.map.x_feature, spec.map.y_feature].map((feature, at) => {
      const place = feature === null ? null : placeOf(axes[at], point[feature] ?? null);
      return place === null ? null : shareOf(axes[at], place);
    });
    if (!isCurve() || across === null) return [across, up];
    return [across, shareOf(axes[1], queryValue ?? valueAt(spec.map, cellAt(across, 0)))];
  }

  /** @param {Value[]} point @param {number} [value] a curve's exact height there, which cells only sample */
  function markQuery(point, value) {
    [query, queryValue] = [point, value];
    const [across, up] = sharesOf(point);
    show(marker, across !== null || up !== null);
    // Where one value is missing, the query is a line.
    const lines = `${across === null ? " any-x" : ""}${up === null ? " any-y" : ""}`;
    setAttributes(marker, {
      class: `query${lines}`,
      style: `left:${asPercent(across ?? 0.5)};bottom:${asPercent(up ?? 0.5)}`,
    });
  }

  /** @param {number | null} id */
  function markRow(id) {
    const mark = id === null ? null : marks.find(({ row }) => row.id === id);
    show(ring, mark);
    if (!mark) return;
    setAttributes(ring, {
      style: `left:${asPercent(shareOf(axes[0], mark.x))};bottom:${asPercent(shareOf(axes[1], mark.y))}`,
    });
  }

  /** Outline a node's region. @param {Map<number, TreeNode> | undefined} nodes @param {number | null} id */
  function markNode(nodes, id) {
    if (!spec || id === null || !nodes?.has(id)) return void (regions.firstChild && fill(regions));
    const [columns, bands] = [spec.map.x_feature, spec.map.y_feature].map((feature, at) =>
      spansOf(axes[at], feature, nodes, id),
    );
    const boxes = columns.flatMap(([left, right]) =>
      bands.map(([low, high]) => [1 - high, 1 - right, low, left].map(asPercent).join(" ")),
    );
    fill(
      regions,
      boxes.map((box) => h("i", { class: "region", style: `inset:${box}` })),
    );
  }

  /** The query moved to the pointer, and what lies there. @param {PointerEvent} event */
  function locate(event) {
    const box = area.getBoundingClientRect();
    const shares = [
      (event.clientX - box.left) / box.width,
      (box.bottom - event.clientY) / box.height,
    ];
    const point = [...query];
    [spec?.map.x_feature, spec?.map.y_feature].forEach((feature, at) => {
      if (feature != null) point[feature] = valueFromShare(axes[at], shares[at]);
    });
    /** @type {Row | null} */
    let row = null;
    let nearest = REACH;
    for (const mark of marks) {
      const across = (shareOf(axes[0], mark.x) - shares[0]) * box.width;
      const distance = Math.hypot(across, (shareOf(axes[1], mark.y) - shares[1]) * box.height);
      if (distance < nearest) [nearest, row] = [distance, mark.row];
    }
    return { point, row, event, cell: cellAt(shares[0], shares[1]) };
  }

  /** @param {ImageFormat} format */
  function image(format) {
    const large = h("canvas");
    const context = Object.assign(sizedContext(large, 1200, 1200), {
      imageSmoothingEnabled: false,
    });
    context.drawImage(canvas, 0, 0, 1200, 1200);
    const onPaper = { xref: "paper", yref: "paper" };
    const [x, y] = sharesOf(query);
    const dot = {
      xsizemode: "pixel",
      ysizemode: "pixel",
      xanchor: x,
      yanchor: y,
      x0: -7,
      x1: 7,
      y0: -7,
      y1: 7,
    };
    const layout = {
      showlegend: true,
      width: 720,
      height: 600,
      margin: { l: 60, r: 16, t: 16, b: 52 },
      images: [
        {
          ...onPaper,
          source: large.toDataURL(),
          x: 0,
          y: 1,
          sizex: 1,
          sizey: 1,
          sizing: "stretch",
          layer: "below",
        },
      ],
      shapes:
        x === null || y === null
          ? []
          : [{ ...onPaper, ...dot, type: "circle", line: { color: theme().ink, width: 3 } }],
    };
    return plot.image(format, layout, spec && legendTraces(spec, scaleFor(spec)));
  }

  area.addEventListener("pointermove", (event) => {
    show(readout, spec?.dataset.n_rows && !event.buttons);
    if (!spec || event.buttons) return;
    const { row, cell } = locate(event);
    const target = row && (spec.dataset.classes?.[row.target] ?? Number(row.target.toPrecision(4)));
    setText(readout, row ? `Row ${row.id}: ${target}` : cellText(spec, cell));
  });
  area.addEventListener("pointerleave", () => show(readout, false));
  onThemeChange(() => spec && draw(spec));

  return {
    element: h("figure", { class: "map-figure" }, stage, footer.element),
    area,
    draw,
    markQuery,
    markRow,
    markNode,
    locate,
  };
}
