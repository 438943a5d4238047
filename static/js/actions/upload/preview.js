// How a table was read, with a control for each guess.
import { fill, h } from "../../ui/dom.js";
import { selectField } from "../../ui/fields.js";
import { capitalized, clip, count, percent, plural, valueText } from "../../ui/format.js";
import { createTable } from "../../ui/table.js";

/**
 * @typedef {{name: string, kind: string, role: string, reason: string | null, n_missing: number, n_distinct: number}} Column
 * @typedef {{row: number, values: Value[]}} Line
 * @typedef {object} Preview mirrors app/schemas/uploads.py
 * @property {number | null} n_train_rows
 * @property {number} n_test_rows
 * @property {Value[] | null} classes
 * @property {Column[]} columns
 * @property {Line[]} rows
 * @property {Line[]} top_rows
 * @property {Record<string, any>} choices
 * @property {string[]} sheets
 * @property {string[]} notes
 */

/** Choices that change which columns there are. */
const LAYOUT = ["sheet", "separator", "encoding", "header_row"];
const OF_COLUMNS = ["target", "task", "group", "columns", "number_columns", "category_columns"];
const TEST_SHARES = [0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5];
const ENCODINGS = [
  "utf-8",
  "utf-16",
  "cp1252",
  "cp1250",
  "cp1251",
  "shift_jis",
  "gb18030",
  "big5",
  "euc_kr",
];

/** @typedef {[value: unknown, label: string]} Option */
const named = (/** @type {string[]} */ values, label = (/** @type {string} */ text) => text) =>
  values.map((value) => /** @type {Option} */ ([value, label(value)]));

/** @param {() => void} onChange */
export function createPreview(onChange) {
  /** Only what the user chose: the server guesses the rest afresh each time. @type {Record<string, any>} */
  const chosen = {};
  const table = createTable("Columns", 8);
  const [fields, rare, summary, notes] = [
    h("div", { class: "choices" }),
    h("div", { class: "choices" }),
    h("h3"),
    h("ul", { class: "notes" }),
  ];
  const reading = h("details", {}, h("summary", {}, "Reading the file"), rare);
  const element = h("div", { class: "preview" }, fields, reading, table.element, summary, notes);

  /** @param {string} name @param {unknown} value */
  function choose(name, value) {
    if (LAYOUT.includes(name)) for (const other of OF_COLUMNS) delete chosen[other];
    if (name === "sheet") delete chosen.header_row;
    if (name === "target") delete chosen.task;
    if (name === "target" && chosen.group === value) delete chosen.group;
    chosen[name] = value === "" ? null : value;
    onChange();
  }
  /** @param {string[]} names @param {string} name @param {boolean} wanted */
  const including = (names = [], name, wanted) => [
    ...names.filter((other) => other !== name),
    ...(wanted ? [name] : []),
  ];

  /** @param {string} label @param {Option[]} options @param {unknown} value @param {(value: string) => void} onPick */
  function select(label, options, value, onPick) {
    const choices = options.map(([option, text]) => ({
      value: `${option}`,
      label: clip(text, 40),
    }));
    const field = selectField({ label, choices, onChange: onPick });
    field.set(`${value ?? ""}`);
    field.element.lastElementChild?.setAttribute("data-key", label);
    return field.element;
  }

  /** @param {Preview} preview @param {number} at */
  function describe({ columns, rows, choices }, at) {
    const { name, kind, role, reason, n_missing: missing, n_distinct: distinct } = columns[at];
    const onchange = () =>
      choose("columns", including(chosen.columns ?? choices.columns, name, use.checked));
    const use = h("input", {
      type: "checkbox",
      checked: role === "feature",
      "aria-label": `Use ${name}`,
      "data-key": `use ${at}`,
      onchange,
      // No columns at all would mean: guess them.
      disabled: role === "feature" && choices.columns.length === 1,
    });
    const type = select(
      `Type of ${name}`,
      named(["number", "category"], capitalized),
      kind,
      (value) => {
        chosen.number_columns = including(chosen.number_columns, name, value === "number");
        choose("category_columns", including(chosen.category_columns, name, value === "category"));
      },
    );
    const values = rows
      .slice(0, 4)
      .map((row) => valueText(row.values[at]))
      .join(" · ");
    return [
      role === "target" || role === "group" ? h("b", {}, role) : use,
      [name, reason && h("div", { class: "note" }, reason)],
      type,
      missing,
      distinct,
      clip(values, 48),
    ];
  }

  /** Without a preview, only the ways of reading the file are offered. @param {Preview | null} preview */
  function draw(preview) {
    const focused = document.activeElement?.getAttribute("data-key");
    const inForce = preview?.choices ?? chosen;
    /** @param {string} label @param {string} name @param {Option[]} options */
    const field = (label, name, options) =>
      select(label, options, chosen[name] ?? inForce[name], (value) => choose(name, value));
    /** @param {string} label @param {string} name @param {string[]} values */
    const guessed = (label, name, values) =>
      field(label, name, [
        ["", "Automatic"],
        ...named([...new Set([...values, inForce[name] ?? values[0]])]),
      ]);
    fill(
      rare,
      !preview?.sheets.length && [
        guessed("Separator", "separator", ["comma", "semicolon", "tab", "pipe", "space"]),
        guessed("Encoding", "encoding", ENCODINGS),
      ],
      guessed("Decimal mark", "decimal", ["point", "comma"]),
    );
    for (const part of [fields, table.element, summary, notes]) part.hidden = !preview;
    if (preview) {
      const { columns, sheets, classes, n_train_rows: training } = preview;
      const names = named(columns.map(({ name }) => name));
      /** @type {Option[]} */
      const headers = preview.top_rows.map(({ row, values }) => [
        row,
        `${row}: ${values.join(", ")}`,
      ]);
      fill(
        fields,
        field("Target", "target", names),
        field("Task", "task", named(["classification", "regression"], capitalized)),
        field(
          "Test share",
          "test_share",
          TEST_SHARES.map((share) => [share, percent(share)]),
        ),
        field("Group column", "group", [
          ["", "None"],
          ...names.filter(([name]) => name !== inForce.target),
        ]),
        field("Header row", "header_row", [[0, "None"], ...headers]),
        sheets.length > 1 && field("Sheet", "sheet", named(sheets)),
      );
      table.setLazy({
        columns: ["Use", "Column", "Type", "Missing", "Distinct", "First values"],
        length: columns.length,
        row: (at) => describe(preview, at),
      });
      const shape = `${plural(inForce.columns.length, "feature")}${classes ? `, ${classes.length} classes` : ""}`;
      summary.textContent = training
        ? `${count(training)} training and ${plural(preview.n_test_rows, "test row")}, ${shape}`
        : "Notes";
      fill(
        notes,
        preview.notes.map((note) => h("li", {}, note)),
      );
    }
    [...element.querySelectorAll("select"), ...element.querySelectorAll("input")]
      .find(({ dataset }) => dataset.key === focused)
      ?.focus();
  }

  return { element, chosen, draw };
}
