// A page is any arrangement of elements marked data-panel="name".
import { Lab } from "../core/lab.js";
import { followPickedNode } from "../core/nodes.js";
import { mount as controls } from "./controls.js";
import { mount as gallery } from "./gallery.js";
import { mount as map } from "./map.js";
import { mount as pickers } from "./pickers.js";
import { mount as status } from "./status.js";
import { mount as prediction } from "./prediction.js";
import { mount as views } from "./views.js";

/** @typedef {Record<string, (root: HTMLElement, lab: Lab) => Panel>} Panels */

/** @type {Panels} */
const PANELS = { controls, gallery, map, pickers, status, prediction, views };

/** A hidden panel asks for nothing and draws nothing. @param {Element} root @param {Panel} panel @returns {Panel} */
function whileShown(root, { needs, update }) {
  const isShown = () => !root.closest("[hidden]");
  return {
    needs: () => (isShown() && needs?.()) || [],
    update: (snapshot) => isShown() && update?.(snapshot),
  };
}

/**
 * @param {import("../core/lab.js").LabOptions} options
 * @param {Panels} [own] panels that only this page has
 */
export function startLab(options, own) {
  const lab = new Lab(options);
  const mounts = { ...PANELS, ...own };
  const roots = [...document.querySelectorAll("[data-panel]")].filter(
    (root) => root instanceof HTMLElement,
  );
  for (const root of roots) lab.add(whileShown(root, mounts[root.dataset.panel ?? ""](root, lab)));
  lab.listen(() => {
    for (const root of roots)
      root.toggleAttribute("data-stale", root.dataset.panel !== "status" && Boolean(lab.problem));
  });
  followPickedNode(lab);
  return lab;
}
