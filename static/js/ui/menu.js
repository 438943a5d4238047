// A button that opens a short list of buttons and links. The browser closes it on Escape.
import { h, uniqueId } from "./dom.js";
import { clamp } from "./format.js";

const MARGIN = 8;

/**
 * @param {Child} label
 * @param {Child} items
 * @param {Record<string, any>} [attributes] of the button
 */
export function menu(label, items, attributes) {
  const id = uniqueId();
  const opener = h(
    "button",
    { type: "button", class: "menu-button", popovertarget: id, ...attributes },
    label,
  );
  const list = h("div", { id, class: "menu", popover: "auto" }, items);
  // Closing first returns the focus to the button, so that a dialog gives it back there.
  list.addEventListener("click", () => list.hidePopover(), { capture: true });
  // The list has a size only once it is open, which is before the next paint.
  list.addEventListener("beforetoggle", () => requestAnimationFrame(place));

  function place() {
    const [{ right, top, bottom }, { width, height }] = [opener, list].map((part) =>
      part.getBoundingClientRect(),
    );
    list.style.left = `${clamp(right - width, MARGIN, innerWidth)}px`;
    list.style.top = `${bottom + height + MARGIN < innerHeight ? bottom + 4 : Math.max(0, top - height - 4)}px`;
  }
  return h("div", {}, opener, list);
}
