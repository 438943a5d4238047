// Small maps, which stand in fours in the Variance, Rounds and Compare views.
import { createMap } from "./map.js";
import { steerQuery } from "./steer.js";

/** A map under `heading` that moves the query, and marks it and the picked row. @param {Lab} lab @param {string} title @param {Element} heading */
export function createSmallMap(lab, title, heading) {
  const map = createMap(title);
  map.element.prepend(heading);
  steerQuery(map, lab);
  function mark() {
    if (map.element.closest("[hidden]")) return;
    map.markQuery(lab.point);
    map.markRow(lab.integer("row"));
  }
  lab.listen(mark);
  return {
    element: map.element,
    draw(/** @type {import("./map.js").MapSpec} */ spec) {
      map.draw(spec);
      mark();
    },
  };
}

/**
 * The parameters for a small map of the slice on show. They stay the same while the query moves
 * within that slice, so a drag fetches no map.
 * @param {Snapshot} snapshot
 */
export function sliceParams({ point, x_feature, y_feature, spread, dataset: { defaults } }) {
  const held = point.map((value, at) =>
    at === x_feature || at === y_feature ? defaults.point[at] : value,
  );
  return {
    point: held,
    x_feature,
    y_feature,
    spread: spread || null,
    resolution: y_feature === null ? 301 : 121,
  };
}
