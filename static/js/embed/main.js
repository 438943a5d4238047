// The widget: the panels that its link asks for, and a way to the full lab.
import { pageAddress } from "../core/host.js";
import { readLink, withParams } from "../core/link.js";
import { startLab } from "../panels/index.js";
import { openDialog } from "../ui/dialog.js";
import { button, fill, h, pageData, setAttributes, show } from "../ui/dom.js";
import { problemBox } from "../ui/problem.js";
import { LAYOUT_PARAMS, PANELS, PICKERS, readLayout } from "./layout.js";
import { labLink, reportHeight, serveParent } from "./parent.js";

/** More controls than this get a column of their own. */
const MOST_IN_A_ROW = 4;

const start = readLink();
const { shown, views, offered, hidden, locked, faults } = readLayout(start, pageData("settings"));
const [main, footer] = document.querySelectorAll("main, footer");
const inPanel = offered.filter((name) => ![...PICKERS, "map", "play", "reset"].includes(name));

document.body.classList.toggle("plain", hidden.includes("extras"));

// Landmarks belong to the host page, where those of two widgets would clash.
const isFramed = parent !== window;
if (isFramed) for (const part of [main, footer]) part.role = "none";

/** Links call the prediction panel "verdict". @param {string} name @param {string} label */
const panel = (name, label) =>
  h("section", {
    "data-panel": name === "verdict" ? "prediction" : name,
    "aria-label": label,
    role: isFramed && "group",
  });
const panels = Object.entries(PANELS).filter(([name]) => shown.includes(name));
main.append(
  ...faults.map((fault) => problemBox(fault, {})),
  h(
    "div",
    { class: inPanel.length > MOST_IN_A_ROW ? "beside" : "above" },
    PICKERS.some((name) => offered.includes(name)) && h("div", { "data-panel": "pickers" }),
    inPanel.length > 0 && panel("controls", "Controls"),
    h(
      "div",
      { class: `${shown}` === "map,tree" ? "stage paired" : "stage" },
      panels.length > 0 &&
        h(
          "div",
          { class: "pictures" },
          panels.map(([name, label]) => panel(name, label)),
        ),
      views.length > 0 && panel("views", "Views"),
    ),
  ),
  h("div", { "data-panel": "status" }),
);

// The lab's own Reset goes to the dataset's defaults; a widget's goes to what its author chose.
const lab = startLab({
  hidden: [...hidden, "reset"],
  locked,
  views,
  params: LAYOUT_PARAMS,
  unfolded: start.has("controls") || inPanel.length <= MOST_IN_A_ROW,
  history: false,
});
const reset = button("Reset", () => `${lab.link}` !== `${start}` && lab.go(start), {
  class: "quiet",
  disabled: locked.includes("reset"),
});
const full = h("a", { target: "_blank", onclick: openFromSandbox }, "Open in Forest Lab");
show(reset, !hidden.includes("reset"));
fill(footer, full, reset);

/** A sandbox may forbid new windows, and then the address is all that can be offered. @param {Event} event */
function openFromSandbox(event) {
  if (origin !== "null") return;
  event.preventDefault();
  const opened = open(full.href);
  if (opened) return;
  const box = h("input", {
    readonly: true,
    value: full.href,
    "aria-label": "Address",
    class: "address",
  });
  openDialog(
    "Open in Forest Lab",
    h("p", {}, "This page allows no new windows. Copy the address into a new tab."),
    box,
  );
  box.select();
}

lab.listen(() => {
  full.href = pageAddress(
    "lab",
    withParams({ view: lab.link.get("view") ?? views[0] }, labLink(lab)),
  );
  setAttributes(reset, { "aria-disabled": `${lab.link}` === `${start}` });
});
reportHeight([main, footer]);
serveParent(lab);
