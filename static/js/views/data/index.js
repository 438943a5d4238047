// The dataset: what it is, where it comes from, and its rows.
import { button, fill, h, setText, show, watcher } from "../../ui/dom.js";
import { segmentedField } from "../../ui/fields.js";
import { count, plural } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";
import { classGlyph } from "../../ui/theme.js";

export const intro = (/** @type {Snapshot} */ { dataset }) => dataset.description;

/** @param {Dataset} dataset */
function about({ n_rows: rows, n_test_rows: testRows, features, classes, target, notes, credit }) {
  const facts = {
    "Training rows": count(rows),
    "Test rows": testRows ? count(testRows) : "none",
    Features: count(features.length),
    Predicts: `${target}, ${classes ? `one of ${classes.length} classes` : "a number"}`,
  };
  return [
    h(
      "dl",
      {},
      Object.entries(facts).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    ),
    notes.length > 0 &&
      h(
        "ul",
        { class: "notes" },
        notes.map((note) => h("li", {}, note)),
      ),
    credit && h("p", { class: "note" }, credit),
  ];
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const table = createTable("Rows of the dataset", 15);
  const [facts, note] = [h("div"), h("p", { class: "note" })];
  const [datasetChanged, rowsChanged] = [watcher(), watcher()];
  let side = "training";
  const sides = segmentedField({
    label: "Rows to list",
    choices: [
      { value: "training", label: "Training" },
      { value: "test", label: "Test" },
    ],
    onChange(value) {
      side = value;
      lab.refresh();
    },
  });
  root.classList.add("columns");
  fill(root, h("div", {}, h("div", { class: "bar" }, note, sides.element), table.element), facts);

  /** @param {Dataset} dataset @param {number | null} picked */
  function list(dataset, picked) {
    const testing = side === "test" && dataset.n_test_rows > 0;
    const [rows, total] = testing
      ? [dataset.test_rows, dataset.n_test_rows]
      : [dataset.rows, dataset.n_rows];
    const { classes, features, has_groups: grouped } = dataset;
    const thinned =
      rows.length < total
        ? `An even sample of ${count(rows.length)} of the ${plural(total, "row")} is listed. `
        : "";
    const hadFocus = document.activeElement?.matches("[data-row]");
    setText(
      note,
      `${thinned}Pick a row to ${lab.isLocked("point") ? "mark it" : "make it the query"}.`,
    );
    table.setLazy({
      columns: [
        "Row",
        dataset.target,
        ...(grouped ? ["Group"] : []),
        ...features.map(({ name }) => name),
      ],
      length: rows.length,
      marked: testing ? -1 : rows.findIndex(({ id }) => id === picked),
      row(at) {
        const { id, values, target, group } = rows[at];
        const pick = () => lab.set({ row: testing ? null : id, point: values });
        return [
          button(id, pick, { class: "chip", "aria-label": `Row ${id}`, "data-row": true }),
          classes ? [classGlyph(target), classes[target]] : target,
          ...(grouped ? [group] : []),
          ...values.map((value) => value ?? h("i", {}, "missing")),
        ];
      },
    });
    if (hadFocus) root.querySelector(".picked")?.querySelector("button")?.focus();
  }

  return {
    update({ dataset }) {
      if (datasetChanged(dataset)) fill(facts, about(dataset));
      if (rowsChanged(dataset, side, lab.integer("row"))) list(dataset, lab.integer("row"));
      show(sides.element, dataset.n_test_rows);
      sides.set(side);
    },
  };
}
