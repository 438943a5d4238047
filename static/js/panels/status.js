// Progress, and what went wrong. Both float, so that neither moves nor blocks anything.
import { activity, slow } from "../core/activity.js";
import { only, withParams } from "../core/link.js";
import { fill, h, setAttributes, setText, show, watcher } from "../ui/dom.js";
import { percent } from "../ui/format.js";
import { problemBox } from "../ui/problem.js";

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [label, figure, bar] = [
    h("span", { role: "status" }),
    h("span", { "aria-hidden": true }),
    h("progress", { "aria-label": "Progress" }),
  ];
  const progress = h("div", { class: "progress", hidden: true }, label, figure, bar);
  const notice = h("div");
  const changed = watcher();
  fill(root, notice, progress);

  activity.addEventListener("change", () => {
    const [wait] = slow;
    show(progress, wait);
    if (!wait) return;
    setText(label, wait.busy ? "The server is busy. Waiting…" : "Working…");
    setText(figure, wait.fraction ? percent(wait.fraction) : "");
    setAttributes(bar, { value: wait.fraction || null });
  });

  /** @param {import("../core/api.js").ApiError} problem */
  function waysBack({ status, field }) {
    if (status === 0 || status >= 500) return { "Try again": lab.retry };
    if (lab.snapshot && `${lab.snapshotLink}` !== `${lab.link}`)
      return { "Undo that change": () => lab.go(lab.snapshotLink) };
    const culprit = field !== null && lab.link.has(field);
    return {
      [`Drop “${field}”`]: culprit && (() => lab.go(withParams({ [field]: null }, lab.link))),
      "Start afresh": () => lab.go(only(lab.link, ["theme", ...(lab.options.params ?? [])])),
    };
  }

  lab.listen(() => {
    const { problem } = lab;
    if (changed(problem)) fill(notice, problem && problemBox(problem.message, waysBack(problem)));
  });
  return {};
}
