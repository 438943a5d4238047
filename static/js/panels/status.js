// Progress, and what went wrong. Both float, so that neither moves nor blocks anything.
import { STOPPED } from "../core/api.js";
import { SOURCE } from "../core/link-changes.js";
import { nodeFault } from "../core/link-rules.js";
import { only } from "../core/link.js";
import { fill, h, watcher } from "../ui/dom.js";
import { problemBox } from "../ui/problem.js";
import { createProgress } from "../ui/progress.js";

/** @param {Lab} lab @param {Problem} problem */
function waysOn(lab, { status, field }) {
  const canUndo = lab.snapshot && `${lab.snapshotLink}` !== `${lab.link}`;
  const undo = canUndo && { "Undo that change": () => lab.go(lab.snapshotLink) };
  if (status === 0 || status >= STOPPED) return { "Try again": lab.retry, ...undo };
  if (undo) return undo;
  const afresh = () => lab.go(only(lab.link, ["theme", ...(lab.options.params ?? [])]));
  // The rest of the link describes the data that is gone.
  if (SOURCE.includes(field ?? "")) return { "Open an example": afresh };
  const canDrop = field !== null && lab.link.has(field);
  return {
    [`Drop “${field}”`]: canDrop && (() => lab.impose({ [field]: null })),
    "Start afresh": afresh,
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const notice = h("div");
  const changed = watcher();
  fill(root, notice, createProgress());

  lab.listen(() => {
    const tree = lab.isWaiting() ? null : lab.snapshot?.tree;
    const problem = lab.problem ?? nodeFault(lab.integer("node"), tree);
    root.classList.toggle("alone", Boolean(problem) && !lab.snapshot);
    if (changed(problem?.message, `${lab.link}`))
      fill(notice, problem && problemBox(problem.message, waysOn(lab, problem)));
  });
  return {};
}
