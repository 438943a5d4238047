// The Slides dialog: save what is on screen, caption it, and put the slides in order.
import { pageAddress } from "../../core/host.js";
import { withParams } from "../../core/link.js";
import { copyField } from "../../ui/copy.js";
import { openDialog } from "../../ui/dialog.js";
import { button, fill, h, loadStyle, show } from "../../ui/dom.js";
import { switchField } from "../../ui/fields.js";
import { VIEWS } from "../../views/index.js";
import { whoCanOpen } from "../share/audience.js";
import { readSlides, slideLink, slideText, withoutTalk } from "./slides.js";
import { present, presentKey } from "./start.js";

/** @typedef {import("./slides.js").Slide} Slide */

await loadStyle("share.css");

/** "Splits · Dataset xor · Trees 50". @param {Lab} lab @param {URLSearchParams} state */
function describe({ table }, state) {
  const view = VIEWS.find(({ id }) => id === state.get("view"))?.title ?? "Vote";
  const settings = table
    .filter(({ name }) => state.has(name) && name !== "edits")
    .map(({ name, label }) => `${label} ${state.getAll(name)}`);
  return [view, ...settings].join(" · ");
}

/** @param {Lab} lab */
export function open(lab) {
  const list = h("ol", { class: "slides" });
  const linkField = copyField("Link to the talk", 2);
  const slides = () => readSlides(lab.link);
  const onScreen = () => withParams({ theme: null }, withoutTalk(lab.link));
  const firstSlide = () => withParams({ present: true }, slideLink(lab.link, 0));

  /** @param {Slide[]} changed */
  function save(changed) {
    lab.set({ slide: changed.map(slideText), showing: null });
    showLink();
  }

  function showLink() {
    for (const part of [ready, begin]) show(part, slides().length);
    if (slides().length) linkField.set(pageAddress("lab", firstSlide()));
  }

  /** Save, list again, and keep the focus near the change. @param {Slide[]} changed @param {number} at */
  function rearrange(changed, at) {
    save(changed);
    fill(list, changed.map(row));
    (list.children[at]?.querySelector("input") ?? add).focus();
  }

  /** @param {Slide} slide @param {number} at */
  function row({ state, caption }, at) {
    const name = `slide ${at + 1}`;
    const box = h("input", {
      value: caption,
      placeholder: "Caption (optional)",
      "aria-label": `Caption of ${name}`,
      onchange: () => save(slides().with(at, { state, caption: box.value })),
    });
    /** @param {string} text @param {string} label @param {() => void} act */
    const tool = (text, label, act, disabled = false) =>
      button(text, act, { "aria-label": label, title: label, disabled });
    const moveTo = (/** @type {number} */ to) =>
      rearrange(slides().toSpliced(at, 1).toSpliced(to, 0, slides()[at]), to);
    return h(
      "li",
      {},
      h("div", {}, box, h("p", { class: "note" }, describe(lab, state))),
      tool("Open", `Open ${name}`, () => {
        dialog.close();
        lab.go(slideLink(lab.link, at));
      }),
      tool("Replace", `Replace ${name} with what is on screen`, () =>
        rearrange(slides().with(at, { state: onScreen(), caption: box.value }), at),
      ),
      tool("↑", `Move ${name} up`, () => moveTo(at - 1), at === 0),
      tool("↓", `Move ${name} down`, () => moveTo(at + 1), at === slides().length - 1),
      tool("×", `Remove ${name}`, () => rearrange(slides().toSpliced(at, 1), at)),
    );
  }

  const add = button(
    "Add what is on screen",
    () => rearrange([...slides(), { state: onScreen(), caption: "" }], slides().length),
    { class: "primary" },
  );
  const begin = button("Present from the start", () => {
    dialog.close();
    present(lab, firstSlide());
  });
  const ready = h("div", {}, linkField.element, h("p", { class: "note" }, whoCanOpen(lab)));
  const key = switchField({ label: "The P key starts Present", onChange: presentKey.set });
  key.set(presentKey.isOn());
  key.element.classList.add("minor");
  const dialog = openDialog(
    "Slides",
    h(
      "p",
      {},
      "Set the lab up, add it as a slide, and repeat. The slides are kept in the link. " +
        "In Present, step through them with a clicker, the page keys or the arrows.",
    ),
    fill(list, slides().map(row)),
    h("div", { class: "chips" }, add, begin),
    ready,
    key.element,
  );
  showLink();
  add.focus();
}
