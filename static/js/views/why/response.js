// How a feature acts: partial dependence with single rows' curves and the query's, or a map for two.
import { featureAxis, placeOf } from "../../maps/axes.js";
import { createChart, escapeLabel } from "../../ui/chart.js";
import { fill, h, show, watcher } from "../../ui/dom.js";
import { selectField } from "../../ui/fields.js";
import { clip, numberIn, percent, plural, shortNames } from "../../ui/format.js";
import { classColor, textZoom, theme, tint, translucent, valueColor } from "../../ui/theme.js";
import { axis, tableOf } from "../charts.js";
import { createClassField, linkPosition, outputName, followedClass } from "./followed.js";

/** @typedef {Reply<"dependence">} Dependence */
/** @typedef {Reply<"responses">["curves"][number]} Curve */

const [CURVE_STEPS, MAP_STEPS, MOST_TICKS] = [120, 50, 8];
/** The share of the chart's height that the rug takes. */
const RUG = 0.06;

/** The training rows' places, fanned out within a category. @param {Dataset} dataset @param {number} at @param {number} stride */
const rowPlaces = ({ features, rows }, at, stride) =>
  rows.map((row, turn) => {
    const place = placeOf(featureAxis(features[at]), row.values[at]);
    const aside = features[at].categories ? 0.6 * (((turn * stride) % 1) - 0.5) : 0;
    return place === null ? null : place + aside;
  });

/** @param {Feature} feature */
function chartAxis({ name, categories, range }) {
  const title = escapeLabel(clip(name, 40));
  if (!categories) return axis(title, { range: [...range], showgrid: false });
  const every = Math.ceil(categories.length / MOST_TICKS);
  const tickvals = [...categories.keys()].filter((at) => at % every === 0);
  const names = shortNames(categories, 14);
  const ticktext = tickvals.map((at) => escapeLabel(names[at]));
  return axis(title, {
    range: [-0.5, categories.length - 0.5],
    tickvals,
    ticktext,
    showgrid: false,
  });
}

/** @param {Feature} feature @param {number} place */
const valueAt = ({ categories }, place) => categories?.[place] ?? place;

/** @param {Dependence} found @param {Dataset} dataset */
function spanText({ average }, { classes, target_range: range }) {
  const all = average.flat();
  const [low, high] = [Math.min, Math.max].map((pick) => {
    const end = all.reduce((one, other) => pick(one, other));
    return classes ? percent(end) : numberIn(end, range, 3);
  });
  return low === high ? `stays at ${low}` : `runs from ${low} to ${high}`;
}

/** @param {Dependence} found @param {Curve | undefined} own @param {Snapshot} snapshot @returns {ChartSpec} */
function describeCurves(found, own, snapshot) {
  const [{ dataset, point, verdict }, { x, curves, x_feature: at }] = [snapshot, found];
  const [feature, { ink, muted, panel }] = [dataset.features[at], theme()];
  const color = classColor(found.for_class ?? 1);
  const mode = feature.categories ? "lines+markers" : "lines";
  const shape = feature.categories ? "linear" : "hvh";
  const name = outputName(snapshot, found.for_class);
  const here = verdict?.vote_fractions?.[found.for_class ?? 0] ?? verdict?.prediction;
  // One path, since a marker for each row would slow every step of a drag.
  const ticks = rowPlaces(dataset, at, 0.7549).map((place) =>
    place === null ? "" : `M${place},0V${RUG / 2}`,
  );
  const rug = {
    type: "path",
    path: ticks.join(""),
    yref: "paper",
    line: { color: translucent(ink, 0.5), width: 1 },
  };
  const traces = [
    {
      name: "Single rows",
      x: curves.flatMap(() => [...x, null]),
      y: curves.flatMap((curve) => [...curve, null]),
      mode: "lines",
      line: { color: translucent(muted, 0.25), width: 1, simplify: true },
      hoverinfo: "skip",
    },
    { name: "Average", x, y: found.average[0], mode, line: { color: ink, width: 3 } },
    { name: "The query", x, y: own?.values ?? [], mode, line: { color, width: 2, shape } },
    {
      hoverinfo: "skip",
      showlegend: false,
      x: [placeOf(featureAxis(feature), point[at])],
      y: [here],
      mode: "markers",
      marker: { size: 11, color, line: { color: panel, width: 2 } },
      cliponaxis: false,
    },
  ];
  const fractions = dataset.classes && { range: [-0.03, 1.03], tickformat: ".0%" };
  return {
    traces,
    layout: {
      margin: { t: 28 },
      hovermode: "x unified",
      xaxis: { ...chartAxis(feature), anchor: "free", position: 0 },
      yaxis: axis(escapeLabel(name), { domain: [RUG, 1], ...fractions }),
      shapes: [rug],
    },
    summary: `Each line is a row with only this feature changed. The average of ${plural(found.n_averaged, "row")}, or partial dependence, ${spanText(found, dataset)}. Ticks show where the data is.`,
    table: () =>
      tableOf([
        [feature.name, x.map((place) => valueAt(feature, place))],
        ["Average", found.average[0]],
        ["The query", own?.values],
      ]),
  };
}

/** @param {Dependence} found @param {Dataset} dataset */
function colorScale({ for_class: forClass }, { classes }) {
  const stops = [0, 0.25, 0.5, 0.75, 1];
  if (forClass === null) return stops.map((stop) => [stop, valueColor(stop, [0, 1])]);
  if (classes?.length !== 2) return stops.map((stop) => [stop, tint(classColor(forClass), stop)]);
  return stops.map((stop) => [stop, tint(classColor(Number(stop > 0.5)), Math.abs(2 * stop - 1))]);
}

/** @param {Dependence} found @param {number[]} y @param {number} second @param {Snapshot} snapshot @returns {ChartSpec} */
function describeMap(found, y, second, snapshot) {
  const [{ dataset, point }, { x, average, x_feature: first }] = [snapshot, found];
  const [across, up] = [dataset.features[first], dataset.features[second]];
  const { ink, panel } = theme();
  const name = outputName(snapshot, found.for_class);
  const marks = { mode: "markers", hoverinfo: "skip" };
  const cells = {
    type: "heatmap",
    x,
    y,
    z: average,
    colorscale: colorScale(found, dataset),
    hoverinfo: "z",
    colorbar: {
      thickness: 10,
      outlinewidth: 0,
      title: { text: escapeLabel(name), side: "right", font: { size: 12 * textZoom() } },
      tickformat: dataset.classes ? ".0%" : "",
    },
    ...(dataset.classes && { zmin: 0, zmax: 1, zhoverformat: ".0%" }),
  };
  const rows = {
    ...marks,
    x: rowPlaces(dataset, first, 0.7549),
    y: rowPlaces(dataset, second, 0.5698),
    marker: { size: 3, color: translucent(ink, 0.5) },
  };
  const query = {
    ...marks,
    x: [placeOf(featureAxis(across), point[first])],
    y: [placeOf(featureAxis(up), point[second])],
    marker: { size: 13, color: panel, line: { color: ink, width: 3 } },
  };
  return {
    traces: [cells, rows, query],
    layout: { showlegend: false, xaxis: chartAxis(across), yaxis: chartAxis(up) },
    summary: `The average of ${plural(found.n_averaged, "row")} with only these two features changed, or partial dependence, ${spanText(found, dataset)}. Dots show where the data is, and the ring is the query.`,
    table: () => ({
      columns: [across.name, up.name, name],
      rows: average.flatMap((line, j) =>
        line.map((value, i) => [valueAt(across, x[i]), valueAt(up, y[j]), value]),
      ),
    }),
  };
}

/** @param {HTMLElement} root @param {Lab} lab @param {import("./index.js").Why} why @returns {Panel} */
export function mount(root, lab, why) {
  const [chart, classField] = [createChart("Partial dependence"), createClassField(lab)];
  const bar = h("div", { class: "bar" });
  const [datasetChanged, changed] = [watcher(), watcher()];
  /** @type {ReturnType<typeof selectField>[]} */
  let fields = [];
  /** @type {{found: Dependence, dataset: Dataset} | undefined} */
  let averaged;
  /** @type {Reply<"responses"> | undefined} */
  let own;
  fill(root, bar, chart.element);

  /** @param {Snapshot} snapshot */
  function picks(snapshot) {
    const { dataset, x_feature: across } = snapshot;
    const first = linkPosition(lab, "feature", dataset.features) ?? across;
    const second = linkPosition(lab, "second_feature", dataset.features);
    const forClass = followedClass(lab, snapshot);
    return { first, second: second === first ? null : second, forClass };
  }

  function draw() {
    const { snapshot } = lab;
    if (!snapshot || averaged?.dataset !== snapshot.dataset) return;
    const { found } = averaged;
    const { y, y_feature: second } = found;
    const curve = own?.for_class === found.for_class ? own.curves[0] : undefined;
    const fitting = curve?.feature === found.x_feature ? curve : undefined;
    if (!changed(found, fitting, snapshot.verdict)) return;
    chart.draw(() =>
      y && second !== null
        ? describeMap(found, y, second, snapshot)
        : describeCurves(found, fitting, snapshot),
    );
  }

  lab.subscribe(
    root,
    (snapshot) => {
      const { first, second, forClass } = picks(snapshot);
      return lab.ask("dependence", {
        x_feature: first,
        y_feature: second,
        for_class: forClass,
        resolution: second === null ? CURVE_STEPS : MAP_STEPS,
        max_curves: 40,
      });
    },
    (found, { dataset }) => {
      averaged = { found, dataset };
      draw();
    },
  );
  lab.subscribe(
    root,
    (snapshot) => {
      const { first, forClass } = picks(snapshot);
      return lab.ask("responses", {
        // The feature's own value has no part in its curve, so moving it asks for nothing new.
        point: snapshot.point.with(first, null),
        feature: [first],
        for_class: forClass,
        resolution: CURVE_STEPS,
        by_tree: true,
      });
    },
    (reply, { dataset }) => {
      const [{ feature, tree_changes: changes }] = reply.curves;
      const caption = `A bar is how often the tree changes its answer as ${dataset.features[feature].name} moves.`;
      own = reply;
      why.light({ amounts: changes ?? [], caption });
      draw();
    },
  );

  /** @param {Dataset} dataset */
  function featureFields({ features }) {
    const choices = features.map(({ name }, at) => ({ value: `${at}`, label: name }));
    return [
      selectField({ label: "Move", choices, onChange: (feature) => lab.set({ feature }) }),
      selectField({
        label: "and",
        choices: [{ value: "", label: "nothing else" }, ...choices],
        onChange: (value) => lab.set({ second_feature: value || null }),
      }),
    ];
  }

  return {
    update(snapshot) {
      const [{ dataset }, { first, second }] = [snapshot, picks(snapshot)];
      if (datasetChanged(dataset)) {
        fields = featureFields(dataset);
        const elements = fields.map(({ element }) => element);
        fill(bar, elements, classField.element);
        show(bar, dataset.features.length > 1 || Number(dataset.classes?.length) > 2);
      }
      fields.forEach((field, at) => field.set(`${(at ? second : first) ?? ""}`));
      classField.update(dataset);
      // Otherwise a new curve is on its way, and one redraw will do for both.
      if (`${own?.point}` === `${snapshot.point.with(first, null)}`) draw();
    },
  };
}
