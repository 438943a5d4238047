// Share: the lab's link, and a builder for a widget with its link, snippet and live preview.
import { hostScriptAddress, pageAddress } from "../../core/host.js";
import { withParams } from "../../core/link.js";
import { PANELS, controlNames } from "../../embed/layout.js";
import { copyField } from "../../ui/copy.js";
import { openDialog } from "../../ui/dialog.js";
import { h, loadStyle } from "../../ui/dom.js";
import { segmentedField, selectField } from "../../ui/fields.js";
import { VIEWS } from "../../views/index.js";
import { withoutTalk } from "../present/slides.js";
import { whoCanOpen } from "./audience.js";

/** @type {Record<string, string>} */
const LABELS = {
  dataset: "Dataset",
  method: "Method",
  point: "Query",
  axes: "Map axes",
  map: "Map switch",
};
const FIRST_SHOWN = ["n_trees", "max_features", "seed"];
const STATES = [
  ["hidden", "Hidden"],
  ["shown", "Shown"],
  ["locked", "Locked"],
];
const THEMES = [
  ["", "Reader’s"],
  ["light", "Light"],
  ["dark", "Dark"],
];

/** In pixels: the frames to allow for, and the window from which a frame counts as wide. */
const [PHONE_FRAME, WIDE_FRAME, WIDE_WINDOW] = [320, 900, 860];

await loadStyle("share.css");

const toChoices = (/** @type {string[][]} */ pairs) =>
  pairs.map(([value, label]) => ({ value, label }));

/** The widget is measured between two paints, so nobody sees it. @param {HTMLIFrameElement} preview @param {number} width */
function heightAt(preview, width) {
  preview.style.width = `${width}px`;
  const parts = [...(preview.contentDocument?.querySelectorAll("main, footer") ?? [])];
  const height = parts.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0);
  preview.style.width = "";
  return Math.ceil(height);
}

/** The controls that this model has, by name, with their labels. @param {Lab} lab */
function applicableControls({ table, snapshot }) {
  const labelOf = (/** @type {string} */ name) => {
    const setting = table.find((row) => row.name === name);
    if (name === "axes" && (snapshot?.dataset.features.length ?? 0) <= 2) return "";
    return (
      LABELS[name] ??
      (snapshot &&
        name in snapshot.settings &&
        (setting?.labels[snapshot.method] ?? setting?.label))
    );
  };
  return controlNames(table)
    .map((name) => [name, labelOf(name) || ""])
    .filter(([, label]) => label);
}

/** @param {Lab} lab */
export function open(lab) {
  const view = lab.link.get("view");
  const parts = [...Object.entries(PANELS), ...VIEWS.map(({ id, title }) => [id, title])];
  const boxes = parts.map(([value]) =>
    h("input", {
      type: "checkbox",
      value,
      checked: view ? value === view : value === "map" || value === "verdict",
      onchange: update,
    }),
  );
  const controls = applicableControls(lab);
  const states = new Map(
    controls.map(([name]) => [name, FIRST_SHOWN.includes(name) ? "shown" : "hidden"]),
  );
  const stateFields = controls.map(([name, label]) => {
    const field = selectField({
      label,
      choices: toChoices(name === "map" ? STATES.slice(0, 2) : STATES),
      onChange: (state) => states.set(name, state) && update(),
    });
    field.set(states.get(name) ?? "");
    return field.element;
  });
  let theme = lab.link.get("theme") ?? "";
  const themes = segmentedField({
    label: "Theme",
    choices: toChoices(THEMES),
    onChange(value) {
      theme = value;
      update();
    },
  });
  const [labField, linkField, snippetField] = [
    copyField("Link to the lab", 1),
    copyField("Link to the widget", 3),
    copyField("Snippet", 3),
  ];
  const preview = h("iframe", { title: "Preview of the widget", height: 480 });
  let address = "";
  /** The lab's link, as the preview's own controls have changed it. */
  let state = withoutTalk(lab.link);
  /** @type {Params} */
  let layout = {};

  function update() {
    const inState = (/** @type {string[]} */ ...wanted) =>
      [...states.keys()].filter((name) => wanted.includes(states.get(name) ?? ""));
    const shown = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    const offered = inState("shown", "locked");
    if (offered.includes("n_trees")) offered.push("play");
    layout = {
      show: `${shown}` || "none",
      controls: `${offered}` || "none",
      lock: `${inState("locked")}` || null,
      theme: theme || null,
    };
    if (!shown.includes(state.get("view") ?? "")) state = withParams({ view: null }, state);
    writeSnippet();
    // Setting `src` would add a step to the lab's own Back.
    preview.contentWindow?.location.replace(address);
    themes.set(theme);
  }

  function writeSnippet() {
    address = pageAddress("embed", withParams(layout, withParams({ theme: null }, state)));
    linkField.set(address);
    const title = `Forest Lab: ${lab.snapshot?.dataset.title ?? "a random forest"}`;
    const wide = Math.max(Number(preview.height), heightAt(preview, WIDE_FRAME));
    const tallest = Math.max(wide, heightAt(preview, PHONE_FRAME));
    // A host that drops the style still has the height that fits everywhere.
    const fitted = `clamp(${wide}px, (${WIDE_WINDOW}px - 100vw) * 1000, ${tallest}px)`;
    const frame = h("iframe", {
      src: address,
      title,
      width: "100%",
      height: tallest,
      style: `border: 0; height: ${fitted}`,
    });
    snippetField.set(new XMLSerializer().serializeToString(frame).replace(/ xmlns="[^"]*"/, ""));
  }

  /** @param {MessageEvent} event */
  function followPreview({ source, data }) {
    if (source !== preview.contentWindow) return;
    if (data?.subject === "forestlab.ready")
      source?.postMessage({ subject: "forestlab.listen" }, { targetOrigin: "*" });
    if (data?.subject === "lti.frameResize") preview.height = data.height;
    if (data?.subject === "forestlab.change" && !data.detail.error)
      state = new URLSearchParams(data.detail.query);
    writeSnippet();
  }

  const group = (/** @type {string} */ name, /** @type {Child} */ content) =>
    h("fieldset", {}, h("legend", { class: "eyebrow" }, name), content);
  const ticks = boxes.map((box, at) => h("label", { class: "tick" }, box, parts[at][1]));
  const panelCount = Object.keys(PANELS).length;
  const script = h("code", {}, `<script src="${hostScriptAddress()}"></script>`);
  const scriptNote =
    hostScriptAddress() &&
    h(
      "p",
      { class: "note" },
      "The snippet needs no script. To fit the frame to its content, also add ",
      script,
    );
  const dialog = openDialog(
    "Share",
    labField.element,
    h("p", { class: "note" }, whoCanOpen(lab)),
    h("h3", {}, "Embed it in a page"),
    h(
      "div",
      { class: "builder" },
      h(
        "div",
        {},
        group("Show", ticks.slice(0, panelCount)),
        group("Views", ticks.slice(panelCount)),
        group("Theme", themes.element),
        group("Controls", stateFields),
      ),
      h(
        "div",
        {},
        h("div", { class: "grid" }, snippetField.element, linkField.element),
        preview,
        scriptNote,
      ),
    ),
  );
  dialog.classList.add("share");
  addEventListener("message", followPreview);
  dialog.addEventListener("close", () => removeEventListener("message", followPreview));
  labField.set(pageAddress("lab", lab.link));
  update();
}
