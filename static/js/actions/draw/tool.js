// The drawing tool and its bar.
import { button, fill, h, setAttributes, setText, show, watcher } from "../../ui/dom.js";
import { segmentedField, selectField } from "../../ui/fields.js";
import { fineStep, plural, snap } from "../../ui/format.js";
import { classGlyph } from "../../ui/theme.js";
import { mapChangeText } from "./map-change.js";
import { createPen } from "./pen.js";

/** @type {Record<string, [label: string, hint: string]>} */
const MODES = {
  a: ["Add", "Click the map to add a point."],
  m: ["Move", "Drag a point."],
  t: ["Relabel", "Click a point to give it the chosen target."],
  d: ["Delete", "Click a point to delete it."],
};
const MOST_BUTTONS = 4;

const box = (more = {}) => h("input", { type: "number", step: "any", required: true, ...more });

/** @param {Lab} lab */
export function createTool(lab) {
  let position = "0";
  const { state, edits, input, apply, interrupt } = createPen(lab, () => {
    if (!amount.isConnected) return Number(position);
    return amount.reportValidity() ? amount.valueAsNumber : NaN;
  });
  const modes = segmentedField({
    label: "Drawing tool",
    choices: Object.entries(MODES).map(([value, [label]]) => ({ value, label })),
    onChange: (value) => interrupt(() => (state.mode = value)),
  });
  const [amount, ...boxes] = [box(), box({ min: 1, step: 1 }), box(), box()];
  const names = [h("span", {}, "Row"), h("span"), h("span")];
  const labels = boxes.map((one, at) => h("label", {}, names[at], one));
  const [targets, submit, status] = [
    h("div"),
    h("button"),
    h("p", { class: "note", role: "status" }),
  ];
  const [undo, redo, clear] = Object.entries({
    Undo: edits.undo,
    Redo: edits.redo,
    "Undo all": edits.clear,
  }).map(([label, act]) => button(label, () => interrupt(act)));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [id, ...point] = boxes.map((one) => one.valueAsNumber);
    apply(point, id);
  }
  function stop() {
    bar.closest("[data-panel]")?.querySelector("button")?.focus();
    interrupt(() => lab.useTool(null));
  }
  const bar = h(
    "div",
    { class: "draw", role: "group", "aria-label": "Drawing" },
    h(
      "div",
      { class: "row" },
      modes.element,
      targets,
      h("div", { class: "tools" }, undo, redo, clear, button("Done", stop)),
    ),
    status,
    h(
      "details",
      {},
      h("summary", {}, "By keyboard or numbers"),
      h(
        "p",
        { class: "note" },
        "On the map, arrow keys move the query and Enter uses the tool there. To move a point, press Enter on it, then at its new place.",
      ),
      h("form", { class: "row", onsubmit }, labels, submit),
    ),
  );
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, dialog");
    if (
      !bar.isConnected ||
      isTyping ||
      !(event.ctrlKey || event.metaKey) ||
      !/^[zy]$/i.test(event.key)
    )
      return;
    event.preventDefault();
    (event.shiftKey || event.key === "y" ? redo : undo).click();
  });

  /** @param {Dataset} dataset */
  function offerTargets({ classes, target, target_range: range }) {
    position = "0";
    if (range) amount.valueAsNumber = snap(range[1], 10 * fineStep(range));
    if (!classes) return fill(targets, h("label", {}, target, amount));
    const field = (classes.length > MOST_BUTTONS ? selectField : segmentedField)({
      label: "Class",
      choices: classes.map((label, at) => ({ value: `${at}`, label: `${label}` })),
      onChange: (value) => interrupt(() => field.set((position = value))),
    });
    field.element.querySelectorAll("button").forEach((one, at) => one.prepend(classGlyph(at)));
    field.set(position);
    return fill(targets, field.element);
  }
  const [datasetChanged, mapsChanged] = [watcher(), watcher()];
  let mapChange = "";

  return {
    ...input,
    bar,
    /** @param {Snapshot} snapshot */
    update(snapshot) {
      const [{ dataset }, { mode, before, remark }] = [snapshot, state];
      if (datasetChanged(dataset.id)) offerTargets(dataset);
      if (mapsChanged(before, snapshot)) mapChange = mapChangeText(before, snapshot);
      modes.set(mode);
      targets.inert = "md".includes(mode);
      boxes.forEach((one, at) => {
        one.disabled = at ? "td".includes(mode) : mode === "a";
        show(labels[at], !one.disabled);
        if (at) setText(names[at], dataset.features[at - 1].name);
      });
      setAttributes(boxes[0], { max: dataset.n_rows });
      setText(submit, `${MODES[mode][0]} point`);
      for (const one of [undo, clear]) setAttributes(one, { "aria-disabled": !edits.now() });
      setAttributes(redo, { "aria-disabled": !edits.canRedo() });
      setText(status, remark || `${plural(dataset.n_rows, "row")}. ${mapChange || MODES[mode][1]}`);
    },
  };
}
