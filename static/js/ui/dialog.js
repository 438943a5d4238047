import { button, h } from "./dom.js";

/**
 * Show a modal dialog, which removes itself on closing.
 * @param {string} title
 * @param {...Child} content
 */
export function openDialog(title, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "bar" }, h("h2", {}, title), close),
    content,
  );
  document.body.appendChild(dialog).showModal();
  return dialog;
}
