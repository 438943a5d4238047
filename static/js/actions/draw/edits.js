// The steps in the link's `edits`, with undo and redo. forest_core/alterations.py applies them.

/** @param {Lab} lab */
export function createEdits(lab) {
  /** The lists of steps that Undo has left, newest last. They lapse if the link changes otherwise. @type {string[]} */
  let undone = [];
  let written = "";
  const now = () => lab.link.get("edits") ?? "";
  const canRedo = () => undone.length > 0 && written === now();

  /** @param {string} edits @param {Params} [more] */
  function write(edits, live = false, more = {}) {
    written = edits;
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
    canRedo,
    undo: () => retreat(now().split("_").slice(0, -1).join("_")),
    clear: () => retreat(""),
    redo: () => canRedo() && write(undone.pop() ?? ""),
    /** Start a step. Each call of the result replaces the last, so that a whole drag is one step. */
    begin() {
      const earlier = now();
      undone = [];
      return (/** @type {string} */ step, live = false) => write(earlier ? `${earlier}_${step}` : step, live);
    },
  };
}
