// The top and the end of a file, with the part that each row was taken as.
import { fill, h } from "../../ui/dom.js";
import { capitalized, clip, count } from "../../ui/format.js";

/** @typedef {import("./preview.js").Preview} Preview */
/** @typedef {Preview["top_rows"][number]} FileRow */

const SHOWN_DATA_ROWS = 2;
const SHOWN_CELLS = 12;

export function createFileRows() {
  const [summary, table] = [h("summary"), h("table")];
  const scroller = { class: "scroller", tabindex: 0, role: "group", "aria-label": "File’s rows" };
  const element = h("details", { class: "file-rows" }, summary, h("div", scroller, table));

  /** @param {Preview} preview */
  function draw({ top_rows: top, bottom_rows: bottom }) {
    const rows = [...top, ...bottom];
    const spans = [...Map.groupBy(rows, ({ part }) => part)].map(([part, own]) => {
      const [first, last] = [own[0].row, own[own.length - 1].row];
      return `${part} ${count(first)}${last > first ? `–${count(last)}` : ""}`;
    });
    summary.textContent = `Rows: ${spans.join(", ")}`;
    // Anything but one header row and data is worth a look.
    if (rows.filter(({ part }) => part !== "data").length !== 1) element.open = true;

    /** @param {number} at */
    const isNearEdge = (at) =>
      Array.from({ length: 2 * SHOWN_DATA_ROWS + 1 }).some(
        (_, step) => rows[at + step - SHOWN_DATA_ROWS]?.part !== "data",
      );
    const gap = () => h("tr", {}, h("td", { colspan: 2 }, "⋮"));
    const lines = rows.map((row, at) => (isNearEdge(at) ? line(row) : isNearEdge(at - 1) && gap()));
    fill(table, h("tbody", {}, lines));
  }
  return { element, draw };
}

/** @param {FileRow} row */
const line = ({ row, part, values }) =>
  h(
    "tr",
    { "data-part": part },
    h("td", { class: "numeric" }, count(row)),
    h("th", { scope: "row" }, capitalized(part)),
    values.slice(0, SHOWN_CELLS).map((value) => h("td", {}, clip(`${value}`, 24))),
  );
