// Behind each of the query's sliders, what the model would say at every place along it.
import { createSubscription } from "../core/subscription.js";
import { svg, watcher } from "../ui/dom.js";
import { classColor, theme } from "../ui/theme.js";

/** @typedef {Reply<"responses">["curves"][number]} Curve */

const STEPS = 80;

/** Of over two classes the winner's fraction is drawn, as on the map. @param {Curve} curve @param {Dataset} dataset */
const toDraw = (curve, { classes }) =>
  curve.winning_values && classes?.length !== 2
    ? { ...curve, values: curve.winning_values }
    : curve;

/** A picture that is stretched over the slider. Each stretch has the colour of the class that wins there. @param {Curve} curve @param {Range2} across @param {Range2} up */
function picture({ x, values, predictions }, [left, right], [low, high]) {
  const places = x.map((value) => (100 * (value / 2 - left / 2)) / (right / 2 - left / 2));
  const edge = (/** @type {number} */ at) => ((places[at - 1] ?? 0) + (places[at] ?? 100)) / 2;
  const height = (/** @type {number} */ at) =>
    high > low ? 95 - (90 * (values[at] - low)) / (high - low) : 50;
  const cellsByClass = Map.groupBy(x.keys(), (at) => predictions?.[at]);
  const shapes = [...cellsByClass].map(([winner, cells]) => {
    const color = winner === undefined ? theme().accent : classColor(winner);
    const area = cells.map((at) => `M${edge(at)} 100V${height(at)}H${edge(at + 1)}V100z`);
    const top = cells.map(
      (at) => `M${edge(at)} ${height(at && at - 1)}V${height(at)}H${edge(at + 1)}`,
    );
    const line = { fill: "none", stroke: color, "vector-effect": "non-scaling-stroke" };
    return [
      svg("path", { d: area.join(""), fill: color, opacity: 0.2 }),
      svg("path", { d: top.join(""), ...line, "stroke-width": 1.5, "stroke-linecap": "round" }),
    ];
  });
  const drawing = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, shapes);
  const source = encodeURIComponent(new XMLSerializer().serializeToString(drawing));
  return `url("data:image/svg+xml,${source}") center / calc(100% - 16px) 100% no-repeat`;
}

/**
 * The curves are a help and no more, so after a failure the sliders are just plain again.
 * @param {Lab} lab
 * @param {Map<number, {element: HTMLElement}>} fields by feature; it changes with the dataset
 */
export function showResponses(lab, fields) {
  const changed = watcher();
  /** @type {{curves: Curve[], dataset?: Dataset}} */
  let latest = { curves: [] };
  const sliders = () =>
    [...fields].flatMap(([feature, { element }]) => {
      const slider = element.querySelector("input[type=range]");
      return slider instanceof HTMLInputElement ? { feature, slider } : [];
    });

  function draw() {
    const shown = sliders();
    if (!changed(latest, theme(), shown[0]?.slider)) return;
    const curves = latest.dataset === lab.snapshot?.dataset ? latest.curves : [];
    const all = latest.dataset?.classes ? [0, 1] : curves.flatMap(({ values }) => values);
    /** @type {Range2} */
    const up = [Math.min(...all), Math.max(...all)];
    for (const { feature, slider } of shown) {
      const curve = curves.find((one) => one.feature === feature);
      slider.style.background = curve ? picture(curve, [+slider.min, +slider.max], up) : "";
    }
  }

  function want() {
    const [{ snapshot }, feature] = [lab, sliders().map((one) => one.feature)];
    if (!snapshot?.n_trees || !feature.length) return null;
    const wanted = lab.ask("responses", { point: snapshot.point, feature, resolution: STEPS });
    return { ...wanted, dataset: snapshot.dataset };
  }
  /** @param {typeof latest} next */
  function take(next) {
    latest = next;
    draw();
  }
  const subscription = createSubscription(
    want,
    ({ curves }, { dataset }) =>
      take({ curves: curves.map((one) => toDraw(one, dataset)), dataset }),
    (problem) => problem && take({ curves: [] }),
  );
  lab.listen(() => {
    subscription.refresh();
    draw();
  });
  lab.refresh();
}
