// Buttons in the header. An action is one lazily imported module and one line here.
import { start as startDraw } from "../actions/draw/start.js";
import { start as startUpload } from "../actions/upload/start.js";
import { track } from "../core/activity.js";
import { openDialog } from "../ui/dialog.js";
import { button, fill } from "../ui/dom.js";
import { loadFailure } from "../ui/problem.js";
import { theme } from "../ui/theme.js";

/** @type {Action[]} */
const ACTIONS = [
  { label: "Upload", load: () => import("../actions/upload/index.js"), start: startUpload },
  { label: "Draw", load: () => import("../actions/draw/index.js"), start: startDraw },
  { label: "Export", load: () => import("../actions/export/index.js") },
  { label: "Share", load: () => import("../actions/share/index.js") },
];

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  /** @param {Action} action */
  const run = ({ label, load }) =>
    track(load()).then(
      (module) => module.open(lab),
      () => openDialog(label, loadFailure(label)),
    );
  const buttons = ACTIONS.filter((action) => action.start?.(lab) !== false).map((action) =>
    button(action.label, () => run(action)),
  );
  const flip = () => lab.set({ theme: theme().dark ? "light" : "dark" });
  fill(
    root,
    buttons,
    button(null, flip, { class: "theme", "aria-label": "Switch between light and dark" }),
  );
  return {};
}
