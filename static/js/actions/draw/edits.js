// The steps in the link's `edits`, with undo and redo. forest_core/alterations.py applies them.

/** @param {Lab} lab */
export function createEdits(lab) {
  /** The lists of steps that Undo has left, newest last. They lapse if the link changes otherwise. @type {string[]} */
  let undone = [];
  let written = "";
  const now = () => lab.link.get("edits") ?? "";
  const drawing = (edits = now()) => `${lab.link.get("dataset")} ${edits}`;
  /** False once something else, such as Back, has changed the data. */
  const isOwn = () => written === drawing();
  const canRedo = () => undone.length > 0 && isOwn();

  /** @param {string} edits @param {Params} [more] */
  function write(edits, live = false, more = {}) {
    written = drawing(edits);
    lab.set({ edits: edits || null, ...more }, live);
  }
  /** @param {string} edits */
  function retreat(edits) {
    if (!now()) return;
    undone = [...(canRedo() ? undone : []), now()];
    write(edits);
  }

  return {
    now,
    isOwn,
    canRedo,
    undo: () => retreat(now().split("_").slice(0, -1).join("_")),
    clear: () => retreat(""),
    redo: () => canRedo() && write(undone.pop() ?? ""),
    /**
     * Start a step. Each call of the result replaces the last, so that a whole drag is one step.
     * @param {number | null} row to ring on the map
     */
    begin(row) {
      const earlier = now();
      [undone, written] = [[], drawing()];
      return (/** @type {string} */ step, live = false) =>
        write(earlier ? `${earlier}_${step}` : step, live, { row });
    },
  };
}
