// Drawing on the map: starting, stopping, and the way to data that can be drawn on.
import { track } from "../../core/activity.js";
import { ask, send } from "../../core/routes.js";
import { isSingleTree } from "../../core/wording.js";
import { openDialog } from "../../ui/dialog.js";
import { button, h, loadStyle } from "../../ui/dom.js";
import { createTool } from "./tool.js";

await loadStyle("own-data.css");

/** @type {ReturnType<typeof createTool> | undefined} */
let tool;

/** @param {Feature[]} features */
const isPlane = (features) =>
  features.length === 2 && features.every(({ kind }) => kind === "number");

/** Added columns come after the edits, so they do not count. @param {Snapshot} snapshot */
const canDraw = ({ capabilities, settings, dataset: { features } }) =>
  capabilities.can_retrain &&
  isPlane(features.slice(0, features.length - (settings.add_column?.length ?? 0)));

/** @param {Lab} lab */
export function begin(lab) {
  if (!tool) {
    const made = (tool = createTool(lab));
    lab.add({
      update(snapshot) {
        if (lab.tool !== made) return;
        if (canDraw(snapshot)) made.update(snapshot);
        else if (!lab.isWaiting()) lab.useTool(null);
      },
    });
  }
  lab.useTool(tool);
  const hasTrees = lab.snapshot && !isSingleTree(lab.snapshot);
  lab.set({ view: null, map: lab.link.get("map") ?? (hasTrees ? "both" : null) });
}

/** @param {Lab} lab */
export async function open(lab) {
  if (!lab.snapshot) return;
  if (lab.tool && lab.tool === tool) return lab.useTool(null);
  if (canDraw(lab.snapshot)) {
    begin(lab);
    await track(Promise.resolve());
    return tool?.bar.querySelector("button")?.focus();
  }
  const datasets = await send(ask("datasets")).catch(() => [
    { id: "blank", title: "Blank sheet", features: null },
  ]);
  /** @param {string} dataset */
  function pick(dataset) {
    dialog.close();
    lab.set({ dataset, model: null });
    begin(lab);
  }
  const choices = datasets.filter(({ features }) => !features || isPlane(features));
  const dialog = openDialog(
    "Draw",
    h(
      "p",
      {},
      !lab.snapshot.capabilities.can_retrain
        ? "An imported model is not trained again."
        : "Drawing needs data with exactly two numeric features.",
      " Draw on one of these:",
    ),
    h(
      "div",
      { class: "chips" },
      choices.map(({ id, title }) =>
        button(title, () => pick(id), { class: id === "blank" && "primary" }),
      ),
    ),
  );
}
