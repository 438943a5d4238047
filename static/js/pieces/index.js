// A page is any arrangement of elements marked data-piece="name".
import { Lab } from "../core/lab.js";
import { followPickedNode } from "../core/nodes.js";
import { mount as actions } from "./actions.js";
import { mount as controls } from "./controls.js";
import { mount as gallery } from "./gallery.js";
import { mount as map } from "./map.js";
import { mount as pickers } from "./pickers.js";
import { mount as status } from "./status.js";
import { mount as verdict } from "./verdict.js";
import { mount as views } from "./views.js";

/** @type {Record<string, (root: HTMLElement, lab: Lab) => Piece>} */
const PIECES = { actions, controls, gallery, map, pickers, status, verdict, views };

/** @param {import("../core/lab.js").LabOptions} [options] */
export function startLab(options) {
  const lab = new Lab(options);
  for (const root of document.querySelectorAll("[data-piece]")) {
    if (root instanceof HTMLElement) lab.add(PIECES[root.dataset.piece ?? ""](root, lab));
  }
  followPickedNode(lab);
  return lab;
}
