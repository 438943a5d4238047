// The round on show, and charts that follow it.
import { watcher } from "../../ui/dom.js";
import { clamp } from "../../ui/format.js";
import { uprightLine } from "../charts.js";
import { treeOfRound } from "../shared.js";

/** `column` is the class of the picked tree, where a round has a tree for each. @param {Lab} lab */
export function placeOf(lab) {
  const { n_trees: trees = 1, trees_per_round: perRound = 1 } = lab.snapshot ?? {};
  const index = clamp(lab.integer("tree") ?? 1, 1, trees) - 1;
  return {
    round: Math.floor(index / perRound) + 1,
    rounds: trees / perRound,
    column: perRound > 1 ? index % perRound : null,
  };
}

/** @param {Lab} lab @param {number} round */
export const goToRound = (lab, round, live = false, column = placeOf(lab).column) =>
  lab.set({ tree: treeOfRound(lab, round, column ?? 0) }, live);

export const counting = (/** @type {number} */ length) => Array.from({ length }, (_, at) => at + 1);

/**
 * Keep a chart supplied, with a line at the round on show. A click goes to another round.
 * @template T
 * @param {ReturnType<typeof import("../charts.js").createScene>} scene
 * @param {Lab} lab
 * @param {(snapshot: Snapshot) => Wanted<T>} want
 * @param {(reply: T, snapshot: Snapshot, round: number) => import("../charts.js").SceneSpec} describe
 */
export function followRound(scene, lab, want, describe) {
  const changed = watcher();
  /** @type {[T, Snapshot] | undefined} */
  let shown;

  function update() {
    const { round } = placeOf(lab);
    if (!shown || !changed(shown, round)) return;
    const [reply, snapshot] = shown;
    scene.draw(() => {
      const { layout, ...spec } = describe(reply, snapshot, round);
      const shapes = [uprightLine(round), ...(layout?.shapes ?? [])];
      return { ...spec, layout: { ...layout, shapes, hovermode: "x" } };
    });
  }
  scene.on(
    "plotly_click",
    ({ points: [{ x, data }] }) => !data.xaxis && x >= 1 && goToRound(lab, x),
  );
  lab.subscribe(scene.element, want, (reply, snapshot) => {
    shown = [reply, snapshot];
    update();
  });
  return update;
}
