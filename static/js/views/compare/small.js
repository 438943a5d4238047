// What the rows of four small maps share, here and in the Rounds view.

/** @type {WeakMap<Dataset, number[]>} */
const areas = new WeakMap();

/** Mark areas that leave a small map visible. The list keeps its identity, so marks are not redrawn. @param {Dataset} dataset */
export function smallMarks(dataset) {
  if (!areas.has(dataset)) areas.set(dataset, dataset.rows.map(() => (dataset.rows.length > 50 ? 0.5 : 1)));
  return /** @type {number[]} */ (areas.get(dataset));
}

/**
 * The parameters for a small map of the slice on show. They stay the same while the query moves
 * within that slice, so a drag fetches no map.
 * @param {Frame} frame
 */
export function sliceParams({ point, x_feature, y_feature, dataset: { defaults } }) {
  const held = point.map((value, at) => (at === x_feature || at === y_feature ? defaults.point[at] : value));
  return { point: held, x_feature, y_feature, resolution: y_feature === null ? 301 : 121 };
}
