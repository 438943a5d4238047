// The query's controls and the map's axes. A wide table's other features fold away behind a filter.
import { track } from "../core/activity.js";
import { fill, h, setText, show, watcher } from "../ui/dom.js";
import { selectField, sliderField, switchField } from "../ui/fields.js";
import { count, fineStep, shortNames } from "../ui/format.js";

const ALL_SHOWN = 3;
const LONGEST_NAME = 20;
const MOST_LISTED = 12;

/**
 * @param {Feature} feature
 * @param {Value} usual the value to come back to from missing
 * @param {(value: Value, live?: boolean) => void} onChange
 * @returns {{element: HTMLElement, set(value: any): void}}
 */
function featureField({ name: label, categories, range, has_missing: mayMiss }, usual, onChange) {
  if (categories) {
    const choices = [
      ...categories.map((value) => ({ value, label: value })),
      { value: "", label: "(missing)" },
    ];
    const { element, set } = selectField({ label, choices, onChange });
    return { element, set: (value) => set(value ?? "") };
  }
  const step = fineStep(range);
  const [minimum, maximum] = [Math.floor(range[0] / step), Math.ceil(range[1] / step)].map((end) =>
    Number((end * step).toPrecision(15)),
  );
  const slider = sliderField({
    label,
    minimum,
    maximum,
    step,
    open: true,
    empty: "missing",
    onChange,
  });
  if (!mayMiss) return slider;
  const missing = switchField({
    label: "Missing",
    onChange: (on) => onChange(on ? null : (usual ?? minimum)),
  });
  missing.element.classList.add("minor");
  missing.element.firstChild?.before(h("span", { class: "unseen" }, label));
  return {
    element: h("div", {}, slider.element, missing.element),
    set(value) {
      slider.set(value);
      missing.set(value === null);
    },
  };
}

/** @param {Lab} lab */
export function queryControls(lab) {
  const [main, rest, unlisted, title] = [
    h("div"),
    h("div"),
    h("p", { class: "note" }),
    h("summary"),
  ];
  const filter = h("input", {
    type: "search",
    placeholder: "Find a feature",
    "aria-label": "Find a feature",
    oninput: () => lab.refresh(),
  });
  const others = h("details", {}, title, filter, rest, unlisted);
  const [featuresChanged, listChanged] = [watcher(), watcher()];
  /** @type {Map<number, ReturnType<typeof featureField>>} */
  const fields = new Map();
  /** @type {unknown} */
  let curves;

  /** @param {Snapshot} snapshot */
  function list({ dataset: { features, defaults }, x_feature: across, y_feature: up }) {
    const leading = features.length <= ALL_SHOWN ? [...features.keys()] : [across, up ?? 0];
    const text = filter.value.trim().toLowerCase();
    const matches = [...features.keys()].filter(
      (at) => !leading.includes(at) && features[at].name.toLowerCase().includes(text),
    );
    /** @param {number} at */
    function build(at) {
      const field = featureField(features[at], defaults.point[at], (value, live) =>
        lab.set({ point: lab.point.with(at, value) }, live),
      );
      fields.set(at, field);
      return field.element;
    }
    fields.clear();
    fill(main, leading.map(build));
    fill(rest, matches.slice(0, MOST_LISTED).map(build));
    setText(title, `${count(features.length - 2)} other features`);
    setText(
      unlisted,
      matches.length > MOST_LISTED
        ? `Type a name to reach the other ${count(matches.length - MOST_LISTED)}.`
        : "",
    );
    show(others, features.length > ALL_SHOWN);
    show(filter, features.length - 2 > MOST_LISTED);
  }

  /** The curves along the sliders wait until they are wanted, so the first screen is no later. */
  const wantCurves = () =>
    (curves ??= track(import("./responses.js").then((them) => them.showResponses(lab, fields))));

  return {
    element: h("div", { onfocusin: wantCurves, onpointerdown: wantCurves }, main, others),
    /** @param {Snapshot} snapshot */
    update(snapshot) {
      if (featuresChanged(snapshot.dataset.id)) filter.value = "";
      if (listChanged(snapshot.dataset, snapshot.x_feature, snapshot.y_feature, filter.value))
        list(snapshot);
      if (lab.link.get("view") === "why") wantCurves();
      const { point } = lab;
      for (const [at, field] of fields) field.set(point[at]);
    },
  };
}

/** @param {Lab} lab */
export function axisControls(lab) {
  const element = h("div");
  const changed = watcher();
  /** @type {ReturnType<typeof selectField>[]} */
  let fields = [];

  /** Picking the other axis's feature swaps the two. @param {number} axis @param {number} feature */
  function pick(axis, feature) {
    const pair = [lab.snapshot?.x_feature, lab.snapshot?.y_feature];
    if (pair[1 - axis] === feature) pair.reverse();
    pair[axis] = feature;
    lab.set({ x_feature: pair[0], y_feature: pair[1] });
  }

  return {
    element,
    /** @param {Snapshot} snapshot */
    update({ dataset, x_feature: across, y_feature: up }) {
      if (changed(dataset)) {
        const names = dataset.features.map(({ name }) => name);
        const choices = shortNames(names, LONGEST_NAME).map((label, at) => ({
          value: String(at),
          label,
        }));
        const labels = choices.length > 2 ? ["Map across", "Map up"] : [];
        fields = labels.map((label, axis) =>
          selectField({ label, choices, onChange: (value) => pick(axis, Number(value)) }),
        );
        fill(
          element,
          fields.map((field) => field.element),
        );
      }
      if (!lab.isWaiting()) fields.forEach((field, axis) => field.set(String(axis ? up : across)));
    },
  };
}
