// What the pointer, the keys and the number boxes do to the rows.
import { createEdits } from "./edits.js";

/** How near a row must be to be picked, as a share of the map. It is a fingertip on a phone. */
const REACH = 0.07;
/** In pixels. A finger never lands quite still. */
const TAP = 4;

/** @param {Snapshot} snapshot @param {Value[]} point */
function nearestRow({ dataset: { rows, features }, x_feature: x, y_feature: y }, point) {
  let [nearest, least] = [0, REACH];
  for (const { id, values } of rows) {
    const gaps = [x, y ?? x].map(
      (at) =>
        (Number(values[at] ?? NaN) - Number(point[at])) /
        (features[at].range[1] - features[at].range[0]),
    );
    if (Math.hypot(...gaps) < least) [nearest, least] = [id, Math.hypot(...gaps)];
  }
  return nearest;
}

/** @param {Lab} lab @param {() => number} chosenTarget NaN if there is none */
export function createPen(lab, chosenTarget) {
  const edits = createEdits(lab);
  /** `mode` is the letter that starts a step, and `before` the snapshot before the last edit. */
  const state = { mode: "a", remark: "", before: /** @type {Snapshot | null} */ (null) };
  /** Places the point in hand. @type {((point: Value[], live?: boolean) => void) | null} */
  let held = null;
  /** Where the pointer went down, until it strays from there. @type {MapSpot | null} */
  let tap = null;
  let queue = Promise.resolve();
  let resume = () => {};

  /** Input is handled in order. @param {() => unknown} act */
  function inTurn(act) {
    queue = queue.then(act).then(() => lab.refresh());
  }
  const isCurrent = () => edits.now() === (lab.snapshotLink.get("edits") ?? "");
  function letGo() {
    [held, state.remark] = [null, ""];
  }
  /** @param {Value[]} point */
  function release(point) {
    held?.(point);
    held = null;
  }

  /**
   * Relabel or delete a row, or take a point in hand.
   * @param {Value[]} point
   * @param {number} [id] the row; by default the nearest
   */
  async function press(point, id) {
    const { mode } = state;
    // A deletion renumbers the rows, so one is only picked from a snapshot that has every edit.
    if (mode !== "a" && !isCurrent() && !lab.problem)
      await new Promise((resolve) => (resume = () => resolve(null)));
    const { snapshot } = lab;
    letGo();
    if (!snapshot || lab.problem) return;
    const row = mode === "a" ? snapshot.dataset.n_rows + 1 : (id ?? nearestRow(snapshot, point));
    const target = "at".includes(mode) ? chosenTarget() : 0;
    if (!row) state.remark = "There is no point near there.";
    if (!row || Number.isNaN(target)) return;
    const write = edits.begin(isCurrent() && mode !== "d" ? row : null);
    state.before = snapshot;
    if (mode === "d") return write(`d${row}`);
    if (mode === "t") return write(`t${row},${target}`);
    held = ([x, y], live) => {
      state.remark = x === null || y === null ? "A point needs both of its values." : "";
      // The first point brings a second map, which would move this one from under the pointer.
      if (!state.remark && (snapshot.n_trees || !live))
        write(mode === "a" ? `a${x},${y},${target}` : `m${row},${x},${y}`, live);
    };
    if (mode === "a") return;
    state.remark = `Holding row ${row}. Choose its new place.`;
    lab.set({ row }, true);
  }

  lab.listen(() => {
    if (isCurrent() || lab.problem) resume();
    if (!edits.isOwn()) held = null;
  });

  /** @type {MapTool} */
  const input = {
    down: (spot) =>
      inTurn(async () => {
        const isSecondTap = held && state.mode === "m";
        tap = isSecondTap ? null : spot;
        if (!isSecondTap) await press(spot.point);
        if (isSecondTap || state.mode === "a") held?.(spot.point, true);
      }),
    move: ({ point, event }) =>
      inTurn(() => {
        if (tap && Math.hypot(event.x - tap.event.x, event.y - tap.event.y) < TAP) return;
        tap = null;
        held?.(point, true);
      }),
    // A tap picks a point up and a second puts it down, for those who cannot drag.
    up: (spot) => inTurn(() => (tap && state.mode === "m") || release((tap ?? spot).point)),
    key({ key }) {
      const { point } = lab;
      if (key === "Escape") inTurn(letGo);
      if (key !== "Enter" && key !== " ") return false;
      inTurn(() =>
        held ? release(point) : press(point).then(() => state.mode === "a" && release(point)),
      );
      return true;
    },
  };

  return {
    state,
    edits,
    input,
    apply: (/** @type {Value[]} */ point, /** @type {number} */ id) =>
      inTurn(() => press(point, id).then(() => release(point))),
    /** Put down what is in hand, then act. @param {() => unknown} act */
    interrupt: (act) =>
      inTurn(() => {
        letGo();
        state.before = lab.snapshot;
        act();
      }),
  };
}
