import { treesAdd } from "../../core/wording.js";
import { colorRange } from "../../maps/raster.js";
import { classColor, signedColor, theme, valueColor } from "../../ui/theme.js";

/** Whether the nodes hold classes. Gradient boosting's hold numbers, whatever it predicts. @param {Snapshot} snapshot */
export const holdsClasses = (snapshot) => Boolean(snapshot.dataset.classes) && !treesAdd(snapshot);

/** What the colours depend on, for a watcher. @param {Snapshot} snapshot */
export const colorCauses = (snapshot) => [theme(), `${colorRange(snapshot)}`];

/**
 * The colour of what a node of the picked tree says.
 * @param {Snapshot} snapshot
 * @returns {(vote: number) => string}
 */
export function voteColors(snapshot) {
  const { dataset, tree } = snapshot;
  if (treesAdd(snapshot)) {
    const reach = Math.max(...(tree?.nodes ?? []).map(({ vote }) => Math.abs(vote)));
    // Amounts near zero keep some colour, or their branches would vanish.
    return (vote) => signedColor(vote + Math.sign(vote || -1) * 0.4 * reach, 1.4 * reach);
  }
  const range = colorRange(snapshot) ?? dataset.target_range;
  return range ? (vote) => valueColor(vote, range) : classColor;
}
