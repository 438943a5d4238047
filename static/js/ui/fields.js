// Labelled inputs. Each gives its `element`, and a `set` that shows a value without firing.
import { button, h, setAttributes, setText, show, uniqueId } from "./dom.js";
import { count, snap } from "./format.js";
import { hideTip, showTip, term } from "./term.js";

const ROUND_FIGURES = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9];

/**
 * @typedef {object} SliderOptions
 * @property {string} label
 * @property {number} minimum
 * @property {number} maximum
 * @property {(value: number | null, live: boolean) => void} onChange `live` while dragging
 * @property {number | null} [slider_maximum] where the slider ends, if short of the box
 * @property {number | null} [step]
 * @property {string} [help]
 * @property {string[]} [also_called] its other names, shown under the label
 * @property {"linear" | "log"} [scale]
 * @property {boolean} [whole] whole numbers only
 * @property {boolean} [open] the box takes numbers past the slider's ends
 * @property {string} [empty] the name of null, where an empty box is allowed
 * @property {boolean} [unlimited] the slider has a last stop, for null
 * @property {boolean} [boxOnly]
 * @property {Child} [extra] goes between the label and the box
 */

/**
 * A label that explains itself. It is no stop for the Tab key: its input shows the same tip.
 * @param {string} label @param {string | undefined} help @param {HTMLElement} input
 */
function explained(label, help, input) {
  if (!help) return label;
  const word = term(label, help, { tabindex: null, "aria-description": null });
  setAttributes(input, {
    "aria-description": help,
    onkeyup: (/** @type {KeyboardEvent} */ { key }) =>
      key === "Tab" ? showTip(word, help) : key !== "Shift" && hideTip(),
    onblur: hideTip,
  });
  return word;
}

/** Round figures, so that each of 1 to 9 is a stop of its own. @param {SliderOptions} options */
function logStops({ minimum, maximum, whole }) {
  const stops = [minimum];
  for (let power = Math.floor(Math.log10(minimum || 0.001)); 10 ** power < maximum; power++) {
    const figures = ROUND_FIGURES.map((figure) => Number(`${figure}e${power}`));
    stops.push(...figures.filter((stop) => stop > minimum && stop < maximum));
  }
  return [...stops.filter((stop) => !whole || Number.isInteger(stop)), maximum];
}

/** A slider with a number box. @param {SliderOptions} options */
export function sliderField(options) {
  const { label, minimum, maximum, whole, open, empty, unlimited, onChange } = options;
  const step = options.step ?? (whole ? 1 : (maximum - minimum) / 100);
  const stops = options.scale === "log" ? logStops(options) : null;
  const [low, high] = stops ? [0, stops.length - 1] : [minimum, options.slider_maximum ?? maximum];
  const end = unlimited ? high + (stops ? 1 : step) : high;
  const id = uniqueId();
  /** The value in force. @type {number | null | undefined} */
  let current;
  /** Whether the box may hold other text than that value. */
  let isTyped = false;

  /** @param {boolean} live */
  function slide(live) {
    const place = slider.valueAsNumber;
    onChange(place > high ? null : (stops?.[place] ?? snap(place, step)), live);
  }
  function type() {
    isTyped = true;
    const value = box.valueAsNumber;
    const isEmpty = Boolean(empty) && box.value === "" && !box.validity.badInput;
    const fits = open ? Number.isFinite(value) : value >= minimum && value <= maximum;
    const good = isEmpty || (fits && (!whole || Number.isInteger(value)));
    const bounds = open ? "" : ` from ${count(minimum)} to ${count(maximum)}`;
    complain(good ? "" : `Use a ${whole ? "whole " : ""}number${bounds}.`);
    if (good) onChange(isEmpty ? null : value, false);
  }
  /** @param {string} message */
  function complain(message) {
    setText(complaint, message);
    show(complaint, message);
    setAttributes(box, { "aria-invalid": Boolean(message) });
  }

  const slider = h("input", {
    type: "range",
    min: low,
    max: end,
    step: stops ? 1 : step,
    "aria-label": `${label} slider`,
    oninput: () => slide(true),
    onchange: () => slide(false),
  });
  const box = h("input", {
    id,
    type: "number",
    step: whole ? 1 : "any",
    placeholder: empty,
    onchange: type,
    onblur: () => complaint.hidden || (box.value = String(current ?? "")),
    ...(!open && { min: minimum, max: maximum }),
  });
  const complaint = h("p", { class: "complaint", role: "alert", hidden: true });
  const element = h(
    "div",
    { class: "field" },
    h(
      "div",
      { class: "field-name" },
      h("label", { for: id }, explained(label, options.help, box)),
      Boolean(options.also_called?.length) && h("small", {}, options.also_called?.join(" · ")),
    ),
    options.extra,
    box,
    !options.boxOnly && slider,
    complaint,
  );

  /** @param {number | null} value */
  function set(value) {
    const isBeingCorrected = !complaint.hidden && box === document.activeElement;
    if (value === current && (!isTyped || isBeingCorrected)) return;
    [current, isTyped] = [value, false];
    const nowhere = unlimited ? end : low;
    let place = value === null ? nowhere : Math.min(value, high);
    if (stops && value !== null) place = stops.findLastIndex((stop) => stop <= value);
    slider.value = String(place);
    slider.style.setProperty(
      "--filled",
      `${(100 * (slider.valueAsNumber - low)) / (end - low || 1)}%`,
    );
    slider.ariaValueText = String(value ?? empty);
    box.value = String(value ?? "");
    complain("");
  }
  return { element, set };
}

/**
 * @typedef {object} ChoiceOptions
 * @property {string} label
 * @property {{value: string, label: string}[]} choices
 * @property {(value: string) => void} onChange
 * @property {string} [help]
 */

/** @param {ChoiceOptions} options */
export function selectField({ label, choices, onChange, help }) {
  const id = uniqueId();
  const select = h(
    "select",
    { id, onchange: () => onChange(select.value) },
    choices.map((choice) => h("option", { value: choice.value }, choice.label)),
  );
  return {
    element: h(
      "div",
      { class: "field" },
      h("label", { for: id, class: "field-name" }, explained(label, help, select)),
      select,
    ),
    set(/** @type {string} */ value) {
      if (select.value !== value) select.value = value;
    },
  };
}

/** A row of buttons, of which one is pressed. @param {ChoiceOptions} options */
export function segmentedField({ label, choices, onChange }) {
  const buttons = choices.map((choice) => button(choice.label, () => onChange(choice.value)));
  return {
    element: h("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    set(/** @type {string} */ value) {
      buttons.forEach((one, at) =>
        setAttributes(one, { "aria-pressed": choices[at].value === value }),
      );
    },
  };
}

/** @param {{label: string, onChange: (on: boolean) => void, help?: string}} options */
export function switchField({ label, onChange, help }) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => onChange(input.checked),
  });
  return {
    element: h("label", { class: "switch" }, h("span", {}, explained(label, help, input)), input),
    set(/** @type {boolean} */ on) {
      input.checked = on;
    },
  };
}
