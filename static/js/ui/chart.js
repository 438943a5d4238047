import { h } from "./dom.js";
import { figureFooter } from "./figure.js";
import { createPlot } from "./plot.js";
import { onThemeChange } from "./theme.js";

export { escapeLabel } from "./plot.js";

/**
 * A titled Plotly chart with its summary, table and downloads. Its room is kept from the start.
 * @param {string} title
 * @param {number | string} [height] of the plot: pixels at the usual text size, or any CSS length.
 *   Without one, the plot takes what is left of the height that CSS gives to the whole figure.
 */
export function createChart(title, height) {
  const area = h("div", {
    class: "plot",
    style:
      height && `flex:none;height:${typeof height === "number" ? `${height / 16}rem` : height}`,
    role: "img",
    "aria-label": title,
  });
  const plot = createPlot(area);
  const footer = figureFooter(title, plot.image);
  /** @type {(() => ChartSpec) | null} */
  let describe = null;

  function render() {
    if (!describe) return;
    const spec = describe();
    footer.set(spec.summary, spec.table);
    plot.draw(spec);
  }
  onThemeChange(render);

  return {
    element: h("figure", { class: "chart" }, h("h3", {}, title), area, footer.element),
    area,
    on: plot.on,
    /** `spec` is called again when the theme changes, so look colours up inside it. */
    draw(/** @type {() => ChartSpec} */ spec) {
      describe = spec;
      render();
    },
  };
}
