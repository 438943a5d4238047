// The dataset: what it is, where it comes from, and its rows.
import { classOrder } from "../../core/wording.js";
import { button, fill, h, setText, show, watcher } from "../../ui/dom.js";
import { segmentedField } from "../../ui/fields.js";
import { count, numberIn, plural, sentences } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { fact, notes } from "../charts.js";
import { marked } from "../shared.js";

const MOST_CLASSES_LISTED = 6;

export const intro = () =>
  "Each row is one example. The model learns to predict the target from the features.";

/** @param {Snapshot} snapshot */
function about(snapshot) {
  const { dataset } = snapshot;
  const { classes, target_range: range } = dataset;
  const order = classOrder(dataset);
  const values = classes
    ? [
        order
          .slice(0, MOST_CLASSES_LISTED)
          .map((at) => h("span", { class: "class" }, marked(snapshot, at))),
        order.length > MOST_CLASSES_LISTED && `and ${order.length - MOST_CLASSES_LISTED} more`,
      ]
    : `A number, from ${range?.map((end) => numberIn(end, range)).join(" to ")}.`;
  return [
    h("p", {}, dataset.description),
    fact("Target", dataset.target, values),
    fact("Features", count(dataset.features.length), "The columns that a tree can ask about."),
    fact("Training rows", count(dataset.n_rows), "The model learns from these."),
    fact(
      "Test rows",
      dataset.n_test_rows ? count(dataset.n_test_rows) : "none",
      "Kept aside, only to score the model.",
    ),
    notes([...dataset.notes, dataset.credit]),
  ];
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const table = createTable("Rows of the dataset", 15);
  const [facts, hint] = [h("div", { class: "side" }), h("p", { class: "note" })];
  const [datasetChanged, rowsChanged] = [watcher(), watcher()];
  let side = "Training";
  const sides = segmentedField({
    label: "Rows to list",
    choices: ["Training", "Test"].map((value) => ({ value, label: value })),
    onChange(value) {
      side = value;
      lab.refresh();
    },
  });
  const rows = h("div", {}, h("div", { class: "bar" }, sides.element, hint), table.element);
  root.append(h("div", { class: "pages" }, h("div", { class: "scene" }, rows, facts)));

  /** @param {Snapshot} snapshot @param {number | null} picked */
  function list(snapshot, picked) {
    const { dataset } = snapshot;
    const { classes, features, has_groups: grouped } = dataset;
    const isTest = side === "Test" && dataset.n_test_rows > 0;
    const [listed, total] = isTest
      ? [dataset.test_rows, dataset.n_test_rows]
      : [dataset.rows, dataset.n_rows];
    const hadFocus = document.activeElement?.matches("[data-row]");
    setText(
      hint,
      sentences([
        listed.length < total &&
          `This is an even sample of ${count(listed.length)} of the ${plural(total, "row")}.`,
        `Pick a row to ${lab.isLocked("point") ? "mark it" : "ask the model about it"}.`,
      ]),
    );
    table.setLazy({
      columns: [
        "Row",
        dataset.target,
        ...(grouped ? ["Group"] : []),
        ...features.map(({ name }) => name),
      ],
      length: listed.length,
      marked: isTest ? -1 : listed.findIndex(({ id }) => id === picked),
      row(at) {
        const { id, values, target, group } = listed[at];
        const pick = () => lab.set({ row: isTest ? null : id, point: values });
        return [
          button(id, pick, { class: "chip", "aria-label": `Row ${id}`, "data-row": true }),
          classes ? marked(snapshot, target) : target,
          ...(grouped ? [group] : []),
          ...values.map((value) => value ?? h("i", {}, "missing")),
        ];
      },
    });
    if (hadFocus) root.querySelector(".picked")?.querySelector("button")?.focus();
  }

  return {
    update(snapshot) {
      const { dataset } = snapshot;
      if (datasetChanged(dataset)) fill(facts, about(snapshot));
      if (rowsChanged(dataset, side, lab.integer("row"))) list(snapshot, lab.integer("row"));
      show(sides.element, dataset.n_test_rows);
      sides.set(side);
    },
  };
}
