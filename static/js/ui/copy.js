import { button, h, loadStyle, setText, uniqueId } from "./dom.js";

await loadStyle("copy.css");

/** Text to take away. Where the clipboard is refused, it is left selected. @param {string} label @param {number} rows */
export function copyField(label, rows) {
  const id = uniqueId();
  const box = h("textarea", {
    id,
    rows,
    readonly: true,
    spellcheck: "false",
    onfocus: () => box.select(),
  });
  const outcome = h("span", { class: "note", role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(box.value);
      setText(outcome, "Copied");
    } catch {
      box.focus();
      setText(outcome, "Selected: copy it with your keyboard");
    }
  }
  return {
    element: h(
      "div",
      { class: "copy" },
      h("label", { for: id }, label),
      outcome,
      box,
      button("Copy", copy, { "aria-label": `Copy: ${label}` }),
    ),
    set(/** @type {string} */ text) {
      if (box.value !== text) setText(outcome, "");
      box.value = text;
    },
  };
}
