// The model's map in small, to keep in sight beside another view.
import { createMap } from "../maps/map.js";
import { colorRange } from "../maps/raster.js";
import { steerQuery } from "../maps/steer.js";
import { fill } from "../ui/dom.js";
import { BLANK, markPicks } from "./map.js";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const small = createMap("Small model map", { plain: true });
  steerQuery(small, lab);
  fill(root, small.element);
  return {
    needs: () => (lab.snapshot?.y_feature === null ? ["map", "verdict"] : ["map"]),
    update(snapshot) {
      const map = snapshot.n_trees ? snapshot.map : BLANK;
      if (!map) return;
      small.draw({ dataset: snapshot.dataset, map, range: colorRange(snapshot) });
      markPicks(small, lab, snapshot, snapshot.verdict?.prediction);
    },
  };
}
