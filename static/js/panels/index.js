// A page is any arrangement of elements marked data-panel="name".
import { Lab } from "../core/lab.js";
import { followPickedNode } from "../core/nodes.js";
import { mount as actions } from "./actions.js";
import { mount as controls } from "./controls.js";
import { mount as gallery } from "./gallery.js";
import { mount as map } from "./map.js";
import { mount as pickers } from "./pickers.js";
import { mount as status } from "./status.js";
import { mount as prediction } from "./prediction.js";
import { mount as views } from "./views.js";

/** @type {Record<string, (root: HTMLElement, lab: Lab) => Panel>} */
const PANELS = { actions, controls, gallery, map, pickers, status, prediction, views };

/** @param {import("../core/lab.js").LabOptions} [options] */
export function startLab(options) {
  const lab = new Lab(options);
  for (const root of document.querySelectorAll("[data-panel]")) {
    if (root instanceof HTMLElement) lab.add(PANELS[root.dataset.panel ?? ""](root, lab));
  }
  lab.listen(() => {
    for (const root of document.querySelectorAll("[data-panel]:not([data-panel=status])"))
      root.toggleAttribute("data-stale", Boolean(lab.problem));
  });
  followPickedNode(lab);
  return lab;
}
