// How far the last edit moved the two maps on show.
import { modelName } from "../../core/wording.js";
import { decode, valueAt } from "../../maps/raster.js";
import { number, percent } from "../../ui/format.js";

/**
 * The share of cells with another winner, or the mean shift of a number.
 * @param {PackedMap} before @param {PackedMap} after @param {string} whose
 */
function shift(before, after, whose) {
  const [was, is] = [before, after].map(({ winner }) => winner && decode(winner));
  const cells = after.x.length * after.y.length;
  let sum = 0;
  for (let cell = 0; cell < cells; cell++) {
    sum +=
      was && is
        ? Number(was[cell] !== is[cell])
        : Math.abs(valueAt(before, cell) - valueAt(after, cell));
  }
  return is ? `${percent(sum / cells, 1)} of ${whose}` : `${whose} by ${number(sum / cells, 2)}`;
}

/** What else a map depends on. @param {Snapshot} snapshot */
const setting = (snapshot) =>
  JSON.stringify([
    { ...snapshot.settings, edits: undefined },
    snapshot.picked,
    snapshot.x_feature,
    snapshot.y_feature,
    snapshot.point.slice(2),
  ]);

/** Empty unless the frames differ by edits alone. @param {Snapshot | null} before @param {Snapshot} after */
export function mapChangeText(before, after) {
  if (
    !before ||
    before.settings.edits === after.settings.edits ||
    setting(before) !== setting(after)
  )
    return "";
  const shifts = [
    before.map && after.map && shift(before.map, after.map, `the ${modelName(after)}’s map`),
    before.tree_map &&
      after.tree_map &&
      shift(before.tree_map, after.tree_map, `tree ${after.picked}’s`),
  ].filter(Boolean);
  return shifts.length
    ? `That changed ${shifts.join(" and ")}${after.dataset.classes ? "" : ", on average"}.`
    : "";
}
