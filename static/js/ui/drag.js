import { setAttributes } from "./dom.js";

/** Pixels that a pointer may stray and still have tapped. */
const SLACK = 3;

/**
 * Follow drags on `element`. A finger that could be scrolling the page starts one only when it
 * moves sideways or lifts. CSS decides: `touch-action: none` means that it cannot be scrolling.
 * @param {HTMLElement} element
 * @param {object} on
 * @param {(event: PointerEvent) => void} on.down
 * @param {(event: PointerEvent) => void} on.move
 * @param {(event: PointerEvent, tapped: boolean) => void} on.up
 * @param {() => void} [on.cancel]
 */
export function followDrags(element, { down, move, up, cancel }) {
  /** @type {PointerEvent | null} */
  let start = null;
  let hasBegun = false;

  function begin() {
    if (start && !hasBegun) down(start);
    hasBegun = true;
  }
  /** @param {PointerEvent} event */
  function onpointerdown(event) {
    if (event.button || !event.isPrimary) return;
    [start, hasBegun] = [event, false];
    element.setPointerCapture(event.pointerId);
    const { touchAction } = getComputedStyle(/** @type {Element} */ (event.target));
    if (event.pointerType !== "touch" || touchAction === "none") begin();
  }
  /** @param {PointerEvent} event */
  function onpointermove(event) {
    if (start?.pointerId !== event.pointerId) return;
    if (Math.abs(event.clientX - start.clientX) > Math.abs(event.clientY - start.clientY)) begin();
    if (hasBegun) move(event);
  }
  /** @param {PointerEvent} event */
  function onpointerup(event) {
    if (start?.pointerId !== event.pointerId) return;
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    begin();
    start = null;
    up(event, distance < SLACK);
  }
  function onpointercancel() {
    if (start && hasBegun) cancel?.();
    start = null;
  }
  setAttributes(element, { onpointerdown, onpointermove, onpointerup, onpointercancel });
}
