import { button, fill, h, setAttributes, setText, show } from "./dom.js";
import { clamp, count, digitsToTell, number, shortNames } from "./format.js";

const LONGEST_HEAD = 36;
const isNumber = (/** @type {Child} */ cell) => typeof cell === "number";

/**
 * Previous and next, around "1–20 of 300".
 * @param {string} noun
 * @param {number} size
 * @param {(first: number) => void} onTurn gets the new page's first position, from 0
 */
export function createPager(noun, size, onTurn) {
  let start = 0;
  let total = 0;
  /** @param {string} sign @param {string} name @param {number} by */
  const turn = (sign, name, by) =>
    button(sign, () => start + by >= 0 && start + by < total && onTurn(start + by), {
      "aria-label": `${name} ${noun}`,
    });
  const [back, place, next] = [turn("‹", "Previous", -size), h("span"), turn("›", "Next", size)];
  const element = h("div", { class: "pager" }, back, place, next);
  return {
    element,
    set(/** @type {number} */ first, /** @type {number} */ length) {
      [start, total] = [first, length];
      show(element, total > size);
      setText(
        place,
        `${count(start + 1)}–${count(Math.min(start + size, total))} of ${count(total)}`,
      );
      // Not `disabled`, which would drop the keyboard's place.
      setAttributes(back, { "aria-disabled": start === 0 });
      setAttributes(next, { "aria-disabled": start + size >= total });
    },
  };
}

/** The column that rows are sorted by, and for each column what a click on its head does. @typedef {{column: number, descending: boolean, sorters: (false | (() => void))[]}} Order */

/**
 * A table that builds one page of rows at a time. Cells that are numbers are formatted.
 * @param {string} label
 */
export function createTable(label, pageSize = 20) {
  const table = h("table");
  const pager = createPager("rows", pageSize, turnTo);
  const scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": label },
    table,
  );
  /** @type {{columns: string[], length: number, row: (at: number) => Child[], marked?: number, order?: Order}} */
  let source;
  let start = 0;

  /** @param {number} position */
  function turnTo(position) {
    const { columns, length, row, marked, order } = source;
    start = clamp(position, 0, Math.max(0, length - 1));
    start -= start % pageSize;
    const rows = Array.from({ length: Math.min(pageSize, length - start) }, (_, at) =>
      row(start + at),
    );
    const numbers = columns.map((_, at) => rows.map((cells) => cells[at]).filter(isNumber));
    const align = numbers.map((column) => column.length > 0 && "numeric");
    const digits = numbers.map((column) => digitsToTell(column, 6));
    const direction = order?.descending ? "descending" : "ascending";
    const heads = shortNames(columns, LONGEST_HEAD).map((short, at) =>
      h(
        "th",
        {
          scope: "col",
          class: align[at],
          title: short !== columns[at] && columns[at],
          "aria-sort": order?.column === at ? direction : null,
        },
        order?.sorters[at] ? button(short, order.sorters[at]) : short,
      ),
    );
    /** @param {Child} cell @param {number} at */
    const toCell = (cell, at) =>
      h("td", { class: align[at] }, isNumber(cell) ? number(cell, digits[at]) : cell);
    fill(
      table,
      h("thead", {}, h("tr", {}, heads)),
      h(
        "tbody",
        {},
        rows.map((cells, at) =>
          h("tr", { class: start + at === marked && "picked" }, cells.map(toCell)),
        ),
      ),
    );
    pager.set(start, length);
  }

  /** Rows made on demand. The page turns to a `marked` position. @param {typeof source} next */
  function setLazy(next) {
    source = next;
    turnTo((next.marked ?? -1) >= 0 ? Number(next.marked) : start);
  }

  return {
    element: h("div", { class: "table" }, scroller, pager.element),
    setLazy,
    set: (/** @type {TableData} */ { columns, rows }) =>
      setLazy({ columns, length: rows.length, row: (at) => rows[at] }),
  };
}
