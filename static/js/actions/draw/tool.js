// The drawing tool: what the pointer, the keys and the number boxes do to the rows.
import { button, fill, h, setAttributes, setText, show, watcher } from "../../ui/dom.js";
import { segmentedField, selectField } from "../../ui/fields.js";
import { fineStep, plural, snap } from "../../ui/format.js";
import { classGlyph } from "../../ui/theme.js";
import { createEdits } from "./edits.js";
import { lurchText } from "./lurch.js";

/** By the letter that starts a step. @type {Record<string, [label: string, hint: string]>} */
const MODES = {
  a: ["Add", "Click the map to add a point."],
  m: ["Move", "Drag a point."],
  t: ["Relabel", "Click a point to give it the chosen target."],
  d: ["Delete", "Click a point to delete it."],
};
/** How near a row must be to be picked, as a share of the map. It is a fingertip on a phone. */
const REACH = 0.07;
const MOST_BUTTONS = 5;

/** @param {Frame} frame @param {Value[]} point */
function nearestRow({ dataset: { rows, features }, x_feature: x, y_feature: y }, point) {
  /** @type {Row | undefined} */
  let nearest;
  let least = REACH;
  for (const row of rows) {
    const gaps = [x, y ?? x].map((at) => (Number(row.values[at] ?? NaN) - Number(point[at])) / (features[at].range[1] - features[at].range[0]));
    if (Math.hypot(...gaps) < least) [least, nearest] = [Math.hypot(...gaps), row];
  }
  return nearest;
}

const box = (/** @type {Record<string, any>} */ more = {}) => h("input", { type: "number", step: "any", required: true, ...more });

/** @param {Lab} lab */
export function createTool(lab) {
  const edits = createEdits(lab);
  let mode = "a";
  let position = "0";
  /** The frame before the last edit. @type {Frame | null} */
  let before = null;
  /** Finishes the step under way. @type {((point: Value[], live?: boolean) => void) | null} */
  let held = null;
  let pressed = "";
  let remark = "";
  let queue = Promise.resolve();
  let resume = () => {};

  /** Input is handled in order. @param {() => unknown} act */
  function inTurn(act) {
    queue = queue.then(act).then(() => lab.refresh());
  }
  const isCurrent = () => lab.problem || edits.now() === (lab.frameLink.get("edits") ?? "");

  /**
   * Start a step, and end it too unless it is a move.
   * @param {Value[]} point
   * @param {number} [id] the row; by default the nearest
   */
  async function press(point, id) {
    // A deletion renumbers the rows, so one is only picked from a frame that has every edit.
    if (mode !== "a" && !isCurrent()) await new Promise((resolve) => (resume = () => resolve(null)));
    const { frame } = lab;
    held = null;
    if (!frame || lab.problem) return;
    const row = id ?? nearestRow(frame, point)?.id;
    const target = frame.dataset.classes ? position : amount.valueAsNumber;
    remark = !row && mode !== "a" ? "There is no point near there." : "";
    if (remark || ("at".includes(mode) && !frame.dataset.classes && !amount.reportValidity())) return;
    const [letter, write] = [mode, edits.begin()];
    before = frame;
    pressed = `${point}`;
    if (letter === "d") return write(`d${row}`);
    if (letter === "t") return write(`t${row},${target}`);
    held = ([x, y], live) => {
      remark = x === null || y === null ? "A point needs both of its values." : "";
      if (!remark) write(letter === "a" ? `a${x},${y},${target}` : `m${row},${x},${y}`, live);
    };
    if (letter !== "m") return;
    remark = `Holding row ${row}. Choose its new place.`;
    lab.set({ row }, true);
  }
  /** @param {Value[]} point */
  function release(point) {
    held?.(point);
    held = null;
  }
  /** @param {() => unknown} act */
  const revise = (act) => () =>
    inTurn(() => {
      [before, held, remark] = [lab.frame, null, ""];
      act();
    });

  const modes = segmentedField({
    label: "Drawing tool",
    choices: Object.entries(MODES).map(([value, [label]]) => ({ value, label })),
    onChange: (value) => inTurn(() => ([mode, held, remark] = [value, null, ""])),
  });
  const [amount, rowBox, xBox, yBox] = [box(), box({ min: 1, step: 1 }), box(), box()];
  const [targets, submit, status] = [h("div"), h("button"), h("p", { class: "note", role: "status" })];
  const names = [h("span", {}, "Row"), h("span"), h("span")];
  const boxes = [rowBox, xBox, yBox].map((input, at) => h("label", {}, names[at], input));
  const [undo, redo, clear] = [button("Undo", revise(edits.undo)), button("Redo", revise(edits.redo)), button("Undo all", revise(edits.clear))];
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [point, id] = [[xBox.valueAsNumber, yBox.valueAsNumber], rowBox.valueAsNumber];
    inTurn(() => press(point, id).then(() => release(point)));
  }
  function stop() {
    bar.parentElement?.parentElement?.querySelector("button")?.focus();
    lab.useTool(null);
  }
  const bar = h(
    "div",
    { class: "draw", role: "group", "aria-label": "Drawing" },
    h("div", { class: "row" }, modes.element, targets, h("div", { class: "tools" }, undo, redo, clear), button("Done", stop)),
    status,
    h(
      "details",
      {},
      h("summary", {}, "By keyboard or numbers"),
      h("p", { class: "note" }, "On the map, arrow keys move the query and Enter uses the tool there. To move a point, press Enter on it, then at its new place."),
      h("form", { class: "row", onsubmit }, boxes, submit),
    ),
  );
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, dialog");
    if (!bar.isConnected || isTyping || !(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(event.key)) return;
    event.preventDefault();
    (event.shiftKey || event.key === "y" ? redo : undo).click();
  });

  /** @param {Dataset} dataset */
  function chooseTarget({ classes, target, target_range: range }) {
    position = "0";
    if (range) amount.valueAsNumber = snap(range[1], 10 * fineStep(range));
    if (!classes) return fill(targets, h("label", {}, h("span", {}, target), amount));
    const field = (classes.length > MOST_BUTTONS ? selectField : segmentedField)({
      label: "Class",
      choices: classes.map((label, at) => ({ value: `${at}`, label: `${label}` })),
      onChange: (value) => inTurn(() => field.set((position = value))),
    });
    field.element.querySelectorAll("button").forEach((one, at) => one.prepend(classGlyph(at)));
    field.set(position);
    return fill(targets, field.element);
  }
  const [datasetChanged, mapsChanged] = [watcher(), watcher()];
  let lurch = "";

  return {
    bar,
    down: (/** @type {MapSpot} */ { point }) =>
      inTurn(async () => {
        if (held && mode === "m") pressed = "";
        else await press(point);
        if (mode === "a" || !pressed) held?.(point, true);
      }),
    move: (/** @type {MapSpot} */ { point }) =>
      inTurn(() => {
        if (`${point}` === pressed) return;
        pressed = "";
        held?.(point, true);
      }),
    // A tap picks a point up and a second puts it down, for those who cannot drag.
    up: (/** @type {MapSpot} */ { point }) => inTurn(() => (mode === "m" && pressed ? null : release(point))),
    /** @param {KeyboardEvent} event */
    key({ key }) {
      const { point } = lab;
      if (key === "Escape") inTurn(() => ([held, remark] = [null, ""]));
      if (key !== "Enter" && key !== " ") return false;
      inTurn(() => (held ? release(point) : press(point).then(() => mode === "a" && release(point))));
      return true;
    },
    /** @param {Frame} frame */
    update(frame) {
      const { dataset } = frame;
      if (isCurrent()) resume();
      if (datasetChanged(dataset.id)) chooseTarget(dataset);
      if (mapsChanged(before, frame)) lurch = lurchText(before, frame);
      modes.set(mode);
      targets.toggleAttribute("inert", "md".includes(mode));
      [mode !== "a", "am".includes(mode), "am".includes(mode)].forEach((used, at) => {
        show(boxes[at], used);
        setAttributes([rowBox, xBox, yBox][at], { disabled: !used });
        if (at) setText(names[at], dataset.features[at - 1].name);
      });
      setAttributes(rowBox, { max: dataset.n_rows });
      setText(submit, `${MODES[mode][0]} point`);
      for (const one of [undo, clear]) setAttributes(one, { "aria-disabled": !edits.now() });
      setAttributes(redo, { "aria-disabled": !edits.canRedo() });
      setText(status, remark || `${plural(dataset.n_rows, "row")}. ${lurch || MODES[mode][1]}`);
    },
  };
}
